//! The camera's position and orientation.

use std::f32::consts::FRAC_PI_2;

use glam::{DMat4, DVec3, Quat, Vec3};

/// The tangent of half the vertical field of view, which is 55°.
pub const HALF_HEIGHT: f32 = 0.52;
/// The pitch limit: just short of straight up or down, where yaw is undefined.
const MAX_PITCH: f32 = FRAC_PI_2 - 0.01;

/// A camera that never rolls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraPose {
    pub position: DVec3,
    /// Radians to the left of −Z.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
}

impl CameraPose {
    /// Faces `target`, or −Z if that equals `position`.
    pub fn looking_at(position: DVec3, target: DVec3) -> Self {
        let direction = (target - position).normalize_or(DVec3::NEG_Z).as_vec3();
        let mut eye = Self { position, yaw: 0.0, pitch: 0.0 };
        eye.turn(f32::atan2(-direction.x, 0.0 - direction.z), direction.y.clamp(-1.0, 1.0).asin());
        eye
    }

    /// Turns to the left and upwards, in radians.
    pub fn turn(&mut self, left: f32, up: f32) {
        self.yaw = (self.yaw + left) % std::f32::consts::TAU;
        self.pitch = (self.pitch + up).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// From view space, where X is right, Y is up and Z is behind, to the world's axes.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    pub fn view_from_world(&self) -> DMat4 {
        DMat4::from_quat(self.rotation().as_dquat().normalize().inverse()) * DMat4::from_translation(-self.position)
    }
}
