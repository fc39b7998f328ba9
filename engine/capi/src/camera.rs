//! The host's camera, and the part of a picture that it fills.

use pluvia::glam::{DMat4, Mat4, UVec2};
use pluvia::{Camera, Viewport};

use crate::pointers::extensible;
use crate::vulkan::VkRect2D;

/// The camera that a picture is drawn with. Depth may be standard or reversed, and the far plane may be at infinity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaCamera {
    pub struct_size: u32,
    /// Whether the viewport has a negative height.
    pub flipped_viewport: bool,
    /// The view matrix. It has only rotation and translation.
    pub view_from_world: [f64; 16],
    /// The projection matrix, without jitter. An orthographic one looks along -Z.
    pub clip_from_view: [f32; 16],
    /// The anti-aliasing jitter: how many pixels right and down the depth buffer's content is shifted.
    pub jitter: [f32; 2],
}

extensible!(PluviaCamera);

pub fn camera(given: &PluviaCamera) -> Camera {
    let mut camera =
        Camera::new(DMat4::from_cols_array(&given.view_from_world), Mat4::from_cols_array(&given.clip_from_view));
    (camera.jitter, camera.flipped_viewport) = (given.jitter.into(), given.flipped_viewport);
    camera
}

pub fn viewport(area: VkRect2D) -> Option<Viewport> {
    let corner = UVec2::new(area.offset.x as u32, area.offset.y as u32);
    (area != VkRect2D::default())
        .then_some(Viewport { corner, size: UVec2::new(area.extent.width, area.extent.height) })
}
