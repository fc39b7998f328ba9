//! Weather that varies with time and place.

use std::ffi::c_char;

use pluvia::{WeatherKey, WeatherOverrides, WeatherZone};

use crate::boundary::{PluviaResult, Result};
use crate::pointers::{extensible, read, read_list, text, write_bytes_out};
use crate::sources::affine;
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// A box or an ellipsoid with a weather of its own.
pub type PluviaZone = u64;

/// The weather at one time of the timeline. Each setting goes in a straight line from one key that has it to the next.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWeatherKey {
    pub struct_size: u32,
    /// In seconds.
    pub time: f64,
    /// A TOML document with a `preset`, settings of the weather, or both.
    pub weather: *const c_char,
}

/// Describes a zone. Where zones overlap, the one that was added later wins.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaZoneInfo {
    pub struct_size: u32,
    /// The metres beyond its surface over which its weather fades, whatever the host's unit of length.
    pub fade: f32,
    /// Places the box: it transforms a cube of side 1, centred on the origin.
    pub world_from_box: [f64; 16],
    /// As in `PluviaWeatherKey`, but with no "sky.time_of_day".
    pub weather: *const c_char,
    /// If true, the zone is the ellipsoid inscribed in the box.
    pub ellipsoid: bool,
}

extensible!(PluviaWeatherKey, PluviaZoneInfo);

/// As `pluvia_set_preset`, but the weather gets there smoothly over `seconds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_blend_preset(world: PluviaWorld, name: *const c_char, seconds: f64) -> PluviaResult {
    with_world(world, |state| Ok(state.world.blend_to_preset(text(name, "the preset")?, seconds)?))
}

/// As `pluvia_set_toml`, but the weather gets there smoothly over `seconds`. Other settings change at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_blend_toml(world: PluviaWorld, document: *const c_char, seconds: f64) -> PluviaResult {
    with_world(world, |State { world, .. }| {
        let mut settings = world.settings().clone();
        settings.merge_toml(text(document, "the document")?)?;
        Ok(world.blend_to(settings, seconds)?)
    })
}

/// Replaces the timeline's keys, which may be in any order. A setting that any key has follows the keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_weather_keys_set(
    world: PluviaWorld,
    keys: *const PluviaWeatherKey,
    count: usize,
) -> PluviaResult {
    with_world(world, |state| {
        let key = |given: &PluviaWeatherKey| Ok(WeatherKey::new(given.time, overrides(given.weather)?));
        let keys = read_list(keys, count)?.iter().map(key).collect::<Result<Vec<_>>>()?;
        Ok(state.world.set_weather_keys(&keys)?)
    })
}

/// As `pluvia_get`, for the value that a view runs with: after any blend, the keys, and the zones where it stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_view_get(
    world: PluviaWorld,
    view: PluviaView,
    key: *const c_char,
    value: *mut c_char,
    size: *mut usize,
) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| {
        let toml = world.weather_of(tag.id(view))?.get(text(key, "the key")?)? + "\0";
        write_bytes_out(value.cast(), size, toml.as_bytes(), "the value")
    })
}

/// Adds a zone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_zone_add(
    world: PluviaWorld,
    info: *const PluviaZoneInfo,
    zone: *mut PluviaZone,
) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| tag.add(zone, || Ok(world.add_zone(zone_of(info)?)?)))
}

/// Moves or changes a zone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_zone_set(
    world: PluviaWorld,
    zone: PluviaZone,
    info: *const PluviaZoneInfo,
) -> PluviaResult {
    with_world(world, |state| Ok(state.world.set_zone(state.tag.id(zone), zone_of(info)?)?))
}

/// Removes a zone.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_zone_remove(world: PluviaWorld, zone: PluviaZone) -> PluviaResult {
    with_world(world, |state| Ok(state.world.remove_zone(state.tag.id(zone))?))
}

unsafe fn overrides(document: *const c_char) -> Result<WeatherOverrides> {
    Ok(WeatherOverrides::parse(text(document, "the weather")?)?)
}

unsafe fn zone_of(info: *const PluviaZoneInfo) -> Result<WeatherZone> {
    let given = read(info)?;
    let mut zone = WeatherZone::new(affine(&given.world_from_box)?, overrides(given.weather)?);
    (zone.fade, zone.ellipsoid) = (given.fade, given.ellipsoid);
    Ok(zone)
}
