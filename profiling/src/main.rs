//! `pluvia-bench`: Pluvia's costs, each beside a baseline or a bound from the same run.

mod air;
mod aquarium;
mod baking;
mod camera;
mod cpu;
mod deforming;
mod dense;
mod downpour;
mod drawing;
mod driving;
mod drops;
mod framebuffer;
mod frames;
mod harness;
mod hitches;
mod instances;
mod lower_bounds;
mod memory;
mod queues;
mod report;
mod rivals;
mod samples;
mod scenario;
mod shapes;
mod soak;
mod street;
mod volumes;
mod wetness;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cap::Cap;
use clap::Parser;
use clap::builder::PossibleValuesParser;
use glam::DVec3;
use peak_alloc::PeakAlloc;
use pluvia_gpu::{Device, DeviceOptions, Instance, InstanceOptions};
use serde_json::json;

use crate::instances::RandomInstances;
use crate::report::Row;
use crate::samples::Samples;
use crate::scenario::Scenario;

/// `Cap` counts the bytes that were ever allocated, and `PeakAlloc` tracks the peak.
#[global_allocator]
static HEAP: Cap<PeakAlloc> = Cap::new(PeakAlloc, usize::MAX);

type Group = fn(&Bench) -> Result<Vec<Row>>;

const GROUPS: [(&str, Group); 20] = [
    ("downpour", downpour::rows),
    ("closeup", downpour::close_up_rows),
    ("winter", downpour::winter_rows),
    ("aquarium", aquarium::rows),
    ("culling", aquarium::culling_rows),
    ("drops", drops::rows),
    ("rivals", rivals::rows),
    ("drawing", drawing::rows),
    ("frame", frames::rows),
    ("driving", driving::rows),
    ("hitches", hitches::rows),
    ("deforming", deforming::rows),
    ("cpu", cpu::rows),
    ("memory", memory::rows),
    ("queues", queues::rows),
    ("wetness", wetness::rows),
    ("air", air::rows),
    ("volumes", volumes::rows),
    ("baking", baking::rows),
    ("loading", baking::loading_rows),
];

/// Measures Pluvia on the GPU. docs/performance.md explains each row.
#[derive(Parser)]
#[command(name = "pluvia-bench", version)]
struct Arguments {
    /// Takes 40 samples of each row
    #[arg(long, conflicts_with = "samples")]
    quick: bool,
    /// Takes this many samples of each row
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
    /// Reports as JSON
    #[arg(long)]
    json: bool,
    /// Runs only these groups of rows
    #[arg(long, value_name = "GROUP,…", value_delimiter = ',', value_parser = PossibleValuesParser::new(GROUPS.map(|group| group.0)))]
    only: Vec<String>,
    /// Rains on this scene's geometry, and not on the harbour town, in the groups downpour, closeup, winter, culling,
    /// drops, rivals, frame, driving, hitches, deforming, memory, queues, wetness and air. The others have scenes of their own
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Where the view is [default: on the town's quay, or at 0,2,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    camera: Option<DVec3>,
    /// What it faces [default: along the quay, or along -Z]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    look_at: Option<DVec3>,
    /// Also times the conversion of this .vdb file or folder
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    vdb: Option<PathBuf>,
    /// Instead, drops this many over sealed shelters, and fails if one gets in
    #[arg(long, value_name = "DROPS", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(conflicts_with_all = ["quick", "samples", "json", "only", "scene", "camera", "look_at", "vdb"])]
    soak: Option<u64>,
    /// Uses the Vulkan device whose name contains this
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Makes one run for the group hitches, which starts the program again for each
    #[arg(long, hide = true)]
    hitches: Option<hitches::Start>,
}

fn point(text: &str) -> Result<DVec3> {
    let numbers = text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<f64>, _>>().ok();
    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok()).map(DVec3::from);
    point.filter(|point| point.is_finite()).context("it takes three numbers, as in 0,2,-4")
}

/// What every benchmark is given.
struct Bench {
    device: Device,
    options: DeviceOptions,
    samples: usize,
    /// 512 instances, spread over the volume of an aquarium.
    instances: RandomInstances,
    scenario: Scenario,
    empty: Scenario,
    vdb: Option<PathBuf>,
}

impl Bench {
    /// Frames to run before any is timed. A short run makes do with fewer.
    fn frames_to_settle(&self) -> usize {
        /// Longer than a splash or a puff of mist lives, and than the first pages take to bind.
        const FRAMES_TO_SETTLE: usize = 150;
        FRAMES_TO_SETTLE.min(4 * self.samples)
    }

    /// Keeps the GPU busy for a moment, to raise its clock. After idling, as it does while pipelines compile, it stays
    /// at a fifth of its clock under light work.
    fn raise_gpu_clock(&self) -> Result<()> {
        if self.device.capabilities().software {
            Ok(())
        } else {
            dense::rebuild(&self.device, &self.instances).map(drop)
        }
    }

    /// Calls `frame` for `warm_up` frames whose samples are dropped, and then once for each sample.
    fn sample(&self, warm_up: usize, mut frame: impl FnMut(&mut Samples) -> Result<()>) -> Result<Samples> {
        let mut samples = Samples::default();
        (0..warm_up).try_for_each(|_| frame(&mut Samples::default()))?;
        self.raise_gpu_clock()?;
        (0..self.samples).try_for_each(|_| frame(&mut samples))?;
        Ok(samples)
    }

    /// Runs `work` with timestamps only around whole submissions, as a shipped game would.
    fn without_pass_timers<T>(&self, work: impl FnOnce() -> T) -> T {
        self.device.time_each_pass(false);
        let made = work();
        self.device.time_each_pass(true);
        made
    }
}

fn run(arguments: Arguments) -> Result<()> {
    if let Some(vdb) = &arguments.vdb {
        vdb.metadata().with_context(|| vdb.display().to_string())?;
    }
    let mut options = DeviceOptions::default();
    options.name = arguments.device;
    let device = Device::new(&Instance::new(&InstanceOptions::default())?, &options)?;
    if let Some(drops) = arguments.soak {
        return soak::run(&device, drops);
    }
    let bench = Bench {
        scenario: Scenario::open(arguments.scene.as_deref(), arguments.camera, arguments.look_at)?,
        empty: Scenario::empty(DVec3::ZERO),
        instances: RandomInstances::new(512, DVec3::splat(25.6))?,
        samples: if arguments.quick { 40 } else { arguments.samples.into() },
        vdb: arguments.vdb,
        device,
        options,
    };
    if let Some(start) = arguments.hitches {
        return hitches::run(&bench, start);
    }

    let (gpu, scene, triangles) =
        (&bench.device.capabilities().name, &bench.scenario.name, bench.scenario.scene.triangle_count());
    let (mut out, mut rows, mut failed) = (std::io::stdout(), vec![], vec![]);
    if !arguments.json {
        writeln!(out, "{gpu}; {scene}, of {triangles} triangles; medians of {} samples\n", bench.samples)?;
    }
    for (name, group) in GROUPS {
        if arguments.only.is_empty() || arguments.only.iter().any(|only| only == name) {
            let measured = group(&bench).inspect_err(|error| {
                eprintln!("error: in the group {name}: {error:#}");
                failed.push(name);
            });
            for row in measured.unwrap_or_default() {
                if arguments.json { rows.push(row.json()) } else { writeln!(out, "{}", row.text()?)? }
            }
        }
    }
    if arguments.json {
        let report = json!({ "version": 2, "device": gpu, "scene": scene, "triangles": triangles, "samples": bench.samples, "rows": rows });
        writeln!(out, "{report:#}")?;
    }
    ensure!(failed.is_empty(), "some groups are missing: {}", failed.join(", "));
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run(Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
