//! The snow and the ice on fully exposed ground and walls. Every other surface starts from a share of it. No Vulkan call
//! is made here.
//!
//! Amounts are millimetres of water, and rates are for an hour.

use std::f64::consts::TAU;

use glam::{DVec2, DVec4, Vec2, Vec3Swizzles, Vec4, dvec4};
use pluvia_shaders::include::wet_inputs::PLUVIA_BEARINGS;
use pluvia_shaders::sim::snow::scour::{DRIFTING_WIND, FASTEST_SCOUR};
use serde::{Deserialize, Serialize};

use crate::frame::Settings;

/// The weather is taken to have been as it is for this many hours before the first step, in this many steps.
const PRIOR_HOURS: f64 = 4.0;
const PRIOR_STEPS: u32 = 16;
/// Snow settles towards this density in kg/m³, with a time constant in hours that is shorter when it is sodden.
const SETTLED_DENSITY: f64 = 300.0;
const SETTLING_HOURS: [f64; 2] = [100.0, 6.0];
/// Snow is wholly sodden in this many mm/h of rain and meltwater, and gets so with this time constant in hours.
const SOAKING_RATE: f64 = 1.0;
const SOAKING_HOURS: f64 = 0.2;
/// The millimetres that one of rain melts, for each °C of its warmth: water's specific heat over its heat of fusion.
const MELT_BY_RAIN: f64 = 4.19 / 334.0;
/// The millimetres of ice that grow or melt in an hour for each °C, with 20 W/m²K passing to the air. It is kept no
/// thicker than the second, and looks frozen from the third.
const ICE: [f64; 3] = [0.235, 5.0, 0.4];
/// The share of the flakes that hit a wall which stick to it: in a hard frost, and near freezing.
const STICKING: [f64; 2] = [0.002, 0.012];
/// None sticks in a wind of less than this many metres a second, and no more than this many millimetres stay.
const PLASTERING_WIND: f64 = 2.5;
const THICKEST_PLASTER: f64 = 2.5;
/// The most scour that cells which scroll in are given: that which leaves `exp(-x)` of the snow.
const MOST_SCOURED: f64 = 2.5;
/// No drift is over this many times as deep as the snow in the open.
const DEEPEST_DRIFT: f64 = 6.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snowpack {
    pub water: f64,
    /// In kg/m³.
    density: f64,
    /// From 0 to 1, how sodden it is.
    slush: f64,
    /// The millimetres of ice on standing water.
    ice: f64,
    plaster: [f64; PLUVIA_BEARINGS as usize],
    /// The sum over time of the rate at which the wind has scoured it, and which way that wind last blew.
    scoured: f64,
    grain: [f32; 2],
    /// A bound on the water in any drift.
    deepest: f64,
    /// In the last step: the snow that fell, the most that could melt, and what did.
    #[serde(skip)]
    snowfall: f64,
    #[serde(skip)]
    melting: f64,
    #[serde(skip)]
    pub meltwater: f64,
}

impl Snowpack {
    /// What the settings say has fallen before, if `intensity` mm/h did.
    pub fn prior(intensity: f32, settings: &Settings) -> Self {
        let mut pack = Self::default();
        (0..PRIOR_STEPS).for_each(|_| pack.weather(PRIOR_HOURS / f64::from(PRIOR_STEPS), intensity, settings));
        if settings.snow.settles && settings.snow.prior_depth >= 0.0 {
            pack.density = fresh_density(settings.weather.temperature.into()).min(SETTLED_DENSITY);
            pack.water = f64::from(settings.snow.prior_depth) * pack.density;
            (pack.deepest, pack.plaster) = (DEEPEST_DRIFT * pack.water, pack.plaster.map(|wall| wall.min(pack.water)));
            pack.weather(0.0, intensity, settings);
            pack.slush = pack.soaking(intensity, settings);
            pack.scoured = (pack.scour(settings) * PRIOR_HOURS).min(MOST_SCOURED);
        }
        pack
    }

    pub fn advance(&mut self, seconds: f64, settings: &Settings) {
        self.weather(seconds / 3600.0, settings.rain.intensity, settings);
    }

    /// Whether snow may lie anywhere, or is about to.
    pub fn has_snow(&self) -> bool {
        self.deepest > 0.0 || self.snowfall > 0.0
    }

    /// Whether there may be snow or ice.
    pub fn is_wintry(&self) -> bool {
        self.has_snow() || self.ice > 0.0
    }

    /// From 0 to 1, how far standing water has frozen.
    pub fn frozen(&self) -> f64 {
        (self.ice / ICE[2]).min(1.0)
    }

    /// From 0 to 1, how far it hides open ground.
    pub fn cover(&self) -> f32 {
        /// Snow hides most of the ground at this many metres.
        const HIDING_DEPTH: f64 = 0.015;
        (1.0 - (-self.water / self.density.max(1.0) / HIDING_DEPTH).exp()) as f32 * (1.0 - 0.4 * self.slush as f32)
    }

    /// Scales the wind's scour: wet snow does not drift.
    pub fn drifting(&self, settings: &Settings) -> f64 {
        f64::from(settings.snow.drifting) * (1.0 - 2.0 * self.slush).max(0.0)
    }

    /// The share of it that the wind lifts in an hour. It must match `scour_rate`.
    pub fn scour(&self, settings: &Settings) -> f64 {
        let excess = settings.rain.wind.xz().length() / DRIFTING_WIND;
        self.drifting(settings) * f64::from((excess.powi(3) - 1.0).clamp(0.0, FASTEST_SCOUR))
    }

    /// The hours of the present wind that would have scoured it as much as it has been.
    pub fn scoured_hours(&self, settings: &Settings) -> f64 {
        (self.scoured / self.scour(settings).max(1e-9)).min(PRIOR_HOURS)
    }

    /// `PluviaWet::snow` and `PluviaWet::snow_rates`.
    pub fn for_shaders(&self) -> [Vec4; 2] {
        let state = dvec4(self.water, 1.0 / self.density.max(1.0), self.slush, self.frozen());
        [state, dvec4(self.snowfall, self.melting, 0.0, 0.0)].map(|numbers| numbers.as_vec4())
    }

    /// `PluviaWet::plaster`.
    pub fn plaster(&self) -> [Vec4; PLUVIA_BEARINGS as usize / 4] {
        std::array::from_fn(|four| DVec4::from_slice(&self.plaster[4 * four..]).as_vec4())
    }

    /// `PluviaWet::snow_grain`.
    pub fn grain(&self) -> Vec2 {
        Vec2::from(self.grain) * (self.scoured as f32).min(1.0).sqrt()
    }

    fn weather(&mut self, hours: f64, intensity: f32, settings: &Settings) {
        let Settings { weather, snow, rain, .. } = settings;
        let (temperature, frozen) = (f64::from(weather.temperature), f64::from(settings.frozen_share()));
        let ice = (self.ice - ICE[0] * temperature * hours).clamp(0.0, ICE[1]);
        if !snow.settles || !self.has_snow() && frozen == 0.0 {
            *self = Self { ice, ..Self::default() };
            return;
        }
        let liquid = f64::from(intensity) * (1.0 - frozen);
        self.snowfall = f64::from(intensity) * frozen;
        self.melting = temperature.max(0.0) * (f64::from(snow.melt_rate) / 24.0 + MELT_BY_RAIN * liquid);
        let (fallen, could_melt) = (self.snowfall * hours, self.melting * hours);

        // Hail packs about as densely as old snow.
        let fresh = fresh_density(temperature) + f64::from(weather.hail) * SETTLED_DENSITY;
        let volume = self.water / self.density.max(1.0) + fallen / fresh;
        let density = if volume > 0.0 { (self.water + fallen) / volume } else { self.density.max(fresh) };
        let settling = hours * (1.0 / SETTLING_HOURS[0] + self.slush / SETTLING_HOURS[1]);
        self.density = density - (density - SETTLED_DENSITY).min(0.0) * -(-settling).exp_m1();

        let (scour, melted) = (self.scour(settings) * hours, could_melt.min(self.water + fallen));
        self.meltwater = if hours > 0.0 { melted / hours } else { self.melting * f64::from(self.water > 0.0) };
        self.water += fallen - melted;
        let deepest = (self.deepest + 2.0 * (fallen + scour * self.water)).min(DEEPEST_DRIFT * self.water);
        self.deepest = deepest.max(self.deepest - could_melt).max(0.0);
        self.slush += (self.soaking(intensity, settings) - self.slush) * -(-hours / SOAKING_HOURS).exp_m1();
        // New snow buries old drifts.
        self.scoured = ((self.scoured + scour) * (1.0 - 0.5 * fallen / (self.water + fallen + 1e-9))).min(MOST_SCOURED);
        if self.scour(settings) > 0.0 {
            self.grain = rain.wind.xz().normalize_or_zero().into();
        }

        let sticking = STICKING[0] + (STICKING[1] - STICKING[0]) * (temperature.min(0.0) / 3.0).exp();
        for (bearing, wall) in self.plaster.iter_mut().enumerate() {
            let facing = DVec2::from_angle(TAU * bearing as f64 / f64::from(PLUVIA_BEARINGS));
            let driven = (-facing.dot(rain.wind.xz().as_dvec2()) - PLASTERING_WIND).max(0.0);
            *wall = (*wall + fallen * driven * sticking - could_melt).clamp(0.0, THICKEST_PLASTER);
        }
        self.ice = ice;
    }

    /// The slush that the weather tends to.
    fn soaking(&self, intensity: f32, settings: &Settings) -> f64 {
        ((self.melting + f64::from(intensity * (1.0 - settings.frozen_share()))) / SOAKING_RATE).min(1.0)
    }
}

/// From 0 to 1, how much of the snow that lands the wind whirls up again.
pub fn blowing_snow(settings: &Settings) -> f32 {
    let excess = settings.rain.wind.xz().length() / DRIFTING_WIND - 1.0;
    (excess * settings.snow.drifting).clamp(0.0, 1.0) * settings.flake_share().powi(4)
}

/// In kg/m³ (Hedstrom and Pomeroy, "Measurements and modelling of snow interception in the boreal forest", 1998; and
/// above freezing, Pomeroy and Gray 1995).
fn fresh_density(temperature: f64) -> f64 {
    67.92 + 51.25 * (temperature.min(0.0) / 2.59).exp() + 20.0 * temperature.clamp(0.0, 4.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn weather(temperature: f32, intensity: f32) -> Settings {
        let mut settings = Settings::default();
        (settings.weather.temperature, settings.rain.intensity) = (temperature, intensity);
        settings
    }

    fn depth(pack: &Snowpack) -> f64 {
        1000.0 * pack.water / pack.density
    }

    #[test]
    fn an_hour_of_snow_has_the_density_of_fresh_snow_at_any_frame_rate() {
        for steps in [4, 1000] {
            let mut pack = Snowpack::default();
            (0..steps).for_each(|_| pack.advance(3600.0 / f64::from(steps), &weather(-5.0, 2.0)));
            assert!((pack.water - 2.0).abs() < 1e-9 && (depth(&pack) / 26.5 - 0.985).abs() < 0.01, "{}", depth(&pack));
        }
    }

    #[test]
    fn a_day_melts_its_degrees_times_the_rate_and_rain_melts_more() {
        let melted = |intensity| {
            let mut settings = weather(5.0, intensity);
            settings.snow.prior_depth = 0.5;
            let mut pack = Snowpack::prior(intensity, &settings);
            let before = pack.water;
            (0..24).for_each(|_| pack.advance(3600.0, &settings));
            before - pack.water
        };
        assert!((melted(0.0) - 20.0).abs() < 1e-6);
        assert!((melted(2.0) - 20.0 - 48.0 * 5.0 * 4.19 / 334.0).abs() < 1e-6);
    }

    proptest! {
        #[test]
        fn what_falls_lies_or_runs_off_and_a_long_thaw_leaves_nothing(
            spells in prop::collection::vec((-15.0..8.0f32, 0.0..6.0f32, 1.0..9000.0f64), 1..12),
        ) {
            let (mut pack, mut kept) = (Snowpack::default(), 0.0);
            for (temperature, intensity, seconds) in spells {
                let settings = weather(temperature, intensity);
                pack.advance(seconds, &settings);
                kept += (f64::from(intensity) * f64::from(settings.frozen_share()) - pack.meltwater) * seconds / 3600.0;
                prop_assert!((pack.water - kept).abs() < 1e-6 && pack.deepest >= pack.water);
            }
            (0..1000).for_each(|_| pack.advance(3600.0, &weather(10.0, 0.0)));
            prop_assert!(!pack.has_snow() && pack.frozen() == 0.0);
        }
    }
}
