//! Turns a sequence of `.vdb` files into a `.pvol` file.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::blender::Config;
use super::oddities::Oddities;
use super::roles::{self, Choice};
use super::vdb::{VdbFile, VdbGrid};
use super::{Frame, Grid, Header, Quality, Voxels, Writer, fault, maker, named, sequence};
use crate::atomic::write_atomically;
use crate::{Error, Result, limits};

/// That of a source which does not say.
const FRAME_RATE: f64 = 24.0;
/// About how many times its size on the disk a frame takes while it is converted.
const EXPANSION: u64 = 8;
/// Frames in a batch, for each thread. With more than one, no thread waits long for the largest.
const FRAMES_FOR_A_THREAD: usize = 4;

/// How to convert. What is `None` is worked out from the files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConversionOptions {
    /// How closely frames are kept.
    pub quality: Quality,
    /// Part of the name of the sequence to take, from a folder of several. By default, the longest.
    pub sequence: Option<String>,
    /// The numbers of the files to take.
    pub numbers: RangeInclusive<u64>,
    /// The grid for each [`Role`](super::Role): a name, `name[n]` for the nth of that name from zero, or `none`. Grids
    /// that share a name are otherwise united.
    pub grids: [Option<String>; 3],
    /// Whether the source has Z up.
    pub z_up: Option<bool>,
    /// Metres in one of the source's units.
    pub scale: f64,
    /// Frames in a second.
    pub frame_rate: Option<f64>,
    /// Makes voxels this many times as wide.
    pub coarsen: u32,
    /// Whether a Blender cache is placed by its `config` folder.
    pub blender_origin: bool,
    /// About how many bytes the frames in progress may take. One is always in progress.
    pub memory: u64,
}

impl Default for ConversionOptions {
    fn default() -> Self {
        let (quality, sequence, grids, z_up, frame_rate) = Default::default();
        let (numbers, memory) = (0..=u64::MAX, 2 << 30);
        Self {
            quality,
            sequence,
            numbers,
            grids,
            z_up,
            scale: 1.0,
            frame_rate,
            coarsen: 1,
            blender_origin: true,
            memory,
        }
    }
}

/// What a conversion found, and where its time went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConversionReport {
    /// By the clock.
    pub total: Duration,
    /// Each stage. The first three are summed over all threads, and the rest are by the clock.
    pub stages: Vec<(&'static str, Duration)>,
    /// Bytes in the source's files.
    pub source_bytes: u64,
    /// The values that cannot be drawn.
    pub warnings: Vec<String>,
}

/// One of a sequence's files.
struct SourceFrame {
    file: VdbFile,
    config: Option<Config>,
    bytes: u64,
}

/// What the threads that read frames add up.
#[derive(Default)]
struct Tally {
    /// On the disk, decoding and quantising.
    times: [Duration; 3],
    oddities: [Oddities; 3],
}

/// A sequence whose files have been found and whose headers have been read.
pub struct Conversion {
    /// What the file will say of itself, less what is only known from its frames.
    pub header: Header,
    /// What is odd about the sequence, such as gaps.
    pub warnings: Vec<String>,
    /// The grids that play no role, each with its type.
    pub unused: Vec<String>,
    input: PathBuf,
    options: ConversionOptions,
    frames: Vec<SourceFrame>,
    choices: [Option<Choice>; 3],
}

impl Conversion {
    /// `input` is a `.vdb` file, or a folder of numbered ones.
    pub fn plan(input: impl AsRef<Path>, options: ConversionOptions) -> Result<Self> {
        let (input, mut warnings) = (input.as_ref(), vec![]);
        let numbered = sequence::find(input, options.sequence.as_deref(), &options.numbers, &mut warnings)?;
        limits::check(numbered.len(), limits::VOLUME_FRAMES, "frames").map_err(|cause| Error::content(input, cause))?;
        let files: Vec<_> = numbered.par_iter().map(|file| VdbFile::open(&file.1)).collect();
        let files = files.into_iter().collect::<Result<Vec<_>>>()?;
        let choices = roles::choose(&files, &options.grids).map_err(|cause| Error::content(input, cause))?;
        let unused = roles::unused(&files, &choices);

        let creator = maker::creator(&files);
        let frame_rate = options.frame_rate.or_else(|| maker::frame_rate(&files, &numbered));
        let mut header = Header::new(frame_rate.unwrap_or(FRAME_RATE));
        (header.z_up, header.scale) = (options.z_up.unwrap_or(maker::has_z_up(&creator)), options.scale);
        let is_placed = options.blender_origin && Config::path(&numbered[0].1, numbered[0].0).exists();
        if !is_placed && options.blender_origin && creator == "Blender" {
            warnings.push("the cache has no config folder beside it, so its origin is the corner of its domain".into());
        }
        header.creator = creator;
        let frame = |(file, (number, path)): (VdbFile, (u64, PathBuf))| {
            let config = is_placed.then(|| Config::read(&Config::path(&path, number))).transpose()?;
            Ok(SourceFrame { file, config, bytes: path.metadata().map_or(0, |found| found.len()) })
        };
        let frames = files.into_iter().zip(numbered).map(frame).collect::<Result<Vec<_>>>()?;

        // Each role keeps the lattice of the first of its finest grids that holds anything.
        let coarsen = f64::from(options.coarsen.max(1));
        let coarse = DAffine3::from_translation(DVec3::splat((coarsen - 1.0) / 2.0))
            * DAffine3::from_scale(DVec3::splat(coarsen));
        header.grids = choices.each_ref().map(|choice| {
            let grids = frames.iter().flat_map(|SourceFrame { file, config, .. }| {
                choice.iter().flat_map(|choice| choice.grids(file)).map(move |grid| (grid, config))
            });
            let coarseness = |placed: DAffine3| (8.0 * placed.matrix3.determinant().abs().log2()).round() as i32;
            grids
                .min_by_key(|(grid, config)| (grid.is_empty(), coarseness(place(grid, config))))
                .map(|(grid, config)| Grid::new(&grid.name, place(grid, config) * coarse))
        });
        header.check().map_err(|cause| named(input, cause))?;
        Ok(Self { header, warnings, unused, input: input.into(), options, frames, choices })
    }

    /// How many frames there are, and how many of them are empty at the start.
    pub fn frames(&self) -> (usize, usize) {
        let is_empty =
            |file| self.choices.iter().flatten().flat_map(|choice| choice.grids(file)).all(VdbGrid::is_empty);
        (self.frames.len(), self.frames.iter().take_while(|frame| is_empty(&frame.file)).count())
    }

    /// Writes the file, which appears whole or not at all. It uses rayon's threads, and tells `progress` of each frame.
    pub fn write(&self, out: impl AsRef<Path>, progress: impl Fn() + Sync) -> Result<ConversionReport> {
        let (start, tally, mut writing) = (Instant::now(), Mutex::<Tally>::default(), Default::default());
        let mut refusal = None;
        let written = write_atomically(out, |out| {
            let mut writer = Writer::new(out, self.header.clone(), self.options.quality)?;
            for batch in self.batches() {
                let read = |frame| self.read(frame, &tally).inspect(|_| progress());
                match batch.par_iter().with_max_len(1).map(read).collect() {
                    Ok(frames) => writer.write(frames)?,
                    Err(error) => return Err(std::io::Error::other(refusal.insert(error).to_string())),
                }
            }
            writing = writer.times;
            let is_empty = writer.is_empty();
            writer.finish().map(drop).map_err(|cause| match self.warnings_of(&lock(&tally)).join("; ") {
                why if is_empty && !why.is_empty() => fault(format!("{cause}: {why}")),
                _ => cause,
            })
        });
        written.map_err(|error| match error {
            Error::Write { cause, .. } if cause.kind() == std::io::ErrorKind::InvalidData => named(&self.input, cause),
            error => refusal.unwrap_or(error),
        })?;
        let (tally, names) = (lock(&tally), ["disk", "decoding", "quantising", "deltas", "packing", "writing"]);
        Ok(ConversionReport {
            total: start.elapsed(),
            stages: names.into_iter().zip(tally.times.into_iter().chain(writing)).collect(),
            source_bytes: self.frames.iter().map(|frame| frame.bytes).sum(),
            warnings: self.warnings_of(&tally),
        })
    }

    /// Runs of frames that keep every thread busy, within the memory that is allowed.
    fn batches(&self) -> impl Iterator<Item = &[SourceFrame]> {
        let mut rest = &self.frames[..];
        std::iter::from_fn(move || {
            let mut bytes = 0;
            let fits = |frame: &&SourceFrame| {
                bytes += frame.bytes * EXPANSION;
                bytes <= self.options.memory
            };
            let count = rest.iter().take(FRAMES_FOR_A_THREAD * rayon::current_num_threads()).take_while(fits).count();
            rest.split_off(..count.max(1))
        })
    }

    fn read(&self, SourceFrame { file, config, .. }: &SourceFrame, tally: &Mutex<Tally>) -> Result<Frame> {
        let mut since = Instant::now();
        let mut charge =
            |stage: usize| lock(tally).times[stage] += std::mem::replace(&mut since, Instant::now()).elapsed();
        let mut grids: [Voxels; 3] = Default::default();
        for (role, lattice) in self.header.grids() {
            for grid in self.choices[role as usize].iter().flat_map(|choice| choice.grids(file)) {
                let bytes = file.fetch(grid)?;
                charge(0);
                let mut voxels = file.decode(grid, &bytes)?;
                let oddities = Oddities::find(&mut voxels);
                lock(tally).oddities[role as usize].add(oddities);
                let mapped = voxels.mapped(lattice.source_from_index.inverse() * place(grid, config));
                mapped
                    .and_then(|mapped| grids[role as usize].unite(mapped))
                    .map_err(|cause| named(&file.path, cause))?;
                charge(1);
            }
        }
        let frame = grids.into();
        charge(2);
        Ok(frame)
    }

    fn warnings_of(&self, tally: &Tally) -> Vec<String> {
        self.header.grids().flat_map(|(role, grid)| tally.oddities[role as usize].warnings(role, &grid.name)).collect()
    }
}

fn lock(tally: &Mutex<Tally>) -> MutexGuard<'_, Tally> {
    tally.lock().unwrap_or_else(PoisonError::into_inner)
}

fn place(grid: &VdbGrid, config: &Option<Config>) -> DAffine3 {
    config.map_or(grid.source_from_index.unwrap_or_default(), |config| config.source_from_index(grid))
}
