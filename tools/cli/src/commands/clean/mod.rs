//! `pluvia clean`

mod bakes;
mod sources;

/// Unmarks sources, or deletes bakes that nothing uses
#[derive(clap::Subcommand)]
pub enum Clean {
    Sources(sources::Sources),
    Bakes(bakes::Bakes),
}
