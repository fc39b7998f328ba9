//! Signs by winding number (Jacobson, Kavan and Sorkine-Hornung, "Robust Inside-Outside Segmentation using Generalized
//! Winding Numbers", 2013), evaluated at as few voxels as can be proved enough.
//!
//! If two neighbours' distances add up to more than a voxel, no surface lies between them, and the winding number
//! differs by no more than its slope allows. So a voxel takes its side from an earlier neighbour, along with what is
//! left of that neighbour's margin from one half. Only where no neighbour has margin to give is it evaluated afresh.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::Slab;
use crate::Aabb;
use crate::geometry::{Solid, Solids, Stretched, WINDING_ERROR};

/// Voxels within which a point counts as on the surface, where it has no side: well above the band's rounding error.
const ON_SURFACE: f32 = 1e-3;

/// One bound on the slope serves a block of this many voxels a side.
const BLOCK: usize = 4;

/// Negates the distance of every voxel that is inside any solid.
pub(super) fn negate_inside(shape: Stretched, solids: &Solids, slab: &Slab, distances: &mut [f32]) {
    let mesh_from_stretched = shape.stretch.inverse();
    if !mesh_from_stretched.is_finite() {
        // Flattened, so nothing has an inside.
        return;
    }
    let (min, max) = slab.extremes(0.5);
    let region = Aabb::new(min.as_vec3(), max.as_vec3());
    let sweep =
        Sweep { slab, origin: mesh_from_stretched * slab.grid.origin, steps: mesh_from_stretched * slab.grid.voxel };
    for solid in solids.search(|bounds| shape.image(bounds).overlaps(region)) {
        let bounds = shape.image(solid.bounds());
        let voxels = slab.voxels_within(slab.grid.voxels(bounds.min.into()), slab.grid.voxels(bounds.max.into()));
        if !voxels.iter().any(Range::is_empty) {
            sweep.run(solid, voxels, distances);
        }
    }
}

/// A slab as it lies in the mesh's own frame, where the solids are.
struct Sweep<'a> {
    slab: &'a Slab,
    origin: DVec3,
    /// The step from a voxel to the next along each axis.
    steps: DMat3,
}

impl Sweep<'_> {
    fn position(&self, [x, y, z]: [usize; 3]) -> DVec3 {
        self.origin + self.steps * DVec3::new(x as f64, y as f64, z as f64)
    }

    /// The most that the winding number can change in one step into a voxel of a block, given the block's first voxel.
    fn step_cost(&self, solid: &Solid, first: [usize; 3]) -> f32 {
        let longest = |offsets: &[DVec3]| offsets.iter().map(|&v| (self.steps * v).length()).fold(0.0, f64::max) as f32;
        let diagonals = [DVec3::ONE, DVec3::ONE.with_x(-1.0), DVec3::ONE.with_y(-1.0), DVec3::ONE.with_z(-1.0)];
        // Steps come from as far back as the voxels just before the block.
        let half = BLOCK as f32 / 2.0;
        let centre = self.position(first) + self.steps * DVec3::splat(f64::from(half) - 1.0);
        solid.steepest_slope(centre, longest(&diagonals) * half) * longest(&DVec3::AXES)
    }

    fn run(&self, solid: &Solid, [xs, ys, zs]: [Range<usize>; 3], distances: &mut [f32]) {
        let (side, width, depth) = (self.slab.grid.side, xs.len(), ys.len());
        let blocks = [width.div_ceil(BLOCK), depth.div_ceil(BLOCK)];
        let mut step_costs = Vec::new();
        // Each voxel's margin: positive inside and negative outside. A neighbour cannot inherit from a zero.
        let mut margins = Vec::<f32>::with_capacity(width * depth * zs.len());

        for (k, z) in zs.enumerate() {
            if k % BLOCK == 0 {
                let first =
                    |block: usize| [xs.start + block % blocks[0] * BLOCK, ys.start + block / blocks[0] * BLOCK, z];
                step_costs = (0..blocks[0] * blocks[1]).map(|block| self.step_cost(solid, first(block))).collect();
            }
            for (j, y) in ys.clone().enumerate() {
                let (row, step_costs) = (self.slab.row_start(y, z), &step_costs[j / BLOCK * blocks[0]..]);
                for (i, x) in xs.clone().enumerate() {
                    let (distance, step_cost) = (distances[row + x].abs(), step_costs[i / BLOCK]);
                    let inherit = |exists: bool, back_in_slab: usize, back_in_margins: usize| {
                        if !exists || distance + distances[row + x - back_in_slab].abs() <= 1.0 + ON_SURFACE {
                            return None;
                        }
                        let margin = margins[margins.len() - back_in_margins];
                        (margin.abs() > step_cost).then(|| margin - step_cost.copysign(margin))
                    };
                    let margin = inherit(i > 0, 1, 1)
                        .or_else(|| inherit(j > 0, side, width))
                        .or_else(|| inherit(k > 0, side * side, width * depth))
                        .unwrap_or_else(|| self.evaluate(solid, [x, y, z], distance));
                    margins.push(margin);
                    if margin > 0.0 {
                        distances[row + x] = -distance;
                    }
                }
            }
        }
    }

    fn evaluate(&self, solid: &Solid, voxel: [usize; 3], distance: f32) -> f32 {
        if distance < ON_SURFACE {
            return 0.0;
        }
        let excess = solid.winding_number(self.position(voxel)).abs() - 0.5;
        (excess.abs() - WINDING_ERROR).max(f32::MIN_POSITIVE).copysign(excess)
    }
}
