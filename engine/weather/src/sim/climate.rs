//! The part of the simulation that all of a world's views share, and that lives on the CPU.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::lightning::Lightning;
use super::open_ground::{OpenGround, SavedGround};
use super::snowpack::Snowpack;
use super::surface::SharedSurfaces;
use super::wind::SharedWind;
use super::zones::Zones;
use crate::frame::Settings;

#[derive(Default)]
pub struct Climate {
    /// Simulated seconds.
    pub time: f64,
    /// Metres that the wind has carried the clouds, along x and z.
    pub cloud_drift: DVec2,
    pub lightning: Lightning,
    pub wind: SharedWind,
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
    #[serde(default)]
    wind_drift: [f64; 3],
}

impl Climate {
    pub fn saved(&mut self) -> SavedClimate {
        let (cloud_drift, strikes) = (self.cloud_drift.into(), self.lightning.strikes);
        let zones = self.zones.grounds().iter().map(|ground| ground.saved()).collect();
        SavedClimate {
            time: self.time,
            cloud_drift,
            strikes,
            open_ground: self.surfaces.open_ground.saved(),
            zones,
            wind_drift: self.wind.drift.into(),
        }
    }

    pub fn restore(
        &mut self,
        SavedClimate { time, cloud_drift, strikes, open_ground, zones, wind_drift }: SavedClimate,
    ) {
        self.wind.drift = wind_drift.into();
        (self.time, self.cloud_drift, self.lightning) = (time, cloud_drift.into(), Lightning::default());
        (self.lightning.strikes, self.surfaces.open_ground) = (strikes, OpenGround::restored(open_ground));
        let mut saved = zones.into_iter().map(OpenGround::restored);
        for ground in self.zones.grounds() {
            *ground = saved.next().unwrap_or_else(|| self.surfaces.open_ground.clone());
        }
    }

    pub fn restart_snow(&mut self) {
        self.surfaces.snow_restarts += 1;
        self.zones.grounds().into_iter().chain([&mut self.surfaces.open_ground]).for_each(|it| it.restarts_snow = true);
    }

    /// The snow and ice on the open grounds that a view at `eye` tells apart.
    pub fn snowpacks_near(&self, eye: DVec3) -> impl Iterator<Item = &Snowpack> {
        self.zones.snowpacks_near(eye, &self.surfaces.open_ground)
    }

    /// Advances the world's weather by one step. Random lightning strikes are placed round `eye`, where the weather is `local`.
    pub fn advance(&mut self, seconds: f32, seed: u32, (eye, local): (DVec3, &Settings), settings: &Settings) {
        self.time += f64::from(seconds);
        self.cloud_drift += (settings.rain.wind.xz() * settings.clouds.speed * seconds).as_dvec2();
        self.lightning.advance(self.time, seconds, seed, eye, local);
        self.wind.drift += (local.rain.wind * seconds).as_dvec3();
        self.wind.blowers.advance(seconds);
        self.zones.advance(seconds, settings);
        self.surfaces.open_ground.advance(seconds, settings);
        self.surfaces.touches.advance(seconds);
    }
}
