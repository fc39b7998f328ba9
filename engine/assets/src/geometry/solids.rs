//! Finds the connected components of a mesh that are closed enough to have an inside.
//!
//! Only these give a distance field its sign: under an open ground plane, the winding number is a half everywhere.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::bvh::Bvh;
use super::triangle::Triangle;
use super::winding::Solid;
use crate::Aabb;

/// A component is solid if its holes are smaller than this share of its area.
const MAX_HOLE_SHARE: f64 = 0.05;

/// Vertices are joined on a grid about this many times finer than the mesh, since the two sides of a generated seam
/// often differ in their last bits.
const WELD_STEPS: f32 = 1_048_576.0;

pub(crate) struct Solids {
    solids: Vec<Solid>,
    bvh: Bvh,
}

impl Solids {
    pub fn find(triangles: &[[Vec3; 3]]) -> Self {
        let (positions, faces) = weld(triangles);
        let mut components = UnionFind::new(positions.len());
        for &[a, b, c] in &faces {
            components.join(a, b);
            components.join(a, c);
        }
        let mut members: Vec<_> = faces.iter().enumerate().map(|(face, &[a, ..])| (components.root(a), face)).collect();
        members.sort_unstable();

        // Components share no vertex, so one union-find can hold the holes of them all.
        let mut holes = UnionFind::new(positions.len());
        let mut solids = Vec::new();
        for component in members.chunk_by(|a, b| a.0 == b.0) {
            let rim = unmatched_edges(component.iter().map(|&(_, face)| faces[face]));
            let surface: Vec<_> = component.iter().map(|&(_, face)| triangles[face]).collect();
            let area: f64 = surface.iter().map(|&corners| Triangle::from_f32(corners).area_vector().length()).sum();
            if hole_area(&rim, &positions, &mut holes) < MAX_HOLE_SHARE * area {
                let rim: Vec<_> = rim.iter().map(|edge| edge.map(|vertex| positions[vertex as usize])).collect();
                solids.push(Solid::new(&surface, &rim));
            }
        }
        let bvh = Bvh::build(&solids.iter().map(Solid::bounds).collect::<Vec<_>>(), 1);
        Self { solids, bvh }
    }

    /// The solids whose bounds pass `wanted`. That also tests BVH nodes, so it must pass any box round a passing one.
    pub fn search(&self, wanted: impl Fn(Aabb) -> bool) -> impl Iterator<Item = &Solid> {
        self.bvh.search(wanted).map(|slot| &self.solids[self.bvh.order()[slot] as usize])
    }
}

/// The distinct positions, and each triangle as indices into them.
fn weld(triangles: &[[Vec3; 3]]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let size = Aabb::from_points(triangles.as_flattened().iter().copied()).size().max_element();
    // A power of two puts round coordinates in the middle of a step, where noise cannot split them.
    let steps_per_metre = f64::from(WELD_STEPS / size).log2().ceil().exp2();
    let mut positions = Vec::new();
    let mut vertices = HashMap::with_capacity(triangles.len());
    let mut vertex = |position: Vec3| {
        *vertices.entry((position.as_dvec3() * steps_per_metre).round().as_i64vec3()).or_insert_with(|| {
            positions.push(position);
            positions.len() as u32 - 1
        })
    };
    let faces = triangles.iter().map(|corners| corners.map(&mut vertex)).collect();
    (positions, faces)
}

/// The boundary of a set of faces: the edges that no edge running the other way cancels.
fn unmatched_edges(faces: impl Iterator<Item = [u32; 3]>) -> Vec<[u32; 2]> {
    let mut edges: Vec<_> = faces
        .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
        .map(|(from, to)| ([from.min(to), from.max(to)], from.cmp(&to) as i32))
        .collect();
    edges.sort_unstable_by_key(|&([low, high], _)| u64::from(low) << 32 | u64::from(high));
    let surplus = |uses: &[([u32; 2], i32)]| {
        let net: i32 = uses.iter().map(|&(_, direction)| direction).sum();
        std::iter::repeat_n(uses[0].0, net.unsigned_abs() as usize)
    };
    edges.chunk_by(|a, b| a.0 == b.0).flat_map(surplus).collect()
}

/// The area of a fan over each loop of the rim. A bent hole is overestimated, which errs towards leaving it unsigned.
fn hole_area(rim: &[[u32; 2]], positions: &[Vec3], holes: &mut UnionFind) -> f64 {
    for &[a, b] in rim {
        holes.join(a, b);
    }
    let mut edges: Vec<_> =
        rim.iter().map(|edge| (holes.root(edge[0]), edge.map(|end| positions[end as usize].as_dvec3()))).collect();
    edges.sort_by_key(|&(hole, _)| hole);
    let fan = |hole: &[(u32, [DVec3; 2])]| {
        let hub = hole.iter().map(|&(_, [a, b])| a + b).sum::<DVec3>() / (2 * hole.len()) as f64;
        hole.iter().map(|&(_, [a, b])| Triangle([hub, a, b]).area_vector().length()).sum::<f64>()
    };
    edges.chunk_by(|a, b| a.0 == b.0).map(fan).sum()
}

/// Disjoint sets of vertices, with path halving.
struct UnionFind(Vec<u32>);

impl UnionFind {
    fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            let grandparent = self.0[self.0[vertex as usize] as usize];
            self.0[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
