//! Scenes from files.

use std::ffi::c_char;

use pluvia::SceneSources;
use pluvia_assets::Scene;
use slotmap::{Key, KeyData};

use crate::boundary::{Failure, PluviaResult};
use crate::handles::Held;
use crate::pointers::text;
use crate::world::{PluviaWorld, State, with_world};

/// The sources, cover volumes, smoke and fire of one file.
pub type PluviaScene = u64;

slotmap::new_key_type! {
    pub struct SceneId;
}

impl Held for SceneId {
    /// cbindgen:ignore
    const KIND: u64 = 6;

    fn to_bits(self) -> u64 {
        self.data().as_ffi()
    }

    fn from_bits(bits: u64) -> Self {
        KeyData::from_ffi(bits).into()
    }
}

pub struct Added {
    sources: SceneSources,
    /// Kept only if it has animation to follow.
    animated: Option<Scene>,
}

/// Adds all that a model or a scene file holds, and takes a scene file's weather; or after a failure, does neither.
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
            Ok(scenes.insert(Added { sources, animated: scene.is_animated().then_some(scene) }))
        })
    })
}

/// Puts a scene where its animation has it after some seconds, for the end of the next step.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_scene_pose(world: PluviaWorld, scene: PluviaScene, seconds: f64) -> PluviaResult {
    with_world(world, |State { world, tag, scenes, .. }| {
        let Added { sources, animated } = scenes.get_mut(tag.id(scene)).ok_or_else(unknown)?;
        let Some(scene) = animated else { return Ok(()) };
        scene.pose(seconds);
        Ok(sources.follow(world, scene)?)
    })
}

/// Removes all that a scene added. The weather stays.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_scene_remove(world: PluviaWorld, scene: PluviaScene) -> PluviaResult {
    with_world(world, |State { world, tag, scenes, .. }| {
        Ok(scenes.remove(tag.id(scene)).ok_or_else(unknown)?.sources.remove(world)?)
    })
}

fn unknown() -> Failure {
    Failure(PluviaResult::PluviaInvalidHandle, "the scene was removed, or is another world's".into())
}
