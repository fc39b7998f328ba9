//! Cover volumes, and queries of how wet and sheltered a place is.

use pluvia::{CoverVolume, WetQuery};

use crate::boundary::{Failure, PluviaResult};
use crate::pointers::{extensible, read, read_list, required, take_list};
use crate::sources::affine;
use crate::world::{PluviaView, PluviaWorld, State, with_queues, with_world};

/// An invisible box that keeps out rain or water, or muffles the sound of rain.
pub type PluviaCoverVolume = u64;

/// A point on a surface, or in the air, whose wetness is queried.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetQuery {
    pub struct_size: u32,
    /// The surface's normal. Zero means up.
    pub normal: [f32; 3],
    pub position: [f64; 3],
    /// From 0 for glass to 1 for brick.
    pub porosity: f32,
    /// One minus the material's height map: 0 on a flat surface or a high point, and 1 at the bottom of a crack.
    pub recess: f32,
}

/// The result of a `PluviaWetQuery`. `exposure`, `soak`, `film`, `shelter`, `slush` and `ice` run from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWetAnswer {
    pub struct_size: u32,
    /// The fraction of drops that would reach this point in the current wind, whether or not it is raining.
    pub exposure: f32,
    pub position: [f64; 3],
    /// Absorbed water, which darkens the surface.
    pub soak: f32,
    /// Water on the surface, which makes it glossy.
    pub film: f32,
    /// The depth of water that is deep enough to hide the surface.
    pub puddle_depth: f32,
    /// How muffled rain should sound.
    pub shelter: f32,
    /// The depth of all the water, whether it stands or runs in a sheet, and its velocity.
    pub water_depth: f32,
    pub flow: [f32; 3],
    /// The depth of the snow, less that of any track in it: straight up from a floor, or out from a wall.
    pub snow_depth: f32,
    /// How sodden any snow here is.
    pub slush: f32,
    /// How far any standing water here has frozen.
    pub ice: f32,
}

/// Describes a cover volume.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaCoverVolumeInfo {
    pub struct_size: u32,
    /// The minimum `shelter` that a query inside it returns, from 0 to 1.
    pub muffling: f32,
    /// Places the box: it transforms a cube of side 1, centred on the origin.
    pub world_from_box: [f64; 16],
    /// If true, drops vanish at its faces, so everything inside stays dry.
    pub blocks_rain: bool,
    pub _padding: [u8; 7],
    /// If true, there is no water inside it, even where a water source passes through it.
    pub keeps_water_out: bool,
}

extensible!(PluviaWetQuery, PluviaWetAnswer, PluviaCoverVolumeInfo);

/// Queries the exposure, wetness, snow and shelter of some points as of the next step. `pluvia_wetness_take` returns the
/// answers. At most 65,535 queries may be pending.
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

/// Takes the answers that have arrived, in the order of their queries. Any that do not fit are kept for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_wetness_take(
    world: PluviaWorld,
    view: PluviaView,
    answers: *mut PluviaWetAnswer,
    count: *mut usize,
) -> PluviaResult {
    with_queues(world, view, |report, _| {
        take_list(answers, count, &mut report.answers, |answer| PluviaWetAnswer {
            struct_size: 0,
            exposure: answer.exposure,
            position: answer.position.into(),
            soak: answer.soak,
            film: answer.film,
            puddle_depth: answer.puddle_depth,
            shelter: answer.shelter,
            water_depth: answer.water_depth,
            flow: answer.flow.into(),
            snow_depth: answer.snow_depth,
            slush: answer.slush,
            ice: answer.ice,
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

/// Moves a cover volume. It reaches the new matrix at the end of the next step.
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

/// Checks the baked cover in the setting `cover.file`. If it no longer matches the sources or the wind, this returns
/// `PLUVIA_BAD_FILE`, and `pluvia_last_error` says why.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_cover_check(world: PluviaWorld) -> PluviaResult {
    with_world(world, |State { world, .. }| {
        let stale = |reason| format!("cover.file is stale: {reason}");
        world.stale_cover().map_or(Ok(()), |reason| Err(Failure(PluviaResult::PluviaBadFile, stale(reason))))
    })
}
