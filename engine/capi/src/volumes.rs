//! Smoke and fire.

use std::ffi::c_char;

use pluvia::settings::Proxy;
use pluvia::{Clip, Light, Standing, Volume, WaterMode};
use pluvia_assets::volume::VolumeFile;

use crate::boundary::{Failure, PluviaResult, Result, invalid};
use crate::light::PluviaLight;
use crate::pointers::{Extensible, extensible, read, read_list, slice, text, write, write_list};
use crate::sources::affine;
use crate::world::{PluviaView, PluviaWorld, State, with_reports, with_world};

/// A placed sequence of smoke or fire.
pub type PluviaVolume = u64;

/// How a volume is drawn where it meets water.
pub type PluviaWaterMode = u32;
/// The volume is cut at the waves, and both parts show.
pub const PLUVIA_WATER_SPLIT: PluviaWaterMode = 0;
/// The water's surface hides the part of the volume beyond it, unless the whole volume is beyond it.
pub const PLUVIA_WATER_SORTED: PluviaWaterMode = 1;
/// Only the volume's part in the air shows.
pub const PLUVIA_WATER_ABOVE: PluviaWaterMode = 2;
/// Only the volume's part under water shows.
pub const PLUVIA_WATER_BELOW: PluviaWaterMode = 3;

/// A cheaper stand-in for a volume, to draw while a shot is being laid out.
pub type PluviaProxy = u32;
/// The proxy that the setting `volumes.proxy` names.
pub const PLUVIA_PROXY_SHARED: PluviaProxy = 0;
/// The volume itself.
pub const PLUVIA_PROXY_FULL: PluviaProxy = 1;
/// A low-resolution copy.
pub const PLUVIA_PROXY_PREVIEW: PluviaProxy = 2;
/// The bricks of voxels that it occupies.
pub const PLUVIA_PROXY_BRICKS: PluviaProxy = 3;
/// The bounding box of all its frames.
pub const PLUVIA_PROXY_BOUNDS: PluviaProxy = 4;

/// An interval of the world's timeline in which a volume plays.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaClip {
    pub struct_size: u32,
    /// Whether the sequence repeats when it ends.
    pub looping: bool,
    /// When it starts on the timeline and how long it lasts, in seconds. The duration may be infinite.
    pub start: f64,
    pub duration: f64,
    /// The time in the sequence at which it starts, in seconds.
    pub clip_in: f64,
    /// The playback speed. A negative one plays backwards, and zero means one.
    pub speed: f64,
}

/// A volume's placement and playback. A zeroed struct plays it once, at the origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaVolumeInfo {
    pub struct_size: u32,
    /// Up to eight volumes are ray-marched together, so that they mix where they overlap. If more are in view, the
    /// highest priorities are chosen.
    pub priority: i32,
    /// With no rotation or scale, the volume is upright and has the size in its file, whatever the host's axes.
    pub world_from_volume: [f64; 16],
    /// The playback speed. A negative one plays backwards, and zero means one.
    pub speed: f64,
    /// Frames per second. Zero means the file's rate.
    pub frame_rate: f64,
    /// The most bytes that its frames take in RAM. Zero means 256 MiB.
    pub ram_budget: u64,
    /// If there are clips, the volume follows the world's timeline instead of its own clock.
    pub clips: *const PluviaClip,
    pub clip_count: u32,
    /// How many lights `pluvia_flame_lights` gives for it, up to 16.
    pub flame_lights: u32,
    pub water: PluviaWaterMode,
    pub proxy: PluviaProxy,
    /// If true, the origin is that of the simulation that made it. Otherwise it is the centre of its base.
    pub keep_origin: bool,
    /// If true, it is not drawn and holds no memory.
    pub inactive: bool,
    pub paused: bool,
    pub looping: bool,
    /// If true, it shows its last frame between clips. Otherwise it is inactive there.
    pub holds: bool,
    /// If true, it is always among the eight that are ray-marched together.
    pub pinned: bool,
    pub _padding: [u8; 2],
    /// If true, it reads as much of its sequence ahead as `ram_budget` holds, even before a clip starts.
    pub prewarm: bool,
}

/// A volume's state as of the latest step, and of a view's last picture.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaVolumeState {
    pub struct_size: u32,
    /// The frame that is shown, or -1 if there is none.
    pub frame: i32,
    /// The playhead's position and the sequence's length, in seconds.
    pub seconds: f64,
    pub duration: f64,
    pub ram_bytes: u64,
    pub gpu_bytes: u64,
    pub frames: u32,
    pub cached_frames: u32,
    /// Whether it was drawn, and whether it was among the eight that are ray-marched together.
    pub in_view: bool,
    pub joint: bool,
}

extensible!(PluviaClip, PluviaVolumeInfo, PluviaVolumeState);

/// Opens a `.pvol` file, and adds it as a volume. It appears once its first frame has loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_volume_add(
    world: PluviaWorld,
    path: *const c_char,
    info: *const PluviaVolumeInfo,
    volume: *mut PluviaVolume,
) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| {
        tag.add(volume, || {
            let file = VolumeFile::open(text(path, "the path")?)?;
            Ok(world.add_volume(with_info(Volume::new(file, Default::default()), info)?)?)
        })
    })
}

/// Moves, plays, pauses or changes a volume. Its playhead and its material stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_volume_set(
    world: PluviaWorld,
    volume: PluviaVolume,
    info: *const PluviaVolumeInfo,
) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| {
        Ok(world.set_volume(tag.id(volume), with_info(world.volume(tag.id(volume))?, info)?)?)
    })
}

/// Changes one field of a volume's material, by its name in a scene file, to one, two or three numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_volume_material_set(
    world: PluviaWorld,
    volume: PluviaVolume,
    name: *const c_char,
    numbers: *const f32,
    count: usize,
) -> PluviaResult {
    with_world(world, |State { world, tag, .. }| {
        let mut changed = world.volume(tag.id(volume))?;
        changed.material.set(text(name, "the name")?, slice(numbers, count, "the numbers")?)?;
        Ok(world.set_volume(tag.id(volume), changed)?)
    })
}

/// Removes a volume.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_volume_remove(world: PluviaWorld, volume: PluviaVolume) -> PluviaResult {
    with_world(world, |state| Ok(state.world.remove_volume(state.tag.id(volume))?))
}

/// Moves a volume's playhead to a time in its sequence.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_volume_seek(world: PluviaWorld, volume: PluviaVolume, seconds: f64) -> PluviaResult {
    with_world(world, |state| Ok(state.world.seek_volume(state.tag.id(volume), seconds)?))
}

/// Sets the time of the timeline on which clips and the weather's keys play. It starts at zero, and advances with each step.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_timeline_set(world: PluviaWorld, seconds: f64) -> PluviaResult {
    with_world(world, |state| Ok(state.world.set_timeline(seconds)?))
}

/// Gets a volume's state. If its frame is damaged or does not fit on the GPU, `state` is still filled, but the result
/// is `PLUVIA_BAD_FILE`, and `pluvia_last_error` says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_volume_state(
    world: PluviaWorld,
    view: PluviaView,
    volume: PluviaVolume,
    state: *mut PluviaVolumeState,
) -> PluviaResult {
    with_reports(world, |reports, tag| {
        let standing =
            reports.view(tag.id(view))?.standings.get(&tag.id(volume)).copied().unwrap_or(Standing::OutOfView);
        let (volume, found) = reports.volume(tag.id(volume))?;
        write(state, || {
            Ok(PluviaVolumeState {
                struct_size: 0,
                frame: found.frame.map_or(-1, |frame| frame as i32),
                seconds: found.seconds,
                duration: volume.duration(),
                ram_bytes: found.ram_bytes as u64,
                gpu_bytes: found.gpu_bytes as u64,
                frames: volume.file.frames(),
                cached_frames: found.cached_frames as u32,
                in_view: standing != Standing::OutOfView,
                joint: standing == Standing::Joint,
            })
        })?;
        found.fault.clone().map_or(Ok(()), |fault| Err(Failure(PluviaResult::PluviaBadFile, fault)))
    })
}

/// Lists point lights that approximate every fire, to light the host's geometry. They may go in `PluviaLighting`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_flame_lights(
    world: PluviaWorld,
    lights: *mut PluviaLight,
    count: *mut usize,
) -> PluviaResult {
    let listed = |&Light { position, intensity, range, radius, spares_volumes, .. }: &Light| {
        let (position, intensity) = (position.into(), intensity.into());
        PluviaLight { position, intensity, range, radius, spares_volumes, ..Extensible::zeroed() }
    };
    with_reports(world, |reports, _| write_list(lights, count, reports.flame_lights.iter().map(listed)))
}

unsafe fn with_info(old: Volume, info: *const PluviaVolumeInfo) -> Result<Volume> {
    let (given, or_one) = (read(info)?, |speed: f64| if speed == 0.0 { 1.0 } else { speed });
    let clip = |given: &PluviaClip| {
        let mut clip = Clip::new(given.start, given.duration);
        (clip.clip_in, clip.speed, clip.looping) = (given.clip_in, or_one(given.speed), given.looping);
        clip
    };
    let mut volume = Volume::new(old.file, affine(&given.world_from_volume)?);
    volume.clips = read_list(given.clips, given.clip_count as usize)?.iter().map(clip).collect();
    (volume.material, volume.priority, volume.flame_lights) = (old.material, given.priority, given.flame_lights);
    (volume.speed, volume.frame_rate) = (or_one(given.speed), Some(given.frame_rate).filter(|&rate| rate != 0.0));
    volume.ram_budget =
        if given.ram_budget == 0 { volume.ram_budget } else { given.ram_budget.try_into().unwrap_or(usize::MAX) };
    (volume.keep_origin, volume.active, volume.playing) = (given.keep_origin, !given.inactive, !given.paused);
    (volume.looping, volume.holds, volume.pinned) = (given.looping, given.holds, given.pinned);
    volume.prewarm = given.prewarm;
    volume.water = match given.water {
        PLUVIA_WATER_SPLIT => WaterMode::Split,
        PLUVIA_WATER_SORTED => WaterMode::Sorted,
        PLUVIA_WATER_ABOVE => WaterMode::Above,
        PLUVIA_WATER_BELOW => WaterMode::Below,
        other => return Err(invalid(format!("PluviaVolumeInfo.water is {other}, which is no PLUVIA_WATER"))),
    };
    volume.proxy = match given.proxy {
        PLUVIA_PROXY_SHARED => None,
        PLUVIA_PROXY_FULL => Some(Proxy::Full),
        PLUVIA_PROXY_PREVIEW => Some(Proxy::Preview),
        PLUVIA_PROXY_BRICKS => Some(Proxy::Bricks),
        PLUVIA_PROXY_BOUNDS => Some(Proxy::Bounds),
        other => return Err(invalid(format!("PluviaVolumeInfo.proxy is {other}, which is no PLUVIA_PROXY"))),
    };
    Ok(volume)
}
