//! What a host asks of a world about wetness.

use glam::{DAffine3, UVec4};
use pluvia_gpu::{Buffer, Commands, Image};
use pluvia_shaders::include::wet_inputs::PluviaWet;

use super::{CoverVolume, CoverVolumeId, GBuffer, WetAnswer, WetQuery};
use crate::error::require;
use crate::{Error, Result, ViewId, World};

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
    /// A view's wetness, as of its latest step.
    ///
    /// A view keeps no cover map until it is first asked about wetness, so this is `None` until the step after that.
    /// Call it once at start-up to be wet from the first frame.
    pub fn wet_inputs(&mut self, view: ViewId) -> Result<Option<WetInputs<'_>>> {
        let space = self.space;
        Ok(self.view(view)?.wet().map(|wet| {
            let inputs = wet.latest();
            let (weather, state, patterns) = (inputs.pluvia_wet, inputs.pluvia_state, inputs.pluvia_patterns);
            WetInputs { weather, state, patterns, scene_from_world: wet.scene_from_world(&space) }
        }))
    }

    /// Records the wetting of a G-buffer, before the host lights it. Returns whether there was a cover map to do it
    /// with; see [`wet_inputs`](Self::wet_inputs).
    pub fn wet_gbuffer(&mut self, commands: &mut Commands<'_>, view: ViewId, gbuffer: &GBuffer<'_>) -> Result<bool> {
        gbuffer.check()?;
        let Some(wet) = self.views.get_mut(view.0).ok_or(Error::UnknownView(view))?.wet() else { return Ok(false) };
        wet.shade(commands, gbuffer, &self.space, &self.settings).inspect_err(|_| wet.shading = Default::default())?;
        Ok(true)
    }

    /// Asks how exposed, wet and sheltered some places are after the next step that has `wet.enabled`.
    pub fn ask_wetness(&mut self, view: ViewId, queries: &[WetQuery]) -> Result<()> {
        require(self.settings.wet.enabled, "wet.enabled", "is false, so no query would be answered")?;
        let in_world = |query: &WetQuery| WetQuery {
            position: self.space.point_in(query.position),
            normal: self.space.direction_in(query.normal),
            ..*query
        };
        let queries = queries.iter().map(in_world).collect();
        let view = self.view(view)?;
        view.wet();
        view.queries.ask_about(queries)
    }

    /// Takes the answers that have arrived, in the order of their questions. It never waits.
    pub fn take_wetness(&mut self, view: ViewId) -> Result<Vec<WetAnswer>> {
        let mut answers = self.view(view)?.queries.take_answers();
        for answer in &mut answers {
            answer.shelter = answer.shelter.max(self.cover_volumes.muffling(answer.position));
            answer.position = self.space.point_out(answer.position);
            answer.puddle_depth = self.space.length_out(answer.puddle_depth);
        }
        Ok(answers)
    }

    /// Adds a cover volume.
    pub fn add_cover_volume(&mut self, volume: CoverVolume) -> Result<CoverVolumeId> {
        let world_from_box = self.space.world_from_host() * volume.world_from_box;
        self.cover_volumes.add(CoverVolume { world_from_box, ..volume }, &mut self.sources)
    }

    /// Gives a cover volume the transform that it has at the end of the next step.
    pub fn move_cover_volume(&mut self, volume: CoverVolumeId, world_from_box: DAffine3) -> Result<()> {
        self.cover_volumes.move_to(volume, self.space.world_from_host() * world_from_box, &mut self.sources)
    }

    /// Removes a cover volume.
    pub fn remove_cover_volume(&mut self, volume: CoverVolumeId) -> Result<()> {
        self.cover_volumes.remove(volume, &mut self.sources)
    }

    /// Why the file in `cover.file` no longer fits the sources or the wind, if it does not. Once it is baked again,
    /// [`set_settings`](Self::set_settings) takes it up. The first step that plays it
    /// gives the same reason as a `tracing` warning. Drops still stop at every source; only wetness is wrong.
    pub fn stale_cover(&self) -> Option<&'static str> {
        self.playback.as_ref()?.cover.mismatch(&self.sources, &self.settings)
    }
}
