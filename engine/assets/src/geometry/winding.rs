//! Generalised winding numbers, after Barill, Dickson, Schmidt, Levin and Jacobson, "Fast Winding Numbers for Soups and
//! Clouds", 2018. To first order, a distant cluster of triangles acts as one dipole.

use std::f32::consts::PI;

use glam::{DVec3, Vec3};

use super::bvh::Bvh;
use super::triangle::{Triangle, segment_distance_squared};
use crate::Aabb;

/// The paper's β: a cluster is a dipole from this many of its radii away.
const FAR: f32 = 2.0;

/// A bound on the error that the dipole approximation adds to a winding number.
pub(crate) const WINDING_ERROR: f32 = 0.1;

#[derive(Clone, Copy, Default)]
struct Dipole {
    /// The centre of the cluster's area.
    centre: Vec3,
    area: f32,
    /// The sum of the triangles' area vectors.
    moment: Vec3,
    /// The squared distance beyond which the dipole stands in for the cluster.
    far_squared: f32,
}

impl Dipole {
    fn of(corners: [Vec3; 3]) -> Self {
        let moment = Triangle::from_f32(corners).area_vector();
        let centre = corners.iter().sum::<Vec3>() / 3.0;
        Self { centre, area: moment.length() as f32, moment: moment.as_vec3(), far_squared: 0.0 }
    }

    fn merge(self, other: Self) -> Self {
        let area = self.area + other.area;
        let centre = self.centre.lerp(other.centre, other.area / area.max(f32::MIN_POSITIVE));
        Self { centre, area, moment: self.moment + other.moment, far_squared: 0.0 }
    }
}

/// A cluster of a [`BakeJob`](crate::BakeJob)'s triangles, which from afar acts as one dipole.
#[derive(Clone, Copy, Debug)]
pub struct DipoleNode {
    /// The centre of its area.
    pub centre: Vec3,
    /// The sum of its triangles' area vectors.
    pub moment: Vec3,
    /// The squared distance beyond which the dipole approximates the cluster.
    pub far_squared: f32,
    /// The node after its subtree.
    pub skip: u32,
    /// A leaf's first triangle.
    pub first: u32,
    /// How many triangles a leaf has.
    pub count: u32,
}

/// A closed or nearly closed component of a mesh.
pub(crate) struct Solid {
    bvh: Bvh,
    /// In leaf order.
    triangles: Vec<[Vec3; 3]>,
    /// One for each node.
    dipoles: Vec<Dipole>,
    rim_bvh: Bvh,
    /// The edges round its holes, in leaf order.
    rim: Vec<[Vec3; 2]>,
    /// The total length of the edges under each node.
    rim_lengths: Vec<f32>,
}

impl Solid {
    /// `rim` lists the edges round the holes in `surface`.
    pub fn new(surface: &[[Vec3; 3]], rim: &[[Vec3; 2]]) -> Self {
        let (bvh, triangles) = index(surface);
        let mut dipoles = vec![Dipole::default(); bvh.nodes().len()];
        for (index, node) in bvh.nodes().iter().enumerate().rev() {
            let dipole = match bvh.children(index) {
                Some([left, right]) => dipoles[left].merge(dipoles[right]),
                None => triangles[node.range()].iter().copied().map(Dipole::of).fold(Dipole::default(), Dipole::merge),
            };
            let radius = (dipole.centre - node.bounds.min).max(node.bounds.max - dipole.centre);
            dipoles[index] = Dipole { far_squared: (radius * FAR).length_squared(), ..dipole };
        }
        let (rim_bvh, rim) = index(rim);
        let length = |edges: &[[Vec3; 2]]| edges.iter().map(|&[start, end]| start.distance(end)).sum();
        let rim_lengths = rim_bvh.nodes().iter().map(|node| length(&rim[node.range()])).collect();
        Self { bvh, triangles, dipoles, rim_bvh, rim, rim_lengths }
    }

    pub fn bounds(&self) -> Aabb {
        self.bvh.bounds()
    }

    /// About 1 inside (-1 if the surface is inside out) and about 0 outside.
    pub fn winding_number(&self, point: DVec3) -> f32 {
        let narrow = point.as_vec3();
        let cluster = |node: usize| {
            let dipole = &self.dipoles[node];
            let offset = dipole.centre - narrow;
            let squared = offset.length_squared();
            (squared > dipole.far_squared).then(|| offset.dot(dipole.moment) / (squared * squared.sqrt()))
        };
        self.bvh.sum(cluster, |slot| Triangle::from_f32(self.triangles[slot]).solid_angle(point)) / (4.0 * PI)
    }

    /// Appends the clusters and triangles that matter within `reach`, all measured from `origin`.
    pub fn list_dipoles(
        &self,
        origin: DVec3,
        reach: Aabb,
        nodes: &mut Vec<DipoleNode>,
        triangles: &mut Vec<[Vec3; 3]>,
    ) {
        let (local, root) = (|point: Vec3| (point.as_dvec3() - origin).as_vec3(), nodes.len() as u32);
        let is_far = |dipole: &Dipole| reach.distance_to(local(dipole.centre)).powi(2) > 1.01 * dipole.far_squared;
        for (index, skip, is_leaf) in self.bvh.prune(|index, _| is_far(&self.dipoles[index])) {
            let (Dipole { centre, moment, far_squared, .. }, first) = (self.dipoles[index], triangles.len() as u32);
            let slots = if is_leaf { self.bvh.nodes()[index].range() } else { 0..0 };
            triangles.extend(slots.map(|slot| self.triangles[slot].map(local)));
            let count = triangles.len() as u32 - first;
            nodes.push(DipoleNode { centre: local(centre), moment, far_squared, skip: root + skip, first, count });
        }
    }

    /// The most that the winding number changes per metre within a ball, not counting steps through the surface.
    ///
    /// Its gradient is the Biot-Savart field of a current round the rim, so it is zero if there are no holes.
    pub fn steepest_slope(&self, centre: DVec3, radius: f32) -> f32 {
        let cluster = |node: usize| {
            let bounds = self.rim_bvh.nodes()[node].bounds;
            let gap = bounds.distance_to(centre.as_vec3()) - radius;
            (gap > bounds.size().max_element()).then(|| self.rim_lengths[node] / (gap * gap))
        };
        let edge = |slot: usize| {
            let [start, end] = self.rim[slot];
            let gap = segment_distance_squared([start.as_dvec3(), end.as_dvec3()], centre).sqrt() as f32 - radius;
            // However long the edge, its field is no stronger than an endless wire's.
            if gap > 0.0 { (start.distance(end) / gap).min(2.0) / gap } else { f32::INFINITY }
        };
        self.rim_bvh.sum(cluster, edge) / (4.0 * PI)
    }
}

/// A BVH over edges or triangles, and those sorted into its leaf order.
fn index<const N: usize>(shapes: &[[Vec3; N]]) -> (Bvh, Vec<[Vec3; N]>) {
    let bvh = Bvh::build(&shapes.iter().map(|&corners| Aabb::from_points(corners)).collect::<Vec<_>>(), 2);
    let ordered = bvh.order().iter().map(|&shape| shapes[shape as usize]).collect();
    (bvh, ordered)
}
