//! The host's camera, and the part of a picture that it fills.

use pluvia::glam::{DMat4, Mat4, UVec2};
use pluvia::{Camera, Viewport};

use crate::pointers::sized;
use crate::vulkan::VkRect2D;

/// The camera of a picture. Depth may be standard, reversed or infinite.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaCamera {
    pub struct_size: u32,
    /// Whether the viewport has a negative height.
    pub flipped_viewport: bool,
    /// A rotation and a translation.
    pub view_from_world: [f64; 16],
    /// The projection, with no jitter. An orthographic one looks along -Z.
    pub clip_from_view: [f32; 16],
    /// How many pixels right and down the depth buffer's content is shifted.
    pub jitter: [f32; 2],
}

sized!(PluviaCamera);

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
