//! Drawing, which runs on the main queue. [`Renderer::prepare`] and [`Renderer::draw`] list a picture from top to bottom.
//!
//! It reads the simulation through a [`SimSnapshot`], and answers with a [`RenderFeedback`].

mod air;
mod canvas;
mod clouds;
mod composite;
mod debug_view;
mod feedback;
mod fog;
mod gbuffer;
mod history;
mod lighting;
mod media;
mod open_air;
mod particles;
mod shared;
pub mod sky;
mod skylight;
mod target;
pub mod volumes;
mod water;
mod water_heights;

use glam::UVec2;
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::include::sky::PluviaAir;

pub use air::AirInputs;
pub use canvas::CanvasCopies;
pub use fog::FogBank;
pub use gbuffer::{GBuffer, GBufferWetting, NormalEncoding};
pub use lighting::{Light, Lighting, ShadowView, Shadows};
pub use particles::Looks;
pub use shared::Drawables;
pub use target::{Glass, Output, Part, Target, Viewport};
pub use water_heights::WaterHeights;

use air::AirMaps;
use canvas::Canvas;
use feedback::FeedbackCopies;
use lighting::LightTable;
use media::Media;
use particles::{ParticleRenderer, Side};

use crate::frame::{Camera, DrawContext, Result};
use crate::sim::{RenderFeedback, SimSnapshot};

/// How much of a picture has been recorded.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Prepared,
    /// Only the particles in front of the glass are left to draw.
    BehindDrawn,
}

/// One view's drawing.
pub struct Renderer {
    copies: CanvasCopies,
    lights: LightTable,
    /// The maps with every medium off. `maps` has the latest picture's, and `host_block` their constants for the host.
    blank: AirMaps,
    maps: AirMaps,
    host_block: Buffer<PluviaAir>,
    pub media: Media,
    pub particles: ParticleRenderer,
    feedback: FeedbackCopies,
    /// The picture that is under way, with its step, its camera and its size.
    stage: Option<(Stage, (u64, Camera, UVec2))>,
    /// The step that the last picture showed.
    last_step: Option<u64>,
}

impl Renderer {
    pub fn new(device: &Device, shared: &Drawables) -> Result<Self> {
        let blank = AirMaps::blank(device)?;
        Ok(Self {
            copies: CanvasCopies::default(),
            lights: LightTable::new(device)?,
            maps: blank.clone(),
            blank,
            host_block: Buffer::new(device, "composite/air", 1)?,
            media: Media::default(),
            particles: ParticleRenderer::new(device, shared.particle_looks.clone())?,
            feedback: FeedbackCopies::default(),
            stage: None,
            last_step: None,
        })
    }

    /// Whether the camera has cut since the last picture.
    pub fn has_cut(&self, sim: &SimSnapshot<'_>) -> bool {
        self.last_step.is_none_or(|step| step < sim.last_cut)
    }

    /// Records the passes that need neither the host's colour nor its depth, so that it can light its scene by them.
    pub fn prepare(
        &mut self,
        commands: &mut Commands<'_>,
        context: &DrawContext<'_>,
        sim: &SimSnapshot<'_>,
        shared: &Drawables,
        target: &Target<'_>,
    ) -> Result<()> {
        self.begin(commands, context, sim, shared, target)?;
        if self.maps.scene.parts == 0 {
            return Ok(());
        }
        let (Media { sky, clouds, fog, volumes, open_air, .. }, maps) = (&mut self.media, &self.maps);
        let scene = commands.uniform(&maps.scene);
        let deck = &commands.uniform(&clouds::deck(context, sim, target.lighting.sky));
        let bindings = maps.bind(&scene, self.lights.resources(target.shadows.as_ref()), sim);

        sky.iter_mut().for_each(|sky| sky.update(commands, context, bindings));
        clouds.iter().for_each(|clouds| clouds.cast_shadows(commands, bindings, deck));
        volumes.iter().for_each(|volumes| volumes.cast_shadows(commands, bindings, shared.volume_cache.as_ref()));
        skylight::update(commands, context, bindings, maps, clouds::shape(clouds.as_ref(), deck, &self.blank));
        let Some(open_air) = open_air.as_ref().map(|open_air| open_air.find(commands, sim, bindings)) else {
            return Ok(());
        };
        clouds.iter_mut().for_each(|clouds| clouds.march(commands, context, sim, bindings, deck, open_air));
        fog.iter().for_each(|fog| fog.light(commands, context, sim, bindings, open_air, &shared.fog_banks));
        Ok(())
    }

    /// What a host's shaders bind, once the picture is prepared.
    pub fn air_inputs(&self, commands: &mut Commands<'_>, context: &DrawContext<'_>, target: &Target<'_>) -> AirInputs {
        self.maps.for_host(commands, context, &target.lighting, &self.host_block)
    }

    /// Draws the weather over the host's picture, from back to front. Only a picture's first call returns feedback.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        context: &DrawContext<'_>,
        sim: &SimSnapshot<'_>,
        shared: &Drawables,
        target: &Target<'_>,
    ) -> Result<Option<RenderFeedback>> {
        let stage = self.resume(commands, context, sim, shared, target)?;
        let Self { copies, lights, maps, media: Media { clouds, fog, water, volumes, .. }, particles, .. } = self;
        let canvas = &copies.open(commands, target, context.space)?;
        let scene = commands.uniform(&maps.scene);
        let (bindings, mut feedback) = (maps.bind(&scene, lights.resources(target.shadows.as_ref()), sim), None);
        let mut particles =
            |commands: &mut _, canvas: &Canvas, side| particles.draw(commands, context, sim, bindings, canvas, side);

        if stage == Stage::Prepared {
            feedback = Some(self.feedback.record(commands, context, sim, canvas, target.water_heights.as_ref())?);
            water.iter_mut().try_for_each(|water| water.find(commands, context, sim, bindings, canvas))?;
            volumes.iter_mut().try_for_each(|it| it.march(commands, context, bindings, canvas, shared.volumes().1))?;
        }
        if target.part != Part::InFront {
            let beyond_water = water.as_mut().map_or(Ok(None), |water| water.rain_layer(commands, canvas))?;
            beyond_water.iter().try_for_each(|layer| particles(commands, layer, Side::BeyondWater))?;
            let shaded_water = water.as_ref().map(|water| water.shade(commands, context, sim, bindings, canvas));
            let fogged = fog.as_mut().map_or(Ok(None), |fog| fog.fogged(commands.device(), context, canvas))?;
            composite::resolve(commands, context, bindings, canvas, shaded_water, fogged.as_ref());
            clouds.iter_mut().try_for_each(|clouds| clouds.draw_bolt(commands, context, sim, bindings, canvas))?;
            fog.iter_mut().try_for_each(|fog| fog.blur(commands, context, bindings, canvas))?;
            volumes.iter().for_each(|volumes| volumes.composite(commands, bindings, canvas));
            composite::blend_glass(commands, bindings, canvas);
            target.glass.iter().try_for_each(|_| particles(commands, canvas, Side::BehindGlass))?;
        }
        if target.part != Part::Behind {
            particles(commands, canvas, Side::InFront)?;
            debug_view::draw(commands, sim, bindings, canvas);
        }
        copies.close(commands, target);
        Ok(feedback)
    }

    /// Uploads the lights, and sets each effect up for a new picture.
    fn begin(
        &mut self,
        commands: &mut Commands<'_>,
        context: &DrawContext<'_>,
        sim: &SimSnapshot<'_>,
        shared: &Drawables,
        target: &Target<'_>,
    ) -> Result<()> {
        (self.stage, self.last_step) =
            (Some((Stage::Prepared, (sim.step, context.camera, context.size))), Some(sim.step));
        self.lights.upload(commands, context, &target.lighting, target.lights, target.shadows.as_ref())?;
        self.particles.begin_frame(&shared.particle_looks);
        self.maps = self.blank.clone();
        self.media.allocate(commands, context, sim, shared, target, &mut self.maps)?;
        self.media.describe(&mut self.maps.scene, context, sim, shared, &target.lighting);
        Ok(())
    }

    /// Goes on with the picture that is under way if `target` belongs to it, and otherwise prepares a new one.
    fn resume(
        &mut self,
        commands: &mut Commands<'_>,
        context: &DrawContext<'_>,
        sim: &SimSnapshot<'_>,
        shared: &Drawables,
        target: &Target<'_>,
    ) -> Result<Stage> {
        let picture = (sim.step, context.camera, context.size);
        let stage = match self.stage {
            Some((stage, same)) if same == picture && (stage == Stage::Prepared || target.part == Part::InFront) => {
                stage
            }
            _ => self.prepare(commands, context, sim, shared, target).map(|()| Stage::Prepared)?,
        };
        self.stage = (target.part == Part::Behind).then_some((Stage::BehindDrawn, picture));
        Ok(stage)
    }
}
