//! Where a view is, and how it sees.

use glam::{Affine3A, DAffine3, DMat3, DMat4, DVec3, Mat4, UVec2, Vec2, Vec3, Vec4, vec2, vec4};
use pluvia_shaders::common::lens::Lens;

use crate::error::require;
use crate::{Result, Space};

/// Sources and views lie within this many metres of the world's origin, where an `f64` still resolves micrometres.
pub(crate) const WORLD_RADIUS: f64 = 1e10;

/// What a view's rain, aquarium and masks follow. It need not be the camera.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tracking {
    /// The centre of it all.
    pub position: DVec3,
    /// Where camera culling faces. Straight up or down, or zero, culls nothing.
    pub direction: Vec3,
}

impl Tracking {
    /// Follows `position`, facing `direction`.
    pub fn new(position: DVec3, direction: Vec3) -> Self {
        Self { position, direction }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let near = self.position.is_finite() && self.position.abs().max_element() < WORLD_RADIUS;
        require(near, "the tracked position", "is not finite, or is over 1e10 m from the origin")?;
        require(self.direction.is_finite(), "the tracked direction", "is not finite")
    }
}

/// The camera of a picture.
///
/// Depth may be standard, reversed or infinite. Clip space is Vulkan's: y runs down the image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// A rotation and a translation.
    pub view_from_world: DMat4,
    /// The projection, with no jitter. An orthographic one looks along −Z.
    pub clip_from_view: Mat4,
    /// How many pixels right and down the depth buffer's content is shifted.
    pub jitter: Vec2,
    /// Whether the viewport has a negative height, so that clip space's y runs up the image.
    pub flipped_viewport: bool,
}

impl Camera {
    /// A camera with no jitter.
    pub fn new(view_from_world: DMat4, clip_from_view: Mat4) -> Self {
        Self { view_from_world, clip_from_view, jitter: Vec2::ZERO, flipped_viewport: false }
    }

    /// The same camera in metres with Y up, and with no flip left to do.
    pub(crate) fn in_world(&self, space: &Space) -> Self {
        let metres = DVec3::splat(space.metres_per_unit());
        let flip = Mat4::from_scale(Vec3::new(1.0, if self.flipped_viewport { -1.0 } else { 1.0 }, 1.0));
        Self {
            view_from_world: DMat4::from_scale(metres) * self.view_from_world * DMat4::from(space.host_from_world()),
            clip_from_view: flip * self.clip_from_view * Mat4::from_scale(metres.recip().as_vec3()),
            jitter: self.jitter,
            flipped_viewport: false,
        }
    }

    pub(crate) fn position(&self) -> DVec3 {
        DAffine3::from_mat4(self.view_from_world).inverse().translation
    }

    pub(crate) fn check(&self) -> Result<()> {
        let finite = self.view_from_world.is_finite() && self.clip_from_view.is_finite() && self.jitter.is_finite();
        let invertible = self.clip_from_view.as_dmat4().determinant() != 0.0;
        require(finite && invertible, "the camera", "has a matrix that is not finite, or has no inverse")?;
        let turn = DMat3::from_mat4(self.view_from_world);
        let rigid = (turn * turn.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-2);
        require(
            rigid,
            "the camera",
            "has a view matrix that scales or shears; give the unit of length when making the world",
        )
    }

    /// The camera for shaders whose positions are measured from `origin`, over `size` pixels.
    pub(crate) fn lens(&self, origin: DVec3, size: UVec2) -> Lens {
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = self.clip_from_view;
        let perspective = z.w != 0.0;
        let ahead = if perspective { z.w.signum() } else { -1.0 };
        let view_from_scene = DAffine3::from_scale(DVec3::new(1.0, 1.0, ahead.into()))
            * DAffine3::from_mat4(self.view_from_world)
            * DAffine3::from_translation(origin);
        let (divisor, axis) = if perspective { (z.w.abs(), vec2(z.x, z.y) * ahead) } else { (w.w, vec2(w.x, w.y)) };
        let c = vec4(-ahead * w.w, ahead * w.z, z.w, -z.z);
        let planes = [0.0, 1.0].map(|depth| (c.x * depth + c.y) / (c.z * depth + c.w));
        let half = size.as_vec2() / 2.0;
        Lens {
            view_from_scene: rows(view_from_scene.as_affine3a()),
            distance_from_depth: c,
            focal: half * vec2(x.x, y.y) / divisor,
            centre: half * (1.0 + axis / divisor),
            size: size.as_vec2(),
            perspective: perspective.into(),
            near: planes.into_iter().filter(|&plane| !perspective || plane > 0.0).fold(f32::MAX, f32::min),
        }
    }
}

/// An affine map as shaders store it.
pub(crate) fn rows(map: Affine3A) -> [Vec4; 3] {
    std::array::from_fn(|row| map.matrix3.row(row).extend(map.translation[row]))
}

#[cfg(test)]
mod tests {
    use glam::camera::{lh, rh};
    use glam::{Vec3Swizzles, Vec4Swizzles, dvec3};

    use super::*;

    #[test]
    fn a_lens_agrees_with_every_kind_of_projection() {
        let projections = [
            (rh::proj::vulkan::perspective(1.0, 1.5, 0.1, 90.0), -1.0),
            (rh::proj::vulkan::perspective_infinite_reverse(1.0, 1.5, 0.1), -1.0),
            (rh::proj::vulkan::frustum(-0.02, 0.09, -0.03, 0.05, 0.1, 90.0), -1.0),
            (rh::proj::directx::perspective(1.0, 1.5, 0.1, 90.0), -1.0),
            (lh::proj::vulkan::perspective(1.0, 1.5, 0.1, 90.0), 1.0),
            (rh::proj::vulkan::orthographic(-4.0, 9.0, -2.0, 5.0, 0.1, 90.0), -1.0),
        ];
        for (clip_from_view, ahead) in projections {
            let (eye, size) = (dvec3(1e6, 2.0, -3.0), UVec2::new(300, 200));
            let lens = Camera::new(DMat4::from_translation(-eye), clip_from_view).lens(eye, size);
            let point = Vec3::new(0.5, -1.0, 7.0 * ahead);
            let ndc = clip_from_view.project_point3(point);

            let view = Vec3::from(lens.view_from_scene.map(|row| row.dot(point.extend(1.0))));
            let pixel = lens.centre + lens.focal * view.xy() / if lens.perspective > 0.0 { view.z } else { 1.0 };
            assert!(pixel.abs_diff_eq((ndc.xy() + 1.0) * size.as_vec2() / 2.0, 1e-3), "{clip_from_view}");
            let (c, depth) = (lens.distance_from_depth, vec2(ndc.z, 1.0));
            assert!((c.xy().dot(depth) / c.zw().dot(depth) - 7.0).abs() < 1e-3, "{clip_from_view}");
            assert!((lens.near - 0.1).abs() < 1e-4, "{clip_from_view}");
        }
    }
}
