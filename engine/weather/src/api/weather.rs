//! The methods of [`World`] for weather that varies with time and place.

use super::World;
use crate::frame::{Blend, Result, Settings, ViewId, WeatherKey, WeatherOverrides, ZoneId, require};
use crate::sim::WeatherZone;

impl World {
    /// As [`set_settings`](Self::set_settings), but the weather gets there smoothly over `seconds`. Settings that are not
    /// among [`WeatherOverrides::KEYS`] change at once. A blend that is under way goes on from where it is.
    pub fn blend_to(&mut self, settings: Settings, seconds: f64) -> Result<()> {
        require((0.0..1e12).contains(&seconds), "a blend's duration", "is negative, or not finite")?;
        let mut now = self.unscheduled.clone();
        self.schedule.blend.iter().for_each(|blend| blend.apply(&mut now));
        self.set_settings(settings)?;
        let from = WeatherOverrides::difference(&now, &self.unscheduled);
        self.schedule.blend = (seconds > 0.0).then_some(Blend { from, elapsed: 0.0, seconds });
        self.update_weather();
        Ok(())
    }

    /// Blends to one of the [presets](crate::settings::PRESETS).
    pub fn blend_to_preset(&mut self, name: &str, seconds: f64) -> Result<()> {
        let mut settings = self.settings().clone();
        settings.apply_preset(name)?;
        self.blend_to(settings, seconds)
    }

    /// Replaces the keys of the [timeline](Self::timeline), which may be in any order. A setting that any key has follows
    /// the keys, whatever the world's settings say.
    pub fn set_weather_keys(&mut self, keys: &[WeatherKey]) -> Result<()> {
        self.schedule.set_keys(keys).map(|()| self.update_weather())
    }

    /// The time in seconds at which the weather's keys and volumes' clips are played. It starts at zero, and advances with
    /// each step.
    pub fn timeline(&self) -> f64 {
        self.schedule.timeline
    }

    /// Sets the [timeline](Self::timeline). The next step continues from there.
    pub fn set_timeline(&mut self, seconds: f64) -> Result<()> {
        require(seconds.abs() < 1e12, "the timeline's time", "is not finite, or is over 1e12 s")?;
        self.schedule.timeline = seconds;
        self.update_weather();
        Ok(())
    }

    /// Adds a zone. Its ground starts as wet as the rest, and then follows its own rain.
    pub fn add_zone(&mut self, zone: WeatherZone) -> Result<ZoneId> {
        let id = self.climate.zones.add(self.carried_in(zone), &self.climate.surfaces.open_ground)?;
        self.update_weather();
        Ok(id)
    }

    /// Moves or changes a zone.
    pub fn set_zone(&mut self, id: ZoneId, zone: WeatherZone) -> Result<()> {
        self.climate.zones.set(id, self.carried_in(zone)).map(|()| self.update_weather())
    }

    /// Removes a zone.
    pub fn remove_zone(&mut self, id: ZoneId) -> Result<()> {
        self.climate.zones.remove(id).map(|()| self.update_weather())
    }

    /// The settings that a view runs with: the world's, after severity, quality, any blend, the keys, and the zones where
    /// the view was in its latest step.
    pub fn weather_of(&self, view: ViewId) -> Result<&Settings> {
        Ok(&self.view(view)?.settings)
    }

    /// Works out the settings of the world and of each view, for the present time and their present places.
    pub(super) fn update_weather(&mut self) {
        self.settings.clone_from(&self.unscheduled);
        self.schedule.apply(&mut self.settings);
        for view in self.views.values_mut() {
            view.settings = view.features.restrict(&self.settings);
            self.climate.zones.apply(&mut view.settings, view.tracking.position);
        }
    }

    fn carried_in(&self, zone: WeatherZone) -> WeatherZone {
        WeatherZone { world_from_box: self.space.world_from_host() * zone.world_from_box, ..zone }
    }
}
