//! Changes of season. Snow takes hours to build up or melt, so the demo lays it anew with each.

use pluvia::{Result, Settings, World};

/// Whether the snow and ice that would lie in one weather are not those of another.
pub fn differs(a: &Settings, b: &Settings) -> bool {
    let season = |Settings { weather, snow, wet, .. }: &Settings| {
        (weather.temperature, weather.hail, snow.settles, snow.prior_depth, wet.prior_intensity)
    };
    season(a) != season(b)
}

/// Puts settings in force. If they are another season's, its snow shows from the next step.
pub fn set_weather(world: &mut World, settings: Settings) -> Result<()> {
    blend_weather(world, settings, None)
}

/// As [`set_weather`], but within a season the weather changes over `seconds`, if they are given.
pub fn blend_weather(world: &mut World, settings: Settings, seconds: Option<f64>) -> Result<()> {
    if !differs(world.settings(), &settings) {
        return match seconds {
            Some(seconds) => world.blend_to(settings, seconds),
            None => world.set_settings(settings),
        };
    }
    // This ends any blend, which would have the snow laid for the weather that is fading away.
    world.blend_to(settings, 0.0).map(|()| world.restart_snow())
}

/// Makes what falls rain, on ground with no snow.
pub fn make_mild(settings: &mut Settings) {
    let Settings { weather, snow, .. } = Settings::default();
    (settings.weather.temperature, settings.weather.hail) = (weather.temperature, weather.hail);
    settings.snow.prior_depth = snow.prior_depth;
}

#[cfg(test)]
mod tests {
    use pluvia::settings::PRESETS;

    use super::*;

    #[test]
    fn the_rains_are_one_season_and_each_cold_preset_is_another() {
        let presets = Vec::from_iter(PRESETS.iter().map(|name| Settings::preset(name).unwrap()));
        let alike = |a: &Settings| presets.iter().filter(|b| !differs(a, b)).count();
        assert_eq!(Vec::from_iter(presets.iter().map(alike)), [5, 5, 5, 5, 5, 1, 1, 1, 1, 1, 1]);
        for mut preset in presets {
            make_mild(&mut preset);
            assert!(!differs(&preset, &Settings::default()));
        }
    }
}
