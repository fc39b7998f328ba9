//! Lying snow, and the heaters that melt it.

use pluvia::Heater;

use crate::boundary::PluviaResult;
use crate::pointers::{extensible, read};
use crate::world::{PluviaWorld, State, with_scene};

/// A fire, a vent or a warm pipe. It melts the snow and thaws the ice within a sphere, through walls and roofs too.
pub type PluviaHeater = u64;

/// Describes a heater.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaHeaterInfo {
    pub struct_size: u32,
    /// The sphere's radius, from 0.1 to 100 m. The heat fades to nothing there.
    pub radius: f32,
    /// Its centre.
    pub position: [f64; 3],
    /// The watts that a floor through its centre takes up, to 1e8. A kilowatt melts 11 kg of snow in an hour.
    pub power: f32,
}

extensible!(PluviaHeaterInfo);

/// Adds a heater. A view feels the nearest 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_heater_add(
    world: PluviaWorld,
    info: *const PluviaHeaterInfo,
    heater: *mut PluviaHeater,
) -> PluviaResult {
    with_scene(world, |State { world, tag, .. }| tag.add(heater, || Ok(world.add_heater(described(read(info)?))?)))
}

/// Moves or changes a heater.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_heater_set(
    world: PluviaWorld,
    heater: PluviaHeater,
    info: *const PluviaHeaterInfo,
) -> PluviaResult {
    with_scene(world, |state| Ok(state.world.set_heater(state.tag.id(heater), described(read(info)?))?))
}

/// Removes a heater.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_heater_remove(world: PluviaWorld, heater: PluviaHeater) -> PluviaResult {
    with_scene(world, |state| Ok(state.world.remove_heater(state.tag.id(heater))?))
}

/// Forgets all snow, ice and tracks. The next step starts with those that the settings say came before, as a world's
/// first step does. Call it with a change of season, since snow takes hours to build up or melt.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_snow_restart(world: PluviaWorld) -> PluviaResult {
    with_scene(world, |State { world, .. }| {
        world.restart_snow();
        Ok(())
    })
}

fn described(given: PluviaHeaterInfo) -> Heater {
    Heater::new(given.position.into(), given.radius, given.power)
}
