//! The host's images.

use pluvia_gpu::{Commands, HostImage, Image, ImageState, vk};

use crate::boundary::{Failure, Result};
use crate::pointers::{extensible, read};
use crate::vulkan::*;

/// An image's layout, with the stages and accesses that use it there. If `stages` is zero, any use is assumed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaImageState {
    pub layout: VkImageLayout,
    pub stages: VkPipelineStageFlags2,
    pub access: VkAccessFlags2,
}

/// Mip level 0 of a host's 2D image. Shaders can read it if it is SAMPLED, and write it if it is STORAGE and not sRGB.
/// Its image view lasts only until the call's commands have run.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaImage {
    pub struct_size: u32,
    pub format: VkFormat,
    pub image: VkImage,
    pub width: u32,
    pub height: u32,
    /// The usage that it was created with.
    pub usage: VkImageUsageFlags,
    /// Samples per pixel. Zero means one.
    pub samples: u32,
    pub first_layer: u32,
    /// Zero means one. Only a shadow map may have more.
    pub layers: u32,
    /// The state in which the host's earlier commands leave it.
    pub before: PluviaImageState,
    /// The state in which the host's later commands expect it. If the layout is UNDEFINED, it is the same as `before`.
    pub after: PluviaImageState,
}

extensible!(PluviaImage);

pub unsafe fn borrow(commands: &mut Commands<'_>, image: *const PluviaImage, name: &str) -> Result<Image> {
    let named = |Failure(code, message)| Failure(code, format!("{name}: {message}"));
    let given = read(image).map_err(named)?;
    let state = |PluviaImageState { layout, stages, access }| match stages.is_empty() {
        true => ImageState::any_use(layout),
        false => ImageState { layout, stages, access },
    };
    let mut host =
        HostImage::new(given.image, given.format, [given.width, given.height], given.usage, state(given.before));
    host.samples = vk::SampleCountFlags::from_raw(given.samples.max(1));
    (host.first_layer, host.layers) = (given.first_layer, given.layers.max(1));
    if given.after.layout != VkImageLayout::UNDEFINED {
        host.after = state(given.after);
    }
    commands.borrow(&host).map_err(|error| named(error.into()))
}

pub unsafe fn borrow_optional(
    commands: &mut Commands<'_>,
    image: *const PluviaImage,
    name: &str,
) -> Result<Option<Image>> {
    (!image.is_null()).then(|| borrow(commands, image, name)).transpose()
}
