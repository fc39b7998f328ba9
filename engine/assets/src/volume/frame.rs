//! One frame of a sequence, as sparse bricks quantised to eight bits a voxel.

use std::io;
use std::sync::Arc;

use glam::{DAffine3, IVec3};
use rayon::prelude::*;

use super::Role;
use super::voxels::{BRICK_SIDE, VOXELS, Voxels, in_brick};

/// 8³ voxels, each of which is `low + code × step`. Zero is exact.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brick {
    /// The value of the code 0.
    pub low: f32,
    /// The difference in value between consecutive codes.
    pub step: f32,
    /// One code for each voxel, with x fastest.
    pub codes: [u8; VOXELS],
    /// The mean of its values.
    pub mean: f32,
    /// The mean of their squares.
    pub mean_square: f32,
}

impl Brick {
    /// Values beyond this, and those that are not numbers, are taken for zero.
    pub(super) const GREATEST: f32 = 1e15;
    /// So are those nearer to zero than this.
    pub(super) const LEAST: f32 = 1e-15;

    pub(super) fn new(low: f32, step: f32, codes: [u8; VOXELS]) -> Self {
        let sums = codes
            .iter()
            .fold([0u32; 2], |[sum, squares], &code| [sum + u32::from(code), squares + u32::from(code).pow(2)]);
        let [mean, square] = sums.map(|sum| sum as f32 / VOXELS as f32);
        let mean_square = (low * low + 2.0 * low * step * mean + step * step * square).max(0.0);
        Self { low, step, codes, mean: low + step * mean, mean_square }
    }

    /// `None` if every voxel is zero.
    fn quantise(values: &[f32; VOXELS]) -> Option<Self> {
        let values = values.map(|value| if (Self::LEAST..Self::GREATEST).contains(&value.abs()) { value } else { 0.0 });
        let [least, most] = values.iter().fold([f32::MAX, f32::MIN], |[least, most], &value| {
            [if value < least { value } else { least }, if value > most { value } else { most }]
        });
        // A range that goes below zero gives up one code, so that another can fall on zero.
        let step = (most - least) / if least < 0.0 { 254.0 } else { 255.0 };
        let low = if least < 0.0 && most >= 0.0 { -((-least / step).ceil() * step) } else { least };
        let scale = if step > 0.0 { step.recip() } else { 0.0 };
        // Adding 2²³ rounds it into the lowest bits of the mantissa. That vectorises, which a saturating cast does not.
        let code = |value: f32| ((value - low) * scale + 8_388_608.0).to_bits() as u8;
        (least != 0.0 || most != 0.0).then(|| Self::new(low, step, values.map(code)))
    }

    /// The dequantised voxels, with x fastest.
    pub(super) fn values(&self) -> [f32; VOXELS] {
        self.codes.map(|code| self.low + f32::from(code) * self.step)
    }

    /// The voxels that are not zero, for a brick at these coordinates.
    pub(super) fn voxels(&self, at: IVec3) -> impl Iterator<Item = (IVec3, f32)> {
        let filled = self.values().into_iter().enumerate().filter(|voxel| voxel.1 != 0.0);
        filled.map(move |(index, value)| (at * BRICK_SIDE + in_brick(index), value))
    }

    /// No value is farther from zero than this.
    pub(super) fn peak(&self) -> f32 {
        self.low.abs().max((self.low + 255.0 * self.step).abs())
    }
}

/// A grid's bricks, each with its coordinates in bricks. They are in the order of [`Frame::order`].
pub(super) type Bricks = Vec<(IVec3, Arc<Brick>)>;

/// The three grids at one time. Frames that were read in a row share the bricks that did not change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame(pub(super) [Bricks; 3]);

impl Frame {
    /// The bytes that a brick takes in memory, with its `Arc` counts and its entry in a list.
    pub(super) const BRICK_BYTES: usize = size_of::<Brick>() + 16 + size_of::<(IVec3, usize)>();

    /// A grid's bricks, each with its coordinates in bricks, in the order of [`Self::order`].
    pub fn bricks(&self, role: Role) -> &[(IVec3, Arc<Brick>)] {
        &self.0[role as usize]
    }

    pub(super) fn brick_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The key that bricks are sorted by.
    pub fn order(brick: IVec3) -> [i32; 3] {
        [brick.z, brick.y, brick.x]
    }

    /// The voxels of a grid that are not zero.
    pub fn voxels(&self, role: Role) -> impl Iterator<Item = (IVec3, f32)> {
        self.bricks(role).iter().flat_map(|(at, brick)| brick.voxels(*at))
    }

    /// Resamples a grid onto another lattice.
    pub(super) fn resample(&mut self, role: Role, new_from_old: DAffine3) -> io::Result<()> {
        let voxels = Voxels(self.bricks(role).iter().map(|(at, brick)| (*at, Box::new(brick.values()))).collect());
        self.0[role as usize] = quantise(voxels.resampled(new_from_old)?);
        Ok(())
    }
}

impl From<[Voxels; 3]> for Frame {
    /// From density, flame and temperature.
    fn from(grids: [Voxels; 3]) -> Self {
        Self(grids.map(quantise))
    }
}

fn quantise(voxels: Voxels) -> Bricks {
    let mut bricks: Bricks =
        voxels.0.into_par_iter().filter_map(|(at, values)| Some((at, Arc::new(Brick::quantise(&values)?)))).collect();
    bricks.sort_unstable_by_key(|brick| Frame::order(brick.0));
    bricks
}

/// Merges two sorted lists of bricks, giving each coordinate with what either list has there.
pub(super) fn merge<'a, A, B>(
    a: &'a [(IVec3, A)],
    b: &'a [(IVec3, B)],
) -> impl Iterator<Item = (IVec3, Option<&'a A>, Option<&'a B>)> {
    let (mut a, mut b) = (a.iter().peekable(), b.iter().peekable());
    std::iter::from_fn(move || {
        let at = a.peek().map(|a| a.0).into_iter().chain(b.peek().map(|b| b.0)).min_by_key(|&at| Frame::order(at))?;
        Some((at, a.next_if(|a| a.0 == at).map(|a| &a.1), b.next_if(|b| b.0 == at).map(|b| &b.1)))
    })
}
