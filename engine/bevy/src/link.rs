//! What the main world tells the simulation in the render world, and what it learns of its state.

use bevy::prelude::*;

use crate::simulation::{Edit, Simulation};

/// The systems in [`PostUpdate`] that pass the scene and the [`Weather`](crate::Weather) to the simulation.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct WeatherSystems;

/// Whether there is weather.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
pub enum WeatherStatus {
    /// Its pipelines are being compiled, or a level is loading. A loading screen can wait for this to end.
    #[default]
    Starting,
    /// It is simulated and drawn.
    Running,
    /// The app runs without it, for this reason.
    Unavailable(String),
}

/// Calls to make on the [`pluvia::World`], for all that has no component: fans, heaters, zones, footprints and the rest.
#[derive(Resource, Default)]
pub struct WeatherEdits {
    pub(crate) queue: Vec<Edit>,
    /// Rises when the renderer restarts with an empty world, so that everything is sent again.
    pub(crate) generation: u32,
}

impl WeatherEdits {
    /// Runs `edit` before this frame's step. An error is logged.
    pub fn push(&mut self, edit: impl FnOnce(&mut pluvia::World) -> pluvia::Result<()> + Send + Sync + 'static) {
        self.send(|simulation| edit(simulation.world()));
    }

    pub(crate) fn send(&mut self, edit: impl FnOnce(&mut Simulation) -> pluvia::Result<()> + Send + Sync + 'static) {
        self.queue.push(Box::new(edit));
    }

    /// Whether the world is another than when `seen` was last updated, which it now is.
    pub(crate) fn has_restarted(&self, seen: &mut u32) -> bool {
        std::mem::replace(seen, self.generation) != self.generation
    }
}

pub(crate) fn is_available(status: Res<WeatherStatus>) -> bool {
    !matches!(*status, WeatherStatus::Unavailable(_))
}

pub(crate) fn drop_edits(mut edits: ResMut<WeatherEdits>) {
    edits.queue.clear();
}
