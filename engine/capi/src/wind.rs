//! The wind: for the host's shaders and its game code, and the fans and blasts that add to it.

use pluvia::glam::{DMat4, DVec3};
use pluvia::{Blast, Fan};

use crate::boundary::{PluviaResult, invalid};
use crate::pointers::{Extensible, extensible, read, slice, take_list, write};
use crate::submitter::Submitter;
use crate::vulkan::{VkBuffer, VkImageView, VkSampler};
use crate::world::{PluviaView, PluviaWorld, State, with_queues, with_scene, with_world};

/// A steady jet of air: a vent, a propeller or a rotor's downwash.
pub type PluviaFan = u64;

/// The three resources that `include/wind.glsl` and `include/wind.hlsl` bind. They are valid for one frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWindInputs {
    pub struct_size: u32,
    /// Whether the view has taken a step. If not, all that follows is zero.
    pub ready: bool,
    /// Storage buffers.
    pub weather: VkBuffer,
    pub cells: VkBuffer,
    /// A combined image sampler, in the GENERAL layout.
    pub field: VkImageView,
    pub sampler: VkSampler,
    /// Transforms the host's world positions to those that `pluvia_wind_at` takes.
    pub scene_from_world: [f64; 16],
}

/// The wind at a point that was queried.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWindAnswer {
    pub struct_size: u32,
    /// The air's velocity, with its gusts, fans and blasts.
    pub velocity: [f32; 3],
    pub position: [f64; 3],
}

/// Describes a fan. Its jet widens and slows over forty times its radius, and what stands in its way shelters from it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaFanInfo {
    pub struct_size: u32,
    /// The radius of its mouth, up to 100 m.
    pub radius: f32,
    /// The middle of its mouth, which must be outside any mesh.
    pub position: [f64; 3],
    /// The air's velocity there, up to 100 m/s.
    pub velocity: [f32; 3],
}

/// A burst of air outwards from a point, as from an explosion. What stands in its way shelters from it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaBlast {
    pub struct_size: u32,
    /// The distance at which it has died away, up to 100 m.
    pub radius: f32,
    /// Its centre, which must be outside any mesh.
    pub position: [f64; 3],
    /// The air's greatest speed, up to 100 m/s. A negative one sucks air in.
    pub speed: f32,
    /// How long it lasts, up to 60 s. Zero means one second.
    pub seconds: f32,
}

extensible!(PluviaWindInputs, PluviaWindAnswer, PluviaFanInfo, PluviaBlast);

/// Gets the resources that the host's own shaders bind for the wind, in commands that are recorded where `pluvia_draw`
/// could be. It needs a world with `host_submits`. Where nothing falls, the wind flows round the scene only from the
/// step after this call, or after any query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wind_inputs(
    world: PluviaWorld,
    view: PluviaView,
    inputs: *mut PluviaWindInputs,
) -> PluviaResult {
    with_world(world, |state| {
        write(inputs, || {
            if matches!(state.submitter, Submitter::Pluvia(_)) {
                return Err(invalid("wind inputs need a world with host_submits"));
            }
            Ok(state.world.wind_inputs(state.tag.id(view))?.map_or_else(Extensible::zeroed, |found| PluviaWindInputs {
                struct_size: 0,
                ready: true,
                weather: found.weather.handle(),
                cells: found.cells.handle(),
                field: found.field.view(),
                sampler: found.field.sampler(),
                scene_from_world: DMat4::from(found.scene_from_world).to_cols_array(),
            }))
        })
    })
}

/// Queries the wind as of the next step at `count` points, of three numbers each. `pluvia_wind_take` returns the
/// answers. At most 1,048,576 queries may be pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wind_ask(
    world: PluviaWorld,
    view: PluviaView,
    points: *const f64,
    count: usize,
) -> PluviaResult {
    with_world(world, |state| {
        Ok(state.world.ask_wind(state.tag.id(view), slice(points.cast::<DVec3>(), count, "the list of points")?)?)
    })
}

/// Takes the answers that have arrived, in the order of their points. Any that do not fit are kept for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wind_take(
    world: PluviaWorld,
    view: PluviaView,
    answers: *mut PluviaWindAnswer,
    count: *mut usize,
) -> PluviaResult {
    with_queues(world, view, |report, _| {
        take_list(answers, count, &mut report.winds, |answer| PluviaWindAnswer {
            struct_size: 0,
            velocity: answer.velocity.into(),
            position: answer.position.into(),
        })
    })
}

/// Adds a fan. A view feels the nearest 8 fans and blasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_fan_add(
    world: PluviaWorld,
    info: *const PluviaFanInfo,
    fan: *mut PluviaFan,
) -> PluviaResult {
    with_scene(world, |State { world, tag, .. }| tag.add(fan, || Ok(world.add_fan(described(read(info)?))?)))
}

/// Moves or changes a fan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_fan_set(
    world: PluviaWorld,
    fan: PluviaFan,
    info: *const PluviaFanInfo,
) -> PluviaResult {
    with_scene(world, |state| Ok(state.world.set_fan(state.tag.id(fan), described(read(info)?))?))
}

/// Removes a fan.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_fan_remove(world: PluviaWorld, fan: PluviaFan) -> PluviaResult {
    with_scene(world, |state| Ok(state.world.remove_fan(state.tag.id(fan))?))
}

/// Sets off a blast, from the next step. At most 256 may be under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_blast_add(world: PluviaWorld, blast: *const PluviaBlast) -> PluviaResult {
    with_scene(world, |State { world, .. }| {
        let given = read(blast)?;
        let mut blast = Blast::new(given.position.into(), given.speed, given.radius);
        if given.seconds != 0.0 {
            blast.seconds = given.seconds;
        }
        Ok(world.add_blast(blast)?)
    })
}

fn described(given: PluviaFanInfo) -> Fan {
    Fan::new(given.position.into(), given.velocity.into(), given.radius)
}
