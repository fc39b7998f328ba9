//! Collision meshes for the player and the camera.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use pluvia_assets::{Aabb, Mesh, Primitive, Result, Scene, SourcePlan, Surface};
use pluvia_demo_renderer::Level;

/// A level's collision meshes. They are shared with the weather, and built here only for nodes that stop no rain.
pub struct Colliders(Vec<Collider>);

struct Collider {
    mesh: Arc<Mesh>,
    anchor: Anchor,
    world_from_mesh: DAffine3,
}

/// What a collider takes its transform from.
enum Anchor {
    Source(Box<SourcePlan>),
    Node(usize),
}

impl Colliders {
    /// `plans` are the source plans of the level's scene.
    pub fn new(level: &Level, plans: &[SourcePlan]) -> Result<Self> {
        let scene = &level.scene;
        // The player cannot stand on the town's sea, and a backdrop would mislead the choice of opening camera.
        let is_solid = |&node: &usize| {
            !level.is_player_node(node)
                && !scene.nodes[node].marks.is_backdrop()
                && (scene.nodes[node].surface != Surface::Water || level.player_nodes().is_none())
        };
        let collider =
            |mesh: &Arc<Mesh>, anchor| Collider { mesh: mesh.clone(), anchor, world_from_mesh: DAffine3::IDENTITY };
        let (mut colliders, mut is_planned, mut built) = (Vec::new(), vec![false; scene.nodes.len()], HashMap::new());
        for plan in plans.iter().filter(|plan| plan.nodes.iter().all(is_solid)) {
            plan.nodes.iter().for_each(|&node| is_planned[node] = true);
            colliders.push(collider(&plan.mesh, Anchor::Source(plan.clone().into())));
        }
        for node in (0..scene.nodes.len()).filter(|&node| !is_planned[node]).filter(is_solid) {
            let meshes: &Vec<_> = match built.entry(scene.nodes[node].model) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(model) => {
                    let build = |part: &Primitive| Mesh::new(&part.positions, &part.indices).map(Arc::new);
                    let meshes = scene.models[*model.key()].primitives.iter().map(build).collect::<Result<_>>()?;
                    model.insert(meshes)
                }
            };
            colliders.extend(meshes.iter().map(|mesh| collider(mesh, Anchor::Node(node))));
        }
        let mut colliders = Self(colliders);
        colliders.follow(scene);
        Ok(colliders)
    }

    /// Updates each collider's transform from the scene.
    pub fn follow(&mut self, scene: &Scene) {
        for Collider { anchor, world_from_mesh, .. } in &mut self.0 {
            *world_from_mesh = match anchor {
                Anchor::Source(plan) => plan.world_from_mesh(scene).unwrap_or(*world_from_mesh),
                Anchor::Node(node) => scene.nodes[*node].world_from_model,
            };
        }
    }

    /// Each mesh, with its `world_from_mesh`.
    pub fn placed(&self) -> impl ExactSizeIterator<Item = (&Mesh, DAffine3)> {
        self.0.iter().map(|collider| (&*collider.mesh, collider.world_from_mesh))
    }

    /// The same, for those that stand for the first `nodes` of the scene.
    pub fn placed_of(&self, nodes: usize) -> impl Iterator<Item = (&Mesh, DAffine3)> + Clone {
        let is_wanted = move |collider: &&Collider| match &collider.anchor {
            Anchor::Source(plan) => plan.nodes[0] < nodes,
            Anchor::Node(node) => *node < nodes,
        };
        self.0.iter().filter(is_wanted).map(|collider| (&*collider.mesh, collider.world_from_mesh))
    }

    /// The broad phase: the colliders whose bounds come within `reach` metres of a point.
    pub fn near(&self, point: DVec3, reach: f32) -> NearbyColliders<'_> {
        let near = self.placed().filter(|(mesh, place)| {
            let from_point = DAffine3::from_translation(-point) * *place;
            mesh.bounds().transformed(from_point.as_affine3a()).distance_to(Vec3::ZERO) <= reach
        });
        let inverted = near.map(|(mesh, place)| (mesh, place.inverse()));
        NearbyColliders(inverted.filter(|(_, inverse)| inverse.is_finite()).collect())
    }
}

/// Meshes to cast rays at, each with its `mesh_from_world`.
pub struct NearbyColliders<'a>(Vec<(&'a Mesh, DAffine3)>);

/// Where a ray hit a collider.
pub struct RayHit {
    /// Metres along the ray.
    pub distance: f64,
    /// The unit normal on the ray's side.
    pub normal: DVec3,
}

impl NearbyColliders<'_> {
    /// The triangles that may come within `reach` metres of a point, relative to that point.
    pub fn triangles(&self, point: DVec3, reach: f32) -> Vec<[Vec3; 3]> {
        let mut found = Vec::new();
        for (mesh, mesh_from_world) in &self.0 {
            let mesh_from_point = *mesh_from_world * DAffine3::from_translation(point);
            let region = Aabb::new(Vec3::ZERO, Vec3::ZERO).grown(reach).transformed(mesh_from_point.as_affine3a());
            let outward = mesh_from_point.inverse();
            let place = |corner: Vec3| outward.transform_point3(corner.into()).as_vec3();
            found.extend(mesh.triangles_near(region).map(|corners| corners.map(place)));
        }
        found
    }

    /// The first surface within `reach` metres along a unit direction.
    pub fn raycast(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<RayHit> {
        self.0.iter().fold(None, |nearest: Option<RayHit>, (mesh, mesh_from_world)| {
            let (from, along) =
                (mesh_from_world.transform_point3(origin), mesh_from_world.transform_vector3(direction));
            let reach = nearest.as_ref().map_or(reach, |contact| contact.distance);
            let contact = mesh.raycast(from.as_vec3(), along.as_vec3(), reach as f32).map(|hit| RayHit {
                distance: hit.distance.into(),
                normal: (mesh_from_world.matrix3.transpose() * hit.normal.as_dvec3()).normalize_or_zero(),
            });
            contact.or(nearest)
        })
    }
}
