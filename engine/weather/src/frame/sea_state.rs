//! How high the waves are, for the wind and the settings.

use glam::Vec3Swizzles;

use super::Settings;

/// Waves that are higher than this share of their length break.
const STEEPEST: f32 = 0.12;
/// No crest passes this many standard deviations.
const HIGHEST: f32 = 4.0;

/// No crest or trough passes this many metres.
pub fn highest(settings: &Settings) -> f32 {
    HIGHEST * deviation(settings)
}

/// The factor by which the wind raises them.
pub fn windiness(Settings { water, rain, .. }: &Settings) -> f32 {
    1.0 + water.wind_gain * rain.wind.xz().length()
}

/// The standard deviation of the surface, in metres. The significant height is four standard deviations.
pub fn deviation(settings: &Settings) -> f32 {
    (settings.water.wave_height * windiness(settings)).min(STEEPEST * settings.water.wave_length) / 4.0
}
