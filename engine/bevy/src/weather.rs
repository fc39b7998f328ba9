//! The resource that says what falls.

use std::collections::BTreeMap;

use bevy::prelude::*;
use pluvia::Settings;

use crate::convert::vector_in;
use crate::link::WeatherEdits;

/// A kind of weather. Each sets what falls, the wind and the temperature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Default)]
#[expect(missing_docs, reason = "they are the library's presets")]
pub enum Preset {
    /// Nothing falls.
    Fair,
    Drizzle,
    Light,
    #[default]
    Steady,
    Downpour,
    Storm,
    Flurry,
    Snow,
    Blizzard,
    Sleet,
    Hail,
    Thaw,
}

/// The weather: a preset, and what differs from it. Any change is blended in over `blend_seconds`.
///
/// If a value is out of range, that is logged and the weather stays as it was.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
pub struct Weather {
    /// Off, no camera has weather, and no view holds memory.
    pub enabled: bool,
    /// What falls.
    pub preset: Preset,
    /// How hard it falls, in mm/h of water.
    pub intensity: Option<f32>,
    /// The wind far from things, in m/s.
    pub wind: Option<Vec3>,
    /// In °C. It turns rain to sleet and snow.
    pub temperature: Option<f32>,
    /// How long a change takes. The weather that the app starts with is there at once.
    pub blend_seconds: f32,
    /// [`Impact`](crate::Impact)s within this many metres of a camera are sent as messages. Zero reads none back.
    pub impact_range: f32,
    /// Any other of Pluvia's settings, by name, each with its value as TOML. They override the fields above.
    pub settings: BTreeMap<String, String>,
}

impl Default for Weather {
    fn default() -> Self {
        Self::new(Preset::default())
    }
}

impl Weather {
    /// A preset, with nothing changed.
    pub fn new(preset: Preset) -> Self {
        let (intensity, wind, temperature, settings) = default();
        Self { enabled: true, preset, intensity, wind, temperature, blend_seconds: 0.0, impact_range: 10.0, settings }
    }

    /// Goes over to a preset in `seconds`, with its own intensity, wind and temperature.
    pub fn blend_to(&mut self, preset: Preset, seconds: f32) {
        (self.preset, self.blend_seconds) = (preset, seconds);
        (self.intensity, self.wind, self.temperature) = default();
    }

    /// Sets one of [`settings`](Self::settings), as in `set("quality", "low")` or `set("drops.area", [30, 30])`.
    ///
    /// # Errors
    /// If there is no such setting, or it cannot take the value. Nothing changes then.
    pub fn set(&mut self, key: &str, value: impl std::fmt::Debug) -> pluvia::Result<&mut Self> {
        let value = format!("{value:?}");
        Settings::default().set(key, &value)?;
        self.settings.insert(key.into(), value);
        Ok(self)
    }

    /// All of Pluvia's settings, as this has them.
    ///
    /// # Errors
    /// If one is unknown, or out of range.
    pub fn to_settings(&self) -> pluvia::Result<Settings> {
        let is_fair = self.preset == Preset::Fair;
        let mut settings = Settings::preset(&format!("{:?}", if is_fair { Preset::Light } else { self.preset }))?;
        settings.rain.intensity = self.intensity.unwrap_or(if is_fair { 0.0 } else { settings.rain.intensity });
        settings.rain.wind = self.wind.map_or(settings.rain.wind, vector_in);
        settings.weather.temperature = self.temperature.unwrap_or(settings.weather.temperature);
        self.settings.iter().try_for_each(|(key, value)| settings.set(key, value))?;
        settings.validate().map(|()| settings)
    }
}

pub(crate) fn apply(
    weather: Res<Weather>,
    mut edits: ResMut<WeatherEdits>,
    (mut sent, mut generation): (Local<Option<Weather>>, Local<u32>),
) {
    // An inspector may mark it as changed in every frame, which must not restart a blend.
    if !edits.has_restarted(&mut generation) && sent.as_ref() == Some(&weather) {
        return;
    }
    *sent = Some(weather.clone());
    let (seconds, impact_range) = (weather.blend_seconds.max(0.0), weather.impact_range);
    let settings = weather.to_settings().inspect_err(|error| error!("The weather stays as it was: {error}")).ok();
    edits.send(move |simulation| {
        simulation.impact_range = impact_range;
        let seconds = if simulation.has_stepped() { seconds.into() } else { 0.0 };
        let world = simulation.world();
        settings.filter(|new| new != world.settings()).map_or(Ok(()), |new| world.blend_to(new, seconds))
    });
}

#[cfg(test)]
mod tests {
    use bevy::reflect::{TypeInfo, Typed};

    use super::*;

    #[test]
    fn the_presets_are_the_librarys() {
        let TypeInfo::Enum(info) = Preset::type_info() else { unreachable!() };
        let names: Vec<_> = info.variant_names()[1..].iter().map(|name| name.to_lowercase()).collect();
        assert_eq!(names, pluvia::settings::PRESETS);
        assert_eq!(Weather::new(Preset::Fair).to_settings().unwrap().rain.intensity, 0.0);
    }

    #[test]
    fn an_inspector_reaches_every_setting_and_a_bad_one_is_named() {
        let mut weather = Weather::new(Preset::Snow);
        *weather.path_mut::<Option<f32>>("intensity").unwrap() = Some(3.0);
        weather.set("quality", "low").unwrap().set("drops.area", [30, 20]).unwrap();
        let settings = weather.to_settings().unwrap();
        assert_eq!((settings.rain.intensity, settings.weather.temperature, settings.drops.area.y), (3.0, -4.0, 20.0));

        let error = weather.set("rain.intensty", 1).unwrap_err().to_string();
        assert!(error.contains("rain.intensity") && weather.settings.len() == 2, "{error}");
        weather.temperature = Some(f32::NAN);
        assert!(weather.to_settings().unwrap_err().to_string().contains("weather.temperature"));
    }
}
