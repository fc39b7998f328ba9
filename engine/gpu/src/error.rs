//! The back end's errors.

use ash::vk;

/// The result of a call to the back end.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure that names the thing at fault.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The loader or a driver is missing.
    #[error(
        "no Vulkan driver was found ({0}); install your GPU's driver, or on Debian and Ubuntu the packages libvulkan1 \
         and mesa-vulkan-drivers, which also run without a GPU"
    )]
    NoDriver(String),
    /// Validation was asked for and its layer is missing.
    #[error("the Vulkan validation layer is not installed; install it, or turn validation off")]
    NoValidationLayer,
    /// No device can run Pluvia. The text lists each device with what it lacks.
    #[error("no Vulkan device fits: {0}; update the driver or choose another device")]
    Unsupported(String),
    /// Something that the host handed over cannot be used.
    #[error("{what} {fault}")]
    Host {
        /// The thing.
        what: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A resource is larger than the device allows.
    #[error("{name} needs {needed} {unit}, and this device allows {limit}; lower the setting that sizes it")]
    TooLarge {
        /// The resource.
        name: &'static str,
        /// What it asked for.
        needed: u64,
        /// What the device allows.
        limit: u64,
        /// What is counted.
        unit: &'static str,
    },
    /// An allocation failed.
    #[error("out of memory for {0}; lower the settings that size it, or close other programs")]
    OutOfMemory(&'static str),
    /// The device was lost. Everything made from it must be dropped.
    #[error("the Vulkan device was lost during {0}; make a new device")]
    DeviceLost(&'static str),
    /// A transfer reaches outside a resource.
    #[error("a transfer does not fit {0}")]
    OutOfBounds(&'static str),
    /// Any other failure of a Vulkan call.
    #[error("Vulkan failed on {what}: {result}")]
    Vulkan {
        /// The object or step.
        what: &'static str,
        /// The call's result.
        result: vk::Result,
    },
}

impl Error {
    /// Classifies the result of a Vulkan call that was made for `what`.
    pub fn vulkan(what: &'static str, result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => Self::OutOfMemory(what),
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost(what),
            _ => Self::Vulkan { what, result },
        }
    }
}

/// Fails with [`Error::Host`] unless `holds` is true.
pub(crate) fn require(holds: bool, what: &'static str, fault: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Host { what, fault }) }
}

/// Fails with [`Error::TooLarge`] if `name` needs more than `limit`.
pub(crate) fn require_within(name: &'static str, needed: u64, limit: u64, unit: &'static str) -> Result<()> {
    if needed <= limit { Ok(()) } else { Err(Error::TooLarge { name, needed, limit, unit }) }
}

/// Fails with [`Error::OutOfBounds`] unless an access `fits` the resource `name`.
pub(crate) fn require_in_bounds(fits: bool, name: &'static str) -> Result<()> {
    if fits { Ok(()) } else { Err(Error::OutOfBounds(name)) }
}

/// Attaches a name to a raw Vulkan result.
pub(crate) trait Named<T> {
    fn named(self, what: &'static str) -> Result<T>;
}

impl<T> Named<T> for ash::prelude::VkResult<T> {
    fn named(self, what: &'static str) -> Result<T> {
        self.map_err(|result| Error::vulkan(what, result))
    }
}
