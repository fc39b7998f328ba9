//! The settings tree, by name.

use std::ffi::c_char;

use pluvia::Settings;

use crate::boundary::{PluviaResult, Result};
use crate::pointers::{text, write_bytes_out};
use crate::reports::Reports;
use crate::world::{PluviaWorld, with_reports, with_world};

fn change(world: PluviaWorld, edit: impl FnOnce(&mut Settings) -> Result<()>) -> PluviaResult {
    with_world(world, |state| {
        let mut settings = state.world.settings().clone();
        edit(&mut settings)?;
        Ok(state.world.set_settings(settings)?)
    })
}

/// Changes a setting, such as "rain.wind", to a TOML value, such as "[4, 0, 1]".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_set(world: PluviaWorld, key: *const c_char, value: *const c_char) -> PluviaResult {
    change(world, |settings| Ok(settings.set(text(key, "the key")?, text(value, "the value")?)?))
}

/// Changes every setting that a TOML document names. After a failure, none is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_set_toml(world: PluviaWorld, document: *const c_char) -> PluviaResult {
    change(world, |settings| Ok(settings.merge_toml(text(document, "the document")?)?))
}

/// Changes the rain and the wind to a preset: "drizzle", "light", "steady", "downpour" or "storm". It turns
/// "weather.severity" off. Which effects are on, and every other setting, stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_set_preset(world: PluviaWorld, name: *const c_char) -> PluviaResult {
    change(world, |settings| Ok(settings.apply_preset(text(name, "the preset")?)?))
}

/// Writes a setting's value as TOML, or a document of all the settings if `key` is null. On entry `*size` is the
/// capacity of `value`; on return it is the size needed, including the terminating zero. Pass a null `value` to get
/// only the size. Too small a capacity is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_get(
    world: PluviaWorld,
    key: *const c_char,
    value: *mut c_char,
    size: *mut usize,
) -> PluviaResult {
    with_reports(world, |Reports { settings, .. }, _| {
        let toml = if key.is_null() { settings.to_toml() } else { settings.get(text(key, "the key")?)? } + "\0";
        write_bytes_out(value.cast(), size, toml.as_bytes(), "the value")
    })
}
