//! Writes a `.pvol` file, a few frames at a time.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::directory::{Directory, Entry, MAGIC, VERSION};
use super::voxels::check_count;
use super::{BRICK_SIDE, Frame, Grid, Header, Quality, codec, invalid};
use crate::geometry::union_of_boxes;
use crate::limits::VOLUME_FRAMES;

/// Higher levels save only a few per cent, at several times the cost.
const ZSTANDARD_LEVEL: i32 = 1;

/// Writes frames in order. It holds only the last of them.
pub struct Writer<W> {
    out: W,
    directory: Directory,
    /// The last frame as a reader will decode it, which the next is compared with.
    kept: Frame,
    /// The sums of each grid's values, and of their squares.
    sums: [[f64; 2]; 3],
    /// Wall-clock time spent finding changes, compressing them and writing.
    pub(super) times: [Duration; 3],
}

impl<W: Write> Writer<W> {
    /// Starts a file. A frame's grids are left out where `header` has none.
    pub fn new(mut out: W, mut header: Header, quality: Quality) -> io::Result<Self> {
        header.grids = header.grids.map(|grid| grid.map(|grid| Grid::new(grid.name, grid.source_from_index)));
        header.check()?;
        out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        let (kept, sums, times) = Default::default();
        Ok(Self { out, directory: Directory { header, quality, entries: vec![] }, kept, sums, times })
    }

    /// Adds frames. Those that are given together are packed in parallel.
    pub fn write(&mut self, frames: Vec<Frame>) -> io::Result<()> {
        let (start, quality, first) = (Instant::now(), self.directory.quality, self.directory.entries.len());
        if first + frames.len() > VOLUME_FRAMES {
            return Err(invalid(format!("it has over the limit of {VOLUME_FRAMES} frames")));
        }
        let (tolerance, keys) = [(0.02, 60), (0.004, 30), (0.0, 10)][quality as usize];
        let mut changed = vec![];
        for (index, mut frame) in (first..).zip(frames) {
            for (bricks, grid) in frame.0.iter_mut().zip(&self.directory.header.grids) {
                bricks.retain(|_| grid.is_some());
                check_count(bricks.len() as f64)?;
            }
            if index % keys == 0 {
                self.kept = Frame::default();
            }
            let changes = codec::changes(&self.kept, &frame, tolerance);
            self.kept = codec::apply(&self.kept, &changes);
            self.update_statistics()?;
            changed.push((changes, self.kept.brick_count() as u32, (index - index % keys) as u32));
        }
        let compared = Instant::now();
        let pack = |(changes, bricks, key): (codec::Changes, u32, u32)| {
            let (mut bytes, mut plain_bytes) = (codec::encode(&changes), 0);
            if quality != Quality::Draft {
                (plain_bytes, bytes) = (bytes.len() as u32, zstd::bulk::compress(&bytes, ZSTANDARD_LEVEL)?);
            }
            let (stored_bytes, checksum) = (bytes.len() as u32, crc32fast::hash(&bytes));
            Ok((Entry { stored_bytes, plain_bytes, checksum, bricks, key }, bytes))
        };
        let packed = changed.into_par_iter().map(pack).collect::<io::Result<Vec<_>>>()?;
        let writing = Instant::now();
        for (entry, bytes) in packed {
            self.out.write_all(&bytes)?;
            self.directory.entries.push(entry);
        }
        let spent = [compared - start, writing - compared, writing.elapsed()];
        self.times = std::array::from_fn(|part| self.times[part] + spent[part]);
        Ok(())
    }

    /// Writes the directory, and returns the finished header.
    pub fn finish(mut self) -> io::Result<Header> {
        if self.directory.header.grids().all(|(_, grid)| grid.voxels.is_none()) {
            return Err(invalid("every frame is empty"));
        }
        self.out.write_all(&self.directory.encode())?;
        Ok(self.directory.header)
    }

    /// Adds the last frame to the grids' bounds and statistics. It uses the frame as stored, so the bounds are exactly
    /// those that are read back.
    fn update_statistics(&mut self) -> io::Result<()> {
        let grids = self.directory.header.grids.iter_mut().zip(&self.kept.0).zip(&mut self.sums);
        for ((grid, bricks), [sum, squares]) in grids {
            let Some(grid) = grid else { continue };
            for &(at, ref brick) in bricks {
                let corner = at * BRICK_SIDE;
                // Only a brick that reaches past the bounds can widen them.
                if grid.voxels.is_none_or(|[low, high]| (corner.cmplt(low) | (corner + 7).cmpgt(high)).any()) {
                    grid.voxels = union_of_boxes(brick.voxels(at).map(|voxel| [voxel.0; 2]).chain(grid.voxels));
                }
                grid.peak = grid.peak.max(brick.peak());
                (*sum, *squares) = (*sum + f64::from(brick.mean.abs()), *squares + f64::from(brick.mean_square));
            }
            grid.typical = ((*squares / *sum) as f32).min(grid.peak);
        }
        self.directory.header.check()
    }
}
