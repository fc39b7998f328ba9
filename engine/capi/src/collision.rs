//! The collision scene, for the host's own particles.

use pluvia::glam::DMat4;

use crate::boundary::PluviaResult;
use crate::pointers::{Extensible, extensible, fixed_array, write};
use crate::submitter::Submitter;
use crate::vulkan::{VkBuffer, VkImageView, VkSampler};
use crate::world::{PluviaView, PluviaWorld, with_world};

/// What `include/collide.glsl` and `include/collide.hlsl` bind, in order. They are valid until the next step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaCollisionInputs {
    pub struct_size: u32,
    /// Zero before the view's first step.
    pub buffer_count: u32,
    pub image_count: u32,
    /// Storage buffers.
    pub buffers: [VkBuffer; 16],
    /// Combined image samplers, in the GENERAL layout.
    pub images: [VkImageView; 8],
    pub samplers: [VkSampler; 8],
    /// Transforms the host's world positions to those that the include's functions take.
    pub scene_from_world: [f64; 16],
}

extensible!(PluviaCollisionInputs);

/// Gets the resources with which the host's own shaders collide with a view's latest step. Commands that read them
/// must run after that step and before the next. Without `host_submits`, submit them to the main queue between this call
/// and the next `pluvia_simulate`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_collision_inputs(
    world: PluviaWorld,
    view: PluviaView,
    inputs: *mut PluviaCollisionInputs,
) -> PluviaResult {
    with_world(world, |state| {
        if let Submitter::Pluvia(runner) = &mut state.submitter {
            // This makes the main queue wait for the step.
            runner.draw(|commands| commands.status())?;
        }
        write(inputs, || {
            let Some(found) = state.world.collision_inputs(state.tag.id(view))? else {
                return Ok(Extensible::zeroed());
            };
            Ok(PluviaCollisionInputs {
                struct_size: 0,
                buffer_count: found.buffers.len() as u32,
                image_count: found.images.len() as u32,
                buffers: fixed_array(found.buffers.iter().map(|buffer| buffer.handle())),
                images: fixed_array(found.images.iter().map(|image| image.view())),
                samplers: fixed_array(found.images.iter().map(|image| image.sampler())),
                scene_from_world: DMat4::from(found.scene_from_world).to_cols_array(),
            })
        })
    })
}
