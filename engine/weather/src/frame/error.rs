//! The error type, and the check that refuses a bad argument.

use super::{CoverVolumeId, DrainId, FanId, FogBankId, HeaterId, SourceId, ViewId, VolumeId, ZoneId};

/// The result of a call to Pluvia.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure that names the thing at fault. The world stays usable after any but a lost device.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device failed, or lacks something.
    #[error(transparent)]
    Gpu(#[from] pluvia_gpu::Error),
    /// A file or a mesh is at fault.
    #[error(transparent)]
    Assets(#[from] pluvia_assets::Error),
    /// No setting has this name.
    #[error("there is no setting \"{key}\"; the nearest is \"{nearest}\"")]
    UnknownSetting {
        /// The name that was given.
        key: String,
        /// The most similar name.
        nearest: &'static str,
    },
    /// A setting was given a value that it cannot take.
    #[error("{key} cannot be {value}; it takes {expected}")]
    BadSetting {
        /// The setting.
        key: &'static str,
        /// The value, as TOML.
        value: String,
        /// What it may be.
        expected: String,
    },
    /// Settings text cannot be parsed, or names an unknown preset.
    #[error("{0}")]
    Syntax(String),
    /// The source was removed, or is another world's.
    #[error("the source was removed, or is another world's")]
    UnknownSource(SourceId),
    /// The view was removed, or is another world's.
    #[error("the view was removed, or is another world's")]
    UnknownView(ViewId),
    /// The cover volume was removed, or is another world's.
    #[error("the cover volume was removed, or is another world's")]
    UnknownCoverVolume(CoverVolumeId),
    /// The drain was removed, or is another world's.
    #[error("the drain was removed, or is another world's")]
    UnknownDrain(DrainId),
    /// The fan does not exist.
    #[error("the fan was removed, or is another world's")]
    UnknownFan(FanId),
    /// The heater does not exist.
    #[error("the heater was removed, or is another world's")]
    UnknownHeater(HeaterId),
    /// The fog bank was removed, or is another world's.
    #[error("the fog bank was removed, or is another world's")]
    UnknownFogBank(FogBankId),
    /// The volume was removed, or is another world's.
    #[error("the volume was removed, or is another world's")]
    UnknownVolume(VolumeId),
    /// The zone was removed, or is another world's.
    #[error("the zone was removed, or is another world's")]
    UnknownZone(ZoneId),
    /// An argument is not finite, or makes no sense.
    #[error("{what} {fault}")]
    Invalid {
        /// The argument.
        what: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// One item of a list is at fault.
    #[error("{cause} (at index {index})")]
    InList {
        /// The item's index, from zero.
        index: usize,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// The system could not start the worker threads that bake fields.
    #[error("cannot start worker threads: {0}")]
    Threads(String),
}

/// Refuses an argument unless `valid`.
pub fn require(valid: bool, what: &'static str, fault: &'static str) -> Result<()> {
    if valid { Ok(()) } else { Err(Error::Invalid { what, fault }) }
}
