//! The methods of [`World`] for wetness and cover.

use glam::{DAffine3, UVec4};
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::wet_inputs::PluviaWet;

use super::World;
use crate::collision::CoverVolume;
use crate::frame::{CoverVolumeId, Error, Result, ViewId, require};
use crate::render::GBuffer;
use crate::sim::surface::{SurfaceSnapshot, WetAnswer, WetQuery};

/// What `include/wet.glsl` reads, for commands that are recorded where [`World::draw`] could be. They change with
/// every step.
#[non_exhaustive]
pub struct WetInputs<'a> {
    /// A storage buffer, for `PLUVIA_WET_BINDING`.
    pub weather: &'a Buffer<PluviaWet>,
    /// A storage buffer, for the next binding.
    pub state: &'a Buffer<UVec4>,
    /// A combined image sampler in the `GENERAL` layout, for the third binding.
    pub patterns: &'a Image,
    /// From the host's space to the include's. Far from the origin, it is more exact than `pluvia_scene_point`.
    pub scene_from_world: DAffine3,
}

impl World {
    /// What a host's shaders bind to read a view's wetness, as of its latest step. It is `None` unless that step had
    /// both [`ViewFeatures::wetness`](crate::ViewFeatures::wetness) and `wet.enabled`.
    ///
    /// A view that has declared no features starts its wetness in the step after this, or any call about wetness.
    pub fn wet_inputs(&mut self, view: ViewId) -> Result<Option<WetInputs<'_>>> {
        self.view_mut(view)?.requests.uses_wetness = true;
        Ok(self.snapshot(view)?.and_then(|sim| {
            let SurfaceSnapshot { inputs, constants, .. } = sim.surfaces.filter(|surfaces| surfaces.is_wet)?;
            let (weather, state, patterns) = (constants, inputs.pluvia_state, inputs.pluvia_patterns);
            let scene_from_world = self.space.scene_from_host(sim.viewpoint.origin);
            Some(WetInputs { weather, state, patterns, scene_from_world })
        }))
    }

    /// Records the passes that wet a G-buffer, before the host lights it. Returns `false`, and records nothing, if the
    /// view has no wetness; see [`wet_inputs`](Self::wet_inputs).
    pub fn wet_gbuffer(&mut self, commands: &mut Commands<'_>, view: ViewId, gbuffer: &GBuffer<'_>) -> Result<bool> {
        gbuffer.check()?;
        let view = self.views.get_mut(view.0).ok_or(Error::UnknownView(view))?;
        view.requests.uses_wetness = true;
        let Some(sim) = view.simulation.as_ref().map(|it| it.snapshot(&self.climate)) else { return Ok(false) };
        let Some(surfaces) = sim.surfaces.filter(|surfaces| surfaces.is_wet) else { return Ok(false) };
        let recorded =
            view.gbuffer.record(commands, gbuffer, &self.space, &view.settings, surfaces, sim.viewpoint.origin);
        recorded.map(|()| true).inspect_err(|_| view.gbuffer = Default::default())
    }

    /// Asks how exposed, wet, snowy and sheltered some points are. The view's next step that has wetness answers.
    pub fn ask_wetness(&mut self, view: ViewId, queries: &[WetQuery]) -> Result<()> {
        require(self.settings.wet.enabled, "wet.enabled", "is false, so no query would be answered")?;
        let has_wetness = self.view(view)?.features.wetness;
        require(has_wetness, "the view", "lacks the wetness feature, so no query would be answered")?;
        let in_world = |query: &WetQuery| WetQuery {
            position: self.space.point_in(query.position),
            normal: self.space.direction_in(query.normal),
            ..*query
        };
        let queries = queries.iter().map(in_world).collect();
        let requests = &mut self.view_mut(view)?.requests;
        requests.uses_wetness = true;
        requests.wetness.ask_about(queries)
    }

    /// Takes the answers to [`ask_wetness`](Self::ask_wetness) that have arrived, in the order asked. It never waits.
    pub fn take_wetness(&mut self, view: ViewId) -> Result<Vec<WetAnswer>> {
        let mut answers = self.view_mut(view)?.requests.wetness.take_answers();
        for answer in &mut answers {
            answer.shelter = answer.shelter.max(self.colliders.cover_volumes.muffling(answer.position));
            answer.position = self.space.point_out(answer.position);
            answer.puddle_depth = self.space.length_out(answer.puddle_depth);
            answer.water_depth = self.space.length_out(answer.water_depth);
            answer.snow_depth = self.space.length_out(answer.snow_depth);
            answer.flow = self.space.vector_out(answer.flow);
        }
        Ok(answers)
    }

    /// Adds a cover volume.
    pub fn add_cover_volume(&mut self, volume: CoverVolume) -> Result<CoverVolumeId> {
        let world_from_box = self.space.world_from_host() * volume.world_from_box;
        self.colliders.cover_volumes.add(CoverVolume { world_from_box, ..volume }, &mut self.colliders.sources)
    }

    /// Gives a cover volume the transform that it has at the end of the next step.
    pub fn move_cover_volume(&mut self, volume: CoverVolumeId, world_from_box: DAffine3) -> Result<()> {
        self.colliders.cover_volumes.move_to(
            volume,
            self.space.world_from_host() * world_from_box,
            &mut self.colliders.sources,
        )
    }

    /// Removes a cover volume.
    pub fn remove_cover_volume(&mut self, volume: CoverVolumeId) -> Result<()> {
        self.colliders.cover_volumes.remove(volume, &mut self.colliders.sources)
    }

    /// Why the baked map in `cover.file` no longer fits the sources or the wind, if it does not. The first step that
    /// uses it logs the same reason as a `tracing` warning. Drops still stop at every source; only wetness is wrong.
    /// After baking it again, call [`set_settings`](Self::set_settings) to reload it.
    pub fn stale_cover(&self) -> Option<&'static str> {
        self.climate.surfaces.baked_cover.as_ref()?.cover.mismatch(&self.colliders.sources, &self.settings)
    }
}
