//! Bakes a signed distance field in three steps: exact distances in a [`band`] round the surface, a lower bound in the
//! [`far`] field, then the [`sign`]. All three measure in voxels, with voxel centres at whole numbers.

mod band;
mod far;
mod job;
mod sign;

use std::ops::Range;

use glam::{DVec3, Vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

pub use job::BakeJob;

use crate::Aabb;
use crate::geometry::Stretched;

/// Part of every cache key. Raise it whenever the same input would bake to different values.
pub(crate) const VERSION: u32 = 2;

/// Distances are exact up to this many voxels. Four are promised; the margin is what the bound in [`far`] needs.
const BAND: f32 = 4.65;

/// Layers of voxels in one parallel task. It is fixed so that the result cannot depend on the thread count.
const SLAB_LAYERS: usize = 8;

/// Where a field's voxels lie in the stretched frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// The centre of the first voxel.
    pub origin: DVec3,
    /// Metres between voxel centres.
    pub voxel: f64,
    /// Voxels along a side: a multiple of [`SLAB_LAYERS`].
    pub side: usize,
}

impl Grid {
    pub fn bounds(&self) -> Aabb {
        let corner = |voxels: f64| self.position(DVec3::splat(voxels)).as_vec3();
        Aabb::new(corner(-0.5), corner(self.side as f64 - 0.5))
    }

    fn position(&self, voxels: DVec3) -> DVec3 {
        self.origin + voxels * self.voxel
    }

    fn voxels(&self, position: DVec3) -> DVec3 {
        (position - self.origin) * self.voxel.recip()
    }
}

/// Consecutive layers of a grid.
struct Slab {
    grid: Grid,
    layers: Range<usize>,
}

impl Slab {
    /// The corners in metres of the box round the slab's voxel centres, grown by `margin` voxels.
    fn extremes(&self, margin: f64) -> (DVec3, DVec3) {
        let side = self.grid.side as f64;
        let first = DVec3::new(0.0, 0.0, self.layers.start as f64);
        let last = DVec3::new(side, side, self.layers.end as f64) - 1.0;
        (self.grid.position(first - margin), self.grid.position(last + margin))
    }

    /// Along each axis, the slab's voxels whose centres lie in a box given in voxels.
    fn voxels_within(&self, min: DVec3, max: DVec3) -> [Range<usize>; 3] {
        let within = |axis: usize, all: Range<usize>| {
            (min[axis].ceil() as usize).max(all.start)..((max[axis] + 1.0) as usize).min(all.end)
        };
        [within(0, 0..self.grid.side), within(1, 0..self.grid.side), within(2, self.layers.clone())]
    }

    /// The index in the slab of a row's first voxel.
    fn row_start(&self, y: usize, z: usize) -> usize {
        ((z - self.layers.start) * self.grid.side + y) * self.grid.side
    }
}

/// Metres to the surface from each voxel centre, x fastest, negative inside.
pub(crate) fn bake(shape: Stretched, grid: Grid) -> Vec<f16> {
    let (solids, lattice) = rayon::join(|| shape.mesh.solids(), || far::Lattice::measure(shape, grid));
    let mut values = vec![f16::ZERO; grid.side.pow(3)];
    values.par_chunks_mut(SLAB_LAYERS * grid.side * grid.side).enumerate().for_each(|(index, values)| {
        let slab = Slab { grid, layers: index * SLAB_LAYERS..(index + 1) * SLAB_LAYERS };
        let mut quads = band::squared_distances(shape, &slab);
        lattice.complete(&slab, &mut quads);
        sign::negate_inside(shape, solids, &slab, bytemuck::cast_slice_mut(&mut quads));

        let largest = Vec4::splat(f16::MAX.to_f32());
        for quad in &mut quads {
            *quad = (*quad * grid.voxel as f32).clamp(-largest, largest);
        }
        values.convert_from_f32_slice(bytemuck::cast_slice(&quads));
    });
    values
}
