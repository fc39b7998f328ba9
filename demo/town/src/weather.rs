//! The weather that the town is seen in.

use glam::{vec3, vec4};
use pluvia::{Result, Settings};

/// The rain in the town's scene file and in the benchmarks, as TOML.
pub const RAIN: &str = "rain.intensity = 35\nrain.wind = [-2, 0, 1]\n";

/// A downpour, with the rain, sky and clouds that the demo shows over any scene.
pub fn styled() -> Result<Settings> {
    let mut settings = Settings::preset("downpour")?;
    // At full opacity so many streaks hide the scene.
    settings.drops.tint.w = 0.55;
    // The water's shading has ripples of its own.
    settings.ripples.tint.w = 0.5;
    // Life-size droplets are lost at a few metres.
    settings.splashes.size *= 1.7;
    settings.puddles.colour = vec4(0.12, 0.095, 0.065, 0.3);
    settings.drips.rate = 5.0;
    (settings.sky.north, settings.sky.night) = (72.0, vec3(0.9, 1.3, 2.3));
    (settings.clouds.coverage, settings.clouds.storminess) = (0.62, 0.3);
    (settings.clouds.size, settings.clouds.base) = (1300.0, 1000.0);
    Ok(settings)
}

/// The [`styled`] downpour, at dusk in the harbour.
pub fn weather() -> Result<Settings> {
    let mut settings = styled()?;
    let Settings { sky, fog, water, .. } = &mut settings;
    (sky.time_of_day, sky.ground_level, sky.ground_colour) = (18.22, -6.0, vec3(0.03, 0.04, 0.045));
    // More ozone makes the hour after sunset blue, where it would be purple.
    (sky.gas, sky.ozone) = (vec3(6.4, 12.6, 30.0), vec3(2.4, 1.6, 0.03));
    (fog.density, fog.base, fog.falloff, fog.rain_haze, fog.lamps) = (0.003, -1.5, 9.0, 0.6, 2.0);
    (water.wave_height, water.wave_length, water.wind_gain) = (0.09, 3.6, 0.2);
    Ok(settings)
}
