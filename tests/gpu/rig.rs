//! A small world with one view, and the operations on it that tests share.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use pluvia::stats::ViewStats;
use pluvia::{
    Impact, PathPoint, Probe, Source, SourceId, Step, Taps, Tracking, ViewId, WetAnswer, WetQuery, World, WorldOptions,
};
use pluvia_assets::{Mesh, Surface};
use pluvia_gpu::{Commands, Device};

use crate::oracle::{self, Triangle};
use crate::shapes::{block, ground, sheet};
use crate::submitter::Submitter;

/// Small enough for a CPU driver: a 12.8 m aquarium around a 10 m box of rain, and cover maps of 16 and 48 m.
const SMALL: &str = "aquarium.resolution=128; aquarium.culling_angle=360; masks.resolution=384; masks.area=16; \
                     masks.far_area=64; drops.area=[10, 10]; drops.height=4; drops.density=20; \
                     splashes.max_count=16384; ripples.max_count=8192; mist.max_count=32768; \
                     cover.near_distance=16; cover.near_resolution=96; cover.far_distance=48; cover.far_resolution=96; \
                     cover.distant_distance=0; wind.resolution=16; sky.enabled=false; clouds.enabled=false; fog.enabled=false; \
                     water.enabled=false; wet.enabled=false";

/// For tests that look only at drops.
pub const DROPS_ONLY: &str =
    "splashes.enabled=false; crowns.enabled=false; ripples.enabled=false; mist.enabled=false; hailstones.enabled=false";

/// Sky, clouds, fog and water.
pub const ENVIRONMENT: &str = "sky.enabled=true; clouds.enabled=true; fog.enabled=true; water.enabled=true; fog.cell=6";

/// Flat, clear water with no foam.
pub const CALM: &str = "water.enabled=true; water.wave_height=0; water.chop=0; water.roughness=0.02; water.foam=0; \
                        water.colour=[0, 0, 0]; water.reflection_steps=0; wet.enabled=false";

pub struct Rig {
    pub device: Device,
    pub world: World,
    pub runner: Submitter,
    pub view: ViewId,
    pub wait_for_bakes: bool,
}

impl Rig {
    /// `settings` are assignments with semicolons between them. The view is 1.7 m above the origin.
    pub fn new(device: &Device, settings: &str) -> Self {
        Self::seeded(device, settings, 1)
    }

    /// With no rain, after one step.
    pub fn dry(device: &Device, settings: &str) -> Self {
        let mut rig = Self::new(device, &format!("rain.intensity=0; {settings}"));
        rig.step(0.0);
        rig
    }

    /// With wetness from the first step, in steady rain that makes no other particles.
    pub fn wet(device: &Device, settings: &str) -> Self {
        let steady = "wet.enabled=true; drips.rate=0; aquarium.resolution=32; rain.gustiness=0";
        Self::new(device, &format!("{DROPS_ONLY}; {steady}; {settings}"))
    }

    /// With ground, a hut, and a pond on the right.
    pub fn yard(device: &Device, settings: &str) -> Self {
        Self::new(device, settings).with_yard()
    }

    pub fn with_yard(mut self) -> Self {
        self.add_surface(ground(), Surface::Ground);
        self.add_mesh(block([-4.0, 0.0, -4.0], [-1.0, 1.0, -2.0]));
        self.add_surface(sheet([0.0, -50.0], [50.0, 50.0], 0.05), Surface::Water);
        self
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
        world.set_features(view, pluvia::ViewFeatures::ALL).unwrap();
        let mut rig =
            Self { device: device.clone(), world, runner: Submitter::new(device).unwrap(), view, wait_for_bakes: true };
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

    /// Turns the reading back of paths on or off. Impacts are always read back.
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

    /// Adds meshes where they are, and returns their triangles.
    pub fn add_meshes(&mut self, meshes: &[Arc<Mesh>]) -> Vec<Triangle> {
        meshes.iter().for_each(|mesh| _ = self.add_mesh(mesh.clone()));
        oracle::triangles(meshes)
    }

    /// Adds meshes that get no distance field, which saves baking.
    pub fn add_unbaked(&mut self, meshes: &[Arc<Mesh>], pose: DAffine3) -> Vec<SourceId> {
        meshes.iter().map(|mesh| self.add(Source::new(mesh.clone(), pose).without_field())).collect()
    }

    pub fn add_surface(&mut self, mesh: Arc<Mesh>, surface: Surface) -> SourceId {
        self.add(Source::new(mesh, DAffine3::IDENTITY).surface(surface))
    }

    pub fn add_water(&mut self, mesh: Arc<Mesh>) -> SourceId {
        self.add(Source::new(mesh, DAffine3::IDENTITY).surface(Surface::Water).without_field().stationary(true))
    }

    pub fn move_all(&mut self, sources: &[SourceId], pose: DAffine3) {
        sources.iter().for_each(|&source| self.world.move_source(source, pose).unwrap());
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
        self.try_step(seconds).unwrap();
    }

    pub fn try_step(&mut self, seconds: f32) -> pluvia::Result<()> {
        let mut step = Step::new(seconds);
        step.wait_for_bakes = self.wait_for_bakes;
        self.runner.simulate(&mut self.world, step)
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

    /// Takes a step of no time, and asks how wet some surfaces are after it.
    pub fn ask(&mut self, queries: &[WetQuery]) -> Vec<WetAnswer> {
        self.world.ask_wetness(self.view, queries).unwrap();
        self.step(0.0);
        self.runner.finish().unwrap();
        let answers = self.world.take_wetness(self.view).unwrap();
        assert_eq!(answers.len(), queries.len());
        answers
    }

    pub fn wetness(&mut self, position: DVec3, normal: Vec3) -> WetAnswer {
        self.ask(&[wet_query(position, normal)])[0]
    }

    pub fn soak(&mut self, position: DVec3) -> f32 {
        self.wetness(position, Vec3::Y).soak
    }
}

pub fn wet_query(position: DVec3, normal: Vec3) -> WetQuery {
    let mut query = WetQuery::new(position);
    query.normal = normal;
    query
}

/// Panics unless `value` is within the relative `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(what: &str, value: f64, expected: f64, tolerance: f64) {
    assert!((value / expected - 1.0).abs() <= tolerance, "{what} is {value}, not within {tolerance} of {expected}");
}
