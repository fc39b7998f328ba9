//! The settings still have all that `promised/` lists. The C interface has a test of this name in its own crate.

mod snapshot;

use pluvia::Settings;
use pluvia::settings::PRESETS;

use crate::snapshot::{Lines, hold};

// Hosts may rely on these traits.
const _: () = {
    const fn crosses_threads<T: Send>() {}
    const fn is_shared_by_threads<T: Send + Sync>() {}
    crosses_threads::<(pluvia::World, pluvia::Runner, pluvia::gpu::Recorder, pluvia::gpu::SparseBinds)>();
    is_shared_by_threads::<(pluvia::gpu::Device, pluvia::Error, Settings, pluvia::Source, pluvia::Volume)>();
    is_shared_by_threads::<(pluvia::assets::Mesh, pluvia::assets::Field, pluvia::assets::Scene)>();
};

#[test]
fn the_settings_keep_their_names_units_and_choices() {
    let mut lines: Lines = PRESETS.iter().map(|name| format!("preset {name}")).collect();
    for setting in Settings::describe() {
        lines.insert(format!("{} {}", setting.key(), setting.unit()).trim_end().into());
        lines.extend(setting.choices().iter().map(|choice| format!("{} = {choice}", setting.key())));
    }
    hold("settings", &lines);
}
