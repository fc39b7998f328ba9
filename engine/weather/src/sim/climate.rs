//! The part of the simulation that all of a world's views share, and that lives on the CPU.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::lightning::Lightning;
use super::surface::{CoverPlayback, OpenGround};
use crate::frame::Settings;

#[derive(Default)]
pub struct Climate {
    /// Simulated seconds.
    pub time: f64,
    /// Metres that the wind has carried the clouds, along x and z.
    pub cloud_drift: DVec2,
    pub lightning: Lightning,
    pub open_ground: OpenGround,
    /// The baked cover map that `cover.file` names.
    pub baked_cover: Option<CoverPlayback>,
}

impl Climate {
    /// Advances the world's weather by one step. Random lightning strikes are placed round `eye`.
    pub fn advance(&mut self, seconds: f32, seed: u32, eye: DVec3, settings: &Settings) {
        self.time += f64::from(seconds);
        self.cloud_drift += (settings.rain.wind.xz() * settings.clouds.speed * seconds).as_dvec2();
        self.lightning.advance(self.time, seconds, seed, eye, settings);
        self.open_ground.advance(seconds, settings);
    }
}
