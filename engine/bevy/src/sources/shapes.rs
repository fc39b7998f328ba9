//! Builds each mesh's BVH once, however many entities share it, and again when its assets change.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::diagnostic::FrameCount;
use bevy::ecs::entity::EntityHashSet;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, Task, block_on};
use pluvia::assets::{self, DeformingMesh};

use super::finish::{AlphaMap, CutOut};
use super::geometry::Geometry;

/// A mesh whose vertices move twice within this many frames is posed from then on, and not built again.
const RESTLESS_FRAMES: u32 = 10;

/// How a mesh is used. Entities that use it alike share a [`Shape`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub cut_out: Option<CutOut>,
    pub deforms: bool,
}

/// The triangles that stop rain.
#[derive(Clone)]
pub enum Shape {
    Nothing,
    Rigid(Arc<assets::Mesh>),
    Deforming(Arc<DeformingMesh>),
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nothing, Self::Nothing) => true,
            (Self::Rigid(a), Self::Rigid(b)) => Arc::ptr_eq(a, b),
            (Self::Deforming(a), Self::Deforming(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

enum Build {
    Running(Task<Shape>),
    Done(Shape),
}

#[derive(Default)]
pub struct MeshEntry {
    pub geometry: Option<Arc<Geometry>>,
    /// Whether the app animates its vertices.
    pub is_restless: bool,
    pub users: EntityHashSet,
    last_moved: Option<u32>,
    builds: HashMap<Variant, Build>,
}

#[derive(Resource, Default)]
pub struct Shapes {
    meshes: HashMap<AssetId<Mesh>, MeshEntry>,
    /// For each image that a cut-out has asked for, the meshes that depend on it.
    cut_by: HashMap<AssetId<Image>, Vec<AssetId<Mesh>>>,
    /// The builds that are running.
    running: Vec<(AssetId<Mesh>, Variant)>,
    /// The images that this frame's builds have read.
    maps: HashMap<AssetId<Image>, Option<Arc<AlphaMap>>>,
    /// The entities whose shape or pose may have changed.
    pub stale: EntityHashSet,
}

impl Shapes {
    pub fn get(&self, mesh: AssetId<Mesh>) -> Option<&MeshEntry> {
        self.meshes.get(&mesh)
    }

    /// Notes that an entity has a mesh, and reads that if it has loaded.
    pub fn add_user(&mut self, mesh: AssetId<Mesh>, entity: Entity, meshes: &Assets<Mesh>) -> &MeshEntry {
        let entry = self.meshes.entry(mesh).or_default();
        entry.users.insert(entity);
        if entry.geometry.is_none() {
            entry.geometry = meshes.get(mesh).and_then(Geometry::read).map(Arc::new);
        }
        entry
    }

    pub fn remove_user(&mut self, mesh: AssetId<Mesh>, entity: Entity) {
        self.meshes.get_mut(&mesh).map(|entry| entry.users.remove(&entity));
    }

    /// Starts to build a shape, unless it has been. One that is `urgent` takes the threads that the frame waits for.
    pub fn request(&mut self, mesh: AssetId<Mesh>, variant: Variant, is_urgent: bool, images: &Assets<Image>) {
        let Some(MeshEntry { geometry: Some(geometry), builds, users, .. }) = self.meshes.get_mut(&mesh) else {
            return;
        };
        if builds.contains_key(&variant) {
            return;
        }
        // Each edit of a material leaves a variant behind.
        if builds.len() > 2 * users.len() + 4 {
            builds.clear();
        }
        let map = variant.cut_out.and_then(|cut_out| cut_out.image).and_then(|image| {
            let dependants = self.cut_by.entry(image).or_default();
            dependants.extend((!dependants.contains(&mesh)).then_some(mesh));
            self.maps.entry(image).or_insert_with(|| images.get(image).and_then(read_or_warn)).clone()
        });
        let geometry = geometry.clone();
        let work = async move {
            build(&geometry, variant, map.as_deref()).unwrap_or_else(|error| {
                warn!("Rain passes through the mesh {mesh}: {error}");
                Shape::Nothing
            })
        };
        let task = if is_urgent { ComputeTaskPool::get().spawn(work) } else { AsyncComputeTaskPool::get().spawn(work) };
        builds.insert(variant, Build::Running(task));
        self.running.push((mesh, variant));
    }

    /// A shape that has been requested, if it is built. One that is `urgent` is waited for.
    pub fn take(&mut self, mesh: AssetId<Mesh>, variant: Variant, is_urgent: bool) -> Option<Shape> {
        let build = self.meshes.get_mut(&mesh)?.builds.get_mut(&variant)?;
        if let Build::Running(task) = build
            && (is_urgent || task.is_finished())
        {
            *build = Build::Done(wait_for(task));
        }
        if let Build::Done(shape) = build { Some(shape.clone()) } else { None }
    }

    fn replace(&mut self, mesh: AssetId<Mesh>, new: Geometry, frame: u32) {
        let entry = self.meshes.entry(mesh).or_default();
        let old = entry.geometry.as_ref().filter(|old| old.has_topology_of(&new));
        if old.is_some_and(|old| old.primitive.positions == new.primitive.positions) {
            return;
        }
        let has_just_moved = entry.last_moved.is_some_and(|last| frame.wrapping_sub(last) <= RESTLESS_FRAMES);
        (entry.is_restless, entry.last_moved) = (old.is_some() && has_just_moved, old.map(|_| frame));
        entry.builds.retain(|variant, _| entry.is_restless && variant.deforms);
        entry.geometry = Some(new.into());
        self.stale.extend(&entry.users);
    }
}

/// Helps the compute pool while it waits, so that it ends even where that has no thread to spare.
fn wait_for(task: &mut Task<Shape>) -> Shape {
    if task.is_finished() {
        return block_on(task);
    }
    ComputeTaskPool::get().scope(|scope| scope.spawn(task)).pop().unwrap_or(Shape::Nothing)
}

fn read_or_warn(image: &Image) -> Option<Arc<AlphaMap>> {
    let map = AlphaMap::read(image);
    if map.is_none() {
        warn_once!(
            "A cut-out stops all rain, since its image is compressed or not in the main world; see `WeatherMarks`"
        );
    }
    map.map(Arc::new)
}

fn build(geometry: &Geometry, variant: Variant, map: Option<&AlphaMap>) -> assets::Result<Shape> {
    let mut primitive = std::borrow::Cow::Borrowed(&geometry.primitive);
    if let Some(cut_out) = variant.cut_out {
        // With a morph target, no triangle is split into parts that a pose would leave behind.
        primitive.to_mut().targets.extend(variant.deforms.then(Vec::new));
        cut_out.apply(primitive.to_mut(), map)?;
    }
    let assets::Primitive { positions, indices, influences, .. } = &*primitive;
    Ok(match (indices.is_empty(), variant.deforms) {
        (true, _) => Shape::Nothing,
        (_, false) => Some(assets::Mesh::new(positions, indices)?)
            .filter(|mesh| !mesh.triangles().is_empty())
            .map_or(Shape::Nothing, |mesh| Shape::Rigid(mesh.into())),
        _ if influences.is_empty() => Shape::Deforming(DeformingMesh::new(positions, indices)?.into()),
        _ => Shape::Deforming(DeformingMesh::new(positions, indices)?.skinned(influences)?.into()),
    })
}

/// Follows the assets, and the builds in the background.
pub fn follow_assets(
    mut shapes: ResMut<Shapes>,
    (mut mesh_events, meshes): (MessageReader<AssetEvent<Mesh>>, Res<Assets<Mesh>>),
    mut image_events: MessageReader<AssetEvent<Image>>,
    frame: Res<FrameCount>,
) {
    let shapes = &mut *shapes;
    shapes.maps.clear();
    for &event in mesh_events.read() {
        match event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                // The data of a mesh that is only for the render world leaves in this frame.
                let is_leaving = |mesh: &Mesh| !mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD);
                let wanted = meshes.get(id).filter(|mesh| is_leaving(mesh) || shapes.meshes.contains_key(&id));
                wanted.and_then(Geometry::read).into_iter().for_each(|new| shapes.replace(id, new, frame.0));
            }
            AssetEvent::Removed { id } | AssetEvent::Unused { id } => {
                shapes.stale.extend(shapes.meshes.remove(&id).into_iter().flat_map(|entry| entry.users));
            }
            AssetEvent::LoadedWithDependencies { .. } => {}
        }
    }
    for &event in image_events.read() {
        let (AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Unused { id }) = event else {
            continue;
        };
        for mesh in shapes.cut_by.remove(&id).into_iter().flatten() {
            let Some(entry) = shapes.meshes.get_mut(&mesh) else { continue };
            entry.builds.retain(|variant, _| variant.cut_out.is_none_or(|cut_out| cut_out.image != Some(id)));
            shapes.stale.extend(&entry.users);
        }
    }
    shapes.running.retain(|(mesh, variant)| {
        let Some(entry) = shapes.meshes.get(mesh) else { return false };
        match entry.builds.get(variant) {
            Some(Build::Running(task)) if !task.is_finished() => return true,
            _ => shapes.stale.extend(&entry.users),
        }
        false
    });
}
