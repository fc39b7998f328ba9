//! An app under validation whose every warning fails the test, and ways to measure its weather.

use std::fmt::Write;
use std::ops::{Deref, DerefMut, Range};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use bevy::app::PluginGroupBuilder;
use bevy::camera::RenderTarget;
use bevy::ecs::system::RunSystemOnce;
use bevy::log::tracing::{self, field::Field};
use bevy::log::tracing_subscriber::{Layer, layer::Context};
use bevy::log::{Level, LogPlugin};
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy_pluvia::Conditions;
use bevy_pluvia::prelude::*;

use crate::headless;

pub const SIZE: UVec2 = uvec2(192, 108);
/// Of the messages that any software driver earns, and any loader that is older than its driver.
const NOT_OURS: [&str; 2] = ["only supports software rendering", "which is an instance level function"];

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Warnings;

impl<S: tracing::Subscriber> Layer<S> for Warnings {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        let mut text = String::new();
        event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| write!(text, "{value:?} ").unwrap());
        if *event.metadata().level() <= Level::WARN && !NOT_OURS.iter().any(|known| text.contains(known)) {
            WARNINGS.lock().unwrap().push(text);
        }
    }
}

pub fn take_warnings() -> Vec<String> {
    std::mem::take(&mut WARNINGS.lock().unwrap())
}

pub fn validated_plugins() -> PluginGroupBuilder {
    headless::plugins(
        WgpuSettings { instance_flags: InstanceFlags::DEBUG | InstanceFlags::VALIDATION, ..default() }.into(),
    )
}

#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
pub struct Extension {}

impl MaterialExtension for Extension {}

pub type Own = ExtendedMaterial<StandardMaterial, Extension>;

/// One exists at a time, so that a warning fails the right test.
pub struct Stage {
    app: App,
    pub target: RenderTarget,
    _turn: MutexGuard<'static, ()>,
}

impl Stage {
    pub fn new() -> Self {
        Self::with(|app| _ = app.add_plugins((validated_plugins(), PluviaPlugin)))
    }

    pub fn with_own_material() -> Self {
        let own = (MaterialPlugin::<Own>::default(), WeatheredMaterialPlugin::<Own>::extended());
        Self::with(|app| _ = app.add_plugins((validated_plugins(), PluviaPlugin, own)))
    }

    /// Heavy rain straight down, on grids that a software driver can afford.
    pub fn with(add_plugins: impl FnOnce(&mut App)) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        static LOG: Once = Once::new();
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        LOG.call_once(|| {
            _ = App::new().add_plugins(LogPlugin {
                level: Level::WARN,
                custom_layer: |_| Some(Warnings.boxed()),
                ..default()
            })
        });
        take_warnings();

        let mut weather = Weather { wind: Some(Vec3::ZERO), ..Weather::new(Preset::Downpour) };
        let settings = [
            ("quality", "'low'"),
            ("aquarium.resolution", "32"),
            ("drops.area", "[20, 20]"),
            ("drops.density", "200"),
            ("cover.far_distance", "0"),
            ("distant.sheets", "0"),
            ("distant.spray", "0"),
            ("mist.chance", "0"),
            ("puddles.coverage", "0"),
            ("flow.enabled", "false"),
            ("collision.depth", "false"),
        ];
        weather.settings.extend(settings.map(|(key, value)| (key.into(), value.into())));
        let mut app = App::new();
        app.insert_resource(weather).insert_resource(WeatherOptions { worker_threads: Some(0), ..default() });
        add_plugins(&mut app);
        app.insert_resource(GlobalAmbientLight { brightness: 900.0, ..default() })
            .insert_resource(ClearColor(Color::BLACK));
        headless::start(&mut app, 1.0 / 30.0);
        Self { target: headless::new_target(&mut app, SIZE), app, _turn: turn }
    }

    pub fn run(&mut self, frames: usize) {
        headless::run(&mut self.app, frames);
    }

    pub fn picture(&mut self) -> Picture {
        Picture(headless::picture(&mut self.app, &self.target))
    }

    pub fn weather(&mut self) -> Mut<'_, Weather> {
        self.world_mut().resource_mut()
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    /// At eye height, looking along -z.
    pub fn camera(&mut self, bundle: impl Bundle) -> Entity {
        let camera =
            self.spawn((Camera3d::default(), self.target.clone(), Msaa::Off, Transform::from_xyz(0.0, 1.7, 0.0)));
        self.entity(camera).insert(bundle).id()
    }

    pub fn stone(&mut self) -> MeshMaterial3d<StandardMaterial> {
        // With no reflections, wet is darker from any angle.
        let stone =
            StandardMaterial { perceptual_roughness: 0.9, reflectance: 0.0, ..Color::srgb(0.7, 0.65, 0.6).into() };
        MeshMaterial3d(self.add(StandardMaterial { cull_mode: None, ..stone }))
    }

    /// A level square.
    pub fn slab(&mut self, centre: Vec3, side: f32) -> Entity {
        let (mesh, stone) = (self.add(Plane3d::new(Vec3::Y, Vec2::splat(side / 2.0))), self.stone());
        self.spawn((Mesh3d(mesh), stone, Transform::from_translation(centre)))
    }

    /// Ground, with a roof over all of it that lies to the left. Returns both.
    pub fn yard(&mut self) -> [Entity; 2] {
        [self.slab(Vec3::ZERO, 40.0), self.slab(vec3(-15.0, 3.0, 0.0), 30.0)]
    }

    pub fn conditions<const N: usize>(&mut self, points: [Vec3; N]) -> [Conditions; N] {
        let ask = move |probe: WeatherProbe| points.map(|point| probe.at(point));
        self.run(1);
        self.world_mut().run_system_once(ask).unwrap();
        self.run(4);
        self.world_mut().run_system_once(ask).unwrap().map(|answer| answer.expect("no answer came"))
    }

    /// Whether rain reaches the ground at each x and z.
    pub fn is_rainy<const N: usize>(&mut self, places: [[f32; 2]; N]) -> [bool; N] {
        self.conditions(places.map(|[x, z]| vec3(x, 0.0, z))).map(|it| it.exposure > 0.5)
    }

    pub fn impacts(&mut self, frames: usize) -> Vec<Impact> {
        self.run(3);
        self.world_mut().resource_mut::<Messages<Impact>>().clear();
        let mut impacts = vec![];
        for _ in 0..frames {
            self.run(1);
            impacts.extend(self.world_mut().resource_mut::<Messages<Impact>>().drain());
        }
        impacts
    }
}

impl Deref for Stage {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.app
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.app = App::empty();
        let warnings = take_warnings();
        assert!(warnings.is_empty() || std::thread::panicking(), "{warnings:#?}");
    }
}

pub struct Picture(pub Image);

/// A rectangle, in hundredths of the picture.
pub type Region = [Range<u32>; 2];
pub const FLOOR: Region = [5..35, 88..99];
pub const YARD: Region = [65..95, 88..99];
pub const SKY: Region = [60..98, 2..45];

impl Picture {
    /// The red of each pixel in a region, from the darkest.
    pub fn reds(&self, [xs, ys]: Region) -> Vec<u8> {
        let (size, data) = (self.0.size(), self.0.data.as_ref().unwrap());
        let [xs, ys] =
            [(xs, size.x), (ys, size.y)].map(|(range, side)| range.start * side / 100..range.end * side / 100);
        let mut reds: Vec<_> = ys.flat_map(|y| xs.clone().map(move |x| data[4 * (y * size.x + x) as usize])).collect();
        reds.sort_unstable();
        reds
    }

    pub fn median(&self, region: Region) -> f32 {
        let reds = self.reds(region);
        reds[reds.len() / 2].into()
    }

    /// How far a region's mean is above its darkest pixel, which on a plain background is the rain.
    pub fn streaks(&self, region: Region) -> f32 {
        let reds = self.reds(region);
        reds.iter().map(|&red| f32::from(red - reds[0])).sum::<f32>() / reds.len() as f32
    }

    /// Saves it in the target folder, to be looked at.
    pub fn saved(self, name: &str) -> Self {
        self.0.clone().try_into_dynamic().unwrap().save(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
        self
    }
}
