//! The render world's side: starts the simulation, steps it before the cameras are drawn, and draws it over each.

mod ambient;
mod compute;
mod deferred;
mod display;
mod draw;
mod glass;
mod lights;
mod materials;
mod shadows;

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::renderer::{PendingCommandBuffers, RenderAdapter, RenderDevice, RenderGraph, RenderGraphSystems};
use bevy::render::{MainWorld, RenderApp, RenderPlugin, RenderStartup};
use pluvia::WorldOptions;
use pluvia::gpu::PassTime;

pub use materials::WeatheredMaterialPlugin;

use crate::link::{WeatherEdits, WeatherStatus};
use crate::loading::Loading;
use crate::probe::Probes;
use crate::simulation::Simulation;
use crate::viewers::Cameras;

/// How the simulation is made. Insert it before the app runs.
#[derive(Resource, Clone, Debug, Default)]
pub struct WeatherOptions {
    /// A folder in which baked distance fields are kept between runs. With none, nothing touches the disk.
    pub cache: Option<PathBuf>,
    /// How many threads bake them. By default, one fewer than there are cores.
    pub worker_threads: Option<usize>,
    /// The same seed, inputs and device give the same rain.
    pub seed: u32,
    /// Times each pass for [`WeatherProfile`], and not only each command buffer, at a small cost.
    pub times_each_pass: bool,
}

/// What the weather cost, a few frames ago.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct WeatherProfile {
    /// The GPU time of the library's passes.
    pub passes: Vec<PassTime>,
    /// The CPU time that the library and its wgpu adapter took to record them.
    pub recording: Duration,
}

/// Why the simulation could not start, until the main world has been told.
#[derive(Resource)]
struct Failure(String);

pub(crate) fn add_to(app: &mut App) {
    let options = app.world().resource::<WeatherOptions>().clone();
    let warms_up = !app.get_added_plugins::<RenderPlugin>().iter().any(|it| it.synchronous_pipeline_compilation);
    materials::add_to(app);
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .add_systems(RenderStartup, move |world: &mut World| start(world, &options, warms_up))
        .add_systems(ExtractSchedule, exchange)
        .add_systems(RenderGraph, step.in_set(RenderGraphSystems::Begin));
    draw::add_to(render_app);
}

/// Bevy runs this again with a new device, if it recovers from a lost one.
fn start(world: &mut World, options: &WeatherOptions, warms_up: bool) {
    world.remove_resource::<Simulation>();
    let (adapter, device) = (world.resource::<RenderAdapter>(), world.resource::<RenderDevice>().clone());
    let mut own = WorldOptions::default();
    (own.cache, own.worker_threads, own.seed) = (options.cache.clone(), options.worker_threads, options.seed);
    let started = pluvia_wgpu::Weather::new(adapter, device.wgpu_device(), own).and_then(|weather| {
        weather.time_each_pass(options.times_each_pass);
        Ok(Simulation::new(weather, warms_up)?)
    });
    match started {
        Ok(mut simulation) => {
            materials::start(world, &device, simulation.weather.get());
            draw::start(world, &device);
            world.insert_resource(simulation);
        }
        Err(error) => {
            warn!("The game runs without weather: {error}");
            world.remove_resource::<materials::BindGroups>();
            world.insert_resource(Failure(error.to_string()));
        }
    }
}

/// Takes the main world's edits and cameras, and hands it the last frame's answers.
fn exchange(
    mut main: ResMut<MainWorld>,
    simulation: Option<ResMut<Simulation>>,
    failure: Option<Res<Failure>>,
    mut was_running: Local<bool>,
) {
    let Some(mut simulation) = simulation else {
        let status = failure.filter(Res::is_changed).map(|failure| WeatherStatus::Unavailable(failure.0.clone()));
        return status.into_iter().for_each(|status| main.insert_resource(status));
    };
    let mut edits = main.resource_mut::<WeatherEdits>();
    if std::mem::replace(&mut *was_running, true) && simulation.is_added() {
        edits.generation += 1;
        edits.queue.clear();
    } else {
        simulation.edits.append(&mut edits.queue);
    }
    simulation.cameras.clone_from(&main.resource::<Cameras>().chosen);
    let is_running = simulation.is_warm() && !main.resource::<Loading>().is_holding;
    simulation.cameras.retain(|_| is_running);
    simulation.seconds = main.resource::<Time<Virtual>>().delta_secs();

    let status = if is_running { WeatherStatus::Running } else { WeatherStatus::Starting };
    main.resource_mut::<WeatherStatus>().set_if_neq(status);
    main.resource::<Probes>().receive(simulation.answers.drain(..));
    main.write_message_batch(simulation.impacts.drain(..));
    let mut profile = main.resource_mut::<WeatherProfile>();
    profile.recording = std::mem::take(&mut simulation.recording);
    simulation.weather.get().pass_times().clone_into(&mut profile.passes);
}

fn step(
    mut simulation: If<ResMut<Simulation>>,
    mut pending: ResMut<PendingCommandBuffers>,
    groups: Option<ResMut<materials::BindGroups>>,
) {
    pending.push(simulation.step().into_iter().flatten());
    groups.into_iter().for_each(|mut groups| groups.update(&mut simulation));
}
