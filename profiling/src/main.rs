//! `pluvia-bench`: Pluvia's costs on the GPU, each beside a baseline from the same run.

mod air;
mod aquarium;
mod baking;
mod drawing;
mod drops;
mod report;
mod scenes;
mod screen;
mod soak;
mod stage;
mod volumes;
mod wetness;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use glam::DVec3;
use pluvia::assets::Scene;
use pluvia::gpu::{Device, DeviceOptions, Instance, InstanceOptions};

/// Measures Pluvia on the GPU. docs/performance.md explains each row.
#[derive(Parser)]
#[command(name = "pluvia-bench", version)]
struct Arguments {
    /// Takes 40 samples of each row, and not 400
    #[arg(long)]
    quick: bool,
    /// Reports as JSON
    #[arg(long)]
    json: bool,
    /// Runs only the groups whose names contain this: aquarium, drops, drawing, frame, wetness, air, volumes, baking, loading
    #[arg(long, value_name = "GROUP")]
    only: Option<String>,
    /// Rains on this scene, and not on the generated town
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Where the view is in the town
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', default_value = "0,2,0", allow_hyphen_values = true)]
    camera: Vec<f64>,
    /// Also times the conversion of this .vdb file or folder
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    vdb: Option<PathBuf>,
    /// Instead, drops this many over sealed shelters, and fails if one gets in
    #[arg(long, value_name = "DROPS")]
    soak: Option<u64>,
    /// Uses the Vulkan device whose name contains this
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
}

/// What every benchmark is given.
struct Bench {
    device: Device,
    samples: usize,
    clutter: aquarium::Clutter,
    town: Scene,
    eye: DVec3,
    vdb: Option<PathBuf>,
}

type Group = fn(&Bench) -> Result<Vec<report::Row>>;

fn run(arguments: Arguments) -> Result<()> {
    let eye = <[f64; 3]>::try_from(arguments.camera)
        .map_err(|_| anyhow::anyhow!("--camera takes three numbers, as in 0,2,-4"))?
        .into();
    let town = arguments.scene.map_or_else(|| Ok(scenes::town()), Scene::load_geometry)?;
    let mut options = DeviceOptions::default();
    options.name = arguments.device;
    let device = Device::new(&Instance::new(&InstanceOptions::default())?, &options)?;
    if let Some(drops) = arguments.soak {
        return soak::run(&device, drops);
    }

    let bench = Bench {
        device,
        clutter: aquarium::Clutter::new()?,
        samples: if arguments.quick { 40 } else { 400 },
        town,
        eye,
        vdb: arguments.vdb,
    };
    let groups: [(&str, Group); _] = [
        ("aquarium", aquarium::rows),
        ("drops", drops::rows),
        ("drawing", drawing::rows),
        ("frame", drawing::frame_rows),
        ("wetness", wetness::rows),
        ("air", air::rows),
        ("volumes", volumes::rows),
        ("baking", baking::rows),
        ("loading", baking::loading_rows),
    ];
    let chosen: Vec<_> = groups
        .into_iter()
        .filter(|(name, _)| arguments.only.as_deref().is_none_or(|only| name.contains(only)))
        .collect();
    anyhow::ensure!(!chosen.is_empty(), "--only matches none of {:?}", groups.map(|group| group.0));
    let mut rows = vec![];
    for (_, group) in chosen {
        rows.extend(group(&bench)?);
    }
    println!("{}", if arguments.json { report::json(&bench, &rows) } else { report::text(&bench, &rows) });
    Ok(())
}

fn main() -> ExitCode {
    run(Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
