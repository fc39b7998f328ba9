//! Simulating and drawing, whether Pluvia or the host submits.

use pluvia::{Progress, Step, World};
use pluvia_gpu::Commands;

use crate::boundary::PluviaResult;
use crate::deforming::{PluviaVertexBuffer, read_vertices};
use crate::pointers::{extensible, read, read_list, write};
use crate::submitter::Submitter;
use crate::target::{self, PluviaTarget};
use crate::vulkan::{VkCommandBuffer, VkSparseImageMemoryBindInfo};
use crate::world::{PluviaView, PluviaWorld, State, with_world};

/// One step of the simulation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaStep {
    pub struct_size: u32,
    /// The time step. Zero pauses the weather. A step covers at most 0.25 s; after a longer frame it falls behind.
    pub seconds: f32,
    /// With `host_submits`: this frame's number. It starts at 1, and rises with every step.
    pub frame: u64,
    /// With `host_submits`: the latest frame whose commands and binds have all run, so its resources can be reused.
    pub completed_frame: u64,
    /// Blocks until nearby distance fields are baked, and draws all of the cover map that is missing, to make a run
    /// repeatable. Rain stays outdoors either way.
    pub wait_for_bakes: bool,
    /// Optional. The deforming sources that this step poses from the host's own buffers. With `host_submits` those are
    /// read in the step's commands; otherwise on the main queue, after all that the host has submitted there.
    pub vertex_buffers: *const PluviaVertexBuffer,
    pub vertex_buffer_count: usize,
}

/// The sparse binds that the host submits for a step, as `VkBindSparseInfo` takes them. Each batch must run after the
/// one before, but no step has to wait for it. The array is valid until the next step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaBinds {
    pub struct_size: u32,
    pub image_bind_count: u32,
    pub image_binds: *const VkSparseImageMemoryBindInfo,
}

extensible!(PluviaStep, PluviaBinds);

/// Advances the simulation of every view by one step.
///
/// With `host_submits`, the step is recorded into `commands`, a command buffer of the compute queue's family, and
/// `binds` is filled. Order step N before any drawing recorded after it, and after all drawing recorded before step N -
/// 1. After a failure, do not submit `commands`. Without `host_submits`, both arguments are null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_simulate(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    step: *const PluviaStep,
    binds: *mut PluviaBinds,
) -> PluviaResult {
    with_world(world, |State { submitter, world, tag, .. }| {
        let given = read(step)?;
        let vertices = read_list(given.vertex_buffers, given.vertex_buffer_count)?;
        let gather = |commands: &mut Commands<'_>, world: &mut World| read_vertices(commands, world, *tag, &vertices);
        let mut step = Step::new(given.seconds);
        step.wait_for_bakes = given.wait_for_bakes;
        submitter.check(commands)?;
        let progress = Progress::new(given.frame, given.completed_frame);
        match submitter {
            Submitter::Pluvia(runner) => {
                if !vertices.is_empty() {
                    runner.draw(|commands| gather(commands, world))?;
                }
                Ok(runner.simulate(world, step)?)
            }
            Submitter::Host(recorders) => write(binds, || {
                let binds = recorders.simulate(commands, progress, |commands, progress| {
                    if !vertices.is_empty() {
                        gather(commands, world)?;
                    }
                    Ok(world.simulate(commands, step, progress)?)
                })?;
                Ok(PluviaBinds { struct_size: 0, image_bind_count: binds.len() as u32, image_binds: binds.as_ptr() })
            }),
        }
    })
}

/// Draws a view's latest step over the host's picture.
///
/// With `host_submits`, the drawing is recorded into `commands`, a command buffer of the main queue's family, outside a
/// render pass. After a failure, do not submit it. Without `host_submits`, `commands` is null, and Pluvia submits to
/// the main queue, after all that the host has submitted there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_draw(
    world: PluviaWorld,
    commands: VkCommandBuffer,
    view: PluviaView,
    target: *const PluviaTarget,
) -> PluviaResult {
    with_world(world, |State { submitter, world, tag, .. }| {
        let given = read(target)?;
        submitter.on_main_queue(commands, |commands| {
            target::with(commands, &given, |commands, target| Ok(world.draw(commands, tag.id(view), target)?))
        })
    })
}

/// Waits for all the work that Pluvia has submitted, so that counts, impacts and times are up to date. With
/// `host_submits` it does not wait: it tells Pluvia that all the commands it recorded have finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_finish(world: PluviaWorld) -> PluviaResult {
    with_world(world, |state| state.submitter.finish())
}

/// Discards the world's GPU state, which the next step rebuilds. Call it if recorded commands or binds will not be
/// submitted after all.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_discard_gpu_state(world: PluviaWorld) -> PluviaResult {
    with_world(world, |state| {
        state.world.discard_gpu_state();
        Ok(())
    })
}
