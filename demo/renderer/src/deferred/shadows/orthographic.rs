//! The shadow maps of the sun and the sky, which follow the camera.

use glam::{DVec3, Mat3, Mat4, Vec3};
use pluvia_gpu::Image;
use pluvia_shaders::demo::shadow_maps::Tile;

use super::Square;
use crate::camera::CameraPose;

/// Things cast shadows from this many metres towards and away from the light, or from this many of a map's reaches.
const HALF_DEPTH: [f32; 2] = [1000.0, 5.0];
/// The sine of the lowest direction that the sky is sampled in. Below it, level ground would shadow itself.
const LOWEST_SKY: f32 = 0.2;

/// An orthographic view, fixed in the world.
#[derive(Clone, Copy)]
pub struct Orthographic {
    pub square: Square,
    centre: DVec3,
    /// The map's X and Y axes, and the direction towards the light.
    axes: Mat3,
    /// Metres from its middle to its sides.
    reach: f32,
}

impl Orthographic {
    pub fn new(square: Square) -> Self {
        Self { square, centre: DVec3::ZERO, axes: Mat3::IDENTITY, reach: 1.0 }
    }

    /// Centres it ahead of the eye, snapped to whole texels so that shadow edges do not shimmer as the camera moves.
    pub fn aim(&mut self, eye: CameraPose, towards_light: Vec3, reach: f32) {
        let (x, y) = towards_light.any_orthonormal_pair();
        (self.axes, self.reach) = (Mat3::from_cols(x, y, towards_light), reach);
        let (map_from_world, texel) = (self.axes.as_dmat3().transpose(), f64::from(self.texel()));
        let ahead = eye.position + (eye.forward() * 0.4 * reach).as_dvec3();
        self.centre = map_from_world.inverse() * ((map_from_world * ahead / texel).round() * texel);
    }

    pub fn clip_from_eye(&self, eye: CameraPose) -> Mat4 {
        let depth = 2.0 * HALF_DEPTH[0].max(HALF_DEPTH[1] * self.reach);
        Mat4::from_translation(Vec3::Z / 2.0)
            * Mat4::from_scale(Vec3::new(self.reach, self.reach, depth).recip())
            * Mat4::from_mat3(self.axes.transpose())
            * Mat4::from_translation((eye.position - self.centre).as_vec3())
    }

    pub fn tile(&self, eye: CameraPose, atlas: &Image) -> Tile {
        let (clip_from_eye, area) = (self.clip_from_eye(eye), self.square.area_in(atlas));
        Tile { clip_from_eye, area, towards_light: self.axes.z_axis, texel: self.texel() }
    }

    fn texel(&self) -> f32 {
        2.0 * self.reach / self.square.side as f32
    }
}

/// Directions of equal solid angle, on a spiral down from the zenith.
pub fn sky_direction(index: usize, count: usize) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let up = 1.0 - (1.0 - LOWEST_SKY) * index as f32 / (count - 1) as f32;
    let (sin, cos) = (GOLDEN_ANGLE * index as f32).sin_cos();
    Vec3::new(cos, 0.0, sin) * (1.0 - up * up).sqrt() + Vec3::Y * up
}
