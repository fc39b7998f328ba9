//! The host's picture, and the light in it.

use glam::{UVec2, Vec3};
use pluvia_gpu::{Image, vk};

use crate::error::require;
use crate::{Camera, Result};

/// The light that falls on the rain, in the units of the picture's pixels.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lighting {
    /// Towards the sun.
    pub sun_direction: Vec3,
    /// The irradiance on a surface that faces the sun.
    pub sun: Vec3,
    /// The mean radiance of the sky.
    pub sky: Vec3,
    /// The mean radiance from below.
    pub ground: Vec3,
}

impl Lighting {
    /// Light from the sun, the sky and the ground.
    pub fn new(sun_direction: Vec3, sun: Vec3, sky: Vec3, ground: Vec3) -> Self {
        Self { sun_direction, sun, sky, ground }
    }

    /// A radiance near that of a drop, by which light is scaled to fit fixed-point sums at any exposure.
    pub(super) fn unit(&self) -> f32 {
        (self.sky + self.ground + 0.1 * self.sun).max_element().max(1e-12)
    }
}

/// What a view is drawn over.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Target<'a> {
    /// Linear light in an `R16G16B16A16_SFLOAT` storage image, which the rain is blended into.
    pub colour: &'a Image,
    /// The scene's depth, of the same size.
    pub depth: &'a Image,
    /// The camera that both were made with.
    pub camera: Camera,
    /// The light.
    pub lighting: Lighting,
}

impl<'a> Target<'a> {
    /// A target that takes the rain straight into `colour`.
    pub fn new(colour: &'a Image, depth: &'a Image, camera: Camera, lighting: Lighting) -> Self {
        Self { colour, depth, camera, lighting }
    }

    pub(crate) fn size(&self) -> UVec2 {
        glam::UVec3::from(self.colour.size()).truncate()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (colour, depth, Lighting { sun_direction, sun, sky, ground }) =
            (self.colour.desc(), self.depth.desc(), self.lighting);
        let writable =
            colour.format == vk::Format::R16G16B16A16_SFLOAT && colour.usage.contains(vk::ImageUsageFlags::STORAGE);
        require(
            writable && colour.view == vk::ImageViewType::TYPE_2D,
            "the colour image",
            "is not a 2D R16G16B16A16_SFLOAT storage image",
        )?;
        require(
            depth.size == colour.size && depth.view == colour.view,
            "the depth image",
            "differs in size from the colour image",
        )?;
        let sound = sun_direction.is_finite()
            && [sun, sky, ground].iter().all(|light| light.is_finite() && light.min_element() >= 0.0);
        require(sound, "the lighting", "is negative, or not finite")?;
        self.camera.check()
    }
}
