//! The `pluvia` command.

mod bake;
mod bake_cover;
mod canvas;
mod clean;
mod doctor;
mod edit;
mod ledger;
mod mark;
mod new;
mod options;
mod overview;
mod pack;
mod preview;
mod project;
mod reference;
mod report;
mod simulate;
mod stock;
mod tiers;
mod tree;
mod trial;
mod units;
mod volume;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Rain that never comes through the roof: its tools.
#[derive(Parser)]
#[command(name = "pluvia", version)]
enum Command {
    New(new::New),
    Mark(mark::Mark),
    Bake(bake::Bake),
    BakeCover(bake_cover::BakeCover),
    Preview(preview::Preview),
    Overview(overview::Overview),
    #[command(subcommand)]
    Clean(clean::Clean),
    #[command(subcommand)]
    Volume(volume::Volume),
    Pack(pack::Pack),
    Doctor(doctor::Doctor),
    Simulate(simulate::Simulate),
    Settings(reference::Reference),
}

fn main() -> ExitCode {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .without_time()
        .with_target(false)
        .init();
    let command = Command::parse();
    let outcome = pluvia_frontend::leave_no_drafts().and_then(|()| match command {
        Command::Simulate(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Mark(command) => command.run(),
        Command::Bake(command) => command.run(),
        Command::BakeCover(command) => command.run(),
        Command::Preview(command) => command.run(),
        Command::Overview(command) => command.run(),
        Command::Clean(command) => command.run(),
        Command::Volume(command) => command.run(),
        Command::Pack(command) => command.run(),
        Command::Doctor(command) => command.run(),
        Command::Settings(command) => command.run(),
    });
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
