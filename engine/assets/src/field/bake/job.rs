//! The input of the GPU baker: one cell's geometry, pruned to what its field depends on.

use glam::{DVec3, Mat3, Vec3};

use super::{BAND, Grid};
use crate::Aabb;
use crate::geometry::{Bvh, BvhNode, DipoleNode, Stretched};

/// What a compute shader needs to bake one cell. Its BVHs are laid out as a [`Bvh`] is, but only a leaf has a `count`.
///
/// Positions are from the centre of the first voxel, so that single precision is enough anywhere in the world.
#[derive(Clone, Debug, Default)]
pub struct BakeJob {
    /// The surface's BVH, in voxels. When a box is farther from a point than both [`Self::BAND`] and its own diagonal,
    /// the distance to the box is used for all that is in it. So boxes that far from the whole cell have no children.
    pub surface: Vec<BvhNode>,
    /// A BVH over the mesh's closed components, in voxels. A leaf's `first` is its component's root in `dipoles`.
    pub solids: Vec<BvhNode>,
    /// The winding-number tree of each component, in the mesh's own frame.
    pub dipoles: Vec<DipoleNode>,
    /// The triangles of the surface's leaves, then those of the dipoles'.
    pub triangles: Vec<[Vec3; 3]>,
    /// From voxels to the dipoles' frame.
    pub mesh_from_voxels: Mat3,
}

impl BakeJob {
    /// Distances are exact up to this many voxels.
    pub const BAND: f32 = BAND;

    pub(crate) fn new(shape: Stretched, grid: Grid) -> Self {
        let mut job = Self::default();
        job.add_surface(shape, grid);
        let mesh_from_stretched = shape.stretch.inverse();
        // A flattened mesh has no inside.
        if mesh_from_stretched.is_finite() {
            job.mesh_from_voxels = (mesh_from_stretched * grid.voxel).as_mat3();
            job.add_solids(shape, grid, mesh_from_stretched * grid.origin);
        }
        job
    }

    fn add_surface(&mut self, shape: Stretched, grid: Grid) {
        let (bvh, last) = (shape.mesh.bvh(), (grid.side - 1) as f32);
        let kept = bvh.prune(|_, node| {
            let bounds = in_voxels(shape, grid, node.bounds);
            let gap = (bounds.min - last).max(-bounds.max).max(Vec3::ZERO).length();
            gap > 1.01 * BAND.max(bounds.size().length())
        });
        for (index, skip, is_leaf) in kept {
            let (node, first) = (bvh.nodes()[index], self.triangles.len() as u32);
            let slots = if is_leaf { node.range() } else { 0..0 };
            self.triangles.extend(slots.map(|slot| shape.triangle(slot).0.map(|corner| grid.voxels(corner).as_vec3())));
            let count = self.triangles.len() as u32 - first;
            self.surface.push(BvhNode { bounds: in_voxels(shape, grid, node.bounds), skip, first, count });
        }
    }

    fn add_solids(&mut self, shape: Stretched, grid: Grid, origin: DVec3) {
        let reach = Aabb::new(Vec3::ZERO, Vec3::splat(grid.side as f32))
            .transformed(glam::Affine3A::from_mat3(self.mesh_from_voxels));
        let (cell, mut roots, mut boxes) = (grid.bounds(), vec![], vec![]);
        for solid in shape.mesh.solids().search(|bounds| shape.image(bounds).overlaps(cell)) {
            roots.push(self.dipoles.len() as u32);
            boxes.push(in_voxels(shape, grid, solid.bounds()));
            solid.list_dipoles(origin, reach, &mut self.dipoles, &mut self.triangles);
        }
        let tree = Bvh::build(&boxes, 1);
        self.solids.extend((1..).zip(tree.nodes()).map(|(next, node)| BvhNode {
            first: roots[tree.order()[node.first as usize] as usize],
            count: (node.skip == next).into(),
            ..*node
        }));
    }
}

/// A box of the mesh's frame. It is mapped in double precision, since the cell may be far from the mesh's origin.
fn in_voxels(shape: Stretched, grid: Grid, bounds: Aabb) -> Aabb {
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    let centre = grid.voxels(shape.stretch * min.midpoint(max));
    let half = shape.stretch.abs() * (max - min) * (0.5 / grid.voxel);
    Aabb::new((centre - half).as_vec3(), (centre + half).as_vec3())
}
