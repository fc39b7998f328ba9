//! Drains, and what game code does to the water: feet, wheels and wipers.

use pluvia::{Disturbance, Drain, Wipe};

use crate::boundary::PluviaResult;
use crate::pointers::{extensible, read, read_list};
use crate::sources::PluviaSource;
use crate::world::{PluviaWorld, State, with_scene};

/// A place where running water leaves a floor: a grate in a street, or the outlet of a gutter.
pub type PluviaDrain = u64;

/// Describes a drain.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaDrainInfo {
    pub struct_size: u32,
    /// The radius of its mouth, up to 10 m.
    pub radius: f32,
    /// The middle of its mouth. It takes water from floors within 15 cm of this height.
    pub position: [f64; 3],
    /// With `has_spout`, where the water pours out again, and its velocity there.
    pub spout: [f64; 3],
    pub velocity: [f32; 3],
    pub has_spout: bool,
}

/// A foot or a wheel that touches the ground. Report a foot once, as it lands, and a wheel in every step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaDisturbance {
    pub struct_size: u32,
    /// Half its width, up to 2 m.
    pub radius: f32,
    /// Where it touches, at the end of the next step.
    pub position: [f64; 3],
    /// The downward part stamps once. The level part sweeps the way that it came during the step, and a
    /// foot's print in snow lies along it.
    pub velocity: [f32; 3],
}

/// A stroke that clears glass of its water: a wiper's blade, or the path of a hand.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWipe {
    pub struct_size: u32,
    /// How far it clears to each side, up to 10 m.
    pub radius: f32,
    pub from: [f64; 3],
    pub to: [f64; 3],
    /// Optional. If given, the ends are in the frame of this source's mesh, and the cleared patch moves with it.
    pub source: PluviaSource,
}

extensible!(PluviaDrainInfo, PluviaDisturbance, PluviaWipe);

/// Adds a drain or a spout. A view uses up to 256 of those that lie in its square of running water.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_drain_add(
    world: PluviaWorld,
    info: *const PluviaDrainInfo,
    drain: *mut PluviaDrain,
) -> PluviaResult {
    with_scene(world, |State { world, tag, .. }| {
        tag.add(drain, || {
            let given = read(info)?;
            let mut drain = Drain::new(given.position.into(), given.radius);
            (drain.spout, drain.velocity) = (given.has_spout.then_some(given.spout.into()), given.velocity.into());
            Ok(world.add_drain(drain)?)
        })
    })
}

/// Removes a drain.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_drain_remove(world: PluviaWorld, drain: PluviaDrain) -> PluviaResult {
    with_scene(world, |state| Ok(state.world.remove_drain(state.tag.id(drain))?))
}

/// Has feet and wheels disturb the water in the next step, up to 256 in all. Where there is any, each leaves a wake,
/// pushes the water aside and throws spray. In snow it leaves a track. After a failure, those before the one at fault
/// still count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_water_disturb(
    world: PluviaWorld,
    disturbances: *const PluviaDisturbance,
    count: usize,
) -> PluviaResult {
    with_scene(world, |State { world, .. }| {
        for given in read_list(disturbances, count)? {
            world.disturb_water(Disturbance::new(given.position.into(), given.velocity.into(), given.radius))?;
        }
        Ok(())
    })
}

/// Clears glass of its beads, from the next step. They come back with the rain. The latest 128 strokes are remembered,
/// and one that repeats an earlier stroke takes its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_glass_wipe(world: PluviaWorld, wipe: *const PluviaWipe) -> PluviaResult {
    with_scene(world, |State { world, tag, .. }| {
        let given = read(wipe)?;
        let mut wipe = Wipe::new(given.from.into(), given.to.into(), given.radius);
        wipe.source = (given.source != 0).then(|| tag.id(given.source));
        Ok(world.wipe_glass(wipe)?)
    })
}
