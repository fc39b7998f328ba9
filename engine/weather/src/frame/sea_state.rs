//! How high the waves are, for the wind and the settings.

use glam::Vec3Swizzles;

use super::Settings;

/// The greatest ratio of a wave's height to its length. Steeper waves break.
const STEEPEST: f32 = 0.12;
/// No crest is higher than this many standard deviations of the surface.
const HIGHEST: f32 = 4.0;

/// The farthest, in metres, that a crest or a trough lies from the level at rest.
pub fn highest(settings: &Settings) -> f32 {
    HIGHEST * deviation(settings)
}

/// The factor by which the wind raises the waves.
pub fn windiness(Settings { water, rain, .. }: &Settings) -> f32 {
    1.0 + water.wind_gain * rain.wind.xz().length()
}

/// The standard deviation of the surface's height, in metres: a quarter of the significant wave height.
pub fn deviation(settings: &Settings) -> f32 {
    (settings.water.wave_height * windiness(settings)).min(STEEPEST * settings.water.wave_length) / 4.0
}
