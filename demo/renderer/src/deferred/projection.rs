//! The projection matrix, with its sub-pixel jitter for TAA.

use glam::{DVec3, Mat4, UVec2, Vec2, Vec3, Vec4};
use pluvia_shaders::demo::view::{ANCHOR_PERIOD, NEAR, View};

use super::FrameInputs;
use crate::camera::HALF_HEIGHT;

/// Frames after which the jitter repeats.
const JITTER_PHASES: u32 = 16;

pub struct Projection {
    pub size: UVec2,
    /// Frames since the last camera cut.
    frame: u32,
    /// The last frame's `clip_from_eye`, and where its eye was.
    previous: Option<(Mat4, DVec3)>,
}

impl Projection {
    pub fn new(size: [u32; 2]) -> Self {
        Self { size: size.into(), frame: 0, previous: None }
    }

    /// Vulkan's clip space, with Y down, and depth reversed out to infinity.
    pub fn clip_from_view(&self) -> Mat4 {
        let half = self.half_extent();
        Mat4::from_cols(Vec4::X / half.x, Vec4::NEG_Y / half.y, Vec4::NEG_W, Vec4::Z * NEAR)
    }

    /// Starts a frame, and returns its view uniform and its jittered `clip_from_eye`.
    pub fn advance(&mut self, inputs: &FrameInputs<'_>) -> (View, Mat4) {
        let (rotation, half, size) = (inputs.eye.rotation(), self.half_extent(), self.size.as_vec2());
        let clip_from_eye = self.clip_from_view() * Mat4::from_quat(rotation.inverse());
        let phase = self.frame % JITTER_PHASES + 1;
        let jitter = Vec2::new(halton(phase, 2), halton(phase, 3)) - 0.5;
        let period = f64::from(ANCHOR_PERIOD);
        let now = (clip_from_eye, inputs.eye.position);
        let (previous_clip_from_previous_eye, previous_eye) = self.previous.replace(now).unwrap_or(now);
        let view = View {
            previous_clip_from_previous_eye,
            travel: (inputs.eye.position - previous_eye).as_vec3(),
            right: rotation * Vec3::X * half.x,
            down: rotation * Vec3::NEG_Y * half.y,
            forward: inputs.eye.forward(),
            // Centred on zero, so that a camera near the origin never wraps.
            anchor: ((inputs.eye.position + period / 2.0).rem_euclid(DVec3::splat(period)) - period / 2.0).as_vec3(),
            time: (inputs.time % period) as f32,
            frame: self.frame,
            size,
            jitter,
            ..View::default()
        };
        self.frame = self.frame.wrapping_add(1);
        (view, Mat4::from_translation((2.0 * jitter / size).extend(0.0)) * clip_from_eye)
    }

    fn half_extent(&self) -> Vec2 {
        self.size.as_vec2() * (HALF_HEIGHT / self.size.y as f32)
    }
}

/// The Halton sequence: the radical inverse of `index` in `base`.
fn halton(index: u32, base: u32) -> f32 {
    if index == 0 { 0.0 } else { ((index % base) as f32 + halton(index / base, base)) / base as f32 }
}
