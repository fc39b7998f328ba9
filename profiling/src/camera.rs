//! The benchmarks' camera. They have no renderer, so its depth buffer is ray-cast on the CPU.

use glam::camera::rh::proj::vulkan::perspective_infinite_reverse;
use glam::{DMat3, DMat4, DVec3, UVec2, Vec3, uvec2};
use pluvia::Camera;
use pluvia_assets::Mesh;
use rayon::prelude::*;

pub const SIZE: [u32; 2] = [1920, 1080];
pub const NEAR: f32 = 0.1;

pub fn camera(eye: DVec3, direction: Vec3, field_of_view: f32) -> Camera {
    let (back, right) = (-direction.as_dvec3().normalize(), direction.as_dvec3().cross(DVec3::Y).normalize());
    let turn = DMat4::from_mat3(DMat3::from_cols(right, back.cross(right), back).transpose());
    Camera::new(turn * DMat4::from_translation(-eye), perspective_infinite_reverse(field_of_view, 16.0 / 9.0, NEAR))
}

pub fn raycast_depth(mesh: Option<&Mesh>, camera: Camera) -> Vec<f32> {
    let (view_from_clip, world_from_view) =
        (camera.clip_from_view.inverse(), camera.view_from_world.inverse().as_mat4());
    let depth_at = |index: u32| {
        let at = (uvec2(index % SIZE[0], index / SIZE[0]).as_vec2() + 0.5) / UVec2::from(SIZE).as_vec2();
        let ray = world_from_view.transform_vector3(view_from_clip.project_point3((2.0 * at - 1.0).extend(NEAR)));
        let hit = mesh.and_then(|mesh| mesh.raycast(world_from_view.w_axis.truncate(), ray, 2000.0));
        hit.map_or(0.0, |hit| NEAR / hit.distance)
    };
    (0..SIZE[0] * SIZE[1]).into_par_iter().map(depth_at).collect()
}
