//! Walks through Pluvia's rain in any glTF or OBJ scene. `docs/demo.md` is the manual.

mod arguments;
mod export;
mod eye;
mod framing;
mod game;
mod headless;
mod interface;
mod player;
mod plinth;
mod profiling;
mod recording;
mod renderer;
mod show;
mod solids;
mod sound;
mod stage;
mod sunlight;
mod tour;
mod weather;
mod window;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::arguments::Arguments;
use crate::recording::Recording;
use crate::renderer::Quality;
use crate::stage::Stage;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // winit warns of harmless quirks in the display server.
    let worth_saying =
        Targets::new().with_default(Level::WARN).with_target("winit", Level::ERROR).with_target("gilrs", Level::ERROR);
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr).without_time().with_target(false);
    log.finish().with(worth_saying).init();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    pluvia_frontend::leave_no_drafts()?;
    // A mistyped setting is found now, rather than after a long load.
    arguments.settings(Quality::High, &Default::default())?;
    arguments.check_capture()?;
    let stage = Stage::open(arguments.scene.as_deref(), arguments.town_quality())?;
    if let Some(folder) = &arguments.export_scene {
        return export::write(&stage, folder);
    }
    let recording = Recording::claim(arguments, &stage)?;
    let run = if arguments.headless { headless::run } else { window::run };
    // Only the instance is left by now, so the layer has also seen everything else destroyed.
    let complaints = run(arguments, stage, recording)?.take_validation_messages().len();
    ensure!(complaints == 0, "the validation layer reported the faults above");
    Ok(())
}
