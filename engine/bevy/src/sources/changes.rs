//! Finds the entities whose sources may have to change.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::light::NotShadowCaster;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use super::finish::Finish;
use super::shapes::Shapes;
use crate::link::WeatherEdits;
use crate::marks::{MarkComponents, WeatherMarks, WeatherRole};
use crate::viewers::Cameras;

#[derive(Resource, Default)]
pub struct Changes {
    /// The entities to look at next.
    pub dirty: EntityHashSet,
    /// Those whose descendants are to be looked at too.
    trees: EntityHashSet,
    /// Whether the simulation has lost every source since the last frame.
    pub has_restarted: bool,
}

pub fn observe(app: &mut App) {
    type Material = (MeshMaterial3d<StandardMaterial>, Finish, NotShadowCaster);
    type Own = (Mesh3d, Material, RenderLayers, SkinnedMesh, MeshMorphWeights, Disabled);
    app.init_resource::<Changes>()
        .add_observer(|it: On<Insert, MarkComponents>, mut all: ResMut<Changes>| _ = all.trees.insert(it.entity))
        .add_observer(|it: On<Remove, MarkComponents>, mut all: ResMut<Changes>| _ = all.trees.insert(it.entity))
        .add_observer(|it: On<Insert, Own>, mut all: ResMut<Changes>| _ = all.dirty.insert(it.entity))
        .add_observer(|it: On<Remove, Own>, mut all: ResMut<Changes>| _ = all.dirty.insert(it.entity));
}

/// Bevy marks `Mesh3d` as changed when an entity's material does.
type IsAltered = (With<Mesh3d>, Or<(Changed<Mesh3d>, Changed<InheritedVisibility>, Changed<RenderLayers>)>);
type IsRemarked = Or<(Changed<WeatherRole>, Changed<WeatherMarks>)>;

pub fn find(
    (mut changes, mut shapes): (ResMut<Changes>, ResMut<Shapes>),
    (cameras, edits): (Res<Cameras>, Res<WeatherEdits>),
    (altered, remarked): (Query<Entity, IsAltered>, Query<Entity, IsRemarked>),
    (all, children): (Query<Entity, With<Mesh3d>>, Query<&Children>),
    (mut layers, mut generation): (Local<RenderLayers>, Local<u32>),
) {
    let Changes { dirty, trees, has_restarted } = &mut *changes;
    *has_restarted = edits.has_restarted(&mut generation);
    if *has_restarted || *layers != cameras.layers {
        layers.clone_from(&cameras.layers);
        dirty.extend(&all);
    }
    dirty.extend(altered.iter().chain(shapes.stale.drain()));

    // Each entity is visited once, however many of its ancestors are listed.
    let (mut stack, mut visited) = (Vec::from_iter(trees.drain().chain(&remarked)), EntityHashSet::default());
    while let Some(entity) = stack.pop() {
        if visited.insert(entity) {
            dirty.extend(all.get(entity));
            stack.extend(children.get(entity).into_iter().flatten());
        }
    }
}
