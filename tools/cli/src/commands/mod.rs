//! The subcommands. Their doc comments are the `--help` text.

mod bake;
mod bake_cover;
mod clean;
mod doctor;
mod mark;
mod new;
mod overview;
mod pack;
mod preview;
mod settings;
mod simulate;
mod volume;

/// Rain that never comes through the roof: its tools.
#[derive(clap::Parser)]
#[command(name = "pluvia", version)]
pub enum Command {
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
    Settings(settings::PrintSettings),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Simulate(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Mark(command) => command.run(),
            Self::Bake(command) => command.run(),
            Self::BakeCover(command) => command.run(),
            Self::Preview(command) => command.run(),
            Self::Overview(command) => command.run(),
            Self::Clean(clean::Clean::Sources(command)) => command.run(),
            Self::Clean(clean::Clean::Bakes(command)) => command.run(),
            Self::Volume(volume::Volume::Convert(command)) => command.run(),
            Self::Volume(volume::Volume::Info(command)) => command.run(),
            Self::Volume(volume::Volume::Set(command)) => command.run(),
            Self::Volume(volume::Volume::Export(command)) => command.run(),
            Self::Pack(command) => command.run(),
            Self::Doctor(command) => command.run(),
            Self::Settings(command) => command.run(),
        }
    }
}
