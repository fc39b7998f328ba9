//! A small world with one view, and the few moves that tests make with it.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use pluvia::stats::ViewStats;
use pluvia::{Impact, PathPoint, Probe, Runner, Source, SourceId, Step, Taps, Tracking, ViewId, World, WorldOptions};
use pluvia_assets::{Mesh, Surface};
use pluvia_gpu::{Commands, Device};

/// Small enough for a CPU driver: a 12.8 m aquarium around a 10 m box of rain, and cover maps of 16 and 48 m.
const SMALL: &str = "aquarium.resolution=128; aquarium.culling_angle=360; masks.resolution=384; masks.area=16; \
                     masks.far_area=64; drops.area=[10, 10]; drops.height=4; drops.density=20; \
                     splashes.max_count=16384; ripples.max_count=8192; mist.max_count=32768; \
                     cover.near_distance=16; cover.near_resolution=96; cover.far_distance=48; cover.far_resolution=96; \
                     cover.distant_distance=0; sky.enabled=false; clouds.enabled=false; fog.enabled=false; water.enabled=false; \
                     wet.enabled=false";

/// For tests that look only at drops.
pub const DROPS_ONLY: &str = "splashes.enabled=false; ripples.enabled=false; mist.enabled=false";

pub struct Rig {
    pub device: Device,
    pub world: World,
    pub runner: Runner,
    pub view: ViewId,
    pub wait_for_bakes: bool,
}

impl Rig {
    /// `settings` are assignments with semicolons between them. The view is 1.7 m above the origin.
    pub fn new(device: &Device, settings: &str) -> Self {
        Self::seeded(device, settings, 1)
    }

    pub fn seeded(device: &Device, settings: &str, seed: u32) -> Self {
        let mut options = WorldOptions::default();
        options.seed = seed;
        Self::with(device, settings, options)
    }

    pub fn with(device: &Device, settings: &str, mut options: WorldOptions) -> Self {
        options.worker_threads = Some(2);
        let mut world = World::new(device, options).unwrap();
        let view = world.add_view();
        let mut rig =
            Self { device: device.clone(), world, runner: Runner::new(device).unwrap(), view, wait_for_bakes: true };
        rig.set(&format!("{SMALL}; {settings}"));
        rig.go_to(DVec3::Y * 1.7);
        rig.tap(false);
        rig
    }

    pub fn set(&mut self, assignments: &str) {
        let mut settings = self.world.settings().clone();
        assignments.split(';').filter(|text| !text.trim().is_empty()).for_each(|text| settings.assign(text).unwrap());
        self.world.set_settings(settings).unwrap();
    }

    /// Impacts are always tapped.
    pub fn tap(&mut self, paths: bool) {
        let mut taps = Taps::default();
        (taps.impacts, taps.paths) = (true, paths);
        self.world.set_taps(self.view, taps).unwrap();
    }

    pub fn add(&mut self, source: Source) -> SourceId {
        self.world.add_source(source).unwrap()
    }

    /// Adds a mesh where it is.
    pub fn add_mesh(&mut self, mesh: Arc<Mesh>) -> SourceId {
        self.add(Source::new(mesh, DAffine3::IDENTITY))
    }

    pub fn add_water(&mut self, mesh: Arc<Mesh>) -> SourceId {
        self.add(Source::new(mesh, DAffine3::IDENTITY).surface(Surface::Water).without_field().stationary(true))
    }

    /// Forgets all history, in a step of no time.
    pub fn cut(&mut self) {
        self.world.cut(self.view).unwrap();
        self.step(0.0);
    }

    pub fn go_to(&mut self, eye: DVec3) {
        self.look(eye, Vec3::NEG_Z);
    }

    pub fn look(&mut self, eye: DVec3, direction: Vec3) {
        self.world.track(self.view, Tracking::new(eye, direction)).unwrap();
    }

    pub fn step(&mut self, seconds: f32) {
        let mut step = Step::new(seconds);
        step.wait_for_bakes = self.wait_for_bakes;
        self.runner.simulate(&mut self.world, step).unwrap();
    }

    /// Runs the host's own passes on the main queue.
    pub fn submit(&mut self, passes: impl FnOnce(&mut Commands<'_>)) {
        let submitted = self.runner.draw(|commands| {
            passes(commands);
            commands.status()
        });
        submitted.unwrap();
    }

    pub fn run(&mut self, seconds: f32, fps: u32) {
        (0..(seconds * fps as f32).round() as u32).for_each(|_| self.step(1.0 / fps as f32));
    }

    /// Steps until every page that the masks want is bound and drawn.
    pub fn settle_masks(&mut self) {
        let mut quiet_steps = 0;
        while quiet_steps < 3 {
            self.step(0.0);
            quiet_steps = if self.stats().masks.tiles_drawn == 0 { quiet_steps + 1 } else { 0 };
        }
    }

    pub fn stats(&mut self) -> ViewStats {
        self.runner.finish().unwrap();
        self.world.stats(self.view).unwrap()
    }

    pub fn impacts(&mut self) -> Vec<Impact> {
        self.runner.finish().unwrap();
        self.world.take_impacts(self.view).unwrap()
    }

    pub fn paths(&mut self) -> Vec<PathPoint> {
        self.runner.finish().unwrap();
        self.world.take_paths(self.view).unwrap()
    }

    /// Takes a step of no time, and asks about `points` after it.
    pub fn probe(&mut self, points: &[DVec3]) -> Vec<Probe> {
        self.world.probe(self.view, points).unwrap();
        self.step(0.0);
        self.runner.finish().unwrap();
        let probes = self.world.take_probes(self.view).unwrap();
        assert_eq!(probes.len(), points.len());
        probes
    }
}

/// Panics unless `value` is within the share `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(what: &str, value: f64, expected: f64, tolerance: f64) {
    assert!((value / expected - 1.0).abs() <= tolerance, "{what} is {value}, not within {tolerance} of {expected}");
}
