//! The host's light: sun, sky, lamps and shadows.

mod table;

use std::ops::Range;

use glam::{DMat4, DVec3, DVec4, Vec3};
use pluvia_gpu::{Image, vk};

pub use table::LightTable;

use crate::frame::{Result, require};

/// The sun's and the sky's light. Multiplied by `exposure`, it is in the units of the picture's pixels.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lighting {
    /// The direction towards the sun.
    pub sun_direction: Vec3,
    /// The irradiance on a surface that faces the sun. With `sky.enabled` it is measured above the atmosphere, and with
    /// `clouds.enabled` above the clouds.
    pub sun: Vec3,
    /// The mean radiance of the sky. With `sky.enabled` it is not used, and nor is `ground`.
    pub sky: Vec3,
    /// The mean radiance from below.
    pub ground: Vec3,
    /// The host's pre-exposure, which multiplies all light, lamps included. One by default.
    pub exposure: f32,
}

impl Lighting {
    /// Light from the sun, the sky and the ground.
    pub fn new(sun_direction: Vec3, sun: Vec3, sky: Vec3, ground: Vec3) -> Self {
        Self { sun_direction, sun, sky, ground, exposure: 1.0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let amounts = [self.sun, self.sky, self.ground, Vec3::ONE].map(|amount| amount * self.exposure);
        let sound = self.sun_direction.is_finite() && amounts.into_iter().all(is_light) && self.exposure > 0.0;
        require(sound, "the lighting", "is negative or not finite, or has no exposure")
    }
}

/// A point or spot light. It falls off as glTF's punctual lights do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Light {
    /// The light's position.
    pub position: DVec3,
    /// The irradiance one metre from it, whatever the host's unit of length.
    pub intensity: Vec3,
    /// The distance at which it has faded out. It may be infinite, but then every particle pays for it.
    pub range: f32,
    /// The light's radius. It grows no brighter inside this.
    pub radius: f32,
    /// The axis of its cone. Zero for a point light.
    pub direction: Vec3,
    /// The inner and outer angles from that axis, in radians, between which the light fades out.
    pub cone: [f32; 2],
    /// Its range of [`Shadows::views`]: one view for a spot light, six for a cube map. If empty, it casts no shadow.
    pub shadows: Range<u32>,
    /// Whether volumes ignore it. Flame lights set this, since the flames already light their smoke.
    pub spares_volumes: bool,
}

impl Light {
    /// The most that a picture may have.
    pub const MOST: usize = 1024;

    /// A point light with no shadow.
    pub fn new(position: DVec3, intensity: Vec3, range: f32) -> Self {
        Self {
            position,
            intensity,
            range,
            radius: 0.0,
            direction: Vec3::ZERO,
            cone: [0.0; 2],
            shadows: 0..0,
            spares_volumes: false,
        }
    }

    /// Makes it a spot light.
    pub fn spot(self, direction: Vec3, inner_angle: f32, outer_angle: f32) -> Self {
        Self { direction, cone: [inner_angle, outer_angle], ..self }
    }

    pub(crate) fn check(&self, shadow_views: usize) -> Result<()> {
        let sizes = [self.range.clamp(-1.0, 1.0), self.radius, self.cone[0], self.cone[1]];
        let sound = self.position.is_finite() && self.direction.is_finite() && is_light(self.intensity);
        require(
            sound && sizes.iter().all(|size| size.is_finite() && *size >= 0.0),
            "a light",
            "is negative, or not finite",
        )?;
        require(fits(&self.shadows, shadow_views), "a light", "names a shadow view that is not there")
    }
}

/// The host's shadow maps, as parts of one image.
///
/// The first of a light's views that contains a point decides whether it is lit. A point outside them all is lit.
#[derive(Clone)]
#[non_exhaustive]
pub struct Shadows<'a> {
    /// The depth image, as an atlas or as array layers.
    pub map: &'a Image,
    /// The views of all lights.
    pub views: &'a [ShadowView],
    /// The range of `views` that are the sun's cascades, the finest first.
    pub sun: Range<u32>,
}

impl<'a> Shadows<'a> {
    /// Shadows in which the views `sun` are the sun's.
    pub fn new(map: &'a Image, views: &'a [ShadowView], sun: Range<u32>) -> Self {
        Self { map, views, sun }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let desc = self.map.desc();
        let readable = self.map.allows(vk::ImageUsageFlags::SAMPLED) && desc.samples == vk::SampleCountFlags::TYPE_1;
        require(
            readable && desc.view != vk::ImageViewType::TYPE_3D,
            "the shadow map",
            "is not a single-sampled 2D image with SAMPLED usage",
        )?;
        require(fits(&self.sun, self.views.len()), "the sun", "names a shadow view that is not there")?;
        let sound = |view: &ShadowView| {
            view.clip_from_world.is_finite()
                && view.area.iter().chain([&view.bias]).all(|n| n.is_finite())
                && view.layer < desc.size[2]
        };
        require(self.views.iter().all(sound), "a shadow view", "is not finite, or names a layer that is not there")?;
        // A matrix with a perspective row but no translation at all can only be a transposed orthographic one.
        let is_transposed = |matrix: DMat4| matrix.w_axis == DVec4::W && matrix.row(3) != DVec4::W;
        let upright = !self.views.iter().any(|view| is_transposed(view.clip_from_world));
        require(upright, "a shadow view", "has its translation in its last row; is its matrix transposed?")
    }
}

/// One view from a light, and where its depth is in the shadow map.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShadowView {
    /// The matrix that it was drawn with.
    pub clip_from_world: DMat4,
    /// Whether depth is one at the light, rather than zero.
    pub reversed: bool,
    /// Its viewport as x, y, width and height, in fractions of the map. As in Vulkan, a negative height flips it.
    pub area: [f32; 4],
    /// Its layer of the map.
    pub layer: u32,
    /// The depth bias: how far behind the map's depth a point may lie and still be lit.
    pub bias: f32,
}

impl ShadowView {
    /// A view that fills the first layer.
    pub fn new(clip_from_world: DMat4, reversed: bool) -> Self {
        Self { clip_from_world, reversed, area: [0.0, 0.0, 1.0, 1.0], layer: 0, bias: 0.0 }
    }
}

fn is_light(amount: Vec3) -> bool {
    amount.is_finite() && amount.min_element() >= 0.0
}

fn fits(views: &Range<u32>, count: usize) -> bool {
    views.is_empty() || views.end as usize <= count
}
