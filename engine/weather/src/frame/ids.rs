//! The names of what a world holds.

/// Declares the public name of an entry in a slot map.
macro_rules! id {
    ($(#[doc = $doc:literal])* $Id:ident) => {
        $(#[doc = $doc])*
        ///
        /// It is not used again once that is removed.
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

pub(crate) use id;
