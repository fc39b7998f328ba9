//! The wind with its gusts, and the forces on a drop.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::sizes::Sizes;
use crate::frame::Settings;
use crate::frame::settings::Motion;

/// Angular frequencies of gusts, in radians a second, with their weights. No two share a period.
const GUSTS: [(f64, f64); 4] = [(0.21, 0.4), (0.57, 0.3), (1.31, 0.2), (2.93, 0.1)];
/// Gusts across the wind are this share of the size of those along it.
const VEERING: f32 = 0.4;
/// Stylised drops have at least this drag, so that they have a terminal velocity.
const LEAST_DRAG: f32 = 0.01;
/// Stylised drops are pulled down by at least this share of the sideways force, so that they always land.
const LEAST_DESCENT: f32 = 0.02;

/// The rain's slant in the mean wind, for `N` quantiles of drop size from the smallest. A slant is the horizontal
/// offset upwind for each metre of height.
pub fn slants<const N: usize>(settings: &Settings) -> [Vec2; N] {
    /// The least rain, in mm/h, that sizes are computed for. Below it they hardly shrink, and at zero there are none.
    const LIGHTEST: f32 = 0.5;
    let sizes = Sizes::new(settings.rain.intensity.max(LIGHTEST), settings.drops.min_diameter);
    let forces = Forces::in_wind(settings.rain.wind, settings);
    std::array::from_fn(|share| forces.terminal(sizes.quantile((share as f32 + 0.5) / N as f32)))
        .map(|fall| fall.xz() / fall.y)
}

/// What moves drops during one step. It mirrors `sim/precipitation/fall.glsl`.
pub struct Forces {
    pub wind: Vec3,
    pub acceleration: Vec3,
    /// `None` for physical drops, whose drag follows from their size.
    pub drag: Option<f32>,
}

impl Forces {
    /// Gusts depend on nothing but the time and the seed, so they are the same at any frame rate.
    pub fn at(time: f64, seed: u32, settings: &Settings) -> Self {
        let wave =
            |phase: f64| GUSTS.iter().map(|(rate, weight)| weight * (rate * (time + phase)).sin()).sum::<f64>() as f32;
        let phase = f64::from(seed.wrapping_mul(0x9e37_79b9) >> 16);
        let mean = settings.rain.wind;
        let wind =
            mean + settings.rain.gustiness * (mean * wave(phase) + mean.cross(Vec3::Y) * VEERING * wave(phase + 517.0));
        Self::in_wind(wind, settings)
    }

    pub fn in_wind(wind: Vec3, settings: &Settings) -> Self {
        let drops = &settings.drops;
        if drops.motion == Motion::Physical {
            return Self { wind, acceleration: Vec3::NEG_Y * 9.81, drag: None };
        }
        let strength = if drops.wind_force_enabled { drops.wind_force_strength } else { 0.0 };
        let (mut acceleration, drag) =
            (drops.gravity + drops.wind_force_direction.normalize_or_zero() * strength, drops.drag.max(LEAST_DRAG));
        acceleration.y = acceleration.y.min(-LEAST_DESCENT * (acceleration + drag * wind).xz().length()).min(-0.1);
        Self { wind, acceleration, drag: Some(drag) }
    }

    /// A drop's terminal velocity in the wind. `still_air_speed` is a physical drop's terminal speed with no wind.
    pub fn terminal(&self, still_air_speed: f32) -> Vec3 {
        let still = self.drag.map_or(Vec3::NEG_Y * still_air_speed, |drag| self.acceleration / drag);
        (still + self.wind).with_y((still.y + self.wind.y).min(0.5 * still.y))
    }

    /// An upper bound on the seconds that a drop takes to fall through any `depth` metres of its way.
    pub fn fall_time(&self, still_air_speed: f32, depth: f32) -> f32 {
        let at_terminal = depth / -self.terminal(still_air_speed).y;
        at_terminal + self.drag.map_or(0.0, |drag| (2.0 * at_terminal / drag).sqrt().min(1.0 / drag))
    }
}
