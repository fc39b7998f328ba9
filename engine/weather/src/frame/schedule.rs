//! Weather over time: a blend that is under way, and the keys of the timeline.

use pluvia_assets::toml_value::Within;
use pluvia_assets::{Scene, Table};
use serde::{Deserialize, Serialize};

use super::overrides::blend;
use super::{Result, Settings, WeatherOverrides, require};

/// The weather at one time of the world's [timeline](crate::World::timeline).
///
/// Each setting goes in a straight line from one key that has it to the next, and holds before the first and after the
/// last. The time of day only runs forwards, through midnight if need be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeatherKey {
    /// In seconds.
    pub time: f64,
    /// The settings that it keys.
    pub weather: WeatherOverrides,
}

impl WeatherKey {
    /// The most that a timeline holds.
    pub const MOST: usize = 65_536;

    /// A key at `time` seconds.
    pub fn new(time: f64, weather: WeatherOverrides) -> Self {
        Self { time, weather }
    }

    /// The `[[key]]` tables of a scene's file.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        let read = |table: &Table| {
            let time = table.get::<Within<-1_000_000_000, 1_000_000_000>>("time")?;
            let time = time.ok_or_else(|| table.fault("time", "a key needs a `time`, in seconds"))?;
            Ok(Self::new(time.0, WeatherOverrides::read(table, &["time"])?))
        };
        scene.tables("key")?.into_iter().map(read).collect()
    }
}

#[derive(Default)]
pub struct Schedule {
    /// The time in seconds at which keys and volumes' clips are played.
    pub timeline: f64,
    pub blend: Option<Blend>,
    /// For each setting that can be keyed, its keys in the order of time. Empty if there are none at all.
    tracks: Vec<Vec<(f64, glam::Vec3)>>,
}

/// The weather from before a change of settings, which fades away.
pub struct Blend {
    pub from: WeatherOverrides,
    pub elapsed: f64,
    pub seconds: f64,
}

/// What a saved state holds of it.
#[derive(Serialize, Deserialize)]
pub struct SavedBlend {
    from: Vec<(String, String)>,
    elapsed: f64,
    seconds: f64,
}

impl Blend {
    pub fn saved(&self) -> Result<SavedBlend> {
        Ok(SavedBlend { from: self.from.entries()?, elapsed: self.elapsed, seconds: self.seconds })
    }

    pub fn restored(SavedBlend { from: entries, elapsed, seconds }: SavedBlend) -> Result<Self> {
        require((0.0..seconds).contains(&elapsed), "the saved weather", "is damaged")?;
        let mut from = WeatherOverrides::default();
        entries.iter().try_for_each(|(key, value)| from.set(key, value))?;
        Ok(Self { from, elapsed, seconds })
    }

    pub fn apply(&self, settings: &mut Settings) {
        let share = (self.elapsed / self.seconds) as f32;
        blend(settings, |index, own| Some((self.from.values()[index]?, own, share * share * (3.0 - 2.0 * share))));
    }
}

impl Schedule {
    /// Replaces the keys. Of two at one time, the later in the list takes over from then on.
    pub fn set_keys(&mut self, keys: &[WeatherKey]) -> Result<()> {
        require(keys.len() <= WeatherKey::MOST, "the weather's keys", "are more than 65,536")?;
        require(keys.iter().all(|key| key.time.abs() < 1e12), "a key's time", "is not finite, or is over 1e12 s")?;
        let track = |index: usize| {
            let mut track: Vec<_> =
                keys.iter().filter_map(|key| Some((key.time, key.weather.values()[index]?))).collect();
            track.sort_by(|a, b| a.0.total_cmp(&b.0));
            track
        };
        self.tracks = (0..WeatherOverrides::KEYS.len()).filter(|_| !keys.is_empty()).map(track).collect();
        Ok(())
    }

    /// Whether the weather changes with time.
    pub fn is_changing(&self) -> bool {
        self.blend.is_some() || !self.tracks.is_empty()
    }

    pub fn advance(&mut self, seconds: f64) {
        self.timeline += seconds;
        self.blend.take_if(|blend| {
            blend.elapsed += seconds;
            blend.elapsed >= blend.seconds
        });
    }

    /// Lays the blend over `settings`, and the keys over that.
    pub fn apply(&self, settings: &mut Settings) {
        self.blend.iter().for_each(|blend| blend.apply(settings));
        blend(settings, |index, _| {
            let track = self.tracks.get(index)?;
            let next = track.partition_point(|key| key.0 <= self.timeline);
            let (before, after) = (track.get(next.saturating_sub(1))?, track.get(next).or(track.last())?);
            let share = if after.0 > before.0 { (self.timeline - before.0) / (after.0 - before.0) } else { 0.0 };
            Some((before.1, after.1, share as f32))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time: f64, keys: &[(f64, &str)]) -> Settings {
        let keys: Vec<_> =
            keys.iter().map(|&(time, text)| WeatherKey::new(time, WeatherOverrides::parse(text).unwrap())).collect();
        let (mut schedule, mut settings) = (Schedule { timeline: time, ..Schedule::default() }, Settings::default());
        schedule.set_keys(&keys).unwrap();
        schedule.apply(&mut settings);
        settings.validate().unwrap();
        settings
    }

    #[test]
    fn each_setting_has_its_own_track() {
        let keys = [(10.0, "rain.intensity = 30"), (0.0, "rain.intensity = 10"), (2.0, "fog.density = 1")];
        assert_eq!(
            [-5.0, 0.0, 5.0, 10.0, 99.0].map(|time| at(time, &keys).rain.intensity),
            [10.0, 10.0, 20.0, 30.0, 30.0]
        );
        assert_eq!(at(0.0, &keys).fog.density, 1.0);
        assert_eq!(at(5.0, &keys).rain.wind, Settings::default().rain.wind);
    }

    #[test]
    fn the_sun_runs_forwards_through_midnight() {
        let hours = |from: f32, to: f32| {
            let keys = [format!("sky.time_of_day = {from}"), format!("sky.time_of_day = {to}")];
            [1.0, 3.0].map(|time| at(time, &[(0.0, &keys[0]), (4.0, &keys[1])]).sky.time_of_day)
        };
        assert_eq!([hours(22.0, 2.0), hours(4.0, 20.0), hours(0.0, 24.0)], [[23.0, 1.0], [8.0, 16.0], [6.0, 18.0]]);
    }

    #[test]
    fn nothing_jumps_at_either_end_of_a_change() {
        let keys =
            [(0.0, "rain.intensity = 0\nclouds.coverage = -1"), (1.0, "rain.intensity = 50\nclouds.coverage = 0.1")];
        let early = at(1e-3, &keys);
        assert!(early.drops.density < 0.01 && (early.clouds.coverage - early.coverage_for_rain()).abs() < 0.01);
        let late = at(1.0 - 1e-3, &keys);
        assert!((late.drops.density - 5.0).abs() < 0.01 && (late.clouds.coverage - 0.1).abs() < 0.01);
    }

    #[test]
    fn a_setting_that_cannot_vary_is_refused_by_name() {
        let refusal = |text| WeatherOverrides::parse(text).unwrap_err().to_string();
        assert!(refusal("\naquarium.resolution = 64").contains("line 2: aquarium.resolution cannot vary"));
        assert!(refusal("rain.intensity = -1").contains("0 to 300") && refusal("preset = 'hot'").contains("drizzle"));
    }
}
