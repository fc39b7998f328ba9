//! Finds the ground in a scene that does not say where it is.
//!
//! Ground left unmarked costs time. A roof marked as ground loses the field beneath it, so splashes there do not
//! slide, but its triangles still stop every drop. Both mistakes are mild, and the rule weighs one against the other.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use crate::bvh::Bvh;
use crate::triangle::Triangle;
use crate::{Aabb, Mesh, Scene, SourcePlan, Surface};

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
/// Plumb lines dropped from each candidate.
const SOUNDINGS: usize = 512;

impl Scene {
    /// Makes an unmarked source [`Surface::Ground`] if it stands still, is at least 8 m wide both ways, four fifths of its
    /// area slopes by less than 45°, and under a twentieth of it has anything over 1.5 m beneath it.
    pub(crate) fn find_ground(&self, plans: &mut [SourcePlan]) {
        // Boxes are single precision, so they are measured from somewhere in the scene.
        let origin = self.nodes.first().map_or(DVec3::ZERO, |node| node.world_from_model.translation);
        let place = |plan| {
            let transform =
                DAffine3::from_translation(-origin) * SourcePlan::world_from_mesh(plan, self).unwrap_or_default();
            Placed { plan, mesh: &plan.mesh, transform, inverse: transform.inverse() }
        };
        let placed: Vec<_> = plans.iter().map(place).collect();
        let bvh = Bvh::build(&placed.iter().map(Placed::bounds).collect::<Vec<_>>(), 1);

        let is_sheltering = |point: &DVec3| {
            let start = *point - DVec3::Y * HEADROOM;
            let plumb_line = Aabb::new(start.as_vec3().with_y(f32::MIN), start.as_vec3());
            bvh.overlapping(plumb_line).any(|other| placed[other as usize].lies_beneath(start))
        };
        let drivers = self.drivers();
        let is_ground = |candidate: &Placed| {
            let node = &self.nodes[candidate.plan.nodes[0]];
            let moves = self.deforms(node) || node.branch.and_then(|branch| *drivers.get(branch)?).is_some();
            node.surface == Surface::Solid
                && node.marks.role.is_none()
                && node.source.is_none()
                && !moves
                && candidate.is_wide_and_level()
                && candidate.soundings().filter(is_sheltering).count() as f64 <= MAX_SHELTERED_SHARE * SOUNDINGS as f64
        };
        let ground: Vec<_> = placed.par_iter().map(is_ground).collect();
        plans.iter_mut().zip(ground).filter(|(_, ground)| *ground).for_each(|(plan, _)| plan.surface = Surface::Ground);
    }
}

struct Placed<'a> {
    plan: &'a SourcePlan,
    mesh: &'a Mesh,
    transform: DAffine3,
    inverse: DAffine3,
}

impl Placed<'_> {
    fn bounds(&self) -> Aabb {
        self.mesh.bounds().transformed(self.transform.as_affine3a())
    }

    fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let place = |&corners| Triangle::widen(corners).map(|corner| self.transform.transform_point3(corner));
        self.mesh.triangles().iter().map(place)
    }

    fn is_wide_and_level(&self) -> bool {
        let size = self.bounds().size();
        if size.x.min(size.z) < MIN_WIDTH {
            return false;
        }
        let (mut level, mut total) = (0.0, 0.0);
        for vector in self.triangles().map(Triangle::area_vector) {
            let area = vector.length();
            total += area;
            level += if vector.y.abs() > LEVEL * area { area } else { 0.0 };
        }
        level > MIN_LEVEL_SHARE * total
    }

    /// Points spread evenly over the mesh as seen from above.
    fn soundings(&self) -> impl Iterator<Item = DVec3> {
        let plan_area = |triangle: Triangle| triangle.area_vector().y.abs();
        let spacing = self.triangles().map(plan_area).sum::<f64>() / SOUNDINGS as f64;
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
        let (from, down) = (self.inverse.transform_point3(point), self.inverse.transform_vector3(Vec3::NEG_Y.into()));
        // A mesh flattened by its transform has no inverse, and its box has to answer.
        !self.inverse.is_finite() || self.mesh.raycast(from.as_vec3(), down.as_vec3(), f32::MAX).is_some()
    }
}
