//! Delta coding: a frame is stored as the bricks that differ from those of the frame before.

use std::io;
use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};
use glam::IVec3;

use super::frame::merge;
use super::{Brick, Frame, VOXELS, invalid, read_le};

/// For each grid, the bricks that are new, and with `None` those that are gone.
pub type Changes = [Vec<(IVec3, Option<Arc<Brick>>)>; 3];

/// Codes are delta-coded against the voxels this many places back: the neighbour along y, and then along z.
const STRIDES: [usize; 2] = [8, 64];
/// The most bytes that one change takes.
pub const CHANGE_BYTES: usize = size_of::<IVec3>() + 1 + 2 * size_of::<f32>() + VOXELS;

/// The changes that bring `kept` to within `tolerance` of `frame`, as a share of each grid's peak.
pub fn changes(kept: &Frame, frame: &Frame, tolerance: f32) -> Changes {
    std::array::from_fn(|role| {
        let allowed = tolerance * frame.0[role].iter().map(|brick| brick.1.peak()).fold(0.0, f32::max);
        let is_near = |old: &Brick, new: &Brick| {
            (old.mean - new.mean).abs() <= allowed
                && old.values().iter().zip(new.values()).all(|(old, new)| (old - new).abs() <= allowed)
        };
        let change = |(at, old, new): (IVec3, Option<&Arc<Brick>>, Option<&Arc<Brick>>)| match (old, new) {
            (Some(old), Some(new)) if is_near(old, new) => None,
            _ => Some((at, new.cloned())),
        };
        merge(&kept.0[role], &frame.0[role]).filter_map(change).collect()
    })
}

pub fn apply(before: &Frame, changes: &Changes) -> Frame {
    Frame(std::array::from_fn(|role| {
        let after = merge(&before.0[role], &changes[role]);
        let mut after: Vec<_> =
            after.filter_map(|(at, old, new)| Some((at, new.map_or(old, Option::as_ref)?.clone()))).collect();
        after.shrink_to_fit();
        after
    }))
}

pub fn encode(changes: &Changes) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(changes.iter().map(|grid| 4 + grid.len() * CHANGE_BYTES).sum());
    for grid in changes {
        let bricks = grid.iter().filter_map(|change| change.1.as_ref());
        bytes.extend((grid.len() as u32).to_le_bytes());
        grid.iter()
            .for_each(|(at, brick)| bytes.extend([bytes_of(at), &[brick.is_some().into()]].into_iter().flatten()));
        bricks.clone().for_each(|brick| bytes.extend(cast_slice::<f32, u8>(&[brick.low, brick.step])));
        for brick in bricks {
            let differences = |codes: [u8; VOXELS], stride: usize| {
                std::array::from_fn(|index| {
                    codes[index].wrapping_sub(index.checked_sub(stride).map_or(0, |before| codes[before]))
                })
            };
            bytes.extend(STRIDES.into_iter().fold(brick.codes, differences));
        }
    }
    bytes
}

pub fn decode(mut bytes: &[u8]) -> io::Result<Changes> {
    let (mut changes, bytes) = (Changes::default(), &mut bytes);
    for grid in &mut changes {
        let places = (0..read_le::<u32>(bytes)?).map(|_| Ok((read_le::<IVec3>(bytes)?, read_le::<u8>(bytes)? != 0)));
        let places = places.collect::<io::Result<Vec<_>>>()?;
        let ranges = places.iter().map(|place| place.1.then(|| read_le::<[f32; 2]>(bytes)).transpose());
        let ranges = ranges.collect::<io::Result<Vec<_>>>()?;
        let is_sound =
            |&[low, step]: &[f32; 2]| low.abs() < 2.0 * Brick::GREATEST && (0.0..Brick::GREATEST).contains(&step);
        if !places.is_sorted_by(|a, b| Frame::order(a.0) < Frame::order(b.0)) || !ranges.iter().flatten().all(is_sound)
        {
            return Err(invalid("its bricks are out of order or of range"));
        }
        for ((at, _), range) in places.into_iter().zip(ranges) {
            let brick = range.map(|[low, step]| {
                let mut codes: [u8; VOXELS] = read_le(bytes)?;
                for stride in STRIDES {
                    (stride..VOXELS).for_each(|index| codes[index] = codes[index].wrapping_add(codes[index - stride]));
                }
                io::Result::Ok(Arc::new(Brick::new(low, step, codes)))
            });
            grid.push((at, brick.transpose()?));
        }
    }
    Ok(changes)
}
