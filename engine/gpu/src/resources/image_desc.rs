//! Image descriptions, and their validation.

use ash::vk::{self, ImageUsageFlags as Usage, ImageViewType as View};

use crate::device::Sampling;
use crate::error::{Result, require, require_within};

/// Describes an image to create.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ImageDesc {
    /// `subsystem/thing`, for debuggers and [`Device::memory_use`](crate::Device::memory_use).
    pub name: &'static str,
    /// The texel format.
    pub format: vk::Format,
    /// Width and height in texels, then depth or layers.
    pub size: [u32; 3],
    /// The type of its view: 2D, 2D array or 3D.
    pub view: View,
    /// The number of mip levels.
    pub levels: u32,
    /// Its usage, in addition to sampling and transfers, which every image allows.
    pub usage: Usage,
    /// How it is sampled.
    pub sampling: Sampling,
    /// Samples per pixel. Only a host's image has more than one.
    pub samples: vk::SampleCountFlags,
}

impl ImageDesc {
    /// A 2D storage image.
    pub fn flat(name: &'static str, format: vk::Format, [width, height]: [u32; 2]) -> Self {
        Self { view: View::TYPE_2D, ..Self::volume(name, format, [width, height, 1]) }
    }

    /// An array of 2D storage images.
    pub fn layers(name: &'static str, format: vk::Format, size: [u32; 3]) -> Self {
        Self { view: View::TYPE_2D_ARRAY, ..Self::volume(name, format, size) }
    }

    /// A 3D storage image.
    pub fn volume(name: &'static str, format: vk::Format, size: [u32; 3]) -> Self {
        let (view, usage) = (View::TYPE_3D, Usage::STORAGE);
        let (sampling, samples) = (Sampling::Nearest, vk::SampleCountFlags::TYPE_1);
        Self { name, format, size, view, levels: 1, usage, sampling, samples }
    }

    /// Replaces the `STORAGE` usage.
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }

    /// Replaces [`Sampling::Nearest`].
    pub fn sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    /// Sets the number of mip levels.
    pub fn levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    pub(crate) fn is_volume(&self) -> bool {
        self.view == View::TYPE_3D
    }

    pub(crate) fn all_usage(&self) -> Usage {
        self.usage | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST
    }

    /// Bytes in a texel, for the formats that can be uploaded and downloaded.
    pub(crate) fn texel_size(&self) -> Option<usize> {
        use vk::Format as F;
        match self.format {
            F::R8_UNORM => Some(1),
            F::R16_SFLOAT | F::D16_UNORM => Some(2),
            F::R32_UINT | F::R32_SFLOAT | F::D32_SFLOAT | F::R16G16_SFLOAT | F::R8G8B8A8_UNORM | F::R8G8B8A8_SRGB => {
                Some(4)
            }
            F::R16G16B16A16_SFLOAT | F::R32G32_UINT => Some(8),
            F::R32G32B32A32_SFLOAT => Some(16),
            _ => None,
        }
    }

    /// Whether the format is not block-compressed, so that any box of texels can be cleared or copied.
    pub(crate) fn is_uncompressed(&self) -> bool {
        !(vk::Format::BC1_RGB_UNORM_BLOCK..=vk::Format::ASTC_12X12_SRGB_BLOCK).contains(&self.format)
    }

    pub(crate) fn is_colour(&self) -> bool {
        aspects(self.format) == vk::ImageAspectFlags::COLOR
    }

    /// Rejects a description that would be invalid Vulkan even in a query of the device's support.
    pub(crate) fn check(&self) -> Result<()> {
        let require = |holds, fault| require(holds, self.name, fault);
        // Formats added after Vulkan 1.0 each need a feature or a YCbCr conversion.
        let is_core = (vk::Format::R4G4_UNORM_PACK8..=vk::Format::ASTC_12X12_SRGB_BLOCK).contains(&self.format);
        let has_stencil = aspects(self.format).contains(vk::ImageAspectFlags::STENCIL);
        require(is_core && !has_stencil, "needs a colour or depth format of Vulkan 1.0")?;
        let is_flat = self.view == View::TYPE_2D && self.size[2] == 1;
        require(is_flat || self.view == View::TYPE_2D_ARRAY || self.is_volume(), "is not flat, layers or a volume")?;
        let longest = self.size[..if self.is_volume() { 3 } else { 2 }].iter().fold(1, |most, &side| side.max(most));
        require((1..=longest.ilog2() + 1).contains(&self.levels), "has no mip level, or more than its size allows")?;
        require(self.samples == vk::SampleCountFlags::TYPE_1, "has several samples, which only a host's image may")?;
        let attachment = if self.is_colour() { Usage::COLOR_ATTACHMENT } else { Usage::DEPTH_STENCIL_ATTACHMENT };
        let known = self.usage(Usage::STORAGE | Usage::INPUT_ATTACHMENT | attachment).all_usage();
        require(known.contains(self.usage), "has a usage that does not suit it")
    }

    /// Rejects an image that exceeds the device's limits for its format and usage.
    pub(crate) fn check_size(&self, limits: &vk::ImageFormatProperties) -> Result<()> {
        let third = if self.is_volume() { limits.max_extent.depth } else { limits.max_array_layers };
        let most = [limits.max_extent.width, limits.max_extent.height, third];
        (0..3).try_for_each(|axis| {
            require_within(self.name, self.size[axis].into(), most[axis].into(), "texels a side")
        })?;
        require_within(self.name, self.levels.into(), limits.max_mip_levels.into(), "mip levels")
    }
}

pub(crate) fn is_srgb(format: vk::Format) -> bool {
    [vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_SRGB, vk::Format::A8B8G8R8_SRGB_PACK32].contains(&format)
}

pub(crate) fn aspects(format: vk::Format) -> vk::ImageAspectFlags {
    use vk::{Format as F, ImageAspectFlags as Aspect};
    match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspect::DEPTH,
        F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => Aspect::DEPTH | Aspect::STENCIL,
        F::S8_UINT => Aspect::STENCIL,
        _ => Aspect::COLOR,
    }
}
