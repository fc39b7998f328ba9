//! Detects the ground in a scene that has not marked it.
//!
//! Ground left unmarked costs time. A roof marked as ground loses the field beneath it, so splashes there do not
//! slide, but its triangles still stop every drop. Both mistakes are mild, and the rule weighs one against the other.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::outline::SourceOutline;
use crate::geometry::{Bvh, Triangle};
use crate::{Aabb, Mesh, Scene, Surface};

/// Metres that ground spans along both x and z.
const MIN_WIDTH: f32 = 8.0;
/// A triangle is level if it slopes by less than 45°: the y of its unit normal is above this.
const LEVEL: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// The share of ground's area that is level.
const MIN_LEVEL_SHARE: f64 = 0.8;
/// Metres of clear height that make a shelter: less is a slab's thickness, or one terrain tucked under another.
const HEADROOM: f64 = 1.5;
/// The share of ground's plan area that may have shelter beneath it.
const MAX_SHELTERED_SHARE: f64 = 0.05;
/// Rays cast downwards from each candidate, to find what it shelters.
const SAMPLE_RAYS: usize = 512;

impl Scene {
    /// Makes an unmarked source [`Surface::Ground`] if it stands still, is at least 8 m wide both ways, four fifths of its
    /// area slopes by less than 45°, and under a twentieth of it has anything over 1.5 m beneath it.
    pub(crate) fn find_ground(&self, sources: &mut [SourceOutline]) {
        // Boxes are single precision, so they are measured from somewhere in the scene.
        let origin = self.nodes.first().map_or(DVec3::ZERO, |node| node.world_from_model.translation);
        let placed = |index: usize| {
            let transform = sources[index].world_from_mesh(self).unwrap_or_default();
            Placed { mesh: &sources[index].mesh, transform: DAffine3::from_translation(-origin) * transform }
        };
        let animated_ancestors = self.animated_ancestors();
        let is_eligible = |&index: &usize| {
            let node = &self.nodes[sources[index].nodes()[0]];
            let moves = self.deforms(node) || node.branch.and_then(|branch| *animated_ancestors.get(branch)?).is_some();
            node.surface == Surface::Solid
                && node.marks.role.is_none()
                && node.source.is_none()
                && !moves
                && placed(index).bounds().size().xz().min_element() >= MIN_WIDTH
        };
        // Cached, so that a mesh's triangles are visited once, and not once for each instance.
        let mut known = HashMap::new();
        let is_level =
            |&index: &usize| *known.entry(placed(index).slope_key()).or_insert_with(|| placed(index).is_level());
        let candidates: Vec<_> = (0..sources.len()).filter(is_eligible).filter(is_level).collect();
        if candidates.is_empty() {
            return;
        }

        // Only what reaches well beneath some candidate can be sheltered by one.
        let beneath = |index: usize| {
            let Aabb { min, max } = placed(index).bounds();
            Aabb::new(min.with_y(f32::MIN), max - Vec3::Y * HEADROOM as f32)
        };
        let region = candidates.iter().map(|&index| beneath(index)).fold(Aabb::EMPTY, Aabb::union);
        let boxes = (0..sources.len()).map(|index| (index as u32, placed(index).bounds()));
        // `Bvh::build` takes quadratic time over boxes that coincide.
        let mut bvh = Bvh::default();
        bvh.rebuild_by_midpoints(&mut boxes.filter(|(_, bounds)| bounds.overlaps(region)).collect::<Vec<_>>());

        let is_sheltering = |point: &DVec3| {
            let start = *point - DVec3::Y * HEADROOM;
            let ray_box = Aabb::new(start.as_vec3().with_y(f32::MIN), start.as_vec3());
            bvh.overlapping(ray_box).any(|other| placed(other as usize).lies_beneath(start))
        };
        let is_ground = |&index: &usize| {
            let most = (MAX_SHELTERED_SHARE * SAMPLE_RAYS as f64) as usize;
            bvh.overlapping(beneath(index)).next().is_none()
                || placed(index).sample_points().filter(is_sheltering).nth(most).is_none()
        };
        let ground: Vec<_> = candidates.into_par_iter().filter(is_ground).collect();
        ground.into_iter().for_each(|index| sources[index].surface = Surface::Ground);
    }
}

struct Placed<'a> {
    mesh: &'a Mesh,
    transform: DAffine3,
}

impl Placed<'_> {
    fn bounds(&self) -> Aabb {
        self.mesh.bounds().transformed(self.transform.as_affine3a())
    }

    fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let place = |&corners| Triangle::from_f32(corners).map(|corner| self.transform.transform_point3(corner));
        self.mesh.triangles().iter().map(place)
    }

    /// A cache key that is equal for instances whose slopes agree to a few degrees, whatever their size and their
    /// rotation about Y.
    fn slope_key(&self) -> (*const Mesh, [[i16; 3]; 3]) {
        let axes = [0, 1, 2].map(|axis| self.transform.matrix3.col(axis).normalize_and_length());
        let longest = axes.iter().map(|(_, length)| *length).fold(0.0, f64::max);
        let of_axis = |axis: usize| {
            let ((direction, length), (next, _)) = (axes[axis], axes[(axis + 1) % 3]);
            [direction.y, direction.dot(next), (length / longest).ln()].map(|measure| (measure * 32.0).round() as i16)
        };
        (self.mesh, [0, 1, 2].map(of_axis))
    }

    fn is_level(&self) -> bool {
        let (mut level, mut total) = (0.0, 0.0);
        for vector in self.triangles().map(Triangle::area_vector) {
            let area = vector.length();
            total += area;
            level += if vector.y.abs() > LEVEL * area { area } else { 0.0 };
        }
        level > MIN_LEVEL_SHARE * total
    }

    /// Points spread evenly over the mesh as seen from above.
    fn sample_points(&self) -> impl Iterator<Item = DVec3> {
        let plan_area = |triangle: Triangle| triangle.area_vector().y.abs();
        let spacing = self.triangles().map(plan_area).sum::<f64>() / SAMPLE_RAYS as f64;
        let mut covered = 0.5;
        self.triangles().flat_map(move |triangle| {
            let first = covered as usize;
            covered += plan_area(triangle) / spacing;
            let [a, b, c] = triangle.0;
            (first..covered as usize).map(move |n| {
                // Roberts' R2 sequence, folded into the triangle.
                let (u, v) = ((0.5 + n as f64 * 0.754_877_666).fract(), (0.5 + n as f64 * 0.569_840_291).fract());
                let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                a + (b - a) * u + (c - a) * v
            })
        })
    }

    fn lies_beneath(&self, point: DVec3) -> bool {
        let inverse = self.transform.inverse();
        let (from, down) = (inverse.transform_point3(point), inverse.transform_vector3(Vec3::NEG_Y.into()));
        // A mesh that its transform flattens has no inverse, so a hit on its box counts.
        !inverse.is_finite() || self.mesh.raycast(from.as_vec3(), down.as_vec3(), f32::MAX).is_some()
    }
}
