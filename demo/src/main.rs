//! Walks through Pluvia's rain in any glTF or OBJ scene. `docs/demo.md` is the manual.
//!
//! Start at `engine.rs`, which steps a frame, and `renderer/src/frame.rs`, which draws it. `window` and `headless` are
//! the two loops that drive them, and `editor` is the mode that `--edit` opens.

mod arguments;
mod capture;
mod colliders;
mod courier;
mod editor;
mod engine;
mod export;
mod framing;
mod game;
mod gui;
mod headless;
mod job;
mod output_files;
mod player;
mod profiling;
mod progress;
mod season;
mod sound;
mod tour;
mod watcher;
mod window;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use pluvia_authoring::document::Document;
use pluvia_demo_renderer::Level;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::arguments::Arguments;
use crate::output_files::OutputFiles;
use crate::progress::Progress;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // winit warns of harmless quirks in the display server.
    let quiet = ["winit", "gilrs"].map(|target| (target, LevelFilter::ERROR));
    let filter = Targets::new().with_default(LevelFilter::WARN).with_targets(quiet);
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr).without_time().with_target(false);
    log.finish().with(filter).init();
    let Err(error) = arguments.with_device_known().and_then(|arguments| run(&arguments)) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(arguments: &Arguments) -> Result<()> {
    pluvia_frontend::leave_no_drafts()?;
    // A mistyped setting is found now, rather than after a long load.
    arguments.settings.layer(Default::default(), &Default::default())?;
    let captures_too_late = arguments.capture_frame.is_some_and(|frame| frame > arguments.frames().into());
    ensure!(!(arguments.headless && captures_too_late), "--capture-frame is past the last of the --frames");
    let scene = arguments.scene.as_deref();
    let progress =
        Progress::new(scene.map_or("Generating the town".into(), |file| format!("Loading {}", file.display())));
    let document = scene.filter(|_| arguments.edit).map(|file| Document::open(file, None)).transpose()?;
    let level = document.as_ref().map_or_else(|| Level::open(scene, arguments.town_quality()), editor::level_of)?;
    drop(progress);
    if let Some(folder) = &arguments.export_scene {
        return export::write(&level, folder);
    }
    let output_files = OutputFiles::claim(arguments, &level)?;
    let run = if arguments.headless { headless::run } else { window::run };
    // Only the instance is left by now, so the layer has also seen everything else destroyed.
    let complaints = run(arguments, (level, document), output_files)?.take_validation_messages().len();
    ensure!(complaints == 0, "the validation layer reported the faults above");
    Ok(())
}
