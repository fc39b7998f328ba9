//! Turns a sequence of `.vdb` files into a `.pvol` file.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::blender::Config;
use super::roles::{self, Choice};
use super::vdb::{VdbFile, VdbGrid};
use super::{Frame, Grid, Header, Quality, Voxels, Writer, named, sequence};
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

/// Where a conversion's time went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConversionReport {
    /// By the clock.
    pub total: Duration,
    /// Each stage. The first three are summed over all threads, and the rest are by the clock.
    pub stages: Vec<(&'static str, Duration)>,
    /// Bytes in the source's files.
    pub source_bytes: u64,
    /// Bytes in their grids that were used.
    pub decoded_bytes: u64,
}

/// A sequence whose files have been found and whose headers have been read.
pub struct Conversion {
    /// What the file will say of itself, less what is only known from its frames.
    pub header: Header,
    /// What is odd about the sequence, such as gaps.
    pub warnings: Vec<String>,
    input: PathBuf,
    options: ConversionOptions,
    frames: Vec<(VdbFile, Option<Config>, u64)>,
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

        let creator = creator(&files);
        let is_z_up = ["blender", "embergen", "3ds", "unreal"].iter().any(|name| creator.to_lowercase().contains(name));
        let mut header =
            Header::new(options.frame_rate.or_else(|| frame_rate(&files, &numbered)).unwrap_or(FRAME_RATE));
        (header.z_up, header.scale) = (options.z_up.unwrap_or(is_z_up), options.scale);
        let is_placed = options.blender_origin && Config::path(&numbered[0].1, numbered[0].0).exists();
        if !is_placed && options.blender_origin && creator == "Blender" {
            warnings.push("the cache has no config folder beside it, so its origin is the corner of its domain".into());
        }
        header.creator = creator;
        let frame = |(file, (number, path)): (VdbFile, (u64, PathBuf))| {
            let config = is_placed.then(|| Config::read(&Config::path(&path, number))).transpose()?;
            Ok((file, config, path.metadata().map_or(0, |found| found.len())))
        };
        let frames = files.into_iter().zip(numbered).map(frame).collect::<Result<Vec<_>>>()?;

        // Each role keeps the lattice of the first of its finest grids that holds anything.
        let coarsen = f64::from(options.coarsen.max(1));
        let coarse = DAffine3::from_translation(DVec3::splat((coarsen - 1.0) / 2.0))
            * DAffine3::from_scale(DVec3::splat(coarsen));
        header.grids = choices.each_ref().map(|choice| {
            let grids = frames.iter().flat_map(|(file, config, _)| {
                choice.iter().flat_map(|choice| choice.grids(file)).map(move |grid| (grid, config))
            });
            let coarseness = |placed: DAffine3| (8.0 * placed.matrix3.determinant().abs().log2()).round() as i32;
            grids
                .min_by_key(|(grid, config)| (grid.is_empty(), coarseness(place(grid, config))))
                .map(|(grid, config)| Grid::new(&grid.name, place(grid, config) * coarse))
        });
        header.check().map_err(|cause| named(input, cause))?;
        Ok(Self { header, warnings, input: input.into(), options, frames, choices })
    }

    /// How many frames there are, and how many of them are empty at the start.
    pub fn frames(&self) -> (usize, usize) {
        let is_empty =
            |file| self.choices.iter().flatten().flat_map(|choice| choice.grids(file)).all(VdbGrid::is_empty);
        (self.frames.len(), self.frames.iter().take_while(|frame| is_empty(&frame.0)).count())
    }

    /// Writes the file, which appears whole or not at all. It uses rayon's threads, and tells `progress` of each frame.
    pub fn write(&self, out: impl AsRef<Path>, progress: impl Fn() + Sync) -> Result<ConversionReport> {
        let (start, reading, mut writing) = (Instant::now(), Mutex::default(), Default::default());
        let mut refusal = None;
        let written = write_atomically(out, |out| {
            let (mut writer, mut rest) =
                (Writer::new(out, self.header.clone(), self.options.quality)?, &self.frames[..]);
            while !rest.is_empty() {
                let sums =
                    rest.iter().scan(0, |sum, frame| Some(*sum + frame.2 * EXPANSION).inspect(|next| *sum = *next));
                let fitting = sums
                    .take(FRAMES_FOR_A_THREAD * rayon::current_num_threads())
                    .filter(|&sum| sum <= self.options.memory);
                let batch;
                (batch, rest) = rest.split_at(fitting.count().max(1));
                let read =
                    |(file, config, _): &(VdbFile, _, _)| self.read(file, config, &reading).inspect(|_| progress());
                match batch.par_iter().with_max_len(1).map(read).collect() {
                    Ok(frames) => writer.write(frames)?,
                    Err(error) => return Err(std::io::Error::other(refusal.insert(error).to_string())),
                }
            }
            writing = writer.times;
            writer.finish().map(drop)
        });
        written.map_err(|error| match error {
            Error::Write { cause, .. } if cause.kind() == std::io::ErrorKind::InvalidData => named(&self.input, cause),
            error => refusal.unwrap_or(error),
        })?;
        let (times, decoded_bytes): ([Duration; 3], u64) = reading.into_inner().unwrap_or_default();
        let names = ["disk", "decoding", "quantising", "deltas", "packing", "writing"];
        let stages = names.into_iter().zip(times.into_iter().chain(writing)).collect();
        Ok(ConversionReport {
            total: start.elapsed(),
            stages,
            source_bytes: self.frames.iter().map(|frame| frame.2).sum(),
            decoded_bytes,
        })
    }

    fn read(&self, file: &VdbFile, config: &Option<Config>, spent: &Mutex<([Duration; 3], u64)>) -> Result<Frame> {
        let charge = |stage: usize, since: Instant, bytes: usize| {
            spent.lock().into_iter().for_each(|mut spent| {
                (spent.0[stage], spent.1) = (spent.0[stage] + since.elapsed(), spent.1 + bytes as u64)
            });
            Instant::now()
        };
        let mut grids: [Voxels; 3] = Default::default();
        for ((voxels, choice), lattice) in grids.iter_mut().zip(&self.choices).zip(&self.header.grids) {
            let Some((choice, lattice)) = choice.as_ref().zip(lattice.as_ref()) else { continue };
            for grid in choice.grids(file) {
                let (start, bytes) = (Instant::now(), file.fetch(grid)?);
                let (start, map) =
                    (charge(0, start, bytes.len()), lattice.source_from_index.inverse() * place(grid, config));
                let united = file.decode(grid, &bytes)?.mapped(map).and_then(|mapped| voxels.unite(mapped));
                united.map_err(|cause| named(&file.path, cause))?;
                charge(1, start, 0);
            }
        }
        let (start, frame) = (Instant::now(), grids.into());
        charge(2, start, 0);
        Ok(frame)
    }
}

fn place(grid: &VdbGrid, config: &Option<Config>) -> DAffine3 {
    config.map_or(grid.source_from_index.unwrap_or_default(), |config| config.source_from_index(grid))
}

/// Blender's caches and EmberGen's files do not name their maker, but each has metadata of its own.
fn creator(files: &[VdbFile]) -> String {
    let guess = |grid: &VdbGrid| match grid.metadata.value::<glam::IVec3>("file_base_resolution", "vec3i") {
        Some(_) => Some("Blender".to_owned()),
        None => simulation_time(grid).map(|_| "EmberGen".to_owned()),
    };
    let named = files.iter().find_map(|file| file.metadata.text("creator"));
    named.or_else(|| files.iter().flat_map(|file| &file.grids).find_map(guess)).unwrap_or_default()
}

fn simulation_time(grid: &VdbGrid) -> Option<f64> {
    let metadata = &grid.metadata;
    metadata.value::<f32>("simulation_time", "float").map(f64::from).or(metadata.value("simulation_time", "double"))
}

/// From the times of the first two frames that have one.
fn frame_rate(files: &[VdbFile], numbered: &sequence::Files) -> Option<f64> {
    let mut timed =
        files.iter().zip(numbered).filter_map(|(file, named)| Some((simulation_time(file.grids.first()?)?, named.0)));
    let (first, second) = (timed.next()?, timed.next()?);
    Some((100.0 * (second.1 - first.1) as f64 / (second.0 - first.0)).round() / 100.0)
        .filter(|rate| (1.0..=1000.0).contains(rate))
}
