//! Boxes of texels, checked against the image that they are copied to or from.

use ash::vk;

use super::{Image, ImageDesc};
use crate::error::{Error, Result, require_in_bounds};

/// A box of texels in one mip level. The third axis is depth or layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first texel.
    pub offset: [u32; 3],
    /// Texels along each axis.
    pub size: [u32; 3],
    /// The mip level.
    pub level: u32,
}

impl Region {
    /// A box in the first level.
    pub fn new(offset: [u32; 3], size: [u32; 3]) -> Self {
        Self { offset, size, level: 0 }
    }

    /// The first level of `image`.
    pub fn whole(image: &Image) -> Self {
        Self::new([0; 3], image.size())
    }

    /// The region as a copy to or from the start of a buffer, or an error if it does not fit the image.
    pub(crate) fn in_image(&self, image: &Image) -> Result<vk::BufferImageCopy> {
        let desc = image.desc();
        let fits = |axis: usize| {
            let shrinks = axis < 2 || desc.is_volume();
            let side = if shrinks { (desc.size[axis] >> self.level).max(1) } else { desc.size[axis] };
            self.size[axis] > 0 && self.offset[axis].saturating_add(self.size[axis]) <= side
        };
        require_in_bounds(self.level < desc.levels && (0..3).all(fits), desc.name)?;
        let ([x, y, third], [width, height, count]) = (self.offset, self.size);
        let (z, depth, layer, layers) = if desc.is_volume() { (third, count, 0, 1) } else { (0, 1, third, count) };
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(image.0.whole().aspect_mask)
            .mip_level(self.level)
            .base_array_layer(image.0.first_layer + layer)
            .layer_count(layers);
        Ok(vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_offset(vk::Offset3D { x: x as i32, y: y as i32, z: z as i32 })
            .image_extent(vk::Extent3D { width, height, depth }))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let starts_within = |a: &Self, b: &Self, axis: usize| a.offset[axis] < b.offset[axis] + b.size[axis];
        self.level == other.level
            && (0..3).all(|axis| starts_within(self, other, axis) && starts_within(other, self, axis))
    }

    /// Its size when tightly packed. The region must lie in the image, or the product could overflow.
    pub(crate) fn bytes(&self, desc: &ImageDesc) -> Result<usize> {
        let texel = desc.texel_size().ok_or(Error::vulkan(desc.name, vk::Result::ERROR_FORMAT_NOT_SUPPORTED))?;
        Ok(self.size.iter().map(|&side| side as usize).product::<usize>() * texel)
    }
}
