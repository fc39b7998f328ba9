//! Describes a host's images, and the state in which each is handed over and handed back.

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use super::image_desc::{ImageDesc, aspects, is_srgb};
use crate::error::{Result, require};

/// An image's layout, with the stages and accesses that use it there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImageState {
    /// The image layout.
    pub layout: Layout,
    /// The pipeline stages that use it.
    pub stages: vk::PipelineStageFlags2,
    /// The accesses that they make.
    pub access: vk::AccessFlags2,
}

impl ImageState {
    /// The safe choice: in `layout`, and accessed in any way by any stage.
    pub fn any_use(layout: Layout) -> Self {
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        Self { layout, stages: vk::PipelineStageFlags2::ALL_COMMANDS, access }
    }

    /// Its stages and accesses as `vkCmdPipelineBarrier` takes them. The low 32 bits mean the same there; a state that
    /// only `synchronization2` can express becomes any use.
    pub(crate) fn scope(self) -> (vk::PipelineStageFlags, vk::AccessFlags) {
        match [self.stages.as_raw(), self.access.as_raw()].map(u32::try_from) {
            [Ok(stages @ 1..), Ok(access)] => {
                (vk::PipelineStageFlags::from_raw(stages), vk::AccessFlags::from_raw(access))
            }
            _ => Self::any_use(self.layout).scope(),
        }
    }
}

/// Mip level 0 of a host's 2D image. Shaders can read it if it is `SAMPLED`, and write it if it is `STORAGE` and not sRGB.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HostImage {
    /// The image.
    pub image: vk::Image,
    /// Its format.
    pub format: vk::Format,
    /// Its width and height.
    pub size: [u32; 2],
    /// The usage that it was created with.
    pub usage: Usage,
    /// Its samples per pixel. One by default.
    pub samples: vk::SampleCountFlags,
    /// The first layer to use. Zero by default.
    pub first_layer: u32,
    /// How many layers to use. One by default; only a shadow map may have more.
    pub layers: u32,
    /// The state in which the host's earlier commands leave it.
    pub before: ImageState,
    /// The state in which the host's later commands expect it.
    pub after: ImageState,
}

impl HostImage {
    /// An image that comes in `state`, and is left in it.
    pub fn new(image: vk::Image, format: vk::Format, size: [u32; 2], usage: Usage, state: ImageState) -> Self {
        let samples = vk::SampleCountFlags::TYPE_1;
        Self { image, format, size, usage, samples, first_layer: 0, layers: 1, before: state, after: state }
    }

    pub(super) fn check(&self) -> Result<()> {
        let usable = Usage::SAMPLED | Usage::STORAGE | Usage::TRANSFER_DST;
        let faults = [
            (self.image == vk::Image::null(), "is null"),
            (self.size.contains(&0) || self.layers == 0, "has no pixels"),
            (self.first_layer.checked_add(self.layers).is_none(), "has more layers than can be counted"),
            (self.format == vk::Format::UNDEFINED, "has no format"),
            (self.samples.as_raw().count_ones() != 1, "has a sample count that is no power of two"),
            (!self.usage.intersects(usable), "has no SAMPLED, STORAGE or TRANSFER_DST usage"),
            (matches!(self.after.layout, Layout::UNDEFINED | Layout::PREINITIALIZED), "has no layout to be left in"),
        ];
        faults.into_iter().try_for_each(|(found, fault)| require(!found, "a host's image", fault))
    }

    pub(super) fn desc(&self) -> ImageDesc {
        let desc = ImageDesc::layers("host/image", self.format, [self.size[0], self.size[1], self.layers]);
        let view = if self.layers == 1 { vk::ImageViewType::TYPE_2D } else { desc.view };
        // An sRGB image has STORAGE usage only for the sake of its views in other formats.
        let in_shaders = if is_srgb(self.format) { Usage::SAMPLED } else { Usage::SAMPLED | Usage::STORAGE };
        ImageDesc { view, usage: self.usage & in_shaders, samples: self.samples, ..desc }
    }

    /// The layout in which Pluvia's passes use it. A read-only image avoids a transition to `GENERAL`, which could
    /// decompress it, and keeps its own layout where that allows sampling.
    pub(crate) fn working_layout(&self) -> Layout {
        match self.before.layout {
            _ if self.desc().usage != Usage::SAMPLED => Layout::GENERAL,
            kept @ (Layout::GENERAL | Layout::READ_ONLY_OPTIMAL | Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL) => kept,
            _ => Layout::SHADER_READ_ONLY_OPTIMAL,
        }
    }

    pub(crate) fn range(&self) -> vk::ImageSubresourceRange {
        let mut aspects = aspects(self.format);
        // With a depth-only layout, the host manages the stencil aspect's layout separately.
        let is_of_depth_alone =
            |layout| matches!(layout, Layout::DEPTH_ATTACHMENT_OPTIMAL | Layout::DEPTH_READ_ONLY_OPTIMAL);
        if is_of_depth_alone(self.before.layout) || is_of_depth_alone(self.after.layout) {
            aspects &= !vk::ImageAspectFlags::STENCIL;
        }
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(1);
        range.base_array_layer(self.first_layer).layer_count(self.layers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_that_older_barriers_cannot_name_becomes_any_use() {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let scope = |stages, access| ImageState { layout: Layout::GENERAL, stages, access }.scope();
        let exact = (vk::PipelineStageFlags::FRAGMENT_SHADER, vk::AccessFlags::SHADER_READ);
        assert_eq!(scope(Stage::FRAGMENT_SHADER, Access::SHADER_READ), exact);
        let any = ImageState::any_use(Layout::GENERAL).scope();
        assert_eq!(scope(Stage::FRAGMENT_SHADER, Access::SHADER_SAMPLED_READ), any);
        assert_eq!(scope(Stage::BLIT, Access::TRANSFER_WRITE), any);
        assert_eq!(scope(Stage::NONE, Access::NONE), any);
    }

    #[test]
    fn a_barrier_names_the_stencil_only_in_a_layout_that_has_one() {
        let aspects = |layout| {
            let (format, state) = (vk::Format::D32_SFLOAT_S8_UINT, ImageState::any_use(layout));
            HostImage::new(vk::Image::null(), format, [1; 2], Usage::SAMPLED, state).range().aspect_mask
        };
        let (depth, stencil) = (vk::ImageAspectFlags::DEPTH, vk::ImageAspectFlags::STENCIL);
        assert_eq!(aspects(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL), depth | stencil);
        assert_eq!(aspects(Layout::DEPTH_ATTACHMENT_OPTIMAL), depth);
        assert_eq!(aspects(Layout::DEPTH_READ_ONLY_OPTIMAL), depth);
    }
}
