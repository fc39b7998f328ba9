//! Weather presets, and `weather.severity`, which blends between those of rain.

use glam::{FloatExt, vec3};

use super::Settings;
use crate::frame::{Error, Result};

/// The names that [`Settings::apply_preset`] takes: from the lightest rain to the heaviest, and then the cold weathers.
pub const PRESETS: &[&str] =
    &["drizzle", "light", "steady", "downpour", "storm", "flurry", "snow", "blizzard", "sleet", "hail", "thaw"];
/// How many of them are rain.
const RAINS: usize = 5;

/// Fair weather, then each preset. The columns are `rain.intensity`, `drops.density`, `drops.min_diameter`,
/// `splashes.chance`, `mist.chance`, the wind's speed, `weather.temperature`, `weather.hail` and `snow.prior_depth`.
const WEATHERS: [[f32; 9]; 1 + PRESETS.len()] = [
    [0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 15.0, 0.0, -1.0],
    [0.8, 25.0, 0.5, 0.0, 2.0, 0.6, 15.0, 0.0, -1.0],
    [3.0, 20.0, 0.8, 30.0, 5.0, 1.0, 15.0, 0.0, -1.0],
    [12.0, 40.0, 1.0, 60.0, 12.0, 1.8, 15.0, 0.0, -1.0],
    [50.0, 90.0, 1.2, 50.0, 10.0, 3.0, 15.0, 0.0, -1.0],
    [120.0, 160.0, 1.3, 35.0, 8.0, 10.0, 15.0, 0.0, -1.0],
    [0.15, 3.0, 0.8, 30.0, 5.0, 2.5, -3.0, 0.0, -1.0],
    [2.0, 14.0, 0.8, 30.0, 5.0, 1.2, -4.0, 0.0, -1.0],
    [4.0, 24.0, 0.6, 30.0, 30.0, 14.0, -10.0, 0.0, -1.0],
    [3.0, 14.0, 0.9, 30.0, 5.0, 3.0, 1.4, 0.0, -1.0],
    [30.0, 30.0, 1.2, 50.0, 10.0, 3.0, 12.0, 0.4, -1.0],
    [0.0, 20.0, 0.8, 60.0, 5.0, 1.0, 8.0, 0.0, 0.04],
];

impl Settings {
    /// The default settings with one of the [`PRESETS`] for weather.
    pub fn preset(name: &str) -> Result<Self> {
        let mut settings = Self::default();
        settings.apply_preset(name).map(|()| settings)
    }

    /// Changes the weather to one of the [`PRESETS`]: `rain.intensity`, `rain.wind`, `drops.density`,
    /// `drops.min_diameter`, `splashes.chance`, `mist.chance`, `weather.temperature`, `weather.hail` and
    /// `snow.prior_depth`. It turns off `weather.severity`, which would override some of them. Every other setting stays
    /// as it is, and after an error all do.
    pub fn apply_preset(&mut self, name: &str) -> Result<()> {
        let index = PRESETS.iter().position(|preset| preset.eq_ignore_ascii_case(name.trim()));
        let unknown = || Error::Syntax(format!("there is no preset \"{name}\"; there are {}", PRESETS.join(", ")));
        let [rain @ .., speed, temperature, hail, prior_depth] = WEATHERS[index.ok_or_else(unknown)? + 1];
        self.set_rain(rain);
        (self.rain.wind, self.weather.severity) = (vec3(0.8, 0.0, 0.6) * speed, -1.0);
        (self.weather.temperature, self.weather.hail, self.snow.prior_depth) = (temperature, hail, prior_depth);
        Ok(())
    }

    /// A copy with `weather.severity` and `quality` applied: the settings that a world really runs with. Only a world
    /// knows its device, so here `auto` counts as `high`.
    pub fn in_effect(&self) -> Self {
        let (mut settings, place) = (self.clone(), self.weather.severity.min(1.0) * RAINS as f32);
        if place >= 0.0 {
            let before = (place as usize).min(RAINS - 1);
            let between = |part: usize| WEATHERS[before][part].lerp(WEATHERS[before + 1][part], place - before as f32);
            (settings.clouds.coverage, settings.clouds.storminess) = (-1.0, -1.0);
            settings.set_rain(std::array::from_fn(between));
        }
        settings.apply_quality();
        settings
    }

    /// What a negative `clouds.coverage` stands for. Heavy rain closes the sky, but leaves thin places that show the
    /// clouds' shape.
    pub(crate) fn coverage_for_rain(&self) -> f32 {
        const FAIR: f32 = 0.42;
        const RAINY: f32 = 0.86;
        /// Snow takes as much cloud as this many times its water does as rain.
        const SNOWY: f32 = 8.0;
        let intensity = self.rain.intensity * 1.0.lerp(SNOWY, self.flake_share());
        FAIR.lerp(RAINY, (1.08 - 1.08 * (-intensity.sqrt() / 1.3).exp()).min(1.0))
    }

    /// What a negative `clouds.storminess` stands for.
    pub(crate) fn storminess_for_rain(&self) -> f32 {
        (self.rain.intensity / WEATHERS[RAINS][0]).sqrt().min(1.0)
    }

    /// What a negative `lightning.rate` stands for.
    pub(crate) fn lightning_for_rain(&self) -> f32 {
        ((self.rain.intensity - 60.0) / 10.0).max(0.0)
    }

    fn set_rain(&mut self, [intensity, density, min_diameter, splash, mist]: [f32; 5]) {
        (self.rain.intensity, self.drops.density, self.drops.min_diameter) = (intensity, density, min_diameter);
        (self.splashes.chance, self.mist.chance) = (splash, mist);
    }
}
