//! `pluvia volume`

mod convert;
mod export;
mod info;
mod set;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pluvia_authoring::units::{is_z_up, unit};

/// Converts and inspects smoke and fire
#[derive(clap::Subcommand)]
pub enum Volume {
    Convert(convert::Convert),
    Info(info::Info),
    Set(set::Set),
    Export(export::Export),
}

/// The options that `convert` and `set` share.
#[derive(clap::Args)]
struct Placement {
    /// The source's up axis [default on conversion: that of the program that made it]
    #[arg(long, value_parser = is_z_up(), ignore_case = true)]
    up: Option<bool>,
    /// The source's unit: m, cm, mm, in, ft, or a number of metres [default on conversion: m]
    #[arg(long, value_name = "UNIT", value_parser = unit)]
    units: Option<f64>,
    /// Frames in a second [default on conversion: from the files' timestamps, else 24]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
}

/// Reads one of a few names.
fn named<T: Copy + Send + Sync + 'static>(
    all: [T; 3],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let find =
        move |given: String| all.into_iter().find(|&one| name(one).eq_ignore_ascii_case(&given)).unwrap_or(all[0]);
    PossibleValuesParser::new(all.map(name)).map(find)
}
