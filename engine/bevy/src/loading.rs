//! Holds the weather back while a level loads.
//!
//! Ground that has been rained on stays wet for minutes. So if it were there before the house that stands on it, the
//! house would start with a wet floor.

use bevy::prelude::*;

/// Whether the weather is waiting for a level.
#[derive(Resource, Default)]
pub(crate) struct Loading {
    pub is_holding: bool,
    /// Whether there has been a mesh, with nothing left to load, since there last was none.
    has_level: bool,
}

pub(crate) fn watch(
    mut loading: ResMut<Loading>,
    (meshes, scenes): (Query<&Mesh3d>, Query<&WorldAssetRoot>),
    server: Res<AssetServer>,
) {
    let mut assets =
        scenes.iter().map(|scene| scene.id().untyped()).chain(meshes.iter().map(|mesh| mesh.id().untyped()));
    let has_level = loading.has_level && !meshes.is_empty();
    let is_holding = !has_level && assets.any(|asset| server.load_state(asset).is_loading());
    *loading = Loading { is_holding, has_level: !is_holding && !meshes.is_empty() };
}
