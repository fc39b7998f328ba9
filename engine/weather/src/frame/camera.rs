//! What a view follows, and the camera that it is drawn with.

use glam::{
    Affine3A, DAffine3, DMat3, DMat4, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec3, vec4,
};
use pluvia_shaders::frame::lens::Lens;

use super::{Result, Space, require};

/// Sources and views lie within this many metres of the world's origin, where an `f64` still resolves micrometres.
pub const WORLD_RADIUS: f64 = 1e10;

/// The distance in metres of the upright near plane that replaces an oblique one. Depth is remapped to match.
const UPRIGHT_NEAR: f32 = 1e-3;

/// The point and direction that a view's rain, aquarium and masks follow. They need not be the camera's.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tracking {
    /// The point that the rain box, the aquarium and the masks are centred on.
    pub position: DVec3,
    /// The axis of the aquarium's culling wedge. If it is straight up, straight down or zero, nothing is culled.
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
/// Depth may be standard, reversed or infinite, and the near plane may be oblique, as a mirror's or a portal's is.
/// Clip space is Vulkan's: y runs down the image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The view matrix: a rotation and a translation, with no scale.
    pub view_from_world: DMat4,
    /// The projection, with no jitter. An orthographic one looks along −Z.
    pub clip_from_view: Mat4,
    /// The temporal anti-aliasing jitter: how many pixels right and down the depth buffer's content is shifted.
    pub jitter: Vec2,
    /// Whether the viewport has a negative height, so that clip space's y runs up the image.
    pub flipped_viewport: bool,
}

impl Camera {
    /// A camera with no jitter.
    pub fn new(view_from_world: DMat4, clip_from_view: Mat4) -> Self {
        Self { view_from_world, clip_from_view, jitter: Vec2::ZERO, flipped_viewport: false }
    }

    /// The same camera in metres with Y up, and with any viewport flip folded into its projection.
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
        let affine = self.view_from_world.row(3).abs_diff_eq(DVec4::W, 1e-4);
        require(affine, "the camera", "has a view matrix whose last row is not 0, 0, 0, 1; is it transposed?")?;
        let turn = DMat3::from_mat4(self.view_from_world);
        require(
            (turn * turn.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-2),
            "the camera",
            "has a view matrix that scales or shears; give the unit of length when making the world",
        )?;

        let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = self.clip_from_view;
        let divides = x.w == 0.0 && y.w == 0.0 && (z.w == 0.0) != (w.w == 0.0);
        // Transposing a perspective projection swaps the ±1 of its w row with the near plane's distance.
        let swapped = z.w != 0.0 && w.z.abs() == 1.0 && z.w.abs() != 1.0;
        require(
            divides && !swapped,
            "the camera",
            "has a projection that is neither perspective nor orthographic; is it transposed, or does it include the view?",
        )?;
        let has_near_plane = self.lens(DVec3::ZERO, UVec2::ONE).near < f32::MAX;
        require(has_near_plane, "the camera", "has a projection with no depth from 0 to 1 ahead; is it transposed?")?;
        let upright = x.y.abs().max(y.x.abs()) <= 1e-4 * x.x.abs().min(y.y.abs());
        require(upright, "the camera", "has a projection that rolls the picture; put the roll in the view matrix")
    }

    pub(crate) fn is_oblique(&self) -> bool {
        self.clip_from_view.row(2).xy() != Vec2::ZERO
    }

    /// The near plane if it is oblique, for positions measured from `origin`. A point's dot product with the plane is
    /// its distance beyond it, in metres.
    pub(crate) fn clip_plane(&self, origin: DVec3) -> Option<Vec4> {
        let [depth, divisor] = [2, 3].map(|row| self.clip_from_view.as_dmat4().row(row));
        // A perspective eye is on the near plane's clipped side. An orthographic view looks along -Z.
        let zero_is_near = if divisor.z != 0.0 { depth.w < 0.0 } else { depth.z < 0.0 };
        let in_view = if zero_is_near { depth } else { divisor - depth };
        let plane = (self.view_from_world * DMat4::from_translation(origin)).transpose() * in_view;
        self.is_oblique().then(|| (plane / plane.xyz().length()).as_vec4())
    }

    /// The projection by which passes interpret depth. An oblique near plane is replaced by an upright one, with
    /// reversed depth; any other projection is returned unchanged.
    fn upright(&self) -> Mat4 {
        if !self.is_oblique() {
            return self.clip_from_view;
        }
        let mut rows = self.clip_from_view.transpose();
        rows.z_axis = if rows.w_axis.z != 0.0 {
            Vec4::W * UPRIGHT_NEAR * rows.w_axis.z.abs()
        } else {
            let view_from_clip = self.clip_from_view.inverse();
            let corner = |bits: u8| Vec3::from([0, 1, 2].map(|axis| f32::from(bits >> axis & 1)));
            let z = (0..8)
                .map(|bits| view_from_clip.project_point3(corner(bits) * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0)).z);
            let (far, near) = (z.clone().fold(f32::MAX, f32::min), z.fold(f32::MIN, f32::max));
            vec4(0.0, 0.0, 1.0, -far) * rows.w_axis.w / (near - far)
        };
        rows.transpose()
    }

    /// Two rows, a dividend and a divisor, that map (pixel, the host's depth, 1) to the depth of [`Self::lens`].
    pub(crate) fn depth_rows(&self, size: UVec2) -> [Vec4; 2] {
        if !self.is_oblique() {
            return [Vec4::Z, Vec4::W];
        }
        let per_pixel = 2.0 / size.as_dvec2();
        let clip_from_pixel = DMat4::from_translation((-self.jitter.as_dvec2() * per_pixel - 1.0).extend(0.0))
            * DMat4::from_scale(per_pixel.extend(1.0));
        let map = self.upright().as_dmat4() * self.clip_from_view.as_dmat4().inverse() * clip_from_pixel;
        [2, 3].map(|row| map.row(row).as_vec4())
    }

    /// The camera as shaders take it, for positions measured from `origin` and a picture of `size` pixels.
    pub(crate) fn lens(&self, origin: DVec3, size: UVec2) -> Lens {
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = self.upright();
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

/// Gravity as it points in a lens's picture. It is shorter than one as the camera looks up or down.
pub fn downwards(lens: &Lens) -> Vec2 {
    -Vec2::new(lens.view_from_scene[0].y, lens.view_from_scene[1].y) * lens.focal.signum()
}

/// An affine transform as shaders store it: the three rows of a 3 × 4 matrix.
pub fn rows(map: Affine3A) -> [Vec4; 3] {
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

    #[test]
    fn transposed_and_combined_matrices_are_refused() {
        let view = glam::dcamera::rh::view::look_at_mat4(dvec3(3.0, 2.0, 5.0), DVec3::ZERO, DVec3::Y);
        let fault = |view, projection| Camera::new(view, projection).check().unwrap_err().to_string();
        for near in [0.01, 0.1, 1.0, 10.0] {
            for projection in [
                rh::proj::vulkan::perspective(1.0, 1.5, near, 900.0),
                lh::proj::vulkan::perspective(1.0, 1.5, near, 900.0),
                rh::proj::vulkan::perspective_infinite_reverse(1.0, 1.5, near),
                rh::proj::vulkan::orthographic(-4.0, 9.0, -2.0, 5.0, near, 900.0),
            ] {
                Camera::new(view, projection).check().unwrap();
                assert!(fault(view.transpose(), projection).contains("transposed"));
                assert!(fault(view, projection.transpose()).contains("transposed"), "{projection}");
                assert!(fault(view, projection * view.as_mat4()).contains("projection"));
            }
        }
    }
}
