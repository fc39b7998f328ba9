//! Ray casts on the CPU against the triangles that stop rain.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, Vec3};
use pluvia::SceneSources;
use pluvia_assets::{Aabb, Bvh, Mesh, Surface};

use crate::project::Project;

/// The terminal speed, in metres a second, of a 2 mm drop. Drops of that size carry much of a shower's water.
const FALL_SPEED: f32 = 6.49;

pub struct RayCaster<'a> {
    pub project: &'a Project,
    /// The unit direction that rain comes from.
    pub upwind: DVec3,
    wind: Vec3,
    /// The origin of the boxes, which keeps them precise far from the world's origin.
    pub origin: DVec3,
    pub bounds: Aabb,
    boxes: Vec<Aabb>,
    bvh: Bvh,
    /// The mesh and the `mesh_from_world` of each source, and then of each cover volume that blocks rain.
    placed: Vec<(Arc<Mesh>, DAffine3)>,
    /// The number of each of those volumes in the scene file.
    covers: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    /// An index into the sources, followed by the cover volumes.
    pub source: usize,
    pub point: DVec3,
    /// It faces the ray's origin.
    pub normal: Vec3,
    pub front: bool,
}

impl<'a> RayCaster<'a> {
    pub fn new(project: &'a Project) -> Result<Self> {
        let (scene, covers) = (&project.scene, SceneSources::cover_meshes(&project.scene)?);
        let sources =
            project.sources.iter().map(|source| (&source.outline.mesh, source.outline.world_from_mesh(scene)));
        let count = project.sources.len() + covers.len();
        let (mut placed, mut boxes, mut origin) = (Vec::with_capacity(count), Vec::with_capacity(count), None);
        for (mesh, place) in sources.chain(covers.iter().map(|(_, mesh, place)| (mesh, Some(*place)))) {
            let (mut mesh, mut place) = (mesh.clone(), place.context("a node is lost")?);
            // A flattened source has no inverse to take rays into its frame, so its mesh is transformed instead.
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
        let mut bvh = Bvh::default();
        bvh.rebuild_by_midpoints(&mut (0..).zip(boxes.iter().map(|bounds| bounds.grown(0.001))).collect::<Vec<_>>());
        let covers = covers.into_iter().map(|(number, ..)| number).collect();
        let still = Self { project, upwind: DVec3::Y, wind: Vec3::ZERO, origin, bounds, boxes, bvh, placed, covers };
        Ok(still.in_wind(project.settings.rain.wind))
    }

    /// Takes another wind than the project's.
    pub fn in_wind(mut self, wind: Vec3) -> Self {
        self.wind = wind;
        Self { upwind: self.upwind_for(FALL_SPEED), ..self }
    }

    /// The unit direction that drops with a terminal speed come from.
    pub fn upwind_for(&self, fall_speed: f32) -> DVec3 {
        (Vec3::Y * fall_speed - self.wind).normalize_or(Vec3::Y).into()
    }

    /// Whether nothing stops rain.
    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    /// The surface of a [`Hit::source`]. A cover volume has none.
    pub fn surface(&self, source: usize) -> Option<Surface> {
        self.project.sources.get(source).map(|source| source.outline.surface)
    }

    /// The path of a [`Hit::source`], for reports.
    pub fn path(&self, source: usize) -> String {
        match source.checked_sub(self.project.sources.len()) {
            Some(cover) => format!("cover_volume {}", self.covers[cover]),
            None => self.project.path_of(&self.project.sources[source]),
        }
    }

    /// The first hit that is over a millimetre along a ray.
    pub fn cast(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        self.cast_within(from + direction * 0.001, direction, f32::MAX.into())
    }

    /// The first hit on the way from one point to another.
    pub fn between(&self, from: DVec3, to: DVec3) -> Option<Hit> {
        let (direction, metres) = (to - from).normalize_and_length();
        self.cast_within(from, direction, metres)
    }

    fn cast_within(&self, from: DVec3, direction: DVec3, metres: f64) -> Option<Hit> {
        let (nearest, mut found) = (Cell::new(metres), None);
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
        let Project { scene, paths, sources, .. } = self.project;
        let nodes = sources.get(hit.source).map(|source| source.outline.nodes()).unwrap_or_default();
        let gap = |&index: &usize| {
            let node = &scene.nodes[index];
            let relative =
                |&position: &Vec3| (node.world_from_model.transform_point3(position.into()) - hit.point).as_vec3();
            let meshes = scene.models[node.model].primitives.iter().flat_map(|primitive| {
                Mesh::new(&primitive.positions.iter().map(relative).collect::<Vec<_>>(), &primitive.indices)
            });
            (meshes.map(|mesh| mesh.distance(Vec3::ZERO)).fold(f32::INFINITY, f32::min), node.branch)
        };
        let nearest = nodes.iter().map(gap).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.and_then(|(_, branch)| branch).map_or_else(|| self.path(hit.source), |branch| paths.path(branch))
    }

    /// The box round all but ground and water, or round those if there is nothing else.
    pub fn solid_bounds(&self) -> Aabb {
        let solid = (0..self.boxes.len()).filter(|&source| self.surface(source).is_none_or(|is| is == Surface::Solid));
        let solid = solid.map(|source| self.boxes[source]).reduce(Aabb::union);
        solid.map_or(self.bounds, |solid| solid.grown(8.0).intersection(self.bounds))
    }

    /// The widest source that is flat and at the bottom of the scene.
    pub fn likely_floor(&self) -> Option<usize> {
        let area = |source: &usize| self.boxes[*source].size().x * self.boxes[*source].size().z;
        let is_floor = |source: &usize| {
            let (bounds, height) = (self.boxes[*source], self.bounds.size().y);
            bounds.max.y - self.bounds.min.y <= 0.15 * height
                && 4.0 * area(source) >= self.bounds.size().x * self.bounds.size().z
        };
        (0..self.project.sources.len()).filter(is_floor).max_by(|a, b| area(a).total_cmp(&area(b)))
    }

    /// The median of the sources' centres, along each axis.
    pub fn typical_place(&self) -> DVec3 {
        let median = |axis: usize| {
            let mut centres: Vec<_> = self.boxes.iter().map(|bounds| bounds.centre()[axis]).collect();
            centres.sort_by(f32::total_cmp);
            centres.get(centres.len() / 2).copied().unwrap_or_default()
        };
        self.origin + Vec3::from([0, 1, 2].map(median)).as_dvec3()
    }
}
