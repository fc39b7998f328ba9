//! Turns a sequence of `.vdb` files into a `.pvol` file.

mod blender;
mod creator;
mod numbering;
mod roles;
mod sequence;
mod value_range;
mod vdb;

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use self::blender::Config;
use self::roles::Choice;
use self::sequence::FrameFiles;
use self::value_range::ValueRange;
use self::vdb::{VdbFile, VdbGrid};
use super::{Frame, Grid, Header, Quality, Role, Voxels, Writer, invalid, with_path};
use crate::io::write_atomically;
use crate::{Error, Result, limits};

/// The frame rate of a source that does not give one.
const FRAME_RATE: f64 = 24.0;
/// About how many times its size on the disk a frame takes while it is converted.
const EXPANSION: u64 = 8;
/// Frames in a batch, for each thread. With more than one, no thread waits long for the largest.
const FRAMES_FOR_A_THREAD: usize = 4;

/// How to convert. What is `None` is taken from `replaced`, or else worked out from the files.
#[derive(Clone, Debug)]
pub struct ConversionOptions {
    /// How closely frames are kept.
    pub quality: Quality,
    /// Part of the name of the sequence to take, from a folder of several. By default, the longest.
    pub sequence: Option<String>,
    /// The numbers of the files to take.
    pub numbers: RangeInclusive<f64>,
    /// The grid for each [`Role`]: a name, `name[n]` for the nth of that name from zero, or `none`. Grids
    /// that share a name are otherwise united.
    pub grids: [Option<String>; 3],
    /// Whether the source has Z up.
    pub z_up: Option<bool>,
    /// Metres in one of the source's units.
    pub scale: Option<f64>,
    /// Frames in a second.
    pub frame_rate: Option<f64>,
    /// The header of an earlier conversion, whose placement and frame rate are kept.
    pub replaced: Option<Header>,
    /// Makes voxels this many times as wide.
    pub coarsen: u32,
    /// Whether a Blender cache is placed by its `config` folder.
    pub blender_origin: bool,
    /// About how many bytes the frames in progress may take. One is always in progress.
    pub memory: u64,
}

impl Default for ConversionOptions {
    fn default() -> Self {
        Self {
            quality: Quality::default(),
            sequence: None,
            numbers: f64::MIN..=f64::MAX,
            grids: Default::default(),
            z_up: None,
            scale: None,
            frame_rate: None,
            replaced: None,
            coarsen: 1,
            blender_origin: true,
            memory: 2 << 30,
        }
    }
}

impl ConversionOptions {
    /// The header, with no grids yet, for a source that `creator` made at `own_rate` frames a second.
    fn header(&self, creator: String, own_rate: f64) -> Header {
        let mut header = Header::new(own_rate);
        (header.z_up, header.creator) = (creator::has_z_up(&creator), creator);
        if let Some(old) = &self.replaced {
            (header.frame_rate, header.scale, header.offset) = (old.frame_rate, old.scale, old.offset);
            // The old up axis is kept only if the user chose it, that is, if it differs from its program's default.
            if old.z_up != creator::has_z_up(&old.creator) {
                header.z_up = old.z_up;
            }
        }
        (header.z_up, header.scale) = (self.z_up.unwrap_or(header.z_up), self.scale.unwrap_or(header.scale));
        header.frame_rate = self.frame_rate.unwrap_or(header.frame_rate);
        header
    }
}

/// A conversion's warnings and timings.
#[derive(Clone, Debug)]
pub struct ConversionReport {
    /// Wall-clock time.
    pub total: Duration,
    /// The time of each stage. The first three are summed over all threads, and the rest are wall-clock times.
    pub stages: Vec<(&'static str, Duration)>,
    /// Bytes in the source's files.
    pub source_bytes: u64,
    /// Warnings about values that cannot be drawn.
    pub warnings: Vec<String>,
}

/// The files of one of a sequence's frames.
struct SourceFrame {
    number: f64,
    files: Vec<VdbFile>,
    config: Option<Config>,
    bytes: u64,
}

impl SourceFrame {
    fn open(FrameFiles { number, paths }: &FrameFiles) -> Result<Self> {
        let files = paths.iter().map(|path| VdbFile::open(path)).collect::<Result<_>>()?;
        let bytes = paths.iter().map(|path| path.metadata().map_or(0, |found| found.len())).sum();
        Ok(Self { number: *number, files, config: None, bytes })
    }

    /// The grids that `choices` take, each with its file.
    fn grids<'a>(&'a self, choices: &'a [Option<Choice>]) -> impl Iterator<Item = (&'a VdbFile, &'a VdbGrid)> {
        let of_choice = |choice: &'a Choice| {
            self.files.iter().flat_map(move |file| choice.grids(file).map(move |grid| (file, grid)))
        };
        choices.iter().flatten().flat_map(of_choice)
    }

    fn config_path(&self) -> PathBuf {
        Config::path(&self.files[0].path, self.number)
    }

    fn place(&self, grid: &VdbGrid) -> DAffine3 {
        self.config.map_or(grid.source_from_index.unwrap_or_default(), |config| config.source_from_index(grid))
    }
}

/// Totals over all the threads that read frames.
#[derive(Default)]
struct Totals {
    /// Time spent reading the disk, decoding and quantising.
    times: [Duration; 3],
    ranges: [ValueRange; 3],
}

/// A sequence whose files have been found and whose headers have been read.
pub struct Conversion {
    /// The header to be written, without the bounds and statistics that only the frames give.
    pub header: Header,
    /// Warnings about the sequence, such as gaps.
    pub warnings: Vec<String>,
    /// The grids that play no role, each with its type.
    pub unused: Vec<String>,
    input: PathBuf,
    options: ConversionOptions,
    frames: Vec<SourceFrame>,
    choices: [Option<Choice>; 3],
}

impl Conversion {
    /// Finds the files and reads their headers. `input` is a `.vdb` file, or a folder of numbered ones.
    pub fn plan(input: impl AsRef<Path>, options: ConversionOptions) -> Result<Self> {
        let (input, mut warnings) = (input.as_ref(), vec![]);
        let numbered = sequence::find(input, options.sequence.as_deref(), &options.numbers, &mut warnings)?;
        limits::check(numbered.len(), limits::VOLUME_FRAMES, "frames").map_err(|cause| Error::content(input, cause))?;
        let frames: Vec<_> = numbered.par_iter().map(SourceFrame::open).collect();
        let mut frames = frames.into_iter().collect::<Result<Vec<_>>>()?;
        let files: Vec<_> = frames.iter().flat_map(|frame| &frame.files).collect();
        let choices = roles::choose(&files, &options.grids).map_err(|cause| Error::content(input, cause))?;
        let unused = roles::unused(&files, &choices);

        let own_rate = creator::frame_rate(frames.iter().map(|frame| (frame.number, &frame.files[0])));
        let mut header =
            options.header(creator::name(&files), own_rate.unwrap_or(FRAME_RATE) * sequence::substeps(&numbered));
        if options.blender_origin && frames.iter().any(|frame| frame.config_path().exists()) {
            for index in 0..frames.len() {
                let (frame, first) = (&frames[index], frames[0].config.as_ref());
                frames[index].config = Some(Config::read(&frame.config_path(), first, frame.grids(&choices))?);
            }
        } else if options.blender_origin && header.creator == "Blender" {
            warnings.push("the cache has no config folder beside it, so its origin is the corner of its domain".into());
        }

        // Each role keeps the lattice of the first of its finest grids that holds anything.
        let coarsen = f64::from(options.coarsen.max(1));
        let coarse = DAffine3::from_translation(DVec3::splat((coarsen - 1.0) / 2.0))
            * DAffine3::from_scale(DVec3::splat(coarsen));
        header.grids = choices.each_ref().map(|choice| {
            let grids = frames
                .iter()
                .flat_map(|frame| frame.grids(std::slice::from_ref(choice)).map(|(_, grid)| (grid, frame.place(grid))));
            let coarseness = |placed: &DAffine3| (8.0 * placed.matrix3.determinant().abs().log2()).round() as i32;
            grids
                .min_by_key(|(grid, placed)| (grid.is_empty(), coarseness(placed)))
                .map(|(grid, placed)| Grid::new(&grid.name, placed * coarse))
        });
        header.check().map_err(|cause| with_path(input, cause))?;
        let conversion = Self { header, warnings, unused, input: input.into(), options, frames, choices };
        match conversion.frames() {
            (all, empty) if empty == all => Err(with_path(input, conversion.nothing_to_draw(&Totals::default()))),
            _ => Ok(conversion),
        }
    }

    /// How many frames there are, and how many at the start have no smoke or flame.
    pub fn frames(&self) -> (usize, usize) {
        let is_empty = |frame: &&SourceFrame| frame.grids(&self.choices[..2]).all(|(_, grid)| grid.is_empty());
        (self.frames.len(), self.frames.iter().take_while(is_empty).count())
    }

    /// Writes the file, which appears whole or not at all. It uses rayon's threads, and tells `progress` of each frame.
    pub fn write(&self, out: impl AsRef<Path>, progress: impl Fn() + Sync) -> Result<ConversionReport> {
        let (start, totals, mut writing) = (Instant::now(), Mutex::<Totals>::default(), Default::default());
        let written = write_atomically(out, |out| {
            let mut writer = Writer::new(out, self.header.clone(), self.options.quality)?;
            for batch in self.batches() {
                let read = |frame| self.read(frame, &totals).inspect(|_| progress());
                let frames = batch.par_iter().with_max_len(1).map(read).collect::<Result<_>>();
                writer.write(frames.map_err(io::Error::other)?)?;
            }
            writing = writer.times;
            let totals = lock(&totals);
            if !totals.ranges[..2].iter().any(|ranges| ranges.is_visible()) {
                return Err(self.nothing_to_draw(&totals));
            }
            writer.finish().map(drop)
        });
        written.map_err(|error| match error {
            Error::Write { cause, .. } if cause.kind() == io::ErrorKind::InvalidData => with_path(&self.input, cause),
            // A frame that could not be read has an error of its own.
            Error::Write { path, cause } => cause.downcast().unwrap_or_else(|cause| Error::Write { path, cause }),
            error => error,
        })?;
        let (totals, names) = (lock(&totals), ["disk", "decoding", "quantising", "deltas", "packing", "writing"]);
        let warnings = |(role, grid): (Role, &Grid)| totals.ranges[role as usize].warnings(role, &grid.name);
        Ok(ConversionReport {
            total: start.elapsed(),
            stages: names.into_iter().zip(totals.times.into_iter().chain(writing)).collect(),
            source_bytes: self.frames.iter().map(|frame| frame.bytes).sum(),
            warnings: self.header.grids().flat_map(warnings).collect(),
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

    fn read(&self, frame: &SourceFrame, totals: &Mutex<Totals>) -> Result<Frame> {
        let mut since = Instant::now();
        let mut charge =
            |stage: usize| lock(totals).times[stage] += std::mem::replace(&mut since, Instant::now()).elapsed();
        let mut grids: [Voxels; 3] = Default::default();
        for (role, lattice) in self.header.grids() {
            for (file, grid) in frame.grids(std::slice::from_ref(&self.choices[role as usize])) {
                let bytes = file.fetch(grid)?;
                charge(0);
                let mut voxels = file.decode(grid, &bytes)?;
                let ranges = ValueRange::find(&mut voxels);
                lock(totals).ranges[role as usize].add(ranges);
                let resampled = voxels.resampled(lattice.source_from_index.inverse() * frame.place(grid));
                resampled
                    .and_then(|resampled| grids[role as usize].unite(resampled))
                    .map_err(|cause| with_path(&file.path, cause))?;
                charge(1);
            }
        }
        let frame = grids.into();
        charge(2);
        Ok(frame)
    }

    /// The error for a sequence with no visible voxel. Temperature only colours a flame, so it does not count.
    fn nothing_to_draw(&self, totals: &Totals) -> io::Error {
        let drawn = self.header.grids().filter(|(role, _)| *role != Role::Temperature);
        let mut causes: Vec<_> =
            drawn.map(|(role, grid)| totals.ranges[role as usize].cause(role, &grid.name)).collect();
        causes.extend((!self.unused.is_empty()).then(|| format!("it also holds {}", self.unused.join(", "))));
        invalid(format!("every frame is empty: {}", causes.join("; ")))
    }
}

fn lock(totals: &Mutex<Totals>) -> MutexGuard<'_, Totals> {
    totals.lock().unwrap_or_else(PoisonError::into_inner)
}
