//! The demo's frame: it steps the level and the weather, and has them drawn.

use anyhow::{Context, Result};
use glam::DVec3;
use pluvia::{Runner, SceneSources, SourceId, Step, Tracking, ViewId, VolumeId, World, WorldOptions};
use pluvia_demo_renderer::{CameraPose, Frame, GpuScene, Level, Quality, Renderer};
use pluvia_frontend::Outputs;
use pluvia_gpu::{Commands, Device, Image, WarmUp};

use crate::arguments::Arguments;
use crate::colliders::Colliders;
use crate::output_files::OutputFiles;
use crate::profiling::{Profiling, totals};
use crate::tour::Tour;

pub struct Engine {
    pub runner: Runner,
    pub world: World,
    pub view: ViewId,
    pub level: Level,
    sources: SceneSources,
    pub colliders: Colliders,
    /// The level's own volumes. Those of its scene file are in `sources`.
    volumes: Vec<VolumeId>,
    gpu_scene: GpuScene,
    renderer: Renderer,
    pub profiling: Profiling,
    pub outputs: Outputs,
    pub device: Device,
    pub quality: Quality,
    /// Seconds since the start, and in the last step.
    time: f64,
    step: f32,
    /// Whether the level has yet to take its first step.
    is_fresh: bool,
    /// In a window on a GPU, so that no later weather or view has to wait for its pipelines.
    _warm_up: Option<WarmUp>,
}

impl Engine {
    pub fn new(device: &Device, arguments: &Arguments, level: Level, output_files: &OutputFiles) -> Result<Self> {
        let quality = arguments.quality(device);
        let size = if arguments.headless { arguments.size } else { quality.picture_size(arguments.size) };
        let mut options = WorldOptions::default();
        options.cache = arguments.cache.folder(&level.scene);
        let mut world = World::new(device, options)?;
        world.set_settings(arguments.settings(device, &level.scene)?)?;
        let warm_up =
            (!arguments.headless && !device.capabilities().software).then(|| world.warm_up(&[])).transpose()?;
        let (mut runner, view) = (Runner::new(device)?, world.add_view());
        world.set_features(view, pluvia::ViewFeatures::ALL)?;
        let (sources, colliders) = add_sources(&mut world, &level)?;
        Ok(Self {
            renderer: Renderer::new(device, quality, size)?,
            gpu_scene: runner.draw(|commands| GpuScene::upload(commands, &level.scene, quality))?,
            volumes: add_volumes(&mut world, &level)?,
            profiling: Profiling::new(arguments, output_files.trace.clone(), &mut runner)?,
            outputs: output_files.outputs.clone(),
            view,
            device: device.clone(),
            runner,
            world,
            sources,
            colliders,
            level,
            quality,
            time: 0.0,
            step: 0.0,
            is_fresh: true,
            _warm_up: warm_up,
        })
    }

    /// The Pluvia source that a scene node belongs to.
    pub fn source_of(&self, node: usize) -> Option<SourceId> {
        self.sources.plans().iter().rposition(|plan| plan.nodes.contains(&node)).map(|index| self.sources.ids()[index])
    }

    /// Marks a camera cut, which discards temporal history.
    pub fn cut(&mut self) -> Result<()> {
        self.renderer.cut();
        Ok(self.world.cut(self.view)?)
    }

    /// Replaces the level. If the new one does not fit on the device, the old one stays.
    pub fn change_level(&mut self, level: Level) -> Result<()> {
        let gpu_scene = self.runner.draw(|commands| GpuScene::upload(commands, &level.scene, self.quality))?;
        let (sources, colliders) = add_sources(&mut self.world, &level)?;
        std::mem::replace(&mut self.sources, sources).remove(&mut self.world)?;
        self.volumes.drain(..).try_for_each(|volume| self.world.remove_volume(volume))?;
        self.volumes = add_volumes(&mut self.world, &level)?;
        (self.level, self.gpu_scene, self.colliders) = (level, gpu_scene, colliders);
        (self.time, self.is_fresh) = (0.0, true);
        self.cut()
    }

    pub fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        if size != self.renderer.size() {
            self.renderer = Renderer::new(&self.device, self.quality, size)?;
        }
        Ok(())
    }

    /// Advances the level, and submits the weather's step. Doors open near `visitor`.
    pub fn advance(&mut self, eye: CameraPose, visitor: DVec3, step: Step) -> Result<()> {
        self.profiling.begin_frame(&self.device);
        // The first step leaves the scene as it was loaded, since a baked cover map is matched against that pose.
        let seconds = if std::mem::take(&mut self.is_fresh) { 0.0 } else { f64::from(step.seconds) };
        (self.time, self.step) = (self.time + seconds, step.seconds);
        self.level.advance(self.time, step.seconds.into(), visitor);
        self.sources.follow(&mut self.world, &self.level.scene)?;
        self.colliders.follow(&self.level.scene);
        self.world.track(self.view, Tracking::new(eye.position, eye.forward()))?;
        Ok(self.runner.simulate(&mut self.world, step)?)
    }

    /// As [`Self::advance`], with the tour's camera and weather. Returns the camera.
    pub fn advance_tour(&mut self, tour: &mut Tour, step: Step) -> Result<CameraPose> {
        let (eye, is_cut) = tour.advance(&mut self.world, step.seconds)?;
        if is_cut {
            self.cut()?;
        }
        self.advance(eye, eye.position, step).map(|()| eye)
    }

    /// Draws and submits a frame. `deliver` gets the finished 8-bit sRGB picture, to present it or read it back.
    pub fn draw(
        &mut self,
        eye: CameraPose,
        deliver: impl FnOnce(&mut Commands<'_>, &Image) -> Result<()>,
    ) -> Result<()> {
        let Self { world, renderer, gpu_scene, view, .. } = self;
        let frame = Frame { level: &self.level, eye, quality: self.quality, time: self.time, step: self.step };
        self.runner.draw(|commands| {
            let display = frame.draw(commands, (renderer, gpu_scene), (world, *view))?;
            deliver(commands, display)
        })?;
        self.profiling.end_frame();
        Ok(())
    }

    /// The milliseconds of each pass in the last finished frame, summed by name: the simulation's, then the drawing's.
    pub fn pass_times(&mut self) -> [Vec<(&'static str, f64)>; 2] {
        [totals(self.runner.compute_stream().pass_times()), totals(self.runner.main_stream().pass_times())]
    }

    /// Waits for every frame, and saves the trace.
    pub fn finish(&mut self) -> Result<()> {
        self.runner.finish()?;
        self.profiling.finish()
    }
}

fn add_sources(world: &mut World, level: &Level) -> Result<(SceneSources, Colliders)> {
    let name = || level.scene.files.first().map_or("the scene".into(), |file| file.display().to_string());
    let sources = SceneSources::add(world, &level.scene).with_context(name)?;
    let colliders = Colliders::new(level, sources.plans())?;
    Ok((sources, colliders))
}

fn add_volumes(world: &mut World, level: &Level) -> pluvia::Result<Vec<VolumeId>> {
    level.volumes.iter().map(|volume| world.add_volume(volume.clone())).collect()
}
