//! The commands, run as a user runs them.

mod agreement;
mod authoring;
#[cfg(target_os = "linux")]
mod cut_short;
mod damage;
mod formats;
mod losses;
mod presets;
mod probes;
mod shipping;
mod together;
mod volumes;
mod yard;
