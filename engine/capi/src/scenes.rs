//! Scenes from files.

use std::ffi::c_char;

use pluvia::SceneSources;
use pluvia_assets::Scene;

use crate::boundary::{Failure, PluviaResult};
use crate::pointers::text;
use crate::world::{LoadedScene, PluviaWorld, State, with_world};

/// All that one file places, and its weather's keys.
pub type PluviaScene = u64;

/// Loads a model or a scene file, adds all that it holds, and applies a scene file's weather settings. After a failure,
/// the world is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_scene_add(
    world: PluviaWorld,
    path: *const c_char,
    scene: *mut PluviaScene,
) -> PluviaResult {
    with_world(world, |State { world, tag, scenes, .. }| {
        tag.add(scene, || {
            let (scene, before) = (Scene::load_geometry(text(path, "the path")?)?, world.settings().clone());
            let mut settings = before.clone();
            settings.merge_scene(&scene)?;
            world.set_settings(settings)?;
            let sources =
                SceneSources::add(world, &scene).or_else(|error| world.set_settings(before).and(Err(error)))?;
            Ok(scenes.insert(LoadedScene { sources, animated: scene.is_animated().then_some(scene) }))
        })
    })
}

/// Poses a scene at a time in its animation. Its sources reach that pose at the end of the next step.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_scene_pose(world: PluviaWorld, scene: PluviaScene, seconds: f64) -> PluviaResult {
    with_world(world, |State { world, tag, scenes, .. }| {
        let LoadedScene { sources, animated } = scenes.get_mut(tag.id(scene)).ok_or_else(unknown)?;
        let Some(scene) = animated else { return Ok(()) };
        scene.pose(seconds);
        Ok(sources.follow(world, scene)?)
    })
}

/// Removes all that a scene added. The weather settings stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_scene_remove(world: PluviaWorld, scene: PluviaScene) -> PluviaResult {
    with_world(world, |State { world, tag, scenes, .. }| {
        Ok(scenes.remove(tag.id(scene)).ok_or_else(unknown)?.sources.remove(world)?)
    })
}

fn unknown() -> Failure {
    Failure(PluviaResult::PluviaInvalidHandle, "the scene was removed, or is another world's".into())
}
