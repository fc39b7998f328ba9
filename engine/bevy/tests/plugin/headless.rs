//! Runs a Bevy app with no window, a frame at a time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::app::PluginGroupBuilder;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::RenderCreation;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;

/// Bevy's plug-ins with no window, no log and no thread for rendering, which compile each pipeline when it is needed.
pub fn plugins(render_creation: RenderCreation) -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<PipelinedRenderingPlugin>()
}

/// Finishes building an app whose frames each take `seconds`.
pub fn start(app: &mut App, seconds: f64) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
    while app.plugins_state() == bevy::app::PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    register_scene_types(app);
    app.finish();
    app.cleanup();
}

/// Those of a glTF scene. Bevy's `reflect_auto_register` would do this, and takes minutes to build.
fn register_scene_types(app: &mut App) {
    use bevy::camera::{primitives::Aabb, visibility::VisibilityClass};
    use bevy::gltf::*;
    macro_rules! register {
        ($($type:ty),*) => { $(app.register_type::<$type>();)* };
    }
    register!(Transform, GlobalTransform, TransformTreeChanged, Name, ChildOf, Children, Mesh3d, Aabb);
    register!(Visibility, InheritedVisibility, ViewVisibility, VisibilityClass);
    register!(
        GltfExtras,
        GltfMeshExtras,
        GltfMaterialExtras,
        GltfSceneExtras,
        GltfMeshName,
        GltfMaterialName,
        GltfSceneName
    );
}

pub fn new_target(app: &mut App, size: UVec2) -> RenderTarget {
    let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    app.world_mut().resource_mut::<Assets<Image>>().add(image).into()
}

pub fn wait_for_gpu(app: &App) {
    let device = app.world().get_resource::<RenderDevice>();
    device.into_iter().for_each(|device| _ = device.poll(PollType::wait_indefinitely()).unwrap());
}

pub fn run(app: &mut App, frames: usize) {
    for _ in 0..frames {
        app.update();
        wait_for_gpu(app);
    }
}

/// Draws a frame and returns it, which takes a few more.
pub fn picture(app: &mut App, target: &RenderTarget) -> Image {
    let taken = Arc::new(Mutex::new(None));
    let slot = taken.clone();
    let keep = move |captured: On<ScreenshotCaptured>| *slot.lock().unwrap() = Some(captured.image.clone());
    app.world_mut().spawn(Screenshot(target.clone())).observe(keep);
    let mut frames = (0..1000).filter_map(|_| {
        run(app, 1);
        taken.lock().unwrap().take()
    });
    frames.next().expect("the picture never came")
}
