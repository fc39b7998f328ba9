//! `pluvia volume`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;
use pluvia::assets::internal::{Conversion, ConversionOptions, write_atomically};
use pluvia::assets::volume::{Quality, Role, VolumeFile};
use serde_json::{Value, json};

use crate::options::{point, spare};
use crate::report::{Reporter, count, progress, size, table};

/// A sequence that is wider than this many metres was probably made in other units.
const WIDEST_LIKELY: f64 = 200.0;

/// Converts and inspects smoke and fire
#[derive(clap::Subcommand)]
pub enum Volume {
    Convert(Convert),
    Info(Info),
    Set(Set),
    Export(Export),
}

impl Volume {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Convert(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Set(command) => command.run(),
            Self::Export(command) => command.run(),
        }
    }
}

/// What can be changed without converting again.
#[derive(clap::Args)]
struct Placing {
    /// The source's up axis [default: by the program that made it]
    #[arg(long, value_parser = PossibleValuesParser::new(["y", "z"]).map(|up| up.eq_ignore_ascii_case("z")), ignore_case = true)]
    up: Option<bool>,
    /// The source's unit: m, cm, mm, in, ft, or a number of metres [default: m]
    #[arg(long, value_name = "UNIT", value_parser = unit)]
    units: Option<f64>,
    /// Frames in a second [default: by the files' times, else 24]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
}

/// Turns OpenVDB files into one .pvol file
#[derive(clap::Args)]
pub struct Convert {
    /// A .vdb file, a folder of numbered ones, or a Blender cache
    #[arg(value_name = "FILE_OR_FOLDER")]
    input: PathBuf,
    /// The file to write [default: the input's name with .pvol]
    #[arg(long, value_name = "F.pvol")]
    out: Option<PathBuf>,
    /// How closely frames are kept
    #[arg(long, default_value = "standard", ignore_case = true, value_parser = named(Quality::ALL, Quality::name))]
    quality: Quality,
    /// Part of the name of the sequence, in a folder of several [default: the longest]
    #[arg(long, value_name = "NAME")]
    sequence: Option<String>,
    /// The numbers of the files to take, both included
    #[arg(long, value_name = "FIRST-LAST", value_parser = numbers)]
    frames: Option<RangeInclusive<u64>>,
    /// The grid that is smoke: a name, NAME[N] for one of several so named, or none [default: by its name]
    #[arg(long, value_name = "GRID")]
    density: Option<String>,
    /// Likewise, the grid that burns
    #[arg(long, value_name = "GRID")]
    flame: Option<String>,
    /// Likewise, the grid that colours the flame
    #[arg(long, value_name = "GRID")]
    temperature: Option<String>,
    #[command(flatten)]
    placing: Placing,
    /// Makes voxels this many times as wide
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=8))]
    coarsen: u32,
    /// Leaves a Blender cache at the corner of its domain, and does not read its config folder
    #[arg(long)]
    no_blender_origin: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// About how much memory the frames in progress may take
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    memory_mib: u32,
    /// Reads only the headers, and says what would be converted
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reporter: Reporter,
}

impl Convert {
    fn run(self) -> Result<()> {
        let whole = std::path::absolute(&self.input)?.components().collect::<PathBuf>();
        let out = self.out.unwrap_or_else(|| {
            if whole.is_dir() { whole.with_added_extension("pvol") } else { whole.with_extension("pvol") }
        });
        spare(&out, "pvol")?;
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build_global()?;
        let mut options = ConversionOptions::default();
        (options.quality, options.sequence, options.coarsen) = (self.quality, self.sequence, self.coarsen);
        (options.numbers, options.grids) =
            (self.frames.unwrap_or(0..=u64::MAX), [self.density, self.flame, self.temperature]);
        (options.z_up, options.scale, options.frame_rate) =
            (self.placing.up, self.placing.units.unwrap_or(1.0), self.placing.fps);
        (options.blender_origin, options.memory) = (!self.no_blender_origin, u64::from(self.memory_mib) << 20);
        let conversion = Conversion::plan(&self.input, options)?;
        let (mut warnings, (frames, empty)) = (conversion.warnings.clone(), conversion.frames());
        let warn = |warning: &String| tracing::warn!("{}: {warning}", self.input.display());
        warnings.iter().for_each(warn);
        if self.dry_run {
            let grids = conversion.header.grids().map(|(role, grid)| (role.name(), &grid.name));
            let roles: Vec<_> = grids.clone().map(|(role, name)| format!("{role} from {name:?}")).collect();
            let line = format!("would write {}: {}, with {}", out.display(), count(frames, "frame"), roles.join(", "));
            let grids: Value = grids.map(|(role, name)| json!({ "role": role, "name": name })).collect();
            return self
                .reporter
                .print(json!({ "dry_run": true, "frames": frames, "grids": grids, "warnings": warnings }), [line]);
        }

        let bar = progress(frames, "converting");
        let profile = conversion.write(&out, || bar.inc(1)).inspect_err(|_| bar.finish_and_clear())?;
        bar.finish_and_clear();
        let file = VolumeFile::open(&out)?;
        let ([low, high], (mut facts, mut lines)) = (file.header().bounds(), describe(&file)?);
        if (high - low).max_element() > WIDEST_LIKELY && self.placing.units.is_none() {
            warnings.push(format!(
                "it is {:.0} m across; `pluvia volume set --units cm` rescales it",
                (high - low).max_element()
            ));
            warnings.last().into_iter().for_each(warn);
        }
        let stages = profile.stages.iter().map(|(name, time)| (*name, time.as_secs_f64()));
        let times: Vec<_> = stages.clone().map(|(name, seconds)| format!("{name} {seconds:.3}")).collect();
        lines[0].insert_str(0, "wrote ");
        lines.extend((empty > 0).then(|| format!("it starts with {}", count(empty, "empty frame"))));
        lines.push(format!(
            "{} in {:.3} s: {}",
            size(profile.source_bytes),
            profile.total.as_secs_f64(),
            times.join(", ")
        ));
        facts["seconds"] = stages.chain([("total", profile.total.as_secs_f64())]).collect();
        (facts["dry_run"], facts["source_bytes"], facts["warnings"]) =
            (false.into(), profile.source_bytes.into(), warnings.into());
        self.reporter.print(facts, lines)
    }
}

/// Describes a .pvol file
#[derive(clap::Args)]
pub struct Info {
    #[arg(value_name = "F.pvol")]
    file: PathBuf,
    /// Reads every frame too, and fails at one that is damaged
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    reporter: Reporter,
}

impl Info {
    fn run(self) -> Result<()> {
        let file = VolumeFile::open(&self.file)?;
        file.each_frame().take(if self.check { usize::MAX } else { 0 }).try_for_each(|frame| frame.map(drop))?;
        let (facts, lines) = describe(&file)?;
        self.reporter.print(facts, lines)
    }
}

/// Changes a .pvol file's placement or frame rate, and none of its voxels
#[derive(clap::Args)]
pub struct Set {
    #[arg(value_name = "F.pvol")]
    file: PathBuf,
    #[command(flatten)]
    placing: Placing,
    /// Metres by which it is moved from the source's origin, with Y up
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    offset: Option<DVec3>,
    #[command(flatten)]
    reporter: Reporter,
}

impl Set {
    fn run(self) -> Result<()> {
        let (file, Placing { up, units, fps }) = (VolumeFile::open(&self.file)?, self.placing);
        let mut header = file.header().clone();
        ensure!(
            up.is_some() || units.or(fps).is_some() || self.offset.is_some(),
            "give --up, --units, --fps or --offset"
        );
        (header.z_up, header.scale) = (up.unwrap_or(header.z_up), units.unwrap_or(header.scale));
        (header.frame_rate, header.offset) = (fps.unwrap_or(header.frame_rate), self.offset.unwrap_or(header.offset));
        file.save_with(&self.file, &header)?;
        let (facts, lines) = describe(&VolumeFile::open(&self.file)?)?;
        self.reporter.print(facts, lines)
    }
}

/// Writes one grid of one frame as i,j,k,value, for each voxel that is not zero
#[derive(clap::Args)]
pub struct Export {
    #[arg(value_name = "F.pvol")]
    file: PathBuf,
    /// Counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
    /// The grid
    #[arg(long, default_value = "density", ignore_case = true, value_parser = named(Role::ALL, Role::name))]
    role: Role,
    /// The file to write
    #[arg(long, value_name = "F.csv")]
    out: PathBuf,
    #[command(flatten)]
    reporter: Reporter,
}

impl Export {
    fn run(self) -> Result<()> {
        spare(&self.out, "csv")?;
        let file = VolumeFile::open(&self.file)?;
        let has: Vec<_> = file.header().grids().map(|(role, _)| role.name()).collect();
        ensure!(
            has.contains(&self.role.name()),
            "{} has no {}; it has {}",
            self.file.display(),
            self.role.name(),
            has.join(" and ")
        );
        let (frame, mut voxels) = (file.frame(self.frame)?, 0);
        write_atomically(&self.out, |out| {
            writeln!(out, "i,j,k,value")?;
            frame
                .voxels(self.role)
                .inspect(|_| voxels += 1)
                .try_for_each(|(at, value)| writeln!(out, "{},{},{},{value}", at.x, at.y, at.z))
        })?;
        let out = self.out.display().to_string();
        self.reporter
            .print(json!({ "file": out, "voxels": voxels }), [format!("wrote {out}: {}", count(voxels, "voxel"))])
    }
}

fn describe(file: &VolumeFile) -> Result<(Value, Vec<String>)> {
    let (header, frames, path): (_, _, &Path) = (file.header(), file.frames(), file.path());
    let (bytes, [low, high]) = (path.metadata().with_context(|| path.display().to_string())?.len(), header.bounds());
    let (bricks, most) = (file.brick_counts().map(u64::from).sum::<u64>(), file.brick_counts().max().unwrap_or(0));
    let (duration, extent, up) =
        (f64::from(frames) / header.frame_rate, high - low, if header.z_up { "z" } else { "y" });
    let grids = header.grids().map(|(role, grid)| {
        let voxels = grid.voxels.map_or([0; 3], |[first, last]| (last - first + 1).into());
        (role.name(), grid, voxels, grid.source_from_index.matrix3.determinant().abs().cbrt() * header.scale)
    });
    let facts = json!({
        "file": path.display().to_string(), "bytes": bytes, "quality": file.quality().name(), "creator": header.creator,
        "frames": frames, "fps": header.frame_rate, "duration": duration, "bricks": bricks, "most_bricks": most,
        "up": up, "units": header.scale, "offset": header.offset.to_array(), "bounds": [low.to_array(), high.to_array()],
        "grids": grids.clone().map(|(role, grid, voxels, metres)| json!({
            "role": role, "name": grid.name, "voxels": voxels, "voxel_size": metres, "peak": grid.peak, "typical": grid.typical,
        })).collect::<Value>(),
    });
    let creator = if header.creator.is_empty() { "an unknown program" } else { &header.creator };
    let mut lines = vec![
        format!(
            "{}: {} at {} a second, {duration:.2} s",
            path.display(),
            count(frames as usize, "frame"),
            header.frame_rate
        ),
        format!(
            "{} at {} quality, from {} of bricks; at most {most} in a frame",
            size(bytes),
            file.quality().name(),
            size(512 * bricks)
        ),
        format!(
            "{:.2} × {:.2} × {:.2} m, from {low:.2}; made by {creator}, with {up} up and units of {} m",
            extent.x, extent.y, extent.z, header.scale
        ),
    ];
    let rows = grids.map(|(role, grid, [x, y, z], metres)| {
        [
            role.into(),
            grid.name.clone(),
            format!("{x} × {y} × {z}"),
            format!("{metres:.4} m"),
            format!("{:.4}", grid.peak),
        ]
    });
    lines.extend(table(["Role", "Grid", "Voxels", "Voxel", "Peak"], rows));
    Ok((facts, lines))
}

/// Reads one of a few names.
fn named<T: Copy + Send + Sync + 'static>(
    all: [T; 3],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let find =
        move |given: String| all.into_iter().find(|&one| name(one).eq_ignore_ascii_case(&given)).unwrap_or(all[0]);
    PossibleValuesParser::new(all.map(name)).map(find)
}

fn unit(text: &str) -> Result<f64> {
    let known = [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("in", 0.0254), ("ft", 0.3048)];
    let named = known.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())).map(|unit| unit.1);
    named.or(text.trim().parse().ok()).context("expected m, cm, mm, in, ft or a number of metres")
}

fn numbers(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| first <= last);
    ends.map(|(first, last)| first..=last).context("expected two numbers that rise, as in 10-48")
}
