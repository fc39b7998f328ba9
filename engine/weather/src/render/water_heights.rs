//! The waves of a host that draws its own water.

use glam::{DMat2, DVec2, DVec3, UVec3, Vec3Swizzles};
use pluvia_gpu::{Image, vk};

use crate::frame::{Result, Space, require};

/// A host's waves, as a map of how far they displace every water source vertically from its triangles.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct WaterHeights<'a> {
    /// A `SAMPLED` image with the displacement in its first channel, in the host's units.
    pub image: &'a Image,
    /// The position of the outer corner of the first texel. Only the horizontal part of this and of `sides` counts.
    pub corner: DVec3,
    /// The vectors from `corner` to the far end of the first row, and of the first column.
    pub sides: [DVec3; 2],
    /// Whether the map tiles. Otherwise it is clamped to its edge texels.
    pub repeats: bool,
}

impl<'a> WaterHeights<'a> {
    /// A map that does not tile.
    pub fn new(image: &'a Image, corner: DVec3, sides: [DVec3; 2]) -> Self {
        Self { image, corner, sides, repeats: false }
    }

    pub(crate) fn check(&self, space: &Space) -> Result<()> {
        let (what, desc) = ("the water height map", self.image.desc());
        let plain = desc.view == vk::ImageViewType::TYPE_2D && desc.samples == vk::SampleCountFlags::TYPE_1;
        let readable = plain && self.image.allows(vk::ImageUsageFlags::SAMPLED);
        require(readable, what, "is not a single-sampled 2D image with SAMPLED usage")?;
        let placed = self.corner.is_finite() && self.texels_per_metre(space).is_finite();
        require(placed, what, "covers no area, or is not finite")
    }

    pub(super) fn texels_per_metre(&self, space: &Space) -> DMat2 {
        let [row, column] = self.sides.map(|side| space.world_from_host().transform_vector3(side).xz());
        DMat2::from_diagonal(self.size()) * DMat2::from_cols(row, column).inverse()
    }

    pub(super) fn size(&self) -> DVec2 {
        UVec3::from(self.image.size()).truncate().as_dvec2()
    }
}
