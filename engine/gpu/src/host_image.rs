//! A host's images, borrowed for one recording.

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::image::RawImage;
use crate::{Commands, Error, Image, ImageDesc, Result};

/// An image's layout, with the stages and accesses that use it there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImageState {
    /// The layout.
    pub layout: Layout,
    /// The stages.
    pub stages: vk::PipelineStageFlags2,
    /// The accesses.
    pub access: vk::AccessFlags2,
}

impl ImageState {
    /// In `layout`, and used there in any way.
    pub fn any_use(layout: Layout) -> Self {
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        Self { layout, stages: vk::PipelineStageFlags2::ALL_COMMANDS, access }
    }
}

/// The first level of a host's 2D image. Pluvia reads it if it is `SAMPLED`, and writes it if it is `STORAGE`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HostImage {
    /// The image.
    pub image: vk::Image,
    /// Its format.
    pub format: vk::Format,
    /// Its width and height.
    pub size: [u32; 2],
    /// The uses that it was made for.
    pub usage: Usage,
    /// Its samples per pixel. One by default.
    pub samples: vk::SampleCountFlags,
    /// The first layer to use. Zero by default.
    pub first_layer: u32,
    /// How many layers to use. One by default; only a shadow map may have more.
    pub layers: u32,
    /// How the host's earlier commands leave it.
    pub before: ImageState,
    /// How the host's later commands expect it.
    pub after: ImageState,
}

impl HostImage {
    /// An image that comes in `state`, and is left in it.
    pub fn new(image: vk::Image, format: vk::Format, size: [u32; 2], usage: Usage, state: ImageState) -> Self {
        let samples = vk::SampleCountFlags::TYPE_1;
        Self { image, format, size, usage, samples, first_layer: 0, layers: 1, before: state, after: state }
    }

    fn check(&self) -> Result<()> {
        let faults = [
            (self.image == vk::Image::null(), "is null"),
            (self.size.contains(&0) || self.layers == 0, "has no pixels"),
            (self.first_layer.checked_add(self.layers).is_none(), "has more layers than can be counted"),
            (self.format == vk::Format::UNDEFINED, "has no format"),
            (self.samples.as_raw().count_ones() != 1, "has a sample count that is no power of two"),
            (!self.usage.intersects(Usage::SAMPLED | Usage::STORAGE), "has neither SAMPLED nor STORAGE usage"),
            (matches!(self.after.layout, Layout::UNDEFINED | Layout::PREINITIALIZED), "has no layout to be left in"),
        ];
        let fault = faults.into_iter().find_map(|(found, fault)| found.then_some(fault));
        fault.map_or(Ok(()), |fault| Err(Error::Host { what: "a host's image", fault }))
    }

    /// The layout for Pluvia's passes. One that is only read stays compressed, and where it can, as it is.
    fn working_layout(&self) -> Layout {
        match self.before.layout {
            _ if self.usage.contains(Usage::STORAGE) => Layout::GENERAL,
            kept @ (Layout::GENERAL | Layout::READ_ONLY_OPTIMAL | Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL) => kept,
            _ => Layout::SHADER_READ_ONLY_OPTIMAL,
        }
    }

    fn range(&self) -> vk::ImageSubresourceRange {
        let mut aspects = crate::image_desc::aspects(self.format);
        // A host that names these keeps its stencil in a layout of its own.
        let is_of_depth_alone =
            |layout| matches!(layout, Layout::DEPTH_ATTACHMENT_OPTIMAL | Layout::DEPTH_READ_ONLY_OPTIMAL);
        if is_of_depth_alone(self.before.layout) || is_of_depth_alone(self.after.layout) {
            aspects &= !vk::ImageAspectFlags::STENCIL;
        }
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(1);
        range.base_array_layer(self.first_layer).layer_count(self.layers)
    }
}

impl Commands<'_> {
    /// Takes a host's image for the rest of this recording, at whose end it is in its `after` state.
    ///
    /// # Safety
    /// `host` tells the truth about an image of this device, which this queue's family may use, and which lives until
    /// these commands have run. It is borrowed once in a recording, and the result is used in no other.
    pub unsafe fn borrow(&mut self, host: &HostImage) -> Result<Image> {
        host.check()?;
        let [width, height] = host.size;
        let mut desc = ImageDesc::layers("host/image", host.format, [width, height, host.layers]);
        (desc.usage, desc.samples) = (host.usage & (Usage::SAMPLED | Usage::STORAGE), host.samples);
        if host.layers == 1 {
            desc.view = vk::ImageViewType::TYPE_2D;
        }
        let (layout, mut seen) = (host.working_layout(), host.range());
        seen.aspect_mask &= !vk::ImageAspectFlags::STENCIL;
        let image = RawImage::borrowed(self.device, host, desc, layout).with_view_of(seen)?;
        self.transition(host.image, host.range(), host.before, ImageState::any_use(layout));
        self.recording.borrowed.push(*host);
        Ok(image)
    }

    pub(crate) fn return_borrowed(&mut self) {
        while let Some(host) = self.recording.borrowed.pop() {
            self.transition(host.image, host.range(), ImageState::any_use(host.working_layout()), host.after);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
