//! A lower bound on distances beyond the band, from exact distances on a lattice.
//!
//! For any surface, d(p)² - |p|² is a minimum of linear functions of p, and so concave: interpolating it never
//! overstates it (Cannarsa and Sinestrari, "Semiconcave Functions, Hamilton-Jacobi Equations, and Optimal Control",
//! 2004). That is the same as interpolating d² and taking off the variance of the eight corners about p.
//!
//! With corners 4 voxels apart the variance is at most 12, and the bound at least √(d² - 2√12 d). This exceeds half
//! of d from 9.24 voxels on, and the band's width covers the rest. Corners 8 voxels apart do as well from twice as
//! far, which spares the most distant searches, and those are the slowest.

use glam::{USizeVec3, Vec4};
use rayon::prelude::*;

use super::{BAND, Grid, Slab};
use crate::geometry::Stretched;

/// Voxels between lattice points: the width of one SIMD vector.
const SPACING: usize = 4;

/// Voxels from the surface beyond which a lattice point is interpolated from a lattice of twice the spacing: the 18.5
/// from which that is good enough, plus the 6.9 to the farthest voxel that depends on the point.
const DISTANT: f32 = 25.5;

/// Shrinks a bound by more than rounding it to half precision can add.
const ROUNDING: f32 = 1.0 - 1.0 / 2000.0;

/// Keeps the arithmetic finite when the mesh is empty or absurdly far away.
const MAX_SQUARED: f64 = 1e30;

pub(super) struct Lattice {
    side: usize,
    /// Squared distances in voxels, or lower bounds on them; x fastest.
    squared: Vec<f32>,
}

impl Lattice {
    pub fn measure(shape: Stretched, grid: Grid) -> Self {
        let coarse = Self::fill(shape, grid, 2 * SPACING, |_| None);
        Self::fill(shape, grid, SPACING, |point| {
            // A point halfway between coarse points on some axes has a variance of one spacing squared on each.
            let (low, odd) = (point / 2, point % 2);
            let corner = |n: usize| coarse.at(low + odd * USizeVec3::new(n & 1, n >> 1 & 1, n >> 2));
            if odd == USizeVec3::ZERO {
                return Some(corner(0));
            }
            let bound = (0..8).map(corner).sum::<f32>() / 8.0 - (odd.element_sum() * SPACING * SPACING) as f32;
            (bound > DISTANT * DISTANT).then_some(bound)
        })
    }

    /// Searches for the surface from each point that `known` has no value for.
    fn fill(shape: Stretched, grid: Grid, spacing: usize, known: impl Fn(USizeVec3) -> Option<f32> + Sync) -> Self {
        let side = grid.side / spacing + 1;
        let mut squared = vec![0.0; side.pow(3)];
        squared.par_chunks_mut(side * side).enumerate().for_each(|(z, layer)| {
            let mut search = shape.nearest_search();
            for y in 0..side {
                for step in 0..side {
                    // Alternate rows run backwards, so that each point is next to the one before.
                    let point = USizeVec3::new(if y % 2 == 0 { step } else { side - 1 - step }, y, z);
                    layer[y * side + point.x] = known(point).unwrap_or_else(|| {
                        let in_metres = search.distance_squared(grid.position((point * spacing).as_dvec3()));
                        (in_metres / grid.voxel.powi(2)).min(MAX_SQUARED) as f32
                    });
                }
            }
        });
        Self { side, squared }
    }

    fn at(&self, point: USizeVec3) -> f32 {
        self.squared[(point.z * self.side + point.y) * self.side + point.x]
    }

    /// Turns the band's squared distances into distances, and fills in those beyond it.
    pub fn complete(&self, slab: &Slab, quads: &mut [Vec4]) {
        let variance = |share: f32| share * (1.0 - share) * (SPACING * SPACING) as f32;
        let locate = |voxel: usize| (voxel / SPACING, (voxel % SPACING) as f32 / SPACING as f32);
        let x_shares = Vec4::new(0.0, 0.25, 0.5, 0.75);
        let x_variances = x_shares.map(variance);
        let band = Vec4::splat(BAND * BAND);

        for (row, quads) in quads.chunks_exact_mut(slab.grid.side / SPACING).enumerate() {
            let (y, y_share) = locate(row % slab.grid.side);
            let (z, z_share) = locate(row / slab.grid.side + slab.layers.start);
            let variances = x_variances + variance(y_share) + variance(z_share);
            let on_row = |x: usize| {
                let at = |y: usize, z: usize| self.at(USizeVec3::new(x, y, z));
                let in_layer = |z: usize| at(y, z) + (at(y + 1, z) - at(y, z)) * y_share;
                in_layer(z) + (in_layer(z + 1) - in_layer(z)) * z_share
            };
            let mut left = on_row(0);
            for (x, quad) in quads.iter_mut().enumerate() {
                let right = on_row(x + 1);
                let bound = (left + (right - left) * x_shares - variances).max(band) * (ROUNDING * ROUNDING);
                *quad = Vec4::select(quad.cmplt(band), *quad, bound).sqrt();
                left = right;
            }
        }
    }
}
