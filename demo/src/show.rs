//! A stage, its weather and its renderer: the whole of a frame, whether or not there is a window.

use anyhow::{Context, Result};
use glam::DVec3;
use pluvia::{
    Camera, Light, Part, Runner, SceneSources, Shadows, SourceId, Step, Target, Tracking, ViewId, VolumeId, World,
    WorldOptions,
};
use pluvia_frontend::Outputs;
use pluvia_gpu::{Commands, Device, Image};
use pluvia_town::Lamp;

use crate::arguments::Arguments;
use crate::eye::Eye;
use crate::profiling::{Profiling, totals};
use crate::recording::Recording;
use crate::renderer::{GBuffer, Quality, Renderer, Scenery, Shot};
use crate::solids::Solids;
use crate::stage::Stage;
use crate::sunlight;

pub struct Show {
    runner: Runner,
    pub world: World,
    pub view: ViewId,
    stage: Stage,
    sources: SceneSources,
    solids: Solids,
    /// Those that the stage has beside its scene's.
    volumes: Vec<VolumeId>,
    scenery: Scenery,
    renderer: Renderer,
    pub profiling: Profiling,
    pub outputs: Outputs,
    pub device: Device,
    pub quality: Quality,
    /// Seconds since the start, and in the last step.
    time: f64,
    step: f32,
    /// Whether the stage has yet to take a step.
    is_fresh: bool,
}

impl Show {
    pub fn new(
        device: &Device,
        arguments: &Arguments,
        stage: Stage,
        recording: &Recording,
        size: [u32; 2],
    ) -> Result<Self> {
        let quality = arguments.quality(device);
        let mut options = WorldOptions::default();
        options.cache = arguments.cache.folder(&stage.scene);
        let mut world = World::new(device, options)?;
        world.set_settings(arguments.settings(quality, &stage.scene)?)?;
        let (mut runner, view) = (Runner::new(device)?, world.add_view());
        world.wet_inputs(view)?;
        let (sources, solids) = add_sources(&mut world, &stage)?;
        Ok(Self {
            renderer: Renderer::new(device, quality, size)?,
            scenery: runner.draw(|commands| Scenery::upload(commands, &stage.scene, quality))?,
            volumes: add_volumes(&mut world, &stage)?,
            profiling: Profiling::new(arguments, recording.trace.clone(), &mut runner)?,
            outputs: recording.outputs.clone(),
            view,
            device: device.clone(),
            runner,
            world,
            sources,
            solids,
            stage,
            quality,
            time: 0.0,
            step: 0.0,
            is_fresh: true,
        })
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn stage_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }

    pub fn solids(&self) -> &Solids {
        &self.solids
    }

    /// The source that stands for a node.
    pub fn source_of(&self, node: usize) -> Option<SourceId> {
        self.sources.plans().iter().rposition(|plan| plan.nodes.contains(&node)).map(|index| self.sources.ids()[index])
    }

    /// Forgets earlier frames, before a jump of the camera.
    pub fn cut(&mut self) -> Result<()> {
        self.renderer.cut();
        Ok(self.world.cut(self.view)?)
    }

    pub fn runner(&mut self) -> &mut Runner {
        &mut self.runner
    }

    /// If the new stage does not fit on the device, the old one stays.
    pub fn change_stage(&mut self, stage: Stage) -> Result<()> {
        let scenery = self.runner.draw(|commands| Scenery::upload(commands, &stage.scene, self.quality))?;
        let (sources, solids) = add_sources(&mut self.world, &stage)?;
        std::mem::replace(&mut self.sources, sources).remove(&mut self.world)?;
        self.volumes.drain(..).try_for_each(|volume| self.world.remove_volume(volume))?;
        self.volumes = add_volumes(&mut self.world, &stage)?;
        (self.stage, self.scenery, self.solids) = (stage, scenery, solids);
        (self.time, self.is_fresh) = (0.0, true);
        self.cut()
    }

    pub fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        if size != self.renderer.size() {
            self.renderer = Renderer::new(&self.device, self.quality, size)?;
        }
        Ok(())
    }

    /// Moves the stage on, and submits the weather's step. Doors open for the `visitor`.
    pub fn advance(&mut self, eye: Eye, visitor: DVec3, step: Step) -> Result<()> {
        self.profiling.begin_frame(&self.device);
        // A scene's first step finds it as it was loaded, which is how a baked cover knows what in it moves.
        let seconds = if std::mem::take(&mut self.is_fresh) { 0.0 } else { f64::from(step.seconds) };
        (self.time, self.step) = (self.time + seconds, step.seconds);
        self.stage.advance(self.time, step.seconds.into(), visitor);
        self.sources.follow(&mut self.world, &self.stage.scene)?;
        self.solids.follow(&self.stage.scene);
        self.world.track(self.view, Tracking::new(eye.position, eye.forward()))?;
        Ok(self.runner.simulate(&mut self.world, step)?)
    }

    /// Submits a frame, and lets `deliver` record what becomes of its 8-bit sRGB picture.
    pub fn draw(&mut self, eye: Eye, deliver: impl FnOnce(&mut Commands<'_>, &Image) -> Result<()>) -> Result<()> {
        let Self { world, renderer, view, .. } = self;
        let (mut lamps, flames) = (self.stage.lamps(), world.flame_lights());
        let lights = [weather_lights(&lamps, eye, self.quality), flames.clone()].concat();
        lamps.extend(flames.iter().map(|&Light { position, intensity, radius, range, .. }| Lamp {
            position,
            intensity,
            radius,
            range,
            cone: None,
        }));
        let (scene, lamps, settings) = (&self.stage.scene, &lamps, world.settings());
        let lighting = sunlight::lighting(world.sun_direction(), settings.sky.enabled);
        let shot = Shot { eye, scene, lamps, time: self.time, step: self.step, lighting };
        self.runner.draw(|commands| {
            let camera = renderer.rasterise(commands, &mut self.scenery, &shot);
            let (light, depth) = (&renderer.gbuffer.light.clone(), &renderer.gbuffer.depth.clone());
            let (atlas, cascades) = &renderer.sun_shadows(eye)?;
            let mut target = Target::new(light, depth, camera, lighting);
            (target.lights, target.shadows) = (&lights, Some(Shadows::new(atlas, cascades, 0..cascades.len() as u32)));
            let air = world.prepare(commands, *view, &target)?.context("the weather has not taken a step")?;
            if !world.wet_gbuffer(commands, *view, &surfaces(&renderer.gbuffer, camera))? {
                commands.clear_image(&renderer.gbuffer.water, [0.0; 4]);
            }
            renderer.light(commands, &shot, &air);
            // The sky and the water have edges to smooth. Streaks would only be smeared.
            target.part = Part::Behind;
            world.draw(commands, *view, &target)?;
            let smoothed = renderer.antialias(commands, &air);
            (target.colour, target.part) = (&smoothed, Part::InFront);
            world.draw(commands, *view, &target)?;
            let display = renderer.develop(commands);
            deliver(commands, display)
        })?;
        self.profiling.end_frame();
        Ok(())
    }

    /// The milliseconds of each pass in the last frame to finish, adding up those that share a name: of the simulation,
    /// and of the drawing.
    pub fn pass_times(&mut self) -> [Vec<(&'static str, f64)>; 2] {
        [totals(self.runner.compute_stream().pass_times()), totals(self.runner.main_stream().pass_times())]
    }

    /// Waits for every frame, and saves the trace.
    pub fn finish(&mut self) -> Result<()> {
        self.runner.finish()?;
        self.profiling.finish()
    }
}

fn add_sources(world: &mut World, stage: &Stage) -> Result<(SceneSources, Solids)> {
    let sources = SceneSources::add(world, &stage.scene).with_context(|| stage.name())?;
    let solids = Solids::new(stage, sources.plans())?;
    Ok((sources, solids))
}

fn add_volumes(world: &mut World, stage: &Stage) -> pluvia::Result<Vec<VolumeId>> {
    stage.volumes.iter().map(|volume| world.add_volume(volume.clone())).collect()
}

fn surfaces(gbuffer: &GBuffer, camera: Camera) -> pluvia::GBuffer<'_> {
    let mut surfaces = pluvia::GBuffer::new(&gbuffer.depth, &gbuffer.albedo, &gbuffer.normal, &gbuffer.finish, camera);
    (surfaces.metallic, surfaces.porosity, surfaces.height) = (Some(1), Some(2), Some(3));
    (surfaces.facets, surfaces.facet_kinds, surfaces.water) = (Some(&gbuffer.facet), true, Some(&gbuffer.water));
    surfaces
}

/// The lamps that light the weather most, from here.
fn weather_lights(lamps: &[Lamp], eye: Eye, quality: Quality) -> Vec<Light> {
    let faintness =
        |lamp: &&Lamp| (lamp.position.distance_squared(eye.position) as f32 + 25.0) / lamp.intensity.max_element();
    let mut lamps: Vec<_> = lamps.iter().collect();
    lamps.sort_by(|a, b| faintness(a).total_cmp(&faintness(b)));
    let light = |lamp: &Lamp| {
        let mut light = Light::new(lamp.position, lamp.intensity, lamp.range);
        light.radius = lamp.radius.max(0.4);
        lamp.cone.into_iter().fold(light, |light, (axis, angle)| light.spot(axis, 0.6 * angle, angle))
    };
    lamps.into_iter().take(if quality == Quality::Low { 6 } else { 128 }).map(light).collect()
}
