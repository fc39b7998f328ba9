//! `pluvia volume convert`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pluvia_assets::volume::{Header, Quality, VolumeFile};
use pluvia_assets::{Conversion, ConversionOptions};
use pluvia_frontend::{Output, Outputs};
use serde_json::{Value, json};

use super::info::describe;
use super::{Placement, named};
use crate::report::{Reporter, count, progress, size};

/// A sequence that is wider than this many metres was probably made in other units.
const WIDEST_LIKELY: f64 = 200.0;

/// Turns OpenVDB files into one .pvol file
#[derive(clap::Args)]
pub struct Convert {
    /// A .vdb file, a folder of numbered ones, or a Blender cache
    #[arg(value_name = "FILE_OR_FOLDER")]
    input: PathBuf,
    /// The file to write. An old one's axis, units, rate and offset are kept [default: the input's name with .pvol]
    #[arg(long, value_name = "F.pvol")]
    out: Option<PathBuf>,
    /// How closely frames are kept
    #[arg(long, default_value = "standard", ignore_case = true, value_parser = named(Quality::ALL, Quality::name))]
    quality: Quality,
    /// Part of the name of the sequence, in a folder of several [default: the longest]
    #[arg(long, value_name = "NAME")]
    sequence: Option<String>,
    /// The numbers of the files to take, both included
    #[arg(long, value_name = "FIRST-LAST", value_parser = numbers, allow_hyphen_values = true)]
    frames: Option<RangeInclusive<f64>>,
    /// The grid for smoke: a name, NAME[N] for one of several with that name, or none [default: found by its name]
    #[arg(long, value_name = "GRID")]
    density: Option<String>,
    /// The grid for flame, given in the same way
    #[arg(long, value_name = "GRID")]
    flame: Option<String>,
    /// The grid for temperature, which colours the flame, given in the same way
    #[arg(long, value_name = "GRID")]
    temperature: Option<String>,
    #[command(flatten)]
    placement: Placement,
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
    pub fn run(self) -> Result<()> {
        let whole = std::path::absolute(&self.input)?.components().collect::<PathBuf>();
        let out = self.out.clone().unwrap_or_else(|| {
            if whole.is_dir() { whole.with_added_extension("pvol") } else { whole.with_extension("pvol") }
        });
        let replaced = VolumeFile::replaced_at(&out)?;
        let mut outputs = Outputs::default();
        outputs.spare(&self.input)?;
        let out = outputs.claim(&out, "pvol")?;
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build_global()?;
        let conversion = Conversion::plan(&self.input, self.options(replaced.clone()))?;
        self.warn(&conversion.warnings);
        let (mut facts, mut lines, found) =
            if self.dry_run { plan(&conversion, out.path()) } else { self.write(&conversion, &out)? };
        self.warn(&found);
        lines.extend((!conversion.unused.is_empty()).then(|| format!("not used: {}", conversion.unused.join(", "))));
        lines
            .extend(replaced.map(|_| "it keeps its axis, units, rate and offset, but for those that are given".into()));
        facts["dry_run"] = self.dry_run.into();
        facts["unused_grids"] = conversion.unused.into();
        facts["warnings"] = [conversion.warnings, found].concat().into();
        self.reporter.print(facts, lines)
    }

    fn options(&self, replaced: Option<Header>) -> ConversionOptions {
        let (mut options, Placement { up, units, fps }) = (ConversionOptions::default(), &self.placement);
        (options.quality, options.sequence, options.coarsen) = (self.quality, self.sequence.clone(), self.coarsen);
        options.numbers = self.frames.clone().unwrap_or(options.numbers);
        options.grids = [&self.density, &self.flame, &self.temperature].map(Clone::clone);
        (options.z_up, options.scale, options.frame_rate, options.replaced) = (*up, *units, *fps, replaced);
        (options.blender_origin, options.memory) = (!self.no_blender_origin, u64::from(self.memory_mib) << 20);
        options
    }

    fn warn(&self, warnings: &[String]) {
        warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", self.input.display()));
    }

    fn write(&self, conversion: &Conversion, out: &Output) -> Result<Outcome> {
        let (frames, empty) = conversion.frames();
        let bar = progress(frames, "converting");
        let report = conversion.write(out.path(), || bar.inc(1));
        bar.finish_and_clear();
        let (mut report, file) = (report?, VolumeFile::open(out.path())?);
        let ([low, high], (mut facts, mut lines)) = (file.header().bounds(), describe(&file)?);
        let width = (high - low).max_element();
        if width > WIDEST_LIKELY && self.placement.units.is_none() && file.header().scale == 1.0 {
            report.warnings.push(format!("it is {width:.0} m across; `pluvia volume set --units cm` rescales it"));
        }
        let (stages, total) =
            (report.stages.iter().map(|(name, time)| (*name, time.as_secs_f64())), report.total.as_secs_f64());
        let times: Vec<_> = stages.clone().map(|(name, seconds)| format!("{name} {seconds:.3}")).collect();
        lines[0].insert_str(0, "wrote ");
        lines.extend((empty > 0).then(|| format!("it starts with {}", count(empty, "empty frame"))));
        lines.push(format!("{} in {total:.3} s: {}", size(report.source_bytes), times.join(", ")));
        facts["seconds"] = stages.chain([("total", total)]).collect();
        facts["source_bytes"] = report.source_bytes.into();
        Ok((facts, lines, report.warnings))
    }
}

/// The JSON report, the text report and the warnings.
type Outcome = (Value, Vec<String>, Vec<String>);

fn plan(conversion: &Conversion, out: &Path) -> Outcome {
    let (grids, (frames, _)) =
        (conversion.header.grids().map(|(role, grid)| (role.name(), &grid.name)), conversion.frames());
    let roles: Vec<_> = grids.clone().map(|(role, name)| format!("{role} from {name:?}")).collect();
    let line = format!("would write {}: {}, with {}", out.display(), count(frames, "frame"), roles.join(", "));
    let grids: Value = grids.map(|(role, name)| json!({ "role": role, "name": name })).collect();
    (json!({ "frames": frames, "grids": grids }), vec![line], vec![])
}

fn numbers(text: &str) -> Result<RangeInclusive<f64>> {
    // A dash at the very start is a sign.
    let text = text.trim();
    let dash = text.match_indices('-').map(|found| found.0).find(|&at| at > 0);
    let (first, last) = dash.map_or((text, text), |at| (&text[..at], &text[at + 1..]));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| first <= last);
    ends.map(|(first, last)| first..=last).context("expected two numbers that rise, as in 10-48 or -5-48")
}
