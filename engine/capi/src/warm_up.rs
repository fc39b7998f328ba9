//! Compiling pipelines ahead of the frames that need them.

use std::ffi::c_void;

use pluvia_gpu::WarmUp;

use crate::boundary::{PluviaResult, guard};
use crate::handles;
use crate::pointers::{required_mut, slice, write_bytes_out};
use crate::world::{PluviaWorld, find_world};

/// The compiling of a device's pipelines, in the background.
pub type PluviaWarmUp = u64;

/// Starts to compile every pipeline that any world on this one's device can use, on as many threads as it has workers.
/// Once that is done, no step or picture waits for the driver's compiler. Frames may go on meanwhile.
///
/// `cache` is optional: what `pluvia_warm_up_cache` gave in an earlier run. It is ignored if it is damaged or out of
/// date, or if the device was given a `VkPipelineCache`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_warm_up(
    world: PluviaWorld,
    cache: *const c_void,
    cache_size: usize,
    warm_up: *mut PluviaWarmUp,
) -> PluviaResult {
    handles::create(warm_up, || {
        Ok(find_world(world)?.lock()?.world.warm_up(slice(cache.cast(), cache_size, "the cache")?)?)
    })
}

/// Gets how many pipelines are done, and how many there are. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_warm_up_progress(
    warm_up: PluviaWarmUp,
    done: *mut u32,
    total: *mut u32,
) -> PluviaResult {
    guard(|| {
        let (finished, all) = handles::find::<WarmUp>(warm_up, "warm-up")?.progress();
        (*required_mut(done, "done")?, *required_mut(total, "total")?) = (finished as u32, all as u32);
        Ok(())
    })
}

/// Helps to compile, and returns once all is done, with the first failure if there was one. With `no_threads`, the
/// threads that call this do all of the work.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_warm_up_wait(warm_up: PluviaWarmUp) -> PluviaResult {
    guard(|| Ok(handles::find::<WarmUp>(warm_up, "warm-up")?.wait()?))
}

/// Waits as `pluvia_warm_up_wait` does, and gets the pipeline cache for the host to keep. `*size` is the room in `cache`,
/// and is set to the bytes needed. With a null `cache`, that is all that is done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_warm_up_cache(
    warm_up: PluviaWarmUp,
    cache: *mut c_void,
    size: *mut usize,
) -> PluviaResult {
    guard(|| write_bytes_out(cache.cast(), size, &handles::find::<WarmUp>(warm_up, "warm-up")?.cache()?, "the cache"))
}

/// Stops any compiling that is left, and releases the handle. Do so before the `VkDevice` is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_warm_up_destroy(warm_up: PluviaWarmUp) -> PluviaResult {
    guard(|| handles::destroy::<WarmUp>(warm_up, "warm-up"))
}
