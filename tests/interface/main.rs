//! Holds the Rust interface, the settings and the shader includes to what was promised.
//!
//! The C interface and the two programs each have a test of this name in their own crate.

mod includes;
mod rust;
mod snapshot;

use pluvia::Settings;
use pluvia::settings::PRESETS;

use crate::snapshot::{Lines, hold, rooted};

#[test]
fn the_crates_keep_their_public_items() {
    for (name, folder) in [("pluvia", "weather"), ("pluvia_gpu", "gpu"), ("pluvia_assets", "assets")] {
        hold(name, &rust::list(name, &rooted(&format!("engine/{folder}/src/lib.rs"))));
    }
}

#[test]
fn the_settings_keep_their_names_units_and_choices() {
    let mut lines: Lines = PRESETS.iter().map(|name| format!("preset {name}")).collect();
    for setting in Settings::describe() {
        lines.insert(format!("{} {}", setting.key(), setting.unit()).trim_end().into());
        lines.extend(setting.choices().iter().map(|choice| format!("{} = {choice}", setting.key())));
    }
    hold("settings", &lines);
}

#[test]
fn the_includes_keep_what_the_manual_names() {
    hold("includes", &includes::list());
}
