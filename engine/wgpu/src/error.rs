//! The error type.

/// The result of a call to the adapter.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure that names the thing at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The adapter is on another back end.
    #[error("Pluvia needs wgpu's Vulkan back end, and this adapter is on {0:?}; ask for `Backends::VULKAN`")]
    NotVulkan(wgpu::Backend),
    /// The device lacks a feature that wgpu does not ask for.
    #[error("on Vulkan 1.2 the device must come from `pluvia_wgpu::request_device`, which enables a feature it needs")]
    NotOpenedForPluvia,
    /// wgpu or the driver could not open the device.
    #[error("the device cannot be opened: {0}")]
    Open(String),
    /// The device's limits are too low for the bind group.
    #[error("the bind group needs {name} of {needed}, and the device has {limit}; see `required_limits`")]
    Limit {
        /// The field of [`wgpu::Limits`].
        name: &'static str,
        /// What it must be.
        needed: u64,
        /// What it is.
        limit: u64,
    },
    /// A texture or a buffer cannot be used as it was given.
    #[error("{what} {fault}")]
    Resource {
        /// The texture or the buffer.
        what: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// wgpu rejected a texture or a buffer, as it does one of another device.
    #[error("{0}")]
    Wgpu(String),
    /// Pluvia rejected the call, or failed.
    #[error(transparent)]
    Pluvia(#[from] pluvia::Error),
}

impl From<pluvia::gpu::Error> for Error {
    fn from(error: pluvia::gpu::Error) -> Self {
        Self::Pluvia(error.into())
    }
}

pub(crate) const LOST: Error = Error::Resource { what: "the device", fault: "is lost" };

pub(crate) fn require(holds: bool, what: &'static str, fault: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Resource { what, fault }) }
}
