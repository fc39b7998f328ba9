//! The camera as `include/air.glsl` reads it.

use glam::{DVec3, UVec2, Vec3, Vec4, Vec4Swizzles};
use pluvia_shaders::include::sky::{PLUVIA_AIR_VERSION, PluviaAir};

use crate::frame::Camera;

pub fn describe_camera(air: &mut PluviaAir, camera: &Camera, origin: DVec3, pixels: UVec2) {
    let lens = camera.lens(origin, pixels);
    // An orthographic view may see behind its own position, so its rays start on its near plane.
    let (start, c) = (lens.near * (1.0 - lens.perspective), lens.distance_from_depth);
    air.view_from_scene = lens.view_from_scene;
    air.view_from_scene[2].w -= start;
    air.distance_from_depth = c - start * Vec4::new(c.z, c.w, 0.0, 0.0);
    air.eye = (camera.position() - origin).as_vec3() + start * lens.view_from_scene[2].truncate();
    air.clip_plane = camera.clip_plane(origin).unwrap_or_default();
    air.projection = Vec4::from((lens.focal / lens.size, lens.centre / lens.size));
    (air.perspective, air.size, air.jitter, air.version) =
        (lens.perspective, lens.size, camera.jitter, PLUVIA_AIR_VERSION);
}

/// Three rows that project a point, after adding `shift`, to homogeneous (u, v, w) in a camera's picture.
pub fn projection(camera: &PluviaAir, shift: Vec3) -> [Vec4; 3] {
    let [x, y, z] = camera.view_from_scene.map(|row| row + Vec4::W * row.xyz().dot(shift));
    let (divisor, lens) = (Vec4::W.lerp(z, camera.perspective), camera.projection);
    [lens.x * x + lens.z * divisor, lens.y * y + lens.w * divisor, divisor]
}
