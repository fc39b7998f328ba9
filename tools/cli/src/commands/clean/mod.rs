//! `pluvia clean`

mod bakes;
mod sources;

use anyhow::Result;

/// Unmarks sources, or deletes bakes that nothing uses
#[derive(clap::Subcommand)]
pub enum Clean {
    Sources(sources::Sources),
    Bakes(bakes::Bakes),
}

impl Clean {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Sources(command) => command.run(),
            Self::Bakes(command) => command.run(),
        }
    }
}
