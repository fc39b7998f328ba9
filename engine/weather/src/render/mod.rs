//! Drawing, which runs on the main queue. [`Renderer::prepare`] and [`Renderer::draw`] list a picture from top to bottom.
//!
//! It reads the simulation through a [`SimSnapshot`], and answers with a [`RenderFeedback`].

mod air;
mod canvas;
mod clouds;
mod composite;
mod debug_view;
mod distant_rain;
mod feedback;
mod fog;
mod gbuffer;
mod history;
mod lens;
mod lighting;
mod media;
mod open_air;
mod particles;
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
pub use target::{Eye, Glass, HostWater, Output, Pane, Part, Target, Viewport};
pub use water_heights::WaterHeights;

use air::{AirBindings, AirMaps};
use feedback::FeedbackCopies;
use fog::FogBanks;
use lens::LensBeads;
use lighting::LightTable;
use media::Media;
use particles::{ParticleRenderer, Side};
use volumes::{Players, VolumeCache};
use water::Water;

use crate::frame::{Camera, DrawContext, Result};
use crate::sim::{RenderFeedback, SimSnapshot};

/// The part of drawing that a world's views share, and that the simulation never sees.
pub struct Drawables {
    pub particle_looks: Looks,
    pub fog_banks: FogBanks,
    pub players: Players,
    /// The volumes' frames on the GPU. The first drawing that needs them creates it.
    pub volume_cache: Option<VolumeCache>,
}

/// All that a picture is made from.
pub struct DrawInputs<'a> {
    pub context: &'a DrawContext<'a>,
    pub sim: &'a SimSnapshot<'a>,
    pub shared: &'a Drawables,
    pub target: &'a Target<'a>,
}

/// The same as an effect's passes read it, with the lights and the media bound.
pub struct PassInputs<'a> {
    context: &'a DrawContext<'a>,
    sim: &'a SimSnapshot<'a>,
    shared: &'a Drawables,
    bindings: AirBindings<'a>,
}

/// How much of a picture has been recorded.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Prepared,
    /// The media are marched, and the smoke beyond the host's water is drawn.
    BeyondWaterDrawn,
    /// Only particles are left to draw.
    MediaDrawn,
}

/// One view's drawing, for one eye.
pub struct Renderer {
    /// The second is for particles that are drawn after an upscaler.
    copies: [CanvasCopies; 2],
    lights: LightTable,
    /// The maps with every medium off. `maps` has the latest picture's, and `host_block` their constants for the host.
    blank: AirMaps,
    maps: AirMaps,
    host_block: Buffer<PluviaAir>,
    pub media: Media,
    pub particles: ParticleRenderer,
    lens: LensBeads,
    feedback: FeedbackCopies,
    /// The latest picture's step, camera and size; and its stage, unless it is finished.
    picture: Option<(u64, Camera, UVec2)>,
    stage: Option<Stage>,
}

impl Renderer {
    pub fn new(device: &Device) -> Result<Self> {
        let blank = AirMaps::blank(device)?;
        Ok(Self {
            copies: Default::default(),
            lights: LightTable::new(device)?,
            maps: blank.clone(),
            blank,
            host_block: Buffer::new(device, "composite/air", 1)?,
            media: Media::default(),
            particles: ParticleRenderer::new(device)?,
            lens: LensBeads::default(),
            feedback: FeedbackCopies::default(),
            stage: None,
            picture: None,
        })
    }

    /// Whether the camera has cut since the last picture.
    pub fn has_cut(&self, sim: &SimSnapshot<'_>) -> bool {
        self.picture.is_none_or(|(step, ..)| step < sim.last_cut)
    }

    /// The step of the latest picture.
    pub fn last_step(&self) -> u64 {
        self.picture.map_or(0, |(step, ..)| step)
    }

    /// Records the passes that need neither the host's colour nor its depth, so that it can light its scene by them.
    pub fn prepare(&mut self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>) -> Result<()> {
        self.begin(commands, inputs)?;
        if self.maps.scene.parts == 0 {
            return Ok(());
        }
        let &DrawInputs { context, sim, shared, target } = inputs;
        let Self { lights, maps, blank, media: Media { sky, clouds, water, volumes, open_air, .. }, .. } = self;
        let scene = commands.uniform(&maps.scene);
        let deck = &commands.uniform(&clouds::deck(context, sim, target.lighting.sky));
        let bindings = maps.bind(&scene, lights.resources(target.shadows.as_ref()), sim);
        let pass = &PassInputs { context, sim, shared, bindings };

        sky.iter_mut().for_each(|sky| sky.update(commands, context, bindings));

        // As in a step, the passes of a paragraph run with no barrier between them.
        skylight::draw_dome(commands, pass, maps, clouds::shape(clouds.as_ref(), deck, blank));
        clouds.iter().for_each(|clouds| clouds.cast_shadows(commands, bindings, deck));
        volumes.iter().for_each(|volumes| volumes.cast_shadows(commands, pass));
        open_air.iter().for_each(|open_air| open_air.march(commands, pass));
        water.iter_mut().try_for_each(|water| water.synthesise(commands, pass))?;

        skylight::gather(commands, pass, maps);
        open_air.iter().for_each(|open_air| open_air.dilate(commands, pass));
        Ok(())
    }

    /// What a host's shaders bind, once the picture is prepared.
    pub fn air_inputs(&self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>) -> AirInputs {
        self.maps.for_host(commands, inputs, &self.host_block)
    }

    /// Draws the weather over the host's picture, from back to front. Only the left eye's first call returns feedback.
    pub fn draw(&mut self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>) -> Result<Option<RenderFeedback>> {
        let (stage, &DrawInputs { context, sim, shared, target }) = (self.resume(commands, inputs)?, inputs);
        let is_upscaled = self.picture != Some(picture_of(inputs));
        let Self {
            copies, lights, maps, media: Media { clouds, fog, water, volumes, open_air, .. }, particles, ..
        } = self;
        let copies = &mut copies[usize::from(is_upscaled)];
        if is_upscaled {
            particles.begin_frame(commands, inputs)?;
        }
        let canvas = &copies.open(commands, target, context.space)?;
        let scene = commands.uniform(&maps.scene);
        let bindings = maps.bind(&scene, lights.resources(target.shadows.as_ref()), sim);
        let (pass, mut feedback) = (&PassInputs { context, sim, shared, bindings }, None);

        if stage == Stage::Prepared {
            let diver = water.as_ref().is_some_and(Water::reaches_eye).then_some(maps.scene.eye);
            feedback =
                (target.eye == Eye::Left).then(|| self.feedback.record(commands, inputs, canvas, diver)).transpose()?;
            fog.iter().for_each(|fog| fog.find_reaches(commands, pass, canvas));
            water.iter_mut().try_for_each(|water| water.find(commands, pass, canvas))?;

            fog.iter().zip(&*open_air).for_each(|(fog, open_air)| fog.light(commands, pass, open_air.starts(), canvas));
            volumes.iter_mut().try_for_each(|volumes| volumes.light(commands, pass))?;
            open_air.iter_mut().try_for_each(|open_air| open_air.find_rooms(commands, pass, canvas))?;
            clouds
                .iter_mut()
                .zip(&*open_air)
                .for_each(|(clouds, air)| clouds.march(commands, pass, target, air.starts()));

            fog.iter().for_each(|fog| fog.integrate(commands));
            volumes.iter_mut().for_each(|volumes| volumes.march(commands, pass, canvas));
            let shows_beyond = canvas.host_water.is_some()
                && matches!(target.part, Part::BeyondWater | Part::All | Part::Behind | Part::Media);
            volumes.iter().filter(|_| shows_beyond).for_each(|volumes| volumes.composite(commands, pass, canvas, true));
        }
        if matches!(target.part, Part::All | Part::Behind | Part::Media) {
            let beyond_water = water.as_mut().map_or(Ok(None), |water| water.rain_layer(commands, canvas))?;
            beyond_water.iter().for_each(|layer| particles.draw(commands, pass, layer, Side::BeyondWater));
            let shaded_water = water.as_ref().map(|water| water.shade(commands, pass, canvas));
            particles.project(commands, pass, canvas);
            let fogged = fog.as_mut().map_or(Ok(None), |fog| fog.fogged(commands.device(), context, canvas))?;
            composite::resolve(commands, pass, canvas, open_air.as_ref(), shaded_water, fogged.as_ref());
            clouds.iter_mut().try_for_each(|clouds| clouds.draw_bolt(commands, pass, canvas))?;
            fog.iter_mut().try_for_each(|fog| fog.blur(commands, pass, canvas))?;
            volumes.iter().for_each(|volumes| volumes.composite(commands, pass, canvas, false));
            distant_rain::draw(commands, pass, canvas);
            composite::blend_glass(commands, bindings, canvas);
        }
        if matches!(target.part, Part::All | Part::Behind | Part::BehindGlass) {
            particles.draw(commands, pass, canvas, Side::BehindGlass);
        }
        let has_layers = canvas.glass_layers[0].is_some();
        if matches!(target.part, Part::All | Part::BetweenPanes) || target.part == Part::Behind && has_layers {
            particles.draw(commands, pass, canvas, Side::BetweenPanes);
        }
        if matches!(target.part, Part::All | Part::InFront) {
            particles.draw(commands, pass, canvas, Side::InFront);
            self.lens.draw(commands, pass, canvas)?;
            debug_view::draw(commands, sim, bindings, canvas);
        }
        copies.close(commands, target);
        Ok(feedback)
    }

    /// Uploads the lights, and sets each effect up for a new picture.
    fn begin(&mut self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>) -> Result<()> {
        (self.stage, self.picture) = (Some(Stage::Prepared), Some(picture_of(inputs)));
        self.lights.upload(commands, inputs)?;
        self.particles.begin_frame(commands, inputs)?;
        self.maps = self.blank.clone();
        self.media.allocate(commands, inputs, &mut self.maps)?;
        self.media.describe(&mut self.maps.scene, inputs);
        Ok(())
    }

    /// Goes on with the picture that is under way if the target belongs to it, and otherwise prepares a new one.
    fn resume(&mut self, commands: &mut Commands<'_>, inputs: &DrawInputs<'_>) -> Result<Stage> {
        let (part, (step, camera, size)) = (inputs.target.part, picture_of(inputs));
        let is_same = self.picture == Some((step, camera, size));
        let is_same_or_upscaled = self.picture.is_some_and(|(earlier, seen_by, _)| {
            earlier == step && Camera { jitter: camera.jitter, ..seen_by } == camera
        });
        let is_particles = matches!(part, Part::BehindGlass | Part::BetweenPanes | Part::InFront);
        let stage = match self.stage {
            Some(Stage::Prepared) if is_same => Stage::Prepared,
            Some(Stage::BeyondWaterDrawn) if is_same && part != Part::BeyondWater => Stage::BeyondWaterDrawn,
            Some(Stage::MediaDrawn) if is_same_or_upscaled && is_particles => Stage::MediaDrawn,
            _ => self.prepare(commands, inputs).map(|()| Stage::Prepared)?,
        };
        self.stage = match part {
            Part::All | Part::InFront => None,
            Part::BeyondWater => Some(Stage::BeyondWaterDrawn),
            _ => Some(Stage::MediaDrawn),
        };
        Ok(stage)
    }
}

fn picture_of(DrawInputs { context, sim, .. }: &DrawInputs<'_>) -> (u64, Camera, UVec2) {
    (sim.step, context.camera, context.size)
}
