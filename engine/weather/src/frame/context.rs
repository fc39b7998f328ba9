//! What every pass of a step, or of a picture, reads.

use glam::{DAffine3, DVec3, UVec2, Vec3};

use super::{Camera, Progress, Settings, Space, Tracking};

/// The origin jumps to the view along an axis once they are this many metres apart, where an `f32` resolves 0.03 mm.
const ORIGIN_LEASH: f64 = 256.0;

/// Where a view is during a step. Its shaders work in *scene space*: metres from `origin`, which follows the view so
/// that `f32` positions stay precise.
#[derive(Clone, Copy, Default)]
pub struct Viewpoint {
    pub origin: DVec3,
    pub eye: DVec3,
    pub direction: Vec3,
}

impl Viewpoint {
    pub fn follow(&mut self, tracking: Tracking, settings: &Settings) {
        let eye = tracking.position + DVec3::Y * f64::from(settings.follow.height_offset);
        let strayed = (eye - self.origin).abs().cmpgt(DVec3::splat(ORIGIN_LEASH));
        *self = Self { origin: DVec3::select(strayed, eye.round(), self.origin), eye, direction: tracking.direction };
    }

    pub fn in_scene(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }
}

/// What every pass of a view's step reads.
#[derive(Clone, Copy)]
pub struct StepContext<'a> {
    /// The view's own settings, in which the features that it lacks are off.
    pub settings: &'a Settings,
    pub space: &'a Space,
    pub viewpoint: Viewpoint,
    /// The length of the step.
    pub seconds: f32,
    /// Simulated seconds at the end of the step.
    pub time: f64,
    pub seed: u32,
    pub progress: Progress,
    /// Whether it rains, here or in a zone nearby.
    pub is_raining: bool,
    /// Whether the camera has cut, so that particles and temporal history are discarded.
    pub cut: bool,
    /// Whether the step blocks on work that would otherwise finish later on another thread.
    pub waits: bool,
    /// Whether the host wants the same result in every run more than an even frame time: `Step::wait_for_bakes`.
    pub is_offline: bool,
}

/// What every pass of a picture reads.
pub struct DrawContext<'a> {
    /// The view's own settings, in which the features that it lacks are off.
    pub settings: &'a Settings,
    pub space: &'a Space,
    /// The origin of scene space in the step that is drawn.
    pub origin: DVec3,
    /// Simulated seconds at the end of that step.
    pub time: f64,
    /// In metres, with Y up.
    pub camera: Camera,
    /// In pixels.
    pub size: UVec2,
    /// The host's pre-exposure, by which all light is multiplied.
    pub exposure: f32,
    /// Whether the camera has cut since the last picture, so that no temporal history may be used.
    pub cut: bool,
}

impl DrawContext<'_> {
    pub fn scene_from_host(&self) -> DAffine3 {
        self.space.scene_from_host(self.origin)
    }
}
