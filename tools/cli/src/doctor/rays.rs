//! Rays through the triangles that stop rain.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, Vec3};
use pluvia::assets::internal::Bvh;
use pluvia::assets::{Aabb, Mesh, Surface};

use crate::project::Project;

/// Metres a second: that of a 2 mm drop, which carries much of a shower's water.
const FALL_SPEED: f32 = 6.49;

pub struct Rays<'a> {
    pub project: &'a Project,
    /// Towards where the rain comes from.
    pub upwind: DVec3,
    /// What boxes are relative to, so that they stay exact far from the world's origin.
    pub origin: DVec3,
    pub bounds: Aabb,
    boxes: Vec<Aabb>,
    bvh: Bvh,
    /// Each source's mesh and `mesh_from_world`.
    placed: Vec<(Arc<Mesh>, DAffine3)>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub source: usize,
    pub point: DVec3,
    /// On the ray's side.
    pub normal: Vec3,
    pub front: bool,
}

impl<'a> Rays<'a> {
    pub fn new(project: &'a Project) -> Result<Self> {
        let (mut placed, mut boxes, mut origin) = (Vec::new(), Vec::new(), None);
        for source in &project.sources {
            let (mut mesh, mut place) =
                (source.plan.mesh.clone(), source.plan.world_from_mesh(&project.scene).context("a node is lost")?);
            // A flattened source cannot be entered by its inverse.
            if !place.inverse().is_finite() {
                let flatten = |&corner: &Vec3| place.transform_vector3(corner.into()).as_vec3();
                mesh = Mesh::from_corners(&mesh.triangles().as_flattened().iter().map(flatten).collect::<Vec<_>>())?
                    .into();
                place = DAffine3::from_translation(place.translation);
            }
            let origin = *origin.get_or_insert(place.transform_point3(mesh.bounds().centre().into()));
            boxes.push(mesh.bounds().transformed((DAffine3::from_translation(-origin) * place).as_affine3a()));
            placed.push((mesh, place.inverse()));
        }
        let (bounds, origin) = (boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union), origin.unwrap_or_default());
        let upwind = (Vec3::Y * FALL_SPEED - project.settings.rain.wind).normalize_or(Vec3::Y).into();
        let bvh = Bvh::build(&boxes.iter().map(|bounds| bounds.grown(0.001)).collect::<Vec<_>>(), 1);
        Ok(Self { project, upwind, origin, bounds, boxes, bvh, placed })
    }

    /// The first hit that is over a millimetre along a ray.
    pub fn cast(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        let from = from + direction * 0.001;
        let (nearest, mut found) = (Cell::new(f64::from(f32::MAX)), None);
        for slot in self.bvh.along(from - self.origin, direction, &nearest) {
            let source = self.bvh.order()[slot] as usize;
            let (mesh, inward) = &self.placed[source];
            let (start, along) =
                (inward.transform_point3(from).as_vec3(), inward.transform_vector3(direction).as_vec3());
            let Some(hit) = mesh.raycast(start, along, nearest.get() as f32) else { continue };
            nearest.set(hit.distance.into());
            let normal = (inward.matrix3.transpose() * hit.normal.as_dvec3()).normalize_or_zero().as_vec3();
            found = Some(Hit { source, point: from + direction * nearest.get(), normal, front: hit.front });
        }
        found
    }

    /// The path of the node that was hit, which may be one of many in its source.
    pub fn name(&self, hit: &Hit) -> String {
        let (Project { scene, paths, .. }, source) = (self.project, &self.project.sources[hit.source]);
        let gap = |&index: &usize| {
            let node = &scene.nodes[index];
            let relative =
                |&position: &Vec3| (node.world_from_model.transform_point3(position.into()) - hit.point).as_vec3();
            let meshes = scene.models[node.model].primitives.iter().flat_map(|primitive| {
                Mesh::new(&primitive.positions.iter().map(relative).collect::<Vec<_>>(), &primitive.indices)
            });
            (meshes.map(|mesh| mesh.distance(Vec3::ZERO)).fold(f32::INFINITY, f32::min), node.branch)
        };
        let nearest = source.plan.nodes.iter().map(gap).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.and_then(|(_, branch)| branch).map_or_else(|| source.path.clone(), |branch| paths.path(branch))
    }

    /// The box round all but ground and water, or round those if there is nothing else.
    pub fn built_up(&self) -> Aabb {
        let solid =
            self.boxes.iter().zip(&self.project.sources).filter(|(_, source)| source.plan.surface == Surface::Solid);
        let solid = solid.map(|(bounds, _)| *bounds).reduce(Aabb::union);
        solid.map_or(self.bounds, |solid| solid.grown(8.0).intersection(self.bounds))
    }

    /// The median of the sources' longest sides.
    pub fn typical_size(&self) -> f32 {
        self.median(|bounds| bounds.size().max_element())
    }

    /// The median of the sources' centres, along each axis.
    pub fn typical_place(&self) -> DVec3 {
        self.origin + Vec3::from([0, 1, 2].map(|axis| self.median(|bounds| bounds.centre()[axis]))).as_dvec3()
    }

    fn median(&self, measure: impl Fn(&Aabb) -> f32) -> f32 {
        let mut values: Vec<_> = self.boxes.iter().map(measure).collect();
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    }
}
