//! Walks through Pluvia's rain in any glTF or OBJ scene. `docs/demo.md` is the manual.

mod arguments;
mod eye;
mod framing;
mod headless;
mod player;
mod renderer;
mod show;
mod square;
mod stage;
mod window;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::arguments::Arguments;
use crate::stage::Stage;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(tracing::Level::WARN);
    log.without_time().with_target(false).init();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let stage = Stage::open(arguments.scene.as_deref())?;
    let eye = framing::first_view(&stage, arguments.camera, arguments.look_at);
    let run = if arguments.headless { headless::run } else { window::run };
    // Only the instance is left by now, so the layer has also seen everything else destroyed.
    let complaints = run(arguments, stage, eye)?.take_validation_messages().len();
    ensure!(complaints == 0, "the validation layer reported the faults above");
    Ok(())
}
