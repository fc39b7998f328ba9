//! Distance queries on a mesh under a linear map, its *stretch*. Boxes and triangles are mapped as they are visited, so
//! any number of differently scaled instances share one BVH.

use glam::{Affine3A, DMat3, DVec3, Mat3, Mat3A, Vec3, Vec3A};

use super::triangle::Triangle;
use crate::{Aabb, Mesh};

#[derive(Clone, Copy)]
pub(crate) struct Stretched<'a> {
    pub mesh: &'a Mesh,
    pub stretch: DMat3,
    for_boxes: Affine3A,
}

impl<'a> Stretched<'a> {
    pub fn new(mesh: &'a Mesh, stretch: Mat3) -> Self {
        Self { mesh, stretch: stretch.as_dmat3(), for_boxes: Affine3A::from_mat3(stretch) }
    }

    #[inline]
    pub fn triangle(&self, slot: usize) -> Triangle {
        Triangle::from_f32(self.mesh.triangles()[slot]).map(|corner| self.stretch * corner)
    }

    /// A box that holds the image of a box in the mesh's own frame.
    #[inline]
    pub fn image(&self, bounds: Aabb) -> Aabb {
        bounds.transformed(self.for_boxes)
    }

    /// The tightest box round the mapped triangles.
    pub fn bounds(&self) -> Aabb {
        let diagonal = DMat3::from_diagonal(self.stretch.diagonal());
        // Factoring the rotation out of a transform leaves a little rounding off the diagonal.
        if self.stretch.abs_diff_eq(diagonal, 1e-6 * self.stretch.diagonal().abs().min_element()) {
            return self.image(self.mesh.bounds());
        }
        Aabb::from_points(self.mesh.triangles().as_flattened().iter().map(|&p| self.for_boxes.transform_point3(p)))
    }

    /// Every triangle that meets a box, and some that only come near it.
    pub fn triangles_near(&self, min: DVec3, max: DVec3) -> impl Iterator<Item = Triangle> {
        let rounding = min.abs().max(max.abs()).max_element() as f32 * 4.0 * f32::EPSILON;
        let region = Aabb::new(min.as_vec3(), max.as_vec3()).grown(rounding);
        self.mesh.bvh().search(move |bounds| self.image(bounds).overlaps(region)).map(|slot| self.triangle(slot))
    }

    pub fn nearest_search(self) -> NearestSearch<'a> {
        let half = self.for_boxes.matrix3 * 0.5;
        NearestSearch { shape: self, half, half_spread: half.abs(), last: 0, pending: Vec::new() }
    }
}

impl Mesh {
    /// Metres from a point to the nearest triangle, never negative; infinite if there is none.
    pub fn distance(&self, point: Vec3) -> f32 {
        Stretched::new(self, Mat3::IDENTITY).nearest_search().distance_squared(point.as_dvec3()).sqrt() as f32
    }
}

/// A nearest-triangle search through the BVH. It is fastest for consecutive points that lie close together.
pub(crate) struct NearestSearch<'a> {
    shape: Stretched<'a>,
    /// Maps the sum of a box's corners to the centre of its image.
    half: Mat3A,
    /// Maps a box's size to half the size of its image.
    half_spread: Mat3A,
    /// The previous answer, whose distance prunes most of the tree before the search starts.
    last: usize,
    /// Nodes yet to visit, with their squared distances.
    pending: Vec<(usize, f32)>,
}

impl NearestSearch<'_> {
    pub fn distance_squared(&mut self, point: DVec3) -> f64 {
        let (shape, bvh) = (self.shape, self.shape.mesh.bvh());
        if bvh.nodes().is_empty() {
            return f64::INFINITY;
        }
        let narrow = point.as_vec3a();
        let first = self.last;
        let mut best = shape.triangle(first).distance_squared(point);
        let mut next = Some((0, 0.0));
        while let Some((index, distance)) = next.take().or_else(|| self.pending.pop()) {
            if distance >= best as f32 {
                continue;
            }
            if let Some([left, right]) = bvh.children(index) {
                let left = (left, self.box_distance_squared(bvh.nodes()[left].bounds, narrow));
                let right = (right, self.box_distance_squared(bvh.nodes()[right].bounds, narrow));
                let (nearer, farther) = if left.1 < right.1 { (left, right) } else { (right, left) };
                next = Some(nearer);
                if farther.1 < best as f32 {
                    self.pending.push(farther);
                }
                continue;
            }
            for slot in bvh.nodes()[index].range() {
                if slot != first && self.box_distance_squared(bvh.primitive_bounds(slot), narrow) < best as f32 {
                    let distance = shape.triangle(slot).distance_squared(point);
                    if distance < best {
                        (best, self.last) = (distance, slot);
                    }
                }
            }
        }
        best
    }

    #[inline(always)]
    fn box_distance_squared(&self, bounds: Aabb, point: Vec3A) -> f32 {
        let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        ((self.half * (min + max) - point).abs() - self.half_spread * (max - min)).max(Vec3A::ZERO).length_squared()
    }
}
