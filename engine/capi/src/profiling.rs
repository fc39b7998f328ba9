//! Statistics, pass times, memory use and traces. GPU results arrive a few frames late, so reading them never stalls.

use std::ffi::c_char;

use pluvia::stats::{PoolStats, ViewStats};
use pluvia_gpu::{Device, Trace};

use crate::boundary::{PluviaResult, guard, invalid};
use crate::device::PluviaDevice;
use crate::handles;
use crate::pointers::{extensible, fixed_text, text, write, write_list};
use crate::submitter::Submitter;
use crate::world::{PluviaView, PluviaWorld, with_reports, with_world};

/// The counts of one kind of particle since the view was added. `born` always equals `alive + died + lost`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaPool {
    pub alive: u64,
    pub born: u64,
    pub died: u64,
    /// Particles that were never spawned, because spawning was thinned evenly to stay within the pool's `max_count`.
    pub thinned: u64,
    /// Particles that were spawned, but dropped because the pool was full.
    pub lost: u64,
}

/// A view's statistics.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaStats {
    pub struct_size: u32,
    /// Particles drawn in the last picture.
    pub sprites: u32,
    pub drops: PluviaPool,
    pub splashes: PluviaPool,
    pub ripples: PluviaPool,
    pub mist: PluviaPool,
    /// Drops that have hit a surface.
    pub impacts: u64,
    /// Distance-field instances in or near the aquarium, the composite distance field around the camera.
    pub instances: u32,
    /// The aquarium's bricks that the last step rebuilt, found no field for, and culled.
    pub bricks_rebuilt: u32,
    pub bricks_without_field: u32,
    pub bricks_camera_culled: u32,
    pub bricks_ground_culled: u32,
    /// Tiles of the height masks that the last step drew.
    pub tiles_drawn: u32,
    /// Fine pages of the height masks that are bound to memory.
    pub pages_bound: u32,
    /// Distance fields resident in each tier's atlas, from the smallest resolution up.
    pub fields_resident: [u32; 5],
    /// The triangles of new meshes that are still to be uploaded; see the setting `collision.upload_budget`.
    pub upload_backlog: u64,
    pub crowns: PluviaPool,
    /// Hailstones that have landed. Until then they count among the drops, as flakes do.
    pub hailstones: PluviaPool,
}

/// How long a pass ran on the GPU. It is measured from the end of the pass before, so that a frame's times add up.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaPassTime {
    pub struct_size: u32,
    pub milliseconds: f32,
    /// The pass's name, in the form "subsystem/step".
    pub name: [c_char; 64],
    /// Whether it is part of the drawing, rather than the simulation.
    pub drawing: bool,
}

/// The device memory that one subsystem holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaMemoryUse {
    pub struct_size: u32,
    pub subsystem: [c_char; 32],
    pub bytes: u64,
}

extensible!(PluviaStats, PluviaPassTime, PluviaMemoryUse);

/// Gets the latest statistics of a view that have reached the CPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_stats(world: PluviaWorld, view: PluviaView, stats: *mut PluviaStats) -> PluviaResult {
    let pool = |PoolStats { alive, born, died, thinned, lost, .. }| PluviaPool { alive, born, died, thinned, lost };
    with_reports(world, |reports, tag| {
        write(stats, || {
            let ViewStats { rain, bricks, masks, instances, sprites, .. } = reports.view(tag.id(view))?.stats.clone();
            Ok(PluviaStats {
                struct_size: 0,
                sprites,
                drops: pool(rain.drops),
                splashes: pool(rain.splashes),
                ripples: pool(rain.ripples),
                mist: pool(rain.mist),
                impacts: rain.impacts,
                instances,
                bricks_rebuilt: bricks.rebuilt,
                bricks_without_field: bricks.without_field,
                bricks_camera_culled: bricks.camera_culled,
                bricks_ground_culled: bricks.ground_culled,
                tiles_drawn: masks.tiles_drawn,
                pages_bound: masks.fine_pages,
                fields_resident: std::array::from_fn(|tier| reports.tiers[tier].resident),
                upload_backlog: reports.upload_backlog as u64,
                crowns: pool(rain.crowns),
                hailstones: pool(rain.hailstones),
            })
        })
    })
}

/// Lists the pass times of the latest step and the latest drawing that have finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_pass_times(
    world: PluviaWorld,
    times: *mut PluviaPassTime,
    count: *mut usize,
) -> PluviaResult {
    with_reports(world, |reports, _| {
        let queues = reports.pass_times.iter().zip([false, true]);
        let passes = queues.flat_map(|(passes, drawing)| {
            passes.iter().map(move |pass| PluviaPassTime {
                struct_size: 0,
                milliseconds: pass.milliseconds as f32,
                name: fixed_text(pass.name),
                drawing,
            })
        });
        write_list(times, count, passes)
    })
}

/// Chooses whether a device's later frames time each pass, which is the default, or only their total, under the name
/// "all". The total is faster, since a timestamp keeps independent passes from overlapping.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_time_each_pass(device: PluviaDevice, each: bool) -> PluviaResult {
    guard(|| {
        handles::find::<Device>(device, "device")?.time_each_pass(each);
        Ok(())
    })
}

/// Lists the memory that all of a device's worlds hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_memory_use(
    device: PluviaDevice,
    uses: *mut PluviaMemoryUse,
    count: *mut usize,
) -> PluviaResult {
    guard(|| {
        let held = handles::find::<Device>(device, "device")?.memory_use().into_iter().map(|held| PluviaMemoryUse {
            struct_size: 0,
            subsystem: fixed_text(held.subsystem),
            bytes: held.bytes,
        });
        write_list(uses, count, held)
    })
}

/// Starts recording a timeline of the CPU and both queues. It needs a world without `host_submits`.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_trace_begin(world: PluviaWorld) -> PluviaResult {
    with_world(world, |state| {
        let Submitter::Pluvia(runner) = &mut state.submitter else {
            return Err(invalid("a world with host_submits has no trace; use pluvia_pass_times"));
        };
        runner.set_trace(Some(state.trace.insert(Trace::default()).clone()));
        Ok(())
    })
}

/// Ends the trace, and saves it as JSON for Perfetto. The file is written atomically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_trace_end(world: PluviaWorld, path: *const c_char) -> PluviaResult {
    with_world(world, |state| {
        let (Submitter::Pluvia(runner), Some(trace)) = (&mut state.submitter, &state.trace) else {
            return Err(invalid("no trace was begun"));
        };
        let path = text(path, "the path")?;
        runner.finish()?;
        pluvia_assets::write_atomically(path, |out| trace.write(out))?;
        state.trace = None;
        runner.set_trace(None);
        Ok(())
    })
}
