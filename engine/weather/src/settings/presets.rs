//! Ready-made weathers.

use glam::vec3;

use super::Settings;
use crate::{Error, Result};

/// The names that [`Settings::preset`] takes, from the lightest rain to the heaviest.
pub const PRESETS: &[&str] = &["drizzle", "light", "steady", "downpour", "storm"];

impl Settings {
    /// The default settings with one of the [`PRESETS`] for weather.
    pub fn preset(name: &str) -> Result<Self> {
        // mm/h, drops for each m² and second, the least diameter, wind speed, and the chances of a splash and of mist.
        let (intensity, density, min_diameter, wind, splash, mist) = match name.trim().to_lowercase().as_str() {
            "drizzle" => (0.8, 25.0, 0.5, 0.6, 0.0, 2.0),
            "light" => (3.0, 20.0, 0.8, 1.0, 30.0, 5.0),
            "steady" => (12.0, 40.0, 1.0, 1.8, 60.0, 12.0),
            "downpour" => (50.0, 90.0, 1.2, 3.0, 50.0, 10.0),
            "storm" => (120.0, 160.0, 1.3, 10.0, 35.0, 8.0),
            _ => return Err(Error::Syntax(format!("there is no preset \"{name}\"; there are {}", PRESETS.join(", ")))),
        };
        let mut settings = Self::default();
        settings.rain.intensity = intensity;
        settings.rain.wind = vec3(0.8, 0.0, 0.6) * wind;
        settings.drops.density = density;
        settings.drops.min_diameter = min_diameter;
        settings.splashes.chance = splash;
        settings.mist.chance = mist;
        Ok(settings)
    }
}
