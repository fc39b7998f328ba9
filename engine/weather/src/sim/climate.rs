//! The part of the weather that all of a world's views share, and that lives on the CPU.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::Settings;
use crate::clouds::Lightning;
use crate::fog::Banks;
use crate::volumes::Players;

#[derive(Default)]
pub struct Climate {
    /// Simulated seconds.
    pub time: f64,
    /// Metres that the wind has carried the clouds, along x and z.
    pub drift: DVec2,
    pub lightning: Lightning,
    pub banks: Banks,
    pub players: Players,
}

impl Climate {
    /// Lightning strikes round `eye`.
    pub fn advance(&mut self, seconds: f32, seed: u32, eye: DVec3, settings: &Settings) {
        self.time += f64::from(seconds);
        self.drift += (settings.rain.wind.xz() * settings.clouds.speed * seconds).as_dvec2();
        self.lightning.advance(self.time, seconds, seed, eye, settings);
    }
}
