//! The state that temporal reprojection keeps from the previous picture.

use glam::{DVec3, Vec4};
use pluvia_shaders::include::sky::PluviaAir;

use super::air::projection;

#[derive(Default)]
pub struct History {
    /// Frames since the last cut.
    pub frame: u32,
    /// The last picture's camera, origin and exposure.
    last: Option<(PluviaAir, DVec3, f32)>,
}

/// The previous picture. After a cut there is none, and these describe the present one.
pub struct PreviousFrame {
    pub exists: bool,
    pub camera: PluviaAir,
    /// The [`projection`] from the present scene space into that picture.
    pub from_scene: [Vec4; 3],
    /// The factor that converts its light to the present exposure.
    pub rescale: f32,
}

impl History {
    pub fn begin_frame(&mut self, cut: bool) {
        self.frame = if cut { 0 } else { self.frame.wrapping_add(1) };
        self.last.take_if(|_| cut);
    }

    /// Records this picture, and returns the previous one.
    pub fn replace(&mut self, scene: &PluviaAir, origin: DVec3, exposure: f32) -> PreviousFrame {
        let last = self.last.replace((*scene, origin, exposure));
        let (camera, old_origin, old_exposure) = last.unwrap_or((*scene, origin, exposure));
        let from_scene = projection(&camera, (origin - old_origin).as_vec3());
        PreviousFrame { exists: last.is_some(), camera, from_scene, rescale: exposure / old_exposure }
    }
}
