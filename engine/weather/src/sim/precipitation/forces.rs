//! The forces on a drop in the far wind.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::DropKind;
use super::sizes::Sizes;
use crate::frame::Settings;
use crate::frame::settings::Motion;

/// Stylised drops have at least this drag, so that they have a terminal velocity.
const LEAST_DRAG: f32 = 0.01;
/// Stylised drops are pulled down by at least this share of the sideways force, so that they always land.
const LEAST_DESCENT: f32 = 0.02;

/// The rain's slant in the mean wind, for `N` quantiles of drop size from the smallest. A slant is the horizontal
/// offset upwind for each metre of height.
pub fn slants<const N: usize>(settings: &Settings) -> [Vec2; N] {
    /// The least rain, in mm/h, that sizes are computed for. Below it they hardly shrink, and at zero there are none.
    const LIGHTEST: f32 = 0.5;
    /// Flakes slow down with the air near a wall or the ground, so they blow in under cover only by this slant for each
    /// metre a second of wind, and at most by the second.
    const FLAKE_SLANT: [f32; 2] = [0.05, 0.4];
    let forces = Forces::in_wind(settings.rain.wind, settings);
    let kind = if settings.weather.hail > 0.5 { DropKind::Hail } else { DropKind::Rain };
    let sizes = Sizes::new(kind, settings.rain.intensity.max(LIGHTEST), settings.drops.min_diameter);
    let of_flakes = (-FLAKE_SLANT[0] * settings.rain.wind.xz()).clamp_length_max(FLAKE_SLANT[1]);
    std::array::from_fn(|share| forces.terminal(sizes.quantile((share as f32 + 0.5) / N as f32)))
        .map(|fall| (fall.xz() / fall.y).lerp(of_flakes, settings.flake_share()))
}

/// What moves drops during one step. It mirrors `sim/precipitation/fall.glsl`.
pub struct Forces {
    pub wind: Vec3,
    pub acceleration: Vec3,
    /// `None` for physical drops, whose drag follows from their size.
    pub drag: Option<f32>,
}

impl Forces {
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
