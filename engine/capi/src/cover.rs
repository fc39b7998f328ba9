//! Cover from the rain: volumes that give it, and game code's questions about it.

use pluvia::{CoverVolume, WetQuery};

use crate::boundary::{Failure, PluviaResult};
use crate::pointers::{read, read_list, required, sized, take_list};
use crate::sources::affine;
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// An unseen box that shelters, muffles the sound of rain, or keeps water out.
pub type PluviaCoverVolume = u64;

/// A surface, or a point in the air, to ask about.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetQuery {
    pub struct_size: u32,
    /// The way that it faces. Zero is up.
    pub normal: [f32; 3],
    pub position: [f64; 3],
    /// From 0 for glass to 1 for brick.
    pub porosity: f32,
    /// How far down its material's relief it lies, from 0 on top to 1 in a crack.
    pub recess: f32,
}

/// What is found there. All but the depth are from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetAnswer {
    pub struct_size: u32,
    /// The share of drops that would get here in this wind, whether or not it rains.
    pub exposure: f32,
    pub position: [f64; 3],
    /// The water that darkens it.
    pub soak: f32,
    /// The water that makes it shine.
    pub film: f32,
    pub puddle_depth: f32,
    /// How muffled rain should sound.
    pub shelter: f32,
}

/// A cover volume to add.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaCoverVolumeInfo {
    pub struct_size: u32,
    /// The least `shelter` within it, from 0 to 1.
    pub muffling: f32,
    /// From a cube of side one about the origin.
    pub world_from_box: [f64; 16],
    /// Drops vanish at its faces, so that all within it stays dry.
    pub blocks_rain: bool,
    pub _padding: [u8; 7],
    /// Water stays out of it, wherever its sheet runs.
    pub keeps_water_out: bool,
}

sized!(PluviaWetQuery, PluviaWetAnswer, PluviaCoverVolumeInfo);

/// Asks how exposed, wet and sheltered some places are after the next step. At most 65,535 may wait for an answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wetness_ask(
    world: PluviaWorld,
    view: PluviaView,
    queries: *const PluviaWetQuery,
    count: usize,
) -> PluviaResult {
    let query = |given: &PluviaWetQuery| {
        let mut query = WetQuery::new(given.position.into());
        (query.normal, query.porosity, query.height) = (given.normal.into(), given.porosity, 1.0 - given.recess);
        query
    };
    with_world(world, |state| {
        let queries: Vec<_> = read_list(queries, count)?.iter().map(query).collect();
        Ok(state.world.ask_wetness(state.tag.id(view), &queries)?)
    })
}

/// Takes answers that have arrived, in the order of their questions. Those that do not fit wait for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wetness_take(
    world: PluviaWorld,
    view: PluviaView,
    answers: *mut PluviaWetAnswer,
    count: *mut usize,
) -> PluviaResult {
    with_world(world, |state| {
        let view = state.tag.id(view);
        let arrived = state.world.take_wetness(view)?;
        let waiting = state.answers.entry(view).or_default();
        waiting.extend(arrived);
        take_list(answers, count, waiting, |answer| PluviaWetAnswer {
            struct_size: 0,
            exposure: answer.exposure,
            position: answer.position.into(),
            soak: answer.soak,
            film: answer.film,
            puddle_depth: answer.puddle_depth,
            shelter: answer.shelter,
        })
    })
}

/// Adds a cover volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_cover_volume_add(
    world: PluviaWorld,
    info: *const PluviaCoverVolumeInfo,
    volume: *mut PluviaCoverVolume,
) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| {
        tag.add(volume, || {
            let given = read(info)?;
            let mut volume = CoverVolume::new(affine(&given.world_from_box)?);
            (volume.blocks_rain, volume.muffling) = (given.blocks_rain, given.muffling);
            volume.keeps_water_out = given.keeps_water_out;
            Ok(world.add_cover_volume(volume)?)
        })
    })
}

/// Gives a cover volume the matrix that it has at the end of the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_cover_volume_move(
    world: PluviaWorld,
    volume: PluviaCoverVolume,
    world_from_box: *const f64,
) -> PluviaResult {
    with_world(world, |state| {
        let pose = affine(required(world_from_box.cast(), "the matrix")?)?;
        Ok(state.world.move_cover_volume(state.tag.id(volume), pose)?)
    })
}

/// Removes a cover volume.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_cover_volume_remove(world: PluviaWorld, volume: PluviaCoverVolume) -> PluviaResult {
    with_world(world, |state| Ok(state.world.remove_cover_volume(state.tag.id(volume))?))
}

/// Fails with `PLUVIA_BAD_FILE`, and the reason, if the file in `cover.file` no longer fits the sources or the wind.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_cover_check(world: PluviaWorld) -> PluviaResult {
    with_world(world, |State { world, .. }| {
        let stale = |reason| format!("cover.file is stale: {reason}");
        world.stale_cover().map_or(Ok(()), |reason| Err(Failure(PluviaResult::PluviaBadFile, stale(reason))))
    })
}
