//! What a host asks of a world about wetness.

use glam::{DAffine3, UVec4};
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::wet_inputs::PluviaWet;

use super::World;
use crate::collision::CoverVolume;
use crate::frame::{CoverVolumeId, Error, Result, ViewId, require};
use crate::render::GBuffer;
use crate::sim::surface::{WetAnswer, WetQuery};

/// What `include/wet.glsl` reads, for commands that are recorded where [`World::draw`] could be. They change with
/// every step.
#[non_exhaustive]
pub struct WetInputs<'a> {
    /// A storage buffer, for `PLUVIA_WET_BINDING`.
    pub weather: &'a Buffer<PluviaWet>,
    /// A storage buffer, for the next binding.
    pub state: &'a Buffer<UVec4>,
    /// A combined image sampler in the `GENERAL` layout, for the one after.
    pub patterns: &'a Image,
    /// To the space that the include works in. Far from the origin, it is more exact than `pluvia_scene_point`.
    pub scene_from_world: DAffine3,
}

impl World {
    /// A view's wetness, as of its latest step. It is `None` unless that step had wetness, which takes both
    /// [`ViewFeatures::wetness`](crate::ViewFeatures::wetness) and `wet.enabled`.
    pub fn wet_inputs(&self, view: ViewId) -> Result<Option<WetInputs<'_>>> {
        Ok(self.snapshot(view)?.and_then(|sim| {
            let inputs = sim.surfaces.filter(|surfaces| surfaces.is_wet)?.inputs;
            let (weather, state, patterns) = (inputs.pluvia_wet, inputs.pluvia_state, inputs.pluvia_patterns);
            Some(WetInputs {
                weather,
                state,
                patterns,
                scene_from_world: self.space.scene_from_host(sim.viewpoint.origin),
            })
        }))
    }

    /// Records the wetting of a G-buffer, before the host lights it. Returns whether the view had wetness to do it
    /// with; see [`wet_inputs`](Self::wet_inputs).
    pub fn wet_gbuffer(&mut self, commands: &mut Commands<'_>, view: ViewId, gbuffer: &GBuffer<'_>) -> Result<bool> {
        gbuffer.check()?;
        let view = self.views.get_mut(view.0).ok_or(Error::UnknownView(view))?;
        let Some(sim) = view.simulation.as_ref().map(|it| it.snapshot(&self.climate)) else { return Ok(false) };
        let Some(surfaces) = sim.surfaces.filter(|surfaces| surfaces.is_wet) else { return Ok(false) };
        let recorded =
            view.gbuffer.record(commands, gbuffer, &self.space, &view.settings, surfaces, sim.viewpoint.origin);
        recorded.map(|()| true).inspect_err(|_| view.gbuffer = Default::default())
    }

    /// Asks how exposed, wet and sheltered some places are after the view's next step that has wetness.
    pub fn ask_wetness(&mut self, view: ViewId, queries: &[WetQuery]) -> Result<()> {
        require(self.settings.wet.enabled, "wet.enabled", "is false, so no query would be answered")?;
        require(
            self.view(view)?.features.wetness,
            "the view",
            "lacks the wetness feature, so no query would be answered",
        )?;
        let in_world = |query: &WetQuery| WetQuery {
            position: self.space.point_in(query.position),
            normal: self.space.direction_in(query.normal),
            ..*query
        };
        let queries = queries.iter().map(in_world).collect();
        self.view_mut(view)?.requests.wetness.ask_about(queries)
    }

    /// Takes the answers that have arrived, in the order of their questions. It never waits.
    pub fn take_wetness(&mut self, view: ViewId) -> Result<Vec<WetAnswer>> {
        let mut answers = self.view_mut(view)?.requests.wetness.take_answers();
        for answer in &mut answers {
            answer.shelter = answer.shelter.max(self.colliders.cover_volumes.muffling(answer.position));
            answer.position = self.space.point_out(answer.position);
            answer.puddle_depth = self.space.length_out(answer.puddle_depth);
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

    /// Why the file in `cover.file` no longer fits the sources or the wind, if it does not. Once it is baked again,
    /// [`set_settings`](Self::set_settings) takes it up. The first step that plays it
    /// gives the same reason as a `tracing` warning. Drops still stop at every source; only wetness is wrong.
    pub fn stale_cover(&self) -> Option<&'static str> {
        self.climate.baked_cover.as_ref()?.cover.mismatch(&self.colliders.sources, &self.settings)
    }
}
