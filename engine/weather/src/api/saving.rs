//! Saves and restores the weather's state.

use pluvia_assets::StateFile;
use pluvia_gpu::Commands;

use super::World;
use super::saved_state::{Document, SavedState, SavedView, Saving};
use crate::frame::{Blend, Result};
use crate::sim::surface::{CapturedSurfaces, RestoredSurfaces, Touches};

/// The settings that say what the weather is. The others say how it is drawn, and are left to the host.
const WEATHER_KEYS: [&str; 11] = [
    "snow.prior_depth",
    "weather.severity",
    "weather.temperature",
    "weather.hail",
    "rain.intensity",
    "rain.wind",
    "drops.density",
    "drops.min_diameter",
    "splashes.chance",
    "mist.chance",
    "sky.time_of_day",
];

impl World {
    /// Asks for the state that the next step leaves: the weather's preset and clocks, how wet and snowy everything is, and where
    /// each volume is in its sequence. [`Runner::save_state`](crate::Runner::save_state) does all of this in one call.
    pub fn request_state(&mut self) {
        self.saving = Saving::Requested;
    }

    /// The state that was requested, once it has come from the GPU a few frames later. It never waits.
    pub fn take_state(&mut self) -> Option<SavedState> {
        match std::mem::take(&mut self.saving) {
            Saving::Recorded(state) if state.views.iter().flatten().all(CapturedSurfaces::has_arrived) => Some(*state),
            unfinished => {
                self.saving = unfinished;
                None
            }
        }
    }

    /// Goes on from a saved state in the next step, which is a camera cut, and uploads every mesh that is waiting. After
    /// an error, nothing has changed.
    ///
    /// Call it once the world has its sources, views, zones and volumes, with any [origin shift](Self::shift_origin) that it had
    /// then. Views, zones and volumes are matched in the order in which they were added.
    pub fn restore_state(&mut self, bytes: &[u8]) -> Result<()> {
        let StateFile { document, arrays } = StateFile::from_bytes(bytes)?;
        let (document, mut arrays) = (Document::parse(&document)?, arrays.into_iter());
        let restore = |view: SavedView| {
            view.surfaces.map(|saved| RestoredSurfaces::new(saved, &mut arrays, &self.colliders.sources)).transpose()
        };
        let mut restored = document.views.into_iter().map(restore).collect::<Result<Vec<_>>>()?.into_iter();
        let mut settings = self.settings().clone();
        settings.weather = Default::default();
        let mut saved = WEATHER_KEYS.iter().filter_map(|&key| document.settings.get_key_value(key));
        saved.try_for_each(|(key, value)| settings.set(key, value))?;
        let blend = document.blend.map(Blend::restored).transpose()?;
        self.set_settings(settings)?;

        // A mesh's stand-in would wipe out the wetness of the surfaces within it.
        self.colliders.uploads_all = true;
        self.climate.restore(document.climate);
        self.climate.surfaces.touches = Touches::restored(document.touches, &self.colliders.sources);
        (self.schedule.timeline, self.schedule.blend) = (document.timeline, blend);
        self.update_weather();
        let players = self.drawables.players.in_order().into_iter();
        players.zip(document.playheads).for_each(|(player, seconds)| player.seconds = seconds);
        let mut views: Vec<_> = self.views.values_mut().collect();
        views.sort_by_key(|view| view.number);
        for view in views {
            (view.cut, view.requests.restored) = (true, restored.next().flatten());
            view.simulation.iter_mut().for_each(|simulation| simulation.forget_surfaces());
        }
        Ok(())
    }

    /// Ends a step by reading its state back, if that was requested.
    pub(super) fn record_state(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        if !matches!(self.saving, Saving::Requested) {
            return Ok(());
        }
        let setting = |key: &&str| Ok((key.to_string(), self.settings().get(key)?));
        let document = Document {
            settings: WEATHER_KEYS.iter().map(setting).collect::<Result<_>>()?,
            climate: self.climate.saved(),
            touches: self.climate.surfaces.touches.saved(&self.colliders.sources),
            timeline: self.schedule.timeline,
            blend: self.schedule.blend.as_ref().map(Blend::saved).transpose()?,
            playheads: self.drawables.players.in_order().iter().map(|player| player.seconds).collect(),
            views: vec![],
        };
        let mut views: Vec<_> = self.views.values().collect();
        views.sort_by_key(|view| view.number);
        let surfaces = views.into_iter().map(|view| view.simulation.as_ref()?.surfaces.as_ref());
        let views = surfaces.map(|surfaces| Some(surfaces?.capture(commands, &self.colliders.sources))).collect();
        self.saving = Saving::Recorded(SavedState { document, views }.into());
        Ok(())
    }
}
