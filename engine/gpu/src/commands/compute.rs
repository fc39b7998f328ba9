//! Compute passes: bindings, push constants and a dispatch.

use ash::vk::{self, PipelineStageFlags as Stage};
use bytemuck::Zeroable;

use super::{Access, Bindings, Commands};
use crate::error::{Result, require_in_bounds, require_within};
use crate::resources::Buffer;

/// A compute pass that has yet to be dispatched. With the structs that are generated from a shader `blur.comp`:
///
/// ```text
/// commands.pass(blur::Bindings { source, target }).constants(blur::Constants { radius }).dispatch(target.size());
/// ```
#[must_use = "a pass does nothing until it is dispatched"]
pub struct Pass<'a, 'frame, B: Bindings> {
    commands: &'a mut Commands<'frame>,
    name: &'static str,
    bindings: B,
    constants: B::Constants,
}

impl<'frame> Commands<'frame> {
    /// Begins a compute pass of the shader that `bindings` belongs to. It is labelled and timed under the shader's
    /// name, and gets a barrier only if it depends on an earlier pass.
    pub fn pass<B: Bindings>(&mut self, bindings: B) -> Pass<'_, 'frame, B> {
        Pass { commands: self, name: B::SHADER.name, bindings, constants: Zeroable::zeroed() }
    }
}

impl<B: Bindings> Pass<'_, '_, B> {
    /// Labels and times the pass under another name than its shader's.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Sets the push constants, which are otherwise zero.
    pub fn constants(self, constants: B::Constants) -> Self {
        Self { constants, ..self }
    }

    /// Runs at least this many threads along each axis, in whole workgroups.
    pub fn dispatch(self, threads: [u32; 3]) {
        self.dispatch_groups(std::array::from_fn(|axis| threads[axis].div_ceil(B::SHADER.workgroup[axis])));
    }

    /// Runs this many workgroups along each axis. With none, nothing is recorded.
    pub fn dispatch_groups(self, groups: [u32; 3]) {
        if groups.contains(&0) {
            return;
        }
        let Self { commands, name, bindings, constants } = self;
        commands.attempt(|commands| {
            let limits = commands.device.capabilities().limits.max_compute_work_group_count;
            (0..3).try_for_each(|axis| require_within(name, groups[axis].into(), limits[axis].into(), "workgroups"))?;
            commands.bind(name, &bindings, &constants)?;
            // SAFETY: everything is bound, and the counts are within the limits.
            unsafe { commands.device.raw().cmd_dispatch(commands.buffer, groups[0], groups[1], groups[2]) };
            Ok(())
        });
    }

    /// Dispatches indirectly: `work[index]` starts with a `VkDispatchIndirectCommand`, which an earlier pass may write.
    pub fn dispatch_indirect<T>(self, work: &Buffer<T>, index: usize) {
        let Self { commands, name, bindings, constants } = self;
        commands.attempt(|commands| {
            let offset = (index as u64).saturating_mul(size_of::<T>() as u64);
            let end = offset.saturating_add(size_of::<vk::DispatchIndirectCommand>() as u64);
            require_in_bounds(end <= work.raw.size && offset.is_multiple_of(4), work.raw.name)?;
            commands.uses(work, Stage::DRAW_INDIRECT, Access::Read)?;
            commands.bind(name, &bindings, &constants)?;
            // SAFETY: everything is bound, and the counts lie inside the buffer.
            unsafe { commands.device.raw().cmd_dispatch_indirect(commands.buffer, work.raw.handle, offset) };
            Ok(())
        });
    }
}

impl Commands<'_> {
    fn bind<B: Bindings>(&mut self, name: &'static str, bindings: &B, constants: &B::Constants) -> Result<()> {
        let mut descriptors = std::mem::take(&mut self.recording.descriptors);
        bindings.describe(&mut descriptors);
        let pipeline = self.device.compute_pipeline(B::SHADER, self.device.0.pipeline_cache)?;
        let set = self.use_descriptors(&pipeline, &mut descriptors, Stage::COMPUTE_SHADER)?;
        self.recording.descriptors = descriptors;
        self.start(name);
        // SAFETY: the set and the constants match the pipeline, by the contract of `Bindings`.
        unsafe { pipeline.bind(self.device, self.buffer, set, bytemuck::bytes_of(constants)) };
        Ok(())
    }
}
