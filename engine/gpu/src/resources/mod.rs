//! Buffers and images. Each is reference-counted, so that commands in flight can keep it alive.

mod allocation;
mod buffer;
mod host_image;
mod image;
mod image_desc;
mod pages;
mod region;
mod sparse;

use std::sync::Arc;

pub use self::buffer::Buffer;
pub(crate) use self::buffer::RawBuffer;
pub use self::host_image::{HostImage, ImageState};
pub use self::image::Image;
pub(crate) use self::image::RawImage;
pub use self::image_desc::ImageDesc;
pub use self::region::Region;
pub use self::sparse::{SparseBinds, SparseImage};
use crate::device::Device;
use crate::error::Result;

/// A reference to either kind of resource.
#[derive(Clone)]
pub(crate) enum Resource {
    Buffer(Arc<RawBuffer>),
    Image(Arc<RawImage>),
}

impl<T> From<&Buffer<T>> for Resource {
    fn from(buffer: &Buffer<T>) -> Self {
        Self::Buffer(buffer.raw.clone())
    }
}

impl From<&Image> for Resource {
    fn from(image: &Image) -> Self {
        Self::Image(image.0.clone())
    }
}

impl Resource {
    pub fn check_owner(&self, device: &Device) -> Result<()> {
        match self {
            Self::Buffer(buffer) => device.check_owns(&buffer.device, buffer.name),
            Self::Image(image) => device.check_owns(&image.device, image.desc.name),
        }
    }

    /// Unique on the device, even after the resource is gone, and never zero.
    pub fn id(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.serial,
            Self::Image(image) => image.serial,
        }
    }
}
