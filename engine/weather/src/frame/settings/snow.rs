//! The settings of flakes, hailstones and lying snow, and what the temperature makes of what falls.

use glam::{Vec3, Vec4, vec3};

use super::Settings;
use super::declare::groups;

/// What falls is all snow at the first of these °C, and all rain at the second. It is half and half at about 1 °C
/// (Jennings et al., "Spatial variation of the rain-snow temperature threshold across the Northern Hemisphere", 2018).
const SLEET: [f32; 2] = [0.0, 2.0];

groups! {
    /// Falling snow. Flakes are drops, so `drops.density` counts them and the other `drops` settings hold for them.
    flakes: FlakeSettings {
        /// Scales the drawn size of flakes.
        size: f32 = 1.0, 0 to 4 "";
        /// Scales how far flakes sway and swirl off the wind's course.
        flutter: f32 = 1.0, 0 to 3 "";
        /// The colour and opacity of flakes and hailstones, in place of `drops.tint`.
        tint: Vec4 = Vec4::ONE, 0 to 16 "";
    }

    /// Hailstones that have landed: they bounce, roll, lie and melt.
    hailstones: HailstoneSettings {
        /// Keeps hailstones after their first impact.
        enabled: bool = true;
        /// Hailstones that land farther than this from the tracked position vanish.
        range: f32 = 16.0, 1 to 500 "m";
        /// The most that are kept at once. Those that would exceed it are thinned evenly.
        max_count: u32 = 65_536, 256 to 2_000_000 "";
        /// The share of its speed into a surface with which a hailstone rebounds.
        bounce: f32 = 0.25, 0 to 0.9 "";
        /// The time in which a hailstone melts at 15 °C. It lasts up to five times as long in the cold.
        lifetime: f32 = 12.0, 0.1 to 50 "s";
    }

    /// Snow that lies. It needs `wet.enabled`, and `wet.time_scale` speeds it up.
    snow: SnowSettings {
        /// Lets snow settle. Off, flakes vanish where they land.
        settles: bool = true;
        /// The snow on open ground before the first step. If negative, what four hours of `wet.prior_intensity` leave.
        prior_depth: f32 = -1.0, -1 to 2 "m";
        /// The side of the square in which snow drifts, takes tracks and feels heat. It is no wider than the cover map's
        /// near square.
        distance: f32 = 40.0, 4 to 128 "m";
        /// The water that melts in a day for each °C above freezing.
        melt_rate: f32 = 4.0, 0 to 100 "mm";
        /// Scales how fast a wind of over 7 m/s scours snow and drifts it.
        drifting: f32 = 1.0, 0 to 4 "";
        /// The snow's albedo.
        colour: Vec3 = vec3(0.86, 0.88, 0.91), 0 to 1 "";
        /// Scales how many of its crystals glint.
        sparkle: f32 = 1.0, 0 to 4 "";
    }
}

impl Settings {
    /// The share of what falls that lands as ice and stays so.
    pub(crate) fn frozen_share(&self) -> f32 {
        ((SLEET[1] - self.weather.temperature) / (SLEET[1] - SLEET[0])).clamp(0.0, 1.0)
    }

    /// The share of what falls that is flakes, which land in silence.
    pub fn flake_share(&self) -> f32 {
        (1.0 - self.weather.hail) * self.frozen_share()
    }

    /// The mm/h that wet the ground as they land.
    pub(crate) fn liquid_intensity(&self) -> f32 {
        self.rain.intensity * (1.0 - self.frozen_share())
    }
}
