//! What the Bevy plug-in costs, beside the same app without it. In `engine/bevy`:
//!
//! `cargo run --release --example cost -- gpu|cpu|rain|snow|dusk [SCENE.gltf EYE_X,Y,Z TARGET_X,Y,Z]`
//!
//! The scene is the demo's town unless one is named. The last three save a picture in the current folder.

mod frame_timer;
#[path = "../../engine/bevy/tests/plugin/headless.rs"]
mod headless;
mod town;

use std::path::PathBuf;
use std::time::Instant;

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::{Hdr, RenderTarget};
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::pbr::{DefaultOpaqueRendererMethod, ScreenSpaceReflections};
use bevy::prelude::*;
use bevy::render::settings::{InstanceFlags, WgpuSettings};
use bevy_pluvia::prelude::*;

use frame_timer::FrameTimer;

const SIZE: UVec2 = uvec2(1920, 1080);
const SETTLING_FRAMES: usize = 150;
const TIMED_FRAMES: usize = 100;

/// A glTF file, or with none the town; and where it is seen from.
struct Level {
    file: Option<PathBuf>,
    camera: Transform,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Renderer {
    /// Bevy's default camera: forward, with 4× MSAA and no HDR.
    Default,
    DeferredHdr,
}

fn main() -> Result {
    let point = |text: &String| -> Result<Vec3> {
        let numbers: Vec<f32> = text.split(',').map(str::parse).collect::<Result<_, _>>()?;
        Ok(<[f32; 3]>::try_from(numbers).map_err(|_| "a point is X,Y,Z")?.into())
    };
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (file, [eye, target]) = match &arguments[..] {
        [_, file, eye, target] => (Some(std::path::absolute(file)?), [point(eye)?, point(target)?]),
        _ => (None, pluvia_town::VIEWPOINT.map(|point| point.as_vec3().to_array().into())),
    };
    let level = Level { file, camera: Transform::from_translation(eye).looking_at(target, Vec3::Y) };
    match arguments.first().map(String::as_str) {
        Some("gpu") => gpu(&level),
        Some("cpu") => cpu(),
        Some(look @ ("rain" | "snow" | "dusk")) => picture(&level, look)?,
        _ => return Err("usage: cost gpu|cpu|rain|snow|dusk [SCENE.gltf EYE_X,Y,Z TARGET_X,Y,Z]".into()),
    }
    Ok(())
}

fn new_app(level: Option<&Level>, options: Option<WeatherOptions>) -> App {
    let mut app = App::new();
    let folder =
        level.and_then(|level| level.file.as_ref()?.parent()).map_or(".".into(), |it| it.display().to_string());
    let plugins = headless::plugins(WgpuSettings { instance_flags: InstanceFlags::empty(), ..default() }.into());
    app.add_plugins(plugins.set(AssetPlugin { file_path: folder, ..default() }));
    options.map(|options| app.insert_resource(options).add_plugins(PluviaPlugin));
    app
}

/// The level under an overcast sky, once it has loaded.
fn staged(
    level: &Level,
    renderer: Renderer,
    preset: Preset,
    options: Option<WeatherOptions>,
) -> (App, Entity, RenderTarget) {
    let mut app = new_app(Some(level), options);
    app.insert_resource(Weather::new(preset));
    app.add_plugins(FrameTimer::default()).insert_resource(ClearColor(Color::srgb(0.42, 0.46, 0.52)));
    headless::start(&mut app, 1.0 / 60.0);
    let (target, world) = (headless::new_target(&mut app, SIZE), app.world_mut());
    let [top, middle, bottom] =
        [Color::linear_rgb(0.8, 0.87, 1.0), Color::linear_rgb(0.5, 0.55, 0.62), Color::linear_rgb(0.1, 0.1, 0.1)];
    let sky = EnvironmentMapLight::hemispherical_gradient(&mut world.resource_mut(), top, middle, bottom);
    let camera = world
        .spawn((Camera3d::default(), target.clone(), level.camera, EnvironmentMapLight { intensity: 500.0, ..sky }))
        .id();
    match renderer {
        Renderer::Default => {}
        Renderer::DeferredHdr => {
            world.insert_resource(DefaultOpaqueRendererMethod::deferred());
            world.entity_mut(camera).insert((Hdr, Msaa::Off, DepthPrepass, DeferredPrepass));
        }
    }
    let sun = DirectionalLight { illuminance: 700.0, shadow_maps_enabled: true, ..default() };
    let cascades = CascadeShadowConfigBuilder { maximum_distance: 120.0, ..default() }.build();
    world.spawn((sun, cascades, Transform::from_xyz(0.4, 0.6, -0.7).looking_at(Vec3::ZERO, Vec3::Y)));
    match level.file.as_ref().and_then(|file| file.file_name()) {
        Some(name) => {
            let scene = world.resource::<AssetServer>().load(GltfAssetLabel::Scene(0).from_asset(PathBuf::from(name)));
            world.spawn(WorldAssetRoot(scene.clone()));
            while app.world().resource::<AssetServer>().recursive_dependency_load_state(&scene).is_loading() {
                headless::run(&mut app, 1);
            }
        }
        None => town::spawn(world),
    }
    (app, camera, target)
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The GPU's milliseconds for a whole frame, and for the library's passes in it.
fn timed(app: &mut App) -> [f64; 2] {
    headless::run(app, SETTLING_FRAMES);
    let sample = |_| {
        headless::run(app, 1);
        let passes = app.world().get_resource::<WeatherProfile>().into_iter().flat_map(|profile| &profile.passes);
        let own: f64 = passes.filter(|pass| !pass.name.starts_with("wgpu/")).map(|pass| pass.milliseconds).sum();
        (app.world().resource::<FrameTimer>().milliseconds(), own)
    };
    let (frames, own) = (0..TIMED_FRAMES).map(sample).unzip();
    [median(frames), median(own)]
}

fn gpu(level: &Level) {
    println!(
        "| Camera | Wetness | Bevy alone | With the plug-in | The library's passes | The plug-in's own |\n|---|---|---|---|---|---|"
    );
    for renderer in [Renderer::DeferredHdr, Renderer::Default] {
        let [alone, _] = timed(&mut staged(level, renderer, Preset::Steady, None).0);
        let (mut app, camera, _) =
            staged(level, renderer, Preset::Steady, Some(WeatherOptions { times_each_pass: true, ..default() }));
        for wetness in [false, true] {
            app.world_mut().entity_mut(camera).insert(WeatherCamera { wetness, ..default() });
            let [frame, library] = timed(&mut app);
            println!(
                "| {renderer:?} | {wetness} | {alone:.3} | {frame:.3} | {library:.3} | {:.3} |",
                frame - alone - library
            );
        }
    }
}

/// The two apps take turns, so that both meet the same noise.
fn cpu() {
    println!(
        "| Still meshes | Bevy alone | With the plug-in | The library's recording | The plug-in's own |\n|---|---|---|---|---|"
    );
    for side in [10, 100] {
        let mut apps = [None, Some(default())].map(|options| {
            let mut app = new_app(None, options);
            headless::start(&mut app, 1.0 / 60.0);
            let (target, world) = (headless::new_target(&mut app, uvec2(320, 180)), app.world_mut());
            world.spawn((Camera3d::default(), target, Transform::from_xyz(1.5, 1.7, 0.0)));
            let (mesh, material) = (world.add_asset(Cuboid::default()), world.add_asset(StandardMaterial::default()));
            let place = move |index| {
                Transform::from_xyz(3.0 * (index % side - side / 2) as f32, 0.5, 3.0 * (index / side - side / 2) as f32)
            };
            world.spawn_batch((0..side * side).map(move |index| {
                (Mesh3d(mesh.clone()), MeshMaterial3d::<StandardMaterial>(material.clone()), place(index))
            }));
            headless::run(&mut app, SETTLING_FRAMES);
            app
        });
        let (mut frames, mut recordings) = ([vec![], vec![]], vec![]);
        for _ in 0..5 * TIMED_FRAMES {
            for (app, frames) in apps.iter_mut().zip(&mut frames) {
                let start = Instant::now();
                app.update();
                frames.push(1e3 * start.elapsed().as_secs_f64());
                headless::wait_for_gpu(app);
                recordings
                    .extend(app.world().get_resource::<WeatherProfile>().map(|it| 1e3 * it.recording.as_secs_f64()));
            }
        }
        let ([alone, with], library) = (frames.map(median), median(recordings));
        println!("| {} | {alone:.3} | {with:.3} | {library:.3} | {:.3} |", side * side, with - alone - library);
    }
}

/// `rain` has Bevy's default camera. The others are deferred, with reflections, and with more of Pluvia's effects.
fn picture(level: &Level, look: &str) -> Result {
    let (renderer, preset) = match look {
        "rain" => (Renderer::Default, Preset::Downpour),
        "snow" => (Renderer::DeferredHdr, Preset::Snow),
        _ => (Renderer::DeferredHdr, Preset::Steady),
    };
    let (mut app, camera, target) = staged(level, renderer, preset, Some(default()));
    let (world, has_sky) = (app.world_mut(), look == "dusk");
    if renderer == Renderer::DeferredHdr {
        let effects = WeatherCamera { fog: true, sky: has_sky, clouds: has_sky, ..default() };
        let reflections = ScreenSpaceReflections { min_perceptual_roughness: 0.0..0.0, ..default() };
        world.entity_mut(camera).insert((effects, TemporalAntiAliasing::default(), reflections));
    }
    if has_sky {
        world.query::<&mut EnvironmentMapLight>().single_mut(world)?.intensity = 120.0;
        world.query::<&mut DirectionalLight>().single_mut(world)?.illuminance = 40.0;
        world.insert_resource(GlobalAmbientLight::NONE);
    }
    headless::run(&mut app, SETTLING_FRAMES);
    Ok(headless::picture(&mut app, &target).try_into_dynamic()?.to_rgb8().save(format!("bevy-{look}.png"))?)
}
