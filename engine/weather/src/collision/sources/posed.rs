//! A mesh with its transform, for ray casts and triangle queries on the CPU.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, Vec3};
use pluvia_assets::{Aabb, Mesh};

#[derive(Clone)]
pub struct PosedMesh {
    mesh: Arc<Mesh>,
    scene_from_mesh: Affine3A,
    mesh_from_scene: Affine3A,
}

#[derive(Clone, Copy)]
pub struct RayHit {
    /// In multiples of the ray's direction.
    pub distance: f32,
    /// Faces the side that the ray came from. It is not normalised.
    pub normal: Vec3,
    pub front: bool,
}

impl PosedMesh {
    pub fn new(mesh: Arc<Mesh>, scene_from_mesh: DAffine3) -> Self {
        let mesh_from_scene = scene_from_mesh.inverse().as_affine3a();
        Self { mesh, scene_from_mesh: scene_from_mesh.as_affine3a(), mesh_from_scene }
    }

    pub fn bounds(&self) -> Aabb {
        self.mesh.bounds().transformed(self.scene_from_mesh)
    }

    pub fn raycast(&self, from: Vec3, way: Vec3, reach: f32) -> Option<RayHit> {
        let map = self.mesh_from_scene;
        let hit = self.mesh.raycast(map.transform_point3(from), map.transform_vector3(way), reach)?;
        Some(RayHit { distance: hit.distance, normal: map.matrix3.transpose() * hit.normal, front: hit.front })
    }

    /// The triangles that may meet `region`, each anticlockwise from its front even if the transform mirrors.
    pub fn triangles_near(&self, region: Aabb) -> impl Iterator<Item = [Vec3; 3]> {
        let region = region.intersection(self.bounds()).grown(1e-3).transformed(self.mesh_from_scene);
        let mirrors = self.scene_from_mesh.matrix3.determinant() < 0.0;
        self.mesh.triangles_near(region).map(move |[a, b, c]| {
            if mirrors { [a, c, b] } else { [a, b, c] }.map(|corner| self.scene_from_mesh.transform_point3(corner))
        })
    }
}
