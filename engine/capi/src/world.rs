//! Worlds and their views.

use std::ffi::c_char;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pluvia::glam::{DVec3, Vec3};
use pluvia::{SceneSources, Space, Tracking, Up, ViewFeatures, World, WorldOptions};
use pluvia_assets::Scene;
use pluvia_gpu::{Device, Trace};
use slotmap::SlotMap;

use crate::boundary::{Failure, PluviaResult, Result, guard, invalid};
use crate::device::PluviaDevice;
use crate::handles::{self, SceneId, Tag};
use crate::pointers::{extensible, read, required, text};
use crate::reports::{Reports, ViewReport};
use crate::submitter::Submitter;

/// Weather over a set of sources, seen through any number of views.
pub type PluviaWorld = u64;

/// The weather around one camera: its particles, its height masks and its aquarium (a composite distance field).
pub type PluviaView = u64;

/// The host's axis that points at the sky.
pub type PluviaUp = u32;
/// Y, or Z with `z_up`.
pub const PLUVIA_UP_DEFAULT: PluviaUp = 0;
/// +X.
pub const PLUVIA_UP_X: PluviaUp = 1;
/// +Y, as in glTF and Godot.
pub const PLUVIA_UP_Y: PluviaUp = 2;
/// +Z, as in Blender.
pub const PLUVIA_UP_Z: PluviaUp = 3;
/// -X.
pub const PLUVIA_UP_NEGATIVE_X: PluviaUp = 4;
/// -Y, as in an engine whose Y runs down like Vulkan's clip space.
pub const PLUVIA_UP_NEGATIVE_Y: PluviaUp = 5;
/// -Z.
pub const PLUVIA_UP_NEGATIVE_Z: PluviaUp = 6;

/// Describes a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaWorldInfo {
    pub struct_size: u32,
    /// The same seed, inputs and device give the same rain.
    pub seed: u32,
    /// A folder in which baked fields are kept between runs. If null, nothing touches the disk.
    pub cache: *const c_char,
    /// The host's unit of length: 0.01 for centimetres. Zero means metres. Settings are in metres with Y up regardless.
    pub metres_per_unit: f64,
    /// How many threads bake distance fields. Zero means one fewer than there are cores.
    pub worker_threads: u32,
    /// If true, no thread is started and nothing is baked. A source that has no field of its own then stops rain by its
    /// triangles alone.
    pub no_threads: bool,
    /// Short for an `up` of `PLUVIA_UP_Z`.
    pub z_up: bool,
    /// If true, Pluvia only records into the host's command buffers, and never submits or waits. Otherwise it submits
    /// to the device's queues itself, and no other thread may use them during `pluvia_simulate` and `pluvia_draw`.
    /// The device then needs `timelineSemaphore`.
    pub host_submits: bool,
    pub _padding: u8,
    pub up: PluviaUp,
    /// Whether the host's axes are left-handed. If they are and this is false, all still works, but the sun's path, the
    /// wind of the settings and imported smoke are mirrored.
    pub left_handed: bool,
}

extensible!(PluviaWorldInfo);

/// What a world's handle stands for. Its locks are taken in the order of its fields.
pub struct SharedWorld {
    /// A saved state that has been compressed, and not yet taken.
    pub saved_bytes: Mutex<Vec<u8>>,
    state: Mutex<State>,
    reports: Mutex<Reports>,
    tag: Tag,
}

impl SharedWorld {
    pub fn lock(&self) -> Result<MutexGuard<'_, State>> {
        let broken =
            |_| Failure(PluviaResult::PluviaInternalError, "an earlier fault in Pluvia broke this world".into());
        self.state.lock().map_err(broken)
    }

    pub fn reports(&self) -> MutexGuard<'_, Reports> {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// All of a world that its calls take turns at.
pub struct State {
    pub submitter: Submitter,
    pub world: World,
    pub tag: Tag,
    pub scenes: SlotMap<SceneId, LoadedScene>,
    pub trace: Option<Trace>,
}

pub struct LoadedScene {
    pub sources: SceneSources,
    /// Kept only if it has animation to follow.
    pub animated: Option<Scene>,
}

pub fn find_world(world: PluviaWorld) -> Result<Arc<SharedWorld>> {
    handles::find(world, "world")
}

/// Runs the body of an exported function that changes a world.
pub fn with_world(world: PluviaWorld, body: impl FnOnce(&mut State) -> Result<()>) -> PluviaResult {
    guard(|| {
        let shared = find_world(world)?;
        let state = &mut *shared.lock()?;
        body(state).and(shared.reports().renew(&mut state.world, &mut state.submitter))
    })
}

/// As [`with_world`], for one that changes only the scene, which no report shows until the next step.
pub fn with_scene(world: PluviaWorld, body: impl FnOnce(&mut State) -> Result<()>) -> PluviaResult {
    guard(|| body(&mut *find_world(world)?.lock()?))
}

/// Runs the body of a query, which does not wait for any call that is changing the world.
pub fn with_reports(world: PluviaWorld, body: impl FnOnce(&mut Reports, Tag) -> Result<()>) -> PluviaResult {
    guard(|| {
        let shared = find_world(world)?;
        body(&mut shared.reports(), shared.tag)
    })
}

/// As [`with_reports`], for a query that takes from a view's queues. They are topped up first if the world is free.
pub fn with_queues(
    world: PluviaWorld,
    view: PluviaView,
    body: impl FnOnce(&mut ViewReport, Tag) -> Result<()>,
) -> PluviaResult {
    guard(|| {
        let shared = find_world(world)?;
        let (state, mut reports, view) = (shared.state.try_lock(), shared.reports(), shared.tag.id(view));
        state.map_or(Ok(()), |mut state| reports.top_up(&mut state.world, view))?;
        body(reports.view(view)?, shared.tag)
    })
}

/// Makes a world with default settings, no source and no view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_world_create(
    device: PluviaDevice,
    info: *const PluviaWorldInfo,
    world: *mut PluviaWorld,
) -> PluviaResult {
    handles::create(world, || {
        let (device, info) = (handles::find::<Device>(device, "device")?, read(info)?);
        let mut options = WorldOptions::default();
        options.seed = info.seed;
        options.cache = (!info.cache.is_null()).then(|| text(info.cache, "the cache")).transpose()?.map(Into::into);
        let threads = (info.worker_threads > 0).then_some(info.worker_threads as usize);
        options.worker_threads = if info.no_threads { Some(0) } else { threads };
        let unit = if info.metres_per_unit == 0.0 { 1.0 } else { info.metres_per_unit };
        let space = Space::new(up_axis(&info)?, unit);
        options.space = if info.left_handed { space.left_handed() } else { space };
        let (mut submitter, mut world) = (Submitter::new(&device, info.host_submits)?, World::new(&device, options)?);
        let (mut reports, tag) = (Reports::default(), Tag::new());
        reports.renew(&mut world, &mut submitter)?;
        let state = State { submitter, world, tag, scenes: SlotMap::default(), trace: None };
        Ok(SharedWorld { saved_bytes: Mutex::default(), state: state.into(), reports: reports.into(), tag })
    })
}

fn up_axis(info: &PluviaWorldInfo) -> Result<Up> {
    match (info.up, info.z_up) {
        (PLUVIA_UP_DEFAULT | PLUVIA_UP_Y, false) => Ok(Up::Y),
        (PLUVIA_UP_DEFAULT, true) | (PLUVIA_UP_Z, _) => Ok(Up::Z),
        (PLUVIA_UP_X, false) => Ok(Up::X),
        (PLUVIA_UP_NEGATIVE_X, false) => Ok(Up::NegativeX),
        (PLUVIA_UP_NEGATIVE_Y, false) => Ok(Up::NegativeY),
        (PLUVIA_UP_NEGATIVE_Z, false) => Ok(Up::NegativeZ),
        (other, _) => {
            Err(invalid(format!("PluviaWorldInfo.up is {other}, which is no PLUVIA_UP or disagrees with z_up")))
        }
    }
}

/// Destroys a world, after waiting for the work that Pluvia submitted. With `host_submits`, the host must wait first.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_world_destroy(world: PluviaWorld) -> PluviaResult {
    guard(|| handles::destroy::<SharedWorld>(world, "world"))
}

/// Moves the host's origin to `new_origin`, which is three numbers in the old coordinates. Nothing is rebuilt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_shift_origin(world: PluviaWorld, new_origin: *const f64) -> PluviaResult {
    with_world(world, |state| Ok(state.world.shift_origin(*required(new_origin.cast::<DVec3>(), "the new origin")?)?))
}

/// Adds a view. Its rain is at full density from its first step. Until `pluvia_view_set_features` says otherwise, it has
/// every effect that the settings turn on; but its wetness starts only once the host, the fog or the water uses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_view_add(world: PluviaWorld, view: *mut PluviaView) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| tag.add(view, || Ok(world.add_view())))
}

/// The effects that a view has beside its rain, as a sum of the flags below. Zero is rain alone.
pub type PluviaFeatures = u32;
/// Wet surfaces, puddles, drips and rings on water.
pub const PLUVIA_FEATURE_WETNESS: PluviaFeatures = 1;
/// The atmosphere.
pub const PLUVIA_FEATURE_SKY: PluviaFeatures = 2;
/// Clouds and their shadows.
pub const PLUVIA_FEATURE_CLOUDS: PluviaFeatures = 4;
/// Height fog, fog banks and the rain's haze.
pub const PLUVIA_FEATURE_FOG: PluviaFeatures = 8;
/// Pluvia's own water surface and waves.
pub const PLUVIA_FEATURE_WATER: PluviaFeatures = 16;
/// Smoke and fire.
pub const PLUVIA_FEATURE_VOLUMES: PluviaFeatures = 32;

/// Says which effects a view has. One runs if it is on both here and in the settings. Otherwise
/// it holds no memory and runs no pass in that view.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_view_set_features(
    world: PluviaWorld,
    view: PluviaView,
    features: PluviaFeatures,
) -> PluviaResult {
    with_world(world, |state| {
        if features >= 2 * PLUVIA_FEATURE_VOLUMES {
            return Err(invalid("the features have a flag that this library does not know"));
        }
        let (mut own, has) = (ViewFeatures::RAIN_ONLY, |flag| features & flag != 0);
        (own.wetness, own.sky, own.clouds) =
            (has(PLUVIA_FEATURE_WETNESS), has(PLUVIA_FEATURE_SKY), has(PLUVIA_FEATURE_CLOUDS));
        (own.fog, own.water, own.volumes) =
            (has(PLUVIA_FEATURE_FOG), has(PLUVIA_FEATURE_WATER), has(PLUVIA_FEATURE_VOLUMES));
        Ok(state.world.set_features(state.tag.id(view), own)?)
    })
}

/// Removes a view.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_view_remove(world: PluviaWorld, view: PluviaView) -> PluviaResult {
    with_world(world, |state| Ok(state.world.remove_view(state.tag.id(view))?))
}

/// Sets the centre of a view's rain for the next step, and the direction that its culling faces. Each is three numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_view_track(
    world: PluviaWorld,
    view: PluviaView,
    position: *const f64,
    direction: *const f32,
) -> PluviaResult {
    with_world(world, |state| {
        let position = *required(position.cast::<DVec3>(), "the position")?;
        let tracking = Tracking::new(position, *required(direction.cast::<Vec3>(), "the direction")?);
        Ok(state.world.track(state.tag.id(view), tracking)?)
    })
}

/// Marks a camera cut: the next step discards the view's particles and temporal history, and refills its rain.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_view_cut(world: PluviaWorld, view: PluviaView) -> PluviaResult {
    with_world(world, |state| Ok(state.world.cut(state.tag.id(view))?))
}
