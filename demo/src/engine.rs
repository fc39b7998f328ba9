//! The demo's frame: it steps the level and the weather, and has them drawn.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::DVec3;
use pluvia::{
    HeaterId, Runner, SceneSources, Settings, SourceId, Step, Tracking, ViewId, VolumeId, World, WorldOptions,
};
use pluvia_demo_renderer::{CameraPose, FieldOverlay, Frame, GpuScene, Level, Quality, Renderer};
use pluvia_frontend::Outputs;
use pluvia_gpu::{Commands, Device, Image, WarmUp};

use crate::arguments::Arguments;
use crate::colliders::Colliders;
use crate::job::Activity;
use crate::output_files::{OutputFiles, spare_level};
use crate::profiling::{Profiling, totals};
use crate::tour::Tour;

/// Wheels farther than this many metres from the camera leave no wake or rut that would be seen.
const WHEEL_RANGE: f64 = 30.0;

pub struct Engine {
    pub runner: Runner,
    pub world: World,
    pub view: ViewId,
    pub level: Level,
    pub sources: SceneSources,
    pub colliders: Colliders,
    /// The level's own volumes and heaters. Those of its scene file are in `sources`.
    volumes: Vec<VolumeId>,
    heaters: Vec<HeaterId>,
    pub gpu_scene: GpuScene,
    /// The folder of the world's baked fields.
    cache: Option<PathBuf>,
    pub overlays: Overlays,
    renderer: Renderer,
    pub profiling: Profiling,
    pub outputs: Outputs,
    pub device: Device,
    pub quality: Quality,
    /// Seconds since the start, and in the last step.
    pub time: f64,
    step: f32,
    /// Whether the level has yet to take its first step.
    is_fresh: bool,
    /// In a window on a GPU, so that no later weather or view has to wait for its pipelines.
    warm_up: Option<WarmUp>,
}

/// What the editor has drawn over the picture.
#[derive(Default)]
pub struct Overlays {
    pub outlines_selection: bool,
    pub field: Option<FieldOverlay>,
}

impl Engine {
    pub fn new(device: &Device, arguments: &Arguments, mut level: Level, output_files: &OutputFiles) -> Result<Self> {
        let quality = arguments.quality(device);
        let size = if arguments.headless { arguments.size() } else { quality.picture_size(arguments.size()) };
        let (cache, settings) = (arguments.cache.folder(&level.scene), arguments.settings(device, &level)?);
        let (mut world, view) = new_world(device, cache.clone())?;
        world.set_settings(settings.clone())?;
        let (sources, colliders) = add_sources(&mut world, &mut level, &settings)?;
        let warm_up =
            (!arguments.headless && !device.capabilities().software).then(|| world.warm_up(&[])).transpose()?;
        let mut runner = Runner::new(device)?;
        Ok(Self {
            renderer: Renderer::new(device, quality, size)?,
            gpu_scene: runner.draw(|commands| GpuScene::upload(commands, &level.scene, quality))?,
            volumes: add_volumes(&mut world, &level)?,
            heaters: add_heaters(&mut world, &level)?,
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
            warm_up,
            cache,
            overlays: Overlays::default(),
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

    /// Replaces the level, and gives it its weather. If the new one does not fit on the device, the old one stays.
    pub fn change_level(&mut self, arguments: &Arguments, mut level: Level) -> Result<()> {
        let (cache, settings) = (arguments.cache.folder(&level.scene), arguments.settings(&self.device, &level)?);
        spare_level(&mut self.outputs, &level, &arguments.settings)?;
        let gpu_scene = self.runner.draw(|commands| GpuScene::upload(commands, &level.scene, self.quality))?;
        // A world keeps its cache for life, so another cache needs another world.
        let mut fresh = (cache != self.cache).then(|| new_world(&self.device, cache.clone())).transpose()?;
        let world = fresh.as_mut().map_or(&mut self.world, |(world, _)| world);
        let (sources, colliders) = add_sources(world, &mut level, &settings)?;
        std::mem::replace(&mut self.sources, sources).remove(&mut self.world)?;
        self.volumes.drain(..).try_for_each(|volume| self.world.remove_volume(volume))?;
        self.heaters.drain(..).try_for_each(|heater| self.world.remove_heater(heater))?;
        if let Some(fresh) = fresh {
            self.runner.finish()?;
            ((self.world, self.view), self.cache) = (fresh, cache);
        }
        self.volumes = add_volumes(&mut self.world, &level)?;
        self.heaters = add_heaters(&mut self.world, &level)?;
        self.world.set_weather_keys(&pluvia::WeatherKey::all_of(&level.scene)?)?;
        (self.level, self.gpu_scene, self.colliders) = (level, gpu_scene, colliders);
        (self.time, self.is_fresh, self.overlays) = (0.0, true, Overlays::default());
        self.renderer.change_scene();
        self.world.set_timeline(0.0)?;
        self.world.set_settings(settings)?;
        self.world.restart_snow();
        self.cut()
    }

    /// Follows a change to the marks or the places of the level's models. What has not changed stays wet.
    pub fn take_marks(&mut self, settings: &Settings) -> Result<()> {
        self.level.set_stage();
        spare_baked_cover(&mut self.level, settings);
        let scene = &self.level.scene;
        if self.gpu_scene.fits(scene) {
            self.gpu_scene.take_marks(scene);
        } else {
            self.gpu_scene = self.runner.draw(|commands| GpuScene::upload(commands, scene, self.quality))?;
        }
        self.renderer.change_scene();
        self.sources.update(&mut self.world, scene)?;
        self.colliders = Colliders::new(&self.level, self.sources.plans())?;
        Ok(())
    }

    pub fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        Ok(self.renderer.resize(&self.device, self.quality, size)?)
    }

    /// What the weather is doing in the background.
    pub fn activity(&self) -> Option<Activity> {
        let compiled = self.warm_up.as_ref().map(WarmUp::progress).filter(|(done, all)| done < all);
        let tiers = self.world.tier_stats();
        let [pending, resident] =
            tiers.iter().fold([0; 2], |[a, b], tier| [a + tier.pending as usize, b + tier.resident as usize]);
        let baked = (pending > 0).then_some(("Baking the fields nearby", (resident, resident + pending)));
        let (label, count) = compiled.map(|count| ("Compiling pipelines", count)).or(baked)?;
        Some(Activity { label: label.into(), count: Some(count) })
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
        for wheel in self.level.wheels(self.time).filter(|wheel| wheel.position.distance(eye.position) < WHEEL_RANGE) {
            self.world.disturb_water(wheel)?;
        }
        self.world.track(self.view, Tracking::new(eye.position, eye.forward()))?;
        Ok(self.runner.simulate(&mut self.world, step)?)
    }

    /// As [`Self::advance`], with the tour's camera and weather. Returns the camera.
    pub fn advance_tour(&mut self, tour: &mut Tour, step: Step) -> Result<CameraPose> {
        let (eye, is_cut) = tour.advance(&mut self.world, &mut self.level, step.seconds)?;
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
        let Self { world, renderer, gpu_scene, view, overlays, .. } = self;
        let frame = Frame { level: &self.level, eye, quality: self.quality, time: self.time, step: self.step };
        self.runner.draw(|commands| {
            let display = frame.draw(commands, (renderer, gpu_scene), (world, *view))?;
            if overlays.outlines_selection {
                renderer.outline(commands, gpu_scene);
            }
            overlays.field.iter_mut().for_each(|field| renderer.draw_field(commands, field, eye));
            deliver(commands, &display)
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

fn new_world(device: &Device, cache: Option<PathBuf>) -> Result<(World, ViewId)> {
    let mut options = WorldOptions::default();
    options.cache = cache;
    let mut world = World::new(device, options)?;
    let view = world.add_view();
    world.set_features(view, pluvia::ViewFeatures::ALL)?;
    Ok((world, view))
}

/// A cover map is baked without the stage's ground, and would be stale if that were a source.
fn spare_baked_cover(level: &mut Level, settings: &Settings) {
    let own = level.own_nodes();
    level.scene.nodes[own..]
        .iter_mut()
        .for_each(|ground| ground.marks.blocks_rain = Some(settings.cover.file.is_none()));
}

fn add_sources(world: &mut World, level: &mut Level, settings: &Settings) -> Result<(SceneSources, Colliders)> {
    spare_baked_cover(level, settings);
    let name = || level.scene.files.first().map_or("the scene".into(), |file| file.display().to_string());
    let sources = SceneSources::add(world, &level.scene).with_context(name)?;
    let colliders = Colliders::new(level, sources.plans())?;
    Ok((sources, colliders))
}

fn add_volumes(world: &mut World, level: &Level) -> pluvia::Result<Vec<VolumeId>> {
    level.volumes.iter().map(|volume| world.add_volume(volume.clone())).collect()
}

fn add_heaters(world: &mut World, level: &Level) -> pluvia::Result<Vec<HeaterId>> {
    level.heaters.iter().map(|&heater| world.add_heater(heater)).collect()
}
