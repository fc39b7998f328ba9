//! Weather presets, and `weather.severity`, which blends between them.

use glam::{FloatExt, vec3};

use super::Settings;
use crate::frame::{Error, Result};

/// The names that [`Settings::apply_preset`] takes, from the lightest rain to the heaviest.
pub const PRESETS: &[&str] = &["drizzle", "light", "steady", "downpour", "storm"];

/// Fair weather, then each preset. The columns are `rain.intensity`, `drops.density`, `drops.min_diameter`,
/// `splashes.chance`, `mist.chance` and the wind's speed.
const WEATHERS: [[f32; 6]; 6] = [
    [0.0, 0.0, 0.5, 0.0, 0.0, 0.0],
    [0.8, 25.0, 0.5, 0.0, 2.0, 0.6],
    [3.0, 20.0, 0.8, 30.0, 5.0, 1.0],
    [12.0, 40.0, 1.0, 60.0, 12.0, 1.8],
    [50.0, 90.0, 1.2, 50.0, 10.0, 3.0],
    [120.0, 160.0, 1.3, 35.0, 8.0, 10.0],
];

impl Settings {
    /// The default settings with one of the [`PRESETS`] for weather.
    pub fn preset(name: &str) -> Result<Self> {
        let mut settings = Self::default();
        settings.apply_preset(name).map(|()| settings)
    }

    /// Changes the weather to one of the [`PRESETS`]: `rain.intensity`, `rain.wind`, `drops.density`,
    /// `drops.min_diameter`, `splashes.chance` and `mist.chance`. It turns off `weather.severity`, which would override
    /// them. Every other setting stays as it is, and after an error all do.
    pub fn apply_preset(&mut self, name: &str) -> Result<()> {
        let index = PRESETS.iter().position(|preset| preset.eq_ignore_ascii_case(name.trim()));
        let unknown = || Error::Syntax(format!("there is no preset \"{name}\"; there are {}", PRESETS.join(", ")));
        let weather = WEATHERS[index.ok_or_else(unknown)? + 1];
        self.set_rain(weather);
        (self.rain.wind, self.weather.severity) = (vec3(0.8, 0.0, 0.6) * weather[5], -1.0);
        Ok(())
    }

    /// A copy with `weather.severity` and `quality` applied: the settings that a world really runs with. Only a world
    /// knows its device, so here `auto` counts as `high`.
    pub fn in_effect(&self) -> Self {
        let (mut settings, place) = (self.clone(), self.weather.severity.min(1.0) * PRESETS.len() as f32);
        if place >= 0.0 {
            let before = (place as usize).min(PRESETS.len() - 1);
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
        FAIR.lerp(RAINY, (1.08 - 1.08 * (-self.rain.intensity.sqrt() / 1.3).exp()).min(1.0))
    }

    /// What a negative `clouds.storminess` stands for.
    pub(crate) fn storminess_for_rain(&self) -> f32 {
        (self.rain.intensity / WEATHERS[PRESETS.len()][0]).sqrt().min(1.0)
    }

    /// What a negative `lightning.rate` stands for.
    pub(crate) fn lightning_for_rain(&self) -> f32 {
        ((self.rain.intensity - 60.0) / 10.0).max(0.0)
    }

    fn set_rain(&mut self, [intensity, density, min_diameter, splash, mist, _]: [f32; 6]) {
        (self.rain.intensity, self.drops.density, self.drops.min_diameter) = (intensity, density, min_diameter);
        (self.splashes.chance, self.mist.chance) = (splash, mist);
    }
}
