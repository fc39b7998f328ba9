//! The `pluvia` command.

mod bake;
mod options;
mod paths;
mod reference;
mod simulate;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Rain that never comes through the roof: its tools.
#[derive(Parser)]
#[command(name = "pluvia", version)]
enum Command {
    Simulate(simulate::Simulate),
    Bake(bake::Bake),
    Settings(reference::Reference),
}

fn main() -> ExitCode {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .without_time()
        .with_target(false)
        .init();
    let outcome = match Command::parse() {
        Command::Simulate(command) => command.run(),
        Command::Bake(command) => command.run(),
        Command::Settings(command) => command.run(),
    };
    match outcome {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) =>
        {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
