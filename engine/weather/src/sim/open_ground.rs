//! The water on fully exposed ground and walls. Every other surface has a share of it. No Vulkan call is made here.
//!
//! An amount of water is a *load*, and a load of one is half wet. Each obeys dL/dt = gain − L/τ, which is solved
//! exactly for each step, so the frame rate does not change it.

use std::f64::consts::{LN_2, TAU};

use glam::{DVec2, DVec4, Vec3, Vec3Swizzles, Vec4, dvec4};
use pluvia_shaders::include::wet_inputs::{PLUVIA_BEARINGS, PLUVIA_TICKS};
use pluvia_shaders::sim::surface::shower::FALL_SPEED;
use serde::{Deserialize, Serialize};

use super::snowpack::Snowpack;
use crate::frame::Settings;

/// The rain, in mm/h, that the settings' times are stated for.
pub const STATED_INTENSITY: f64 = 10.0;
/// The share of the wind's speed at which it pushes the waves on puddles.
pub const WAVE_DRIFT: f64 = 0.04;
/// Eddies bring a wall this share of what falls on the ground, whatever way it faces.
const EDDIES: f64 = 0.015;
/// The greatest load, since the cover map stores differences of loads as half floats.
const MOST: f64 = 30_000.0;
/// The time constant, in seconds, with which rivulets run dry.
const RUNOFF_TIME: f64 = 8.0;

/// Each `DVec4` holds four loads: the film that shines, the soak that darkens, puddles, and runoff in rivulets.
#[derive(Clone, Default)]
pub struct OpenGround {
    started: bool,
    /// Whether the next step starts `snow` anew.
    pub restarts_snow: bool,
    pub snow: Snowpack,
    pub ground: DVec4,
    walls: [DVec4; PLUVIA_BEARINGS as usize],
    /// The rain that drains off roofs, which lags the real rain, in units of `STATED_INTENSITY`.
    roof_outflow: f64,
    /// That in mm/h: its mean over the last step, and as that step began.
    pub runoff: f64,
    pub earlier_runoff: f64,
    /// The load of puddles as the last step began.
    earlier_puddles: f64,
    /// The share of each load that outlasted the last step. `gained` is what that step added to the ground's, for each
    /// mm/h.
    pub kept: DVec4,
    pub gained: DVec4,
    /// Seconds so far, scaled by `wet.time_scale`.
    pub clock: f64,
    /// Metres that the wind has pushed the waves on puddles.
    pub drift: DVec2,
    /// How fast the beads on glass land and are replaced, which is one in 25 mm/h; and the sum of that over time.
    pub bead_rate: f32,
    pub bead_clock: f64,
}

/// What a saved state holds of it.
#[derive(Serialize, Deserialize)]
pub struct SavedGround {
    ground: [f64; 4],
    walls: [[f64; 4]; PLUVIA_BEARINGS as usize],
    roof_outflow: f64,
    clock: f64,
    drift: [f64; 2],
    #[serde(default)]
    bead_clock: f64,
    #[serde(default)]
    snow: Snowpack,
}

impl OpenGround {
    pub fn saved(&self) -> SavedGround {
        let &Self { ground, walls, roof_outflow, clock, drift, bead_clock, .. } = self;
        SavedGround {
            ground: ground.into(),
            walls: walls.map(Into::into),
            roof_outflow,
            clock,
            drift: drift.into(),
            bead_clock,
            snow: self.snow.clone(),
        }
    }

    pub fn restored(SavedGround { ground, walls, roof_outflow, clock, drift, bead_clock, snow }: SavedGround) -> Self {
        let (ground, walls, drift) = (ground.into(), walls.map(Into::into), drift.into());
        Self { started: true, ground, walls, roof_outflow, clock, drift, bead_clock, snow, ..Self::default() }
    }

    pub fn advance(&mut self, seconds: f32, settings: &Settings) {
        let prior = Some(settings.wet.prior_intensity).filter(|&prior| prior >= 0.0).unwrap_or(settings.rain.intensity);
        if std::mem::take(&mut self.restarts_snow) || !self.started {
            self.snow = Snowpack::prior(prior, settings);
            // Hours of frost or thaw have left their mark on the water too.
            self.started &= !self.snow.is_wintry();
        }
        if !std::mem::replace(&mut self.started, true) {
            self.rain(f64::INFINITY, prior * (1.0 - settings.frozen_share()), settings);
        }
        let scaled = f64::from(seconds) * f64::from(settings.wet.time_scale);
        (self.earlier_runoff, self.earlier_puddles) = (self.roof_outflow * STATED_INTENSITY, self.ground.z);
        self.snow.advance(scaled, settings);
        self.rain(scaled, settings.liquid_intensity(), settings);
        let rain = f64::from(settings.liquid_intensity()) + self.snow.meltwater;
        let lags = (scaled / f64::from(settings.drips.linger)).max(1e-9);
        self.runoff = rain - (self.earlier_runoff - rain) * (-lags).exp_m1() / lags;
        self.clock += scaled;
        self.bead_rate = (settings.liquid_intensity() / 25.0).sqrt();
        self.bead_clock += f64::from(self.bead_rate * seconds);
        self.drift += (WAVE_DRIFT * settings.rain.wind.xz().as_dvec2() + DVec2::new(0.05, 0.03)) * f64::from(seconds);
    }

    /// The steady rain, in mm/h, that would have left puddles as full as they were when the last step began.
    pub fn recent_rain(&self, Settings { puddles, .. }: &Settings) -> f64 {
        self.earlier_puddles * f64::from(puddles.filling_time / puddles.draining_time) * STATED_INTENSITY
    }

    /// A measure by which to compare two grounds: it grows at once with the rain, and falls as slowly as they dry.
    pub fn wetness(&self) -> f64 {
        self.roof_outflow + 0.01 * self.ground.y
    }

    /// Each wall's load, as a share of the ground's.
    pub fn wall_shares(&self) -> [Vec4; PLUVIA_BEARINGS as usize] {
        self.walls.map(|wall| (wall / self.ground.max(DVec4::splat(1e-30))).as_vec4())
    }

    /// How many times the film, the soak and puddles halve in a tick of the clock.
    pub fn halvings(settings: &Settings) -> Vec3 {
        (1.0 / (time_constants(settings) * LN_2 * f64::from(PLUVIA_TICKS))).truncate().as_vec3()
    }

    /// Wets it with `intensity` mm/h of rain, and with what melts.
    fn rain(&mut self, seconds: f64, intensity: f32, settings: &Settings) {
        let (times, rain) = (time_constants(settings), (f64::from(intensity) + self.snow.meltwater) / STATED_INTENSITY);
        let (falling, old_puddles) = (f64::from(intensity) / (STATED_INTENSITY * rain).max(1e-30), self.ground.z);
        let (wetting, filling) = (f64::from(settings.wet.wetting_time), f64::from(settings.puddles.filling_time));
        let settled = times / dvec4(wetting, 1.4 * wetting, filling, 2.0 * RUNOFF_TIME);
        self.kept = (-seconds / times).exp();
        self.gained = settled * (1.0 - self.kept) / STATED_INTENSITY;
        let gained = (rain * settled).min(DVec4::splat(MOST)) * (1.0 - self.kept);
        self.ground = self.ground * self.kept + gained;
        // Ice does not drain.
        self.ground.z = self.ground.z.max(if self.snow.frozen() == 1.0 { old_puddles } else { 0.0 });
        for (bearing, wall) in self.walls.iter_mut().enumerate() {
            let facing = DVec2::from_angle(TAU * bearing as f64 / f64::from(PLUVIA_BEARINGS));
            let driven = (-facing.dot(settings.rain.wind.xz().as_dvec2()) / f64::from(FALL_SPEED)).max(0.0) + EDDIES;
            // A film runs off a wall, and no puddle stands on one.
            *wall = *wall * self.kept + gained * falling * driven * dvec4(0.6, 1.0, 0.0, 1.0);
        }
        self.roof_outflow = rain + (self.roof_outflow - rain) * (-seconds / f64::from(settings.drips.linger)).exp();
    }
}

fn time_constants(settings: &Settings) -> DVec4 {
    let drying = f64::from(settings.wet.drying_time);
    dvec4(drying / 4.0, drying, settings.puddles.draining_time.into(), RUNOFF_TIME)
}
