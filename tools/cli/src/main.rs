//! The `pluvia` command. `commands` has a module for each subcommand, and `pluvia_authoring` does most of their work.

mod canvas;
mod commands;
mod options;
mod report;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .without_time()
        .with_target(false)
        .init();
    let command = commands::Command::parse();
    let outcome = pluvia_frontend::leave_no_drafts().and_then(|()| command.run());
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
