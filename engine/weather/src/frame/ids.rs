//! The handles of what a world holds.

/// Declares a public handle that wraps a slot map's key.
macro_rules! id {
    ($(#[doc = $doc:literal])* $Id:ident) => {
        $(#[doc = $doc])*
        ///
        /// An id is never reused after what it names is removed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $Id(pub(crate) slotmap::DefaultKey);

        impl $Id {
            /// The id as a number that is never zero.
            pub fn to_bits(self) -> u64 {
                slotmap::Key::data(&self.0).as_ffi()
            }

            /// The id whose [`to_bits`](Self::to_bits) is `bits`.
            pub fn from_bits(bits: u64) -> Self {
                Self(slotmap::KeyData::from_ffi(bits).into())
            }
        }
    };
}

id! {
    /// Names a view of a [`World`](crate::World).
    ViewId
}

id! {
    /// Names a source of a [`World`](crate::World). An impact on the GPU carries its bits, low word first.
    SourceId
}

id! {
    /// Names a cover volume of a [`World`](crate::World).
    CoverVolumeId
}

id! {
    /// Names a drain of a [`World`](crate::World).
    DrainId
}

id! {
    /// Names a fan of a [`World`](crate::World).
    FanId
}

id! {
    /// Names a heater of a [`World`](crate::World).
    HeaterId
}

id! {
    /// Names a fog bank of a [`World`](crate::World).
    FogBankId
}

id! {
    /// Names a volume of a [`World`](crate::World).
    VolumeId
}

id! {
    /// Names a weather zone of a [`World`](crate::World).
    ZoneId
}

impl SourceId {
    /// A dense index for tables. No two existing sources share one, but a removed source's is reused.
    pub(crate) fn index(self) -> usize {
        self.to_bits() as u32 as usize
    }
}
