//! Simulating and drawing, at either level.

use pluvia::{Progress, Step};

use crate::boundary::PluviaResult;
use crate::level::Level;
use crate::pointers::{read, sized, write};
use crate::target::{self, PluviaTarget};
use crate::vulkan::{VkCommandBuffer, VkSparseImageMemoryBindInfo};
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// One advance of the weather.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaStep {
    pub struct_size: u32,
    /// The time that passes. Zero pauses. Beyond 0.25, the weather falls behind rather than leap.
    pub seconds: f32,
    /// With `host_submits`: this frame's number, which rises with every step, from 1.
    pub frame: u64,
    /// With `host_submits`: the last frame whose commands and binds have all run. Resources retire by it.
    pub completed_frame: u64,
    /// Blocks until nearby fields are baked, so that a run is the same every time. Rain is as tight without it.
    pub wait_for_bakes: bool,
}

/// A step's sparse binds, as `VkBindSparseInfo` takes them. Each batch must run after the one before; no step waits for
/// it. The array lasts until the next step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaBinds {
    pub struct_size: u32,
    pub image_bind_count: u32,
    pub image_binds: *const VkSparseImageMemoryBindInfo,
}

sized!(PluviaStep, PluviaBinds);

/// Takes one step of every view.
///
/// With `host_submits`, it is recorded into `commands`, of the compute queue's family, and `binds` is filled. The step
/// must run before the drawing recorded after it, and after all drawing recorded before the step before it. After a
/// failure, do not submit `commands`. Without `host_submits`, both are null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_simulate(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    step: *const PluviaStep,
    binds: *mut PluviaBinds,
) -> PluviaResult {
    with_world(world, |State { level, world, .. }| {
        let given = read(step)?;
        let mut step = Step::new(given.seconds);
        step.wait_for_bakes = given.wait_for_bakes;
        level.check(commands)?;
        let progress = Progress::new(given.frame, given.completed_frame);
        match level {
            Level::Upper(runner) => Ok(runner.simulate(world, step)?),
            Level::Lower(lower) => write(binds, || {
                let binds = lower.simulate(world, commands, step, progress)?;
                Ok(PluviaBinds { struct_size: 0, image_bind_count: binds.len() as u32, image_binds: binds.as_ptr() })
            }),
        }
    })
}

/// Draws a view's latest step over the host's picture.
///
/// With `host_submits`, it is recorded into `commands`, of the main queue's family, outside a render pass; after a
/// failure, do not submit that. Otherwise `commands` is null, and it is submitted to the main queue, after all that the
/// host has submitted there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_draw(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    target: *const PluviaTarget,
) -> PluviaResult {
    with_world(world, |State { level, world, tag, .. }| {
        let given = read(target)?;
        level.on_main_queue(commands, |commands| {
            target::with(commands, &given, |commands, target| Ok(world.draw(commands, tag.id(view), target)?))
        })
    })
}

/// Waits for all that Pluvia submitted, so that counts, impacts and times are up to date. With `host_submits`, it says
/// that the host has waited for all that Pluvia recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_finish(world: PluviaWorld) -> PluviaResult {
    with_world(world, |state| state.level.finish())
}

/// Lets go of everything on the GPU, which the next step builds again. Call it if recorded commands or binds will not
/// be submitted after all.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_discard_gpu_state(world: PluviaWorld) -> PluviaResult {
    with_world(world, |state| {
        state.world.discard_gpu_state();
        Ok(())
    })
}
