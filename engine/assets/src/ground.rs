//! Finds the ground in a scene that does not say where it is.
//!
//! Ground left unmarked costs a little time, but a roof marked as ground loses the field beneath it. So any doubt
//! leaves a node solid.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3};
use rayon::prelude::*;

use crate::triangle::Triangle;
use crate::{Aabb, Bvh, Mesh, Scene, Surface};

/// Metres that ground spans along both x and z.
const MIN_WIDTH: f32 = 8.0;

/// A triangle is level if it slopes by less than 45°: the y of its unit normal is above this.
const LEVEL: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// The share of ground's area that is level.
const MIN_LEVEL_SHARE: f64 = 0.8;

/// A triangle shelters nothing if the y of its unit normal is below this.
const SHEER: f64 = 0.05;

/// Metres that things may sink into the ground without being beneath it.
const SINKAGE: f64 = 0.1;

/// Metres by which a triangle's shelter is widened, so that a wall flush with a roof's edge is beneath the roof.
const EAVES: f64 = 1e-3;

impl Scene {
    /// Marks a [`Surface::Solid`] node as [`Surface::Ground`] if it is at least 8 m wide both ways, four fifths of
    /// its area slopes by less than 45°, and no triangle of any node, itself included, lies over 10 cm beneath it.
    ///
    /// `meshes` has one mesh for each model, as [`Self::meshes`] gives them.
    pub fn find_ground(&mut self, meshes: &[Arc<Mesh>]) {
        // Boxes are single precision, so they are measured from somewhere in the scene.
        let origin = self.nodes.first().map_or(DVec3::ZERO, |node| node.world_from_model.translation);
        let placed: Vec<_> = (self.nodes.iter().enumerate())
            .filter_map(|(index, node)| {
                let transform = DAffine3::from_translation(-origin) * node.world_from_model;
                Some(Placed {
                    node: index,
                    mesh: meshes.get(node.model)?,
                    transform,
                    for_boxes: transform.as_affine3a(),
                })
            })
            .collect();
        let bvh = Bvh::build(&placed.iter().map(Placed::bounds).collect::<Vec<_>>(), 1);

        let shelters_something = |triangle: Triangle| {
            Shelter::under(triangle, bvh.bounds().min.y).is_some_and(|shelter| {
                bvh.overlapping(shelter.bounds).any(|other| placed[other as usize].enters(&shelter))
            })
        };
        let is_ground = |candidate: &&Placed| {
            let slots = (0..candidate.mesh.triangles().len()).into_par_iter();
            self.nodes[candidate.node].surface == Surface::Solid
                && candidate.is_wide_and_level()
                && !slots.map(|slot| candidate.triangle(slot)).any(shelters_something)
        };
        let ground: Vec<_> = placed.par_iter().filter(is_ground).collect();
        for placed in ground {
            self.nodes[placed.node].surface = Surface::Ground;
        }
    }
}

struct Placed<'a> {
    node: usize,
    mesh: &'a Mesh,
    transform: DAffine3,
    for_boxes: Affine3A,
}

impl Placed<'_> {
    fn bounds(&self) -> Aabb {
        self.mesh.bounds().transformed(self.for_boxes)
    }

    fn triangle(&self, slot: usize) -> Triangle {
        Triangle::widen(self.mesh.triangles()[slot]).map(|corner| self.transform.transform_point3(corner))
    }

    fn is_wide_and_level(&self) -> bool {
        let size = self.bounds().size();
        if size.x.min(size.z) < MIN_WIDTH {
            return false;
        }
        let (mut level, mut total) = (0.0, 0.0);
        for slot in 0..self.mesh.triangles().len() {
            let vector = self.triangle(slot).area_vector();
            let area = vector.length();
            total += area;
            level += if vector.y.abs() > LEVEL * area { area } else { 0.0 };
        }
        level > MIN_LEVEL_SHARE * total
    }

    fn enters(&self, shelter: &Shelter) -> bool {
        let mut near = self.mesh.bvh().search(|bounds| bounds.transformed(self.for_boxes).overlaps(shelter.bounds));
        near.any(|slot| shelter.holds_part_of(self.triangle(slot)))
    }
}

/// The column of space beneath a triangle.
struct Shelter {
    bounds: Aabb,
    /// Outward normals, and how far along each the shelter ends.
    planes: [(DVec3, f64); 8],
}

impl Shelter {
    fn under(triangle: Triangle, lowest: f32) -> Option<Self> {
        let normal = triangle.area_vector().try_normalize().filter(|normal| normal.y.abs() > SHEER)?;
        let up = DVec3::Y * normal.y.signum();
        let wall = |outward: DVec3, on: DVec3| (outward, outward.dot(on) + EAVES);
        let [a, b, c] = triangle.edges().map(|[start, end]| wall((end - start).cross(up).normalize(), start));
        let ceiling = normal / normal.y;
        let ceiling = (ceiling, ceiling.dot(triangle.0[0]) - SINKAGE);
        // The widened walls of a sliver meet far beyond its tip, so its box cuts them short.
        let (min, max) = triangle.extremes();
        let (x, z) = (DVec3::X, DVec3::Z);
        let planes = [ceiling, a, b, c, wall(-x, min), wall(x, max), wall(-z, min), wall(z, max)];
        let bounds = Aabb::new(min.as_vec3().with_y(lowest), (max - DVec3::Y * SINKAGE).as_vec3());
        Some(Self { bounds: bounds.grown(EAVES as f32), planes })
    }

    /// Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974.
    fn holds_part_of(&self, triangle: Triangle) -> bool {
        let mut polygon = triangle.0.to_vec();
        let mut kept = Vec::new();
        self.planes.iter().all(|&(normal, limit)| {
            kept.clear();
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let (from_height, to_height) = (normal.dot(from) - limit, normal.dot(to) - limit);
                if from_height <= 0.0 {
                    kept.push(from);
                }
                if (from_height <= 0.0) != (to_height <= 0.0) {
                    kept.push(from.lerp(to, from_height / (from_height - to_height)));
                }
            }
            std::mem::swap(&mut polygon, &mut kept);
            !polygon.is_empty()
        })
    }
}
