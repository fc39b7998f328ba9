//! A sparse grid at full precision.

use std::collections::{HashMap, HashSet};
use std::io;

use glam::{DAffine3, DMat3, DVec3, IVec3};
use rayon::prelude::*;

use super::invalid;
use crate::limits::{VOLUME_BRICKS, VOXEL_INDEX};

/// Voxels along a brick's side.
pub const BRICK_SIDE: i32 = 8;
/// Voxels in a brick. Within one, x runs fastest.
pub(super) const VOXELS: usize = 512;

/// A sparse grid of `f32` voxels, which are zero unless they are set.
#[derive(Clone, Default)]
pub struct Voxels(pub(super) HashMap<IVec3, Box<[f32; VOXELS]>>);

/// Where the voxel with this index is in its brick.
pub(super) fn in_brick(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 7, index as i32 >> 3 & 7, index as i32 >> 6)
}

/// The brick that holds a voxel, and its index there.
fn split(voxel: IVec3) -> (IVec3, usize) {
    (voxel >> 3, (voxel & 7i32).dot(IVec3::new(1, BRICK_SIDE, BRICK_SIDE * BRICK_SIDE)) as usize)
}

impl Voxels {
    /// The value of one voxel.
    pub fn get(&self, voxel: IVec3) -> f32 {
        let (brick, index) = split(voxel);
        self.0.get(&brick).map_or(0.0, |values| values[index])
    }

    /// Changes one voxel.
    pub fn set(&mut self, voxel: IVec3, value: f32) {
        let (brick, index) = split(voxel);
        if value != 0.0 || self.0.contains_key(&brick) {
            self.0.entry(brick).or_insert_with(|| Box::new([0.0; VOXELS]))[index] = value;
        }
    }

    /// Takes the greater of each pair of voxels.
    #[cfg(feature = "import")]
    pub(super) fn unite(&mut self, other: Self) -> io::Result<()> {
        if self.0.is_empty() {
            *self = other;
            return Ok(());
        }
        for (brick, values) in other.0 {
            let greater = |own: &mut Box<[f32; VOXELS]>| {
                own.iter_mut().zip(*values).for_each(|(own, other)| *own = own.max(other))
            };
            self.0.entry(brick).and_modify(greater).or_insert(values);
        }
        check_count(self.0.len() as f64)
    }

    /// Resamples it onto another lattice. A translation by whole voxels is exact; any other transform is filtered.
    pub(super) fn resampled(self, new_from_old: DAffine3) -> io::Result<Self> {
        let shift = new_from_old.translation.round();
        let is_shift = new_from_old.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-5)
            && shift.abs_diff_eq(new_from_old.translation, 1e-2);
        if self.0.is_empty() || is_shift && shift == DVec3::ZERO {
            return Ok(self);
        }
        let map = if is_shift { DAffine3::from_translation(shift) } else { new_from_old };
        let (old_from_new, reach) = (map.inverse(), map.matrix3.abs() * DVec3::splat(if is_shift { 3.5 } else { 4.5 }));
        check_count(self.0.len() as f64 * map.matrix3.determinant().abs())?;
        check_count((reach / 4.0 + 2.0).element_product())?;
        let mut bricks = HashSet::new();
        for brick in self.0.keys() {
            let middle = map.transform_point3((brick * BRICK_SIDE).as_dvec3() + 3.5);
            if !(middle.abs() + reach).cmplt(DVec3::splat(VOXEL_INDEX.into())).all() {
                return Err(invalid(format!("a voxel lies beyond the limit of {VOXEL_INDEX} from the origin")));
            }
            let [first, last] = [middle - reach, middle + reach].map(|corner| corner.round().as_ivec3() >> 3i32);
            let rows = (first.z..=last.z).flat_map(|z| (first.y..=last.y).map(move |y| (y, z)));
            bricks.extend(rows.flat_map(|(y, z)| (first.x..=last.x).map(move |x| IVec3::new(x, y, z))));
            check_count(bricks.len() as f64)?;
        }
        // A coarser voxel is the mean of several trilinear taps, so that thin features are not missed. Where an even
        // number of old voxels span it, one tap between each pair averages both.
        let across = old_from_new.matrix3.determinant().abs().cbrt().round().clamp(1.0, 16.0) as i32;
        let taps = if across % 2 == 0 { across / 2 } else { across };
        let tap =
            |n: i32| (IVec3::new(n % taps, n / taps % taps, n / taps / taps).as_dvec3() + 0.5) / f64::from(taps) - 0.5;
        let resample = |brick: IVec3| {
            let values = std::array::from_fn(|index| {
                let at = |n| old_from_new.transform_point3((brick * BRICK_SIDE + in_brick(index)).as_dvec3() + tap(n));
                (0..taps.pow(3)).map(|n| self.sample(at(n))).sum::<f32>() / taps.pow(3) as f32
            });
            values.iter().any(|&value| value != 0.0).then(|| (brick, Box::new(values)))
        };
        Ok(Self(bricks.into_par_iter().filter_map(resample).collect()))
    }

    fn sample(&self, at: DVec3) -> f32 {
        let (first, share) = (at.floor().as_ivec3(), at.fract_gl().as_vec3());
        let (home, values) = (first >> 3i32, self.0.get(&(first >> 3i32)));
        let corner = |corner: usize| {
            let step = IVec3::new(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2);
            let (weight, voxel) =
                ((1.0 - (share - step.as_vec3()).abs()).element_product(), first.saturating_add(step));
            match split(voxel) {
                _ if weight == 0.0 => 0.0,
                (brick, index) if brick == home => values.map_or(0.0, |values| weight * values[index]),
                _ => weight * self.get(voxel),
            }
        };
        (0..8).map(corner).sum()
    }
}

/// Refuses a grid of more bricks than the limit.
pub(super) fn check_count(bricks: f64) -> io::Result<()> {
    if bricks <= VOLUME_BRICKS as f64 {
        return Ok(());
    }
    Err(invalid(format!("a grid needs over the limit of {VOLUME_BRICKS} bricks of 8³ voxels")))
}
