//! Saving and restoring the weather's state.

use std::ffi::c_void;
use std::sync::PoisonError;

use crate::boundary::{PluviaResult, guard};
use crate::pointers::{slice, write_bytes_out};
use crate::world::{PluviaWorld, find_world, with_world};

/// Asks for the state that the next step leaves: the weather's preset and clocks, how wet everything is, and where
/// each volume is in its sequence. It comes from the GPU a few frames later, or by `pluvia_finish`.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_state_request(world: PluviaWorld) -> PluviaResult {
    guard(|| {
        let world = find_world(world)?;
        let mut packed = world.saved_bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = world.lock()?;
        state.world.request_state();
        (world.reports().saved_state, *packed) = (None, vec![]);
        Ok(())
    })
}

/// Takes the state that was requested. `*size` is the room in `bytes`, and is set to the bytes needed, or to zero if the
/// state has not come yet. With a null `bytes`, it stays to be taken.
///
/// The first call after it has come compresses it, which can take a tenth of a second. Frames do not wait for that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_state_take(world: PluviaWorld, bytes: *mut c_void, size: *mut usize) -> PluviaResult {
    guard(|| {
        let world = find_world(world)?;
        let mut packed = world.saved_bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let arrived = world.reports().saved_state.take();
        if let Some(state) = arrived {
            *packed = state.into_bytes()?;
        }
        write_bytes_out(bytes.cast(), size, &packed, "the state")?;
        if !bytes.is_null() {
            *packed = vec![];
        }
        Ok(())
    })
}

/// Goes on from a saved state in the next step, which is a camera cut. After a failure, nothing has changed.
///
/// Call it once the world has its sources, views and volumes, with any origin shift that it had then. Views and volumes
/// are matched in the order in which they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_state_restore(world: PluviaWorld, bytes: *const c_void, size: usize) -> PluviaResult {
    with_world(world, |state| Ok(state.world.restore_state(slice(bytes.cast(), size, "the state")?)?))
}
