//! The part of the simulation that all of a world's views share, and that lives on the CPU.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::lightning::Lightning;
use super::open_ground::{OpenGround, SavedGround};
use super::surface::SharedSurfaces;
use super::zones::Zones;
use crate::frame::Settings;

#[derive(Default)]
pub struct Climate {
    /// Simulated seconds.
    pub time: f64,
    /// Metres that the wind has carried the clouds, along x and z.
    pub cloud_drift: DVec2,
    pub lightning: Lightning,
    pub surfaces: SharedSurfaces,
    pub zones: Zones,
}

/// What a saved state holds of it. A flash of lightning that is under way is left out, as the drops are.
#[derive(Serialize, Deserialize)]
pub struct SavedClimate {
    time: f64,
    cloud_drift: [f64; 2],
    strikes: u64,
    open_ground: SavedGround,
    #[serde(default)]
    zones: Vec<SavedGround>,
}

impl Climate {
    pub fn saved(&mut self) -> SavedClimate {
        let (cloud_drift, strikes) = (self.cloud_drift.into(), self.lightning.strikes);
        let zones = self.zones.grounds().iter().map(|ground| ground.saved()).collect();
        SavedClimate { time: self.time, cloud_drift, strikes, open_ground: self.surfaces.open_ground.saved(), zones }
    }

    pub fn restore(&mut self, SavedClimate { time, cloud_drift, strikes, open_ground, zones }: SavedClimate) {
        (self.time, self.cloud_drift, self.lightning) = (time, cloud_drift.into(), Lightning::default());
        (self.lightning.strikes, self.surfaces.open_ground) = (strikes, OpenGround::restored(open_ground));
        let mut saved = zones.into_iter().map(OpenGround::restored);
        for ground in self.zones.grounds() {
            *ground = saved.next().unwrap_or_else(|| self.surfaces.open_ground.clone());
        }
    }

    /// Advances the world's weather by one step. Random lightning strikes are placed round `eye`, where the weather is `local`.
    pub fn advance(&mut self, seconds: f32, seed: u32, (eye, local): (DVec3, &Settings), settings: &Settings) {
        self.time += f64::from(seconds);
        self.cloud_drift += (settings.rain.wind.xz() * settings.clouds.speed * seconds).as_dvec2();
        self.lightning.advance(self.time, seconds, seed, eye, local);
        self.zones.advance(seconds, settings);
        self.surfaces.open_ground.advance(seconds, settings);
        self.surfaces.touches.advance(seconds);
    }
}
