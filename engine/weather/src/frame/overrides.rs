//! A weather, as values for some of the settings that can change smoothly.

use glam::Vec3;
use pluvia_assets::Table;

use super::{Error, Result, Settings};

/// A setting that can be blended. One number is the first of three.
struct Blendable {
    get: fn(&Settings) -> &[f32],
    get_mut: fn(&mut Settings) -> &mut [f32],
    /// What a negative value stands for, if it means that the setting follows the rain.
    following: Option<fn(&Settings) -> f32>,
}

macro_rules! blendable {
    ($($group:ident.$name:ident $(or $following:path)?,)*) => {
        const KEYS: &[&str] = &[$(concat!(stringify!($group), ".", stringify!($name))),*];
        const BLENDABLE: &[Blendable] = &[$(Blendable {
            get: |settings| bytemuck::cast_slice(std::slice::from_ref(&settings.$group.$name)),
            get_mut: |settings| bytemuck::cast_slice_mut(std::slice::from_mut(&mut settings.$group.$name)),
            following: blendable!(@optional $($following)?),
        }),*];
    };
    (@optional) => { None };
    (@optional $following:path) => { Some($following) };
}

// The rain comes before what follows it.
blendable! {
    rain.intensity,
    sky.time_of_day,
    rain.wind,
    rain.gustiness,
    drops.density,
    drops.min_diameter,
    splashes.chance,
    mist.chance,
    weather.temperature,
    weather.hail,
    sky.haze,
    clouds.coverage or Settings::coverage_for_rain,
    clouds.storminess or Settings::storminess_for_rain,
    clouds.base,
    clouds.thickness,
    clouds.density,
    clouds.colour,
    clouds.shafts,
    lightning.rate or Settings::lightning_for_rain,
    fog.density,
    fog.base,
    fog.falloff,
    fog.colour,
    fog.rain_haze,
    water.wave_height,
    water.foam,
}

const INTENSITY: usize = 0;
const TIME_OF_DAY: usize = 1;
const DENSITY: usize = 4;
const TEMPERATURE: usize = 8;
const HAIL: usize = 9;

/// What `weather.severity` decides. A preset decides the first five, and `BY_PRESET`.
const BY_SEVERITY: [&str; 7] = [
    "rain.intensity",
    "drops.density",
    "drops.min_diameter",
    "splashes.chance",
    "mist.chance",
    "clouds.coverage",
    "clouds.storminess",
];
const BY_PRESET: [&str; 3] = ["rain.wind", "weather.temperature", "weather.hail"];

/// Values for some of the settings that say what the weather is. A timeline's key or a zone has one, and leaves every
/// other setting as it is.
///
/// ```
/// let mut dusk_storm = pluvia::WeatherOverrides::preset("storm")?;
/// dusk_storm.set("sky.time_of_day", "18.5")?;
/// assert_eq!(dusk_storm, pluvia::WeatherOverrides::parse("preset = 'storm'\nsky.time_of_day = 18.5")?);
/// # Ok::<(), pluvia::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeatherOverrides([Option<Vec3>; KEYS.len()]);

impl WeatherOverrides {
    /// The settings that it can hold. It also takes `weather.severity`, as the values that that stands for.
    pub const KEYS: &[&str] = KEYS;

    /// The rain, the wind, the temperature and the hail of a [preset](super::settings::PRESETS).
    pub fn preset(name: &str) -> Result<Self> {
        let (mut overrides, preset) = (Self::default(), Settings::preset(name)?);
        overrides.take(&preset, |key| BY_SEVERITY[..5].contains(&key) || BY_PRESET.contains(&key));
        Ok(overrides)
    }

    /// Reads a TOML document: its `preset`, and then its settings.
    pub fn parse(document: &str) -> Result<Self> {
        let table = Table::parse(document, "the weather").map_err(Error::from);
        table.and_then(|table| Self::read(&table, &[])).map_err(|cause| Error::Syntax(cause.to_string()))
    }

    /// Gives a setting a TOML value. After an error, nothing has changed.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let (mut given, key) = (Settings::default(), key.trim().to_lowercase());
        given.set(&key, value)?;
        match &*key {
            "weather.severity" if given.weather.severity < 0.0 => {}
            "weather.severity" => self.take(&given.in_effect(), |key| BY_SEVERITY.contains(&key)),
            _ if KEYS.contains(&&*key) => self.take(&given, |known| known == key),
            _ => {
                return Err(Error::Syntax(format!(
                    "{key} cannot vary with time or place; these can: {}",
                    KEYS.join(", ")
                )));
            }
        }
        Ok(())
    }

    /// Reads a table, but for its `other_keys`.
    pub(crate) fn read(table: &Table, other_keys: &[&str]) -> Result<Self> {
        let preset = table.get::<String>("preset")?.map(|name| Self::preset(&name));
        let mut overrides = preset.transpose().map_err(|cause| table.fault("preset", cause))?.unwrap_or_default();
        let mut leaves = table.leaves();
        leaves.retain(|(name, ..)| name != "preset" && !other_keys.contains(&name.as_str()));
        leaves.sort_by_key(|(name, ..)| name != "weather.severity");
        for (name, table, key, value) in leaves {
            overrides.set(&name, &value.to_string()).map_err(|cause| table.fault(key, cause))?;
        }
        Ok(overrides)
    }

    /// The values of `settings` that differ from those of `other`.
    pub(crate) fn difference(settings: &Settings, other: &Settings) -> Self {
        Self(std::array::from_fn(|index| Some(value(settings, index)).filter(|&own| own != value(other, index))))
    }

    /// Each setting that it holds, with its value as TOML.
    pub(crate) fn entries(&self) -> Result<Vec<(String, String)>> {
        let mut settings = Settings::default();
        for (blendable, value) in BLENDABLE.iter().zip(self.0) {
            value.into_iter().for_each(|value| put((blendable.get_mut)(&mut settings), value));
        }
        let held = KEYS.iter().zip(self.0).filter(|(_, value)| value.is_some());
        held.map(|(key, _)| Ok((key.to_string(), settings.get(key)?))).collect()
    }

    pub(crate) fn has_rain(&self) -> bool {
        [INTENSITY, DENSITY, TEMPERATURE, HAIL].into_iter().any(|index| self.0[index].is_some())
    }

    pub(crate) fn has_time_of_day(&self) -> bool {
        self.0[TIME_OF_DAY].is_some()
    }

    pub(crate) fn values(&self) -> &[Option<Vec3>] {
        &self.0
    }

    /// Moves `settings` a share of the way to these values.
    pub(crate) fn blend_into(&self, settings: &mut Settings, share: f32) {
        blend(settings, |index, own| Some((own, self.0[index]?, share)));
    }

    fn take(&mut self, settings: &Settings, is_wanted: impl Fn(&str) -> bool) {
        (0..KEYS.len())
            .filter(|&index| is_wanted(KEYS[index]))
            .for_each(|index| self.0[index] = Some(value(settings, index)));
    }
}

fn value(settings: &Settings, index: usize) -> Vec3 {
    let numbers = (BLENDABLE[index].get)(settings);
    Vec3::from([0, 1, 2].map(|part| numbers.get(part).copied().unwrap_or_default()))
}

fn put(numbers: &mut [f32], value: Vec3) {
    numbers.copy_from_slice(&value.to_array()[..numbers.len()]);
}

/// Blends each setting for which `span`, given its index and its value, returns two values and a share of the way
/// between them.
pub fn blend(settings: &mut Settings, span: impl Fn(usize, Vec3) -> Option<(Vec3, Vec3, f32)>) {
    let mut falling = 1.0;
    for (index, Blendable { get_mut, following, .. }) in BLENDABLE.iter().enumerate() {
        let Some((mut from, mut to, share)) = span(index, value(settings, index)) else { continue };
        if index == INTENSITY && (from.x > 0.0) != (to.x > 0.0) && share > 0.0 && share < 1.0 {
            falling = if to.x > 0.0 { share } else { 1.0 - share };
        }
        if let Some(following) = following.filter(|_| (from.x < 0.0) != (to.x < 0.0) && share > 0.0 && share < 1.0) {
            [from.x, to.x] = [from.x, to.x].map(|end| if end < 0.0 { following(settings) } else { end });
        }
        let between = match index {
            _ if share >= 1.0 => to,
            // The sun never runs backwards.
            TIME_OF_DAY if to.x < from.x => from.lerp(to + 24.0, share) % 24.0,
            _ => from.lerp(to, share).clamp(from.min(to), from.max(to)),
        };
        put(get_mut(settings), between);
    }
    // The number of drops does not follow the intensity, so they would otherwise start or stop all at once.
    settings.drops.density *= falling;
    settings.drops.rate *= falling;
}
