//! Records passes and transfers into a command buffer, with a label, a timestamp and any barrier around each.

mod barrier;
mod compute;
mod descriptor_sets;
mod descriptors;
#[cfg(feature = "raster")]
mod raster;
mod readback;
mod recording;
mod staging;
mod timer;
mod transfer;

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk::{self, AccessFlags, PipelineStageFlags as Stage};
use bytemuck::Pod;

pub use self::barrier::Access;
use self::barrier::{Barrier, Use};
pub use self::compute::Pass;
pub use self::descriptors::{Bindings, Descriptors};
#[cfg(feature = "raster")]
pub use self::raster::{Draw, RasterPass, RenderTarget};
pub use self::readback::Readback;
pub use self::recording::Receipt;
pub(crate) use self::recording::Recording;
pub use self::staging::Uniform;
pub use self::timer::PassTime;
use crate::device::{Device, Pipeline};
use crate::error::{Error, Result, require};
use crate::resources::{Buffer, HostImage, Image, ImageState, RawImage, Resource};

/// The label and timer that all transfers share.
const TRANSFER: &str = "transfer";

/// Records passes and transfers, which run as if in the order given.
///
/// Methods do not return errors. The first error stops the recording, and is returned by the
/// [`Recorder::record`](crate::Recorder::record) or [`Stream::submit`](crate::Stream::submit) that opened it.
pub struct Commands<'frame> {
    device: &'frame Device,
    buffer: vk::CommandBuffer,
    recording: &'frame mut Recording,
    /// The open label. Neighbouring passes of one name share a label and a timestamp.
    label: &'static str,
    times_each_pass: bool,
    error: Option<Error>,
}

impl<'frame> Commands<'frame> {
    /// # Safety
    /// As for [`Recorder::record`](crate::Recorder::record).
    pub(crate) unsafe fn begin(
        device: &'frame Device,
        buffer: vk::CommandBuffer,
        recording: &'frame mut Recording,
    ) -> Self {
        recording.serial = device.next_serial();
        let times_each_pass = device.0.times_each_pass.load(Ordering::Relaxed);
        let mut commands = Self { device, buffer, recording, label: "", times_each_pass, error: None };
        // SAFETY: the buffer is recording.
        unsafe { commands.recording.timer.stamp(buffer, "") };
        commands.relabel(TRANSFER);
        commands.barrier(Barrier::EVERYTHING, Stage::ALL_COMMANDS);
        let [mapped, resident] = commands.recording.staging.uniforms.clone();
        let copies = [vk::BufferCopy::default().size(commands.recording.staging.uniforms_copied)];
        commands.attempt(|commands| {
            let (device, buffer) = commands.start_transfer(None, Resource::Buffer(resident.clone()))?;
            // SAFETY: the buffer is recording, and the last commands that used these two buffers have run.
            unsafe { device.cmd_copy_buffer(buffer, mapped.handle, resident.handle, &copies) };
            Ok(())
        });
        commands
    }

    /// Hands back the host's images, and orders everything recorded before whatever follows, on the GPU or the CPU.
    pub(crate) fn end(mut self) -> Result<()> {
        self.relabel("");
        self.recording.batch.close();
        while let Some(host) = self.recording.borrowed.pop() {
            self.transition(host.image, host.range(), ImageState::any_use(host.working_layout()), host.after);
        }
        self.barrier(Barrier::EVERYTHING, Stage::ALL_COMMANDS | Stage::HOST);
        self.error.map_or(Ok(()), Err)
    }

    /// The device that the commands are for.
    pub fn device(&self) -> &'frame Device {
        self.device
    }

    /// The error that stopped the recording, if one has.
    pub fn status(&self) -> Result<()> {
        self.error.clone().map_or(Ok(()), Err)
    }

    /// A receipt that will say if this recording is discarded.
    pub fn receipt(&self) -> Receipt {
        Receipt { serial: self.recording.serial, last_discarded: self.recording.last_discarded.clone() }
    }

    /// Copies `value` to the GPU, for any of this recording's passes to bind as a `uniform` block.
    pub fn uniform<T: Pod>(&mut self, value: &T) -> Uniform<'frame, T> {
        const { assert!(size_of::<T>() > 0 && size_of::<T>() <= staging::MOST_UNIFORM_BYTES) };
        // After an error, the result must still name a buffer that is large enough.
        let mut place = (self.recording.staging.uniforms[1].clone(), 0);
        self.attempt(|commands| {
            place = commands.recording.staging.store_uniform(bytemuck::bytes_of(value))?;
            Ok(())
        });
        Uniform { place, value: PhantomData }
    }

    /// Borrows a host's image for the rest of this recording, at whose end it is transitioned to its `after` state.
    ///
    /// # Safety
    /// `host` correctly describes an image of this device, which this queue's family may use, and which lives until
    /// these commands have run. It is borrowed once in a recording, and the result is used in no other.
    pub unsafe fn borrow(&mut self, host: &HostImage) -> Result<Image> {
        let image = Image::from_host(self.device, host)?;
        self.transition(host.image, host.range(), host.before, ImageState::any_use(host.working_layout()));
        self.recording.borrowed.push(*host);
        Ok(image)
    }

    /// Borrows a range of bytes of a host's buffer, for this recording's passes to read. The range starts on a multiple
    /// of `minStorageBufferOffsetAlignment`. Everything that was submitted before to this queue may have written it.
    ///
    /// # Safety
    /// `buffer` is a `STORAGE_BUFFER` of this device that holds the range, which this queue's family may use, and which
    /// lives until these commands have run. The result is only bound to passes, and only in this recording.
    pub unsafe fn borrow_buffer<T: Pod>(&mut self, buffer: vk::Buffer, bytes: Range<u64>) -> Result<Buffer<T>> {
        Buffer::from_host(self.device, buffer, bytes)
    }

    /// Lets `record` add Vulkan commands of its own, with a full barrier on each side. List the images that it uses in
    /// `images`, so that they are in the `GENERAL` layout and stay alive.
    pub fn raw(&mut self, name: &'static str, images: &[&Image], record: impl FnOnce(vk::CommandBuffer)) {
        self.attempt(|commands| {
            images.iter().try_for_each(|&image| commands.uses(image, Stage::ALL_COMMANDS, Access::Write))?;
            commands.isolated(name, |commands| record(commands.buffer));
            Ok(())
        });
    }

    /// Times all that was recorded since the last lap under `name`. It does nothing while
    /// [each pass is timed](Device::time_each_pass).
    pub fn lap(&mut self, name: &'static str) {
        if !self.times_each_pass {
            // SAFETY: the buffer is recording.
            unsafe { self.recording.timer.stamp(self.buffer, name) };
        }
    }

    /// Records a pass between two full barriers.
    fn isolated(&mut self, name: &'static str, record: impl FnOnce(&mut Self)) {
        self.relabel(name);
        self.recording.uses.clear();
        self.recording.batch.close();
        self.barrier(Barrier::EVERYTHING, Stage::ALL_COMMANDS);
        record(self);
        self.barrier(Barrier::EVERYTHING, Stage::ALL_COMMANDS);
    }

    /// Runs `step` unless an earlier one failed.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) {
        if self.error.is_none() {
            self.error = step(self).err();
            self.recording.uses.clear();
        }
    }

    /// Declares a resource of the next pass, for barrier planning, and keeps it alive.
    fn uses(&mut self, resource: impl Into<Resource>, stage: Stage, access: Access) -> Result<()> {
        let resource = resource.into();
        let id = resource.id();
        self.holds(resource)?;
        self.recording.uses.push(Use { resource: id, stage, access });
        Ok(())
    }

    /// Makes a resource valid to bind, and keeps it alive. It plans no barrier.
    fn holds(&mut self, resource: Resource) -> Result<()> {
        resource.check_owner(self.device)?;
        if let Resource::Image(image) = &resource
            && ![RawImage::INITIALISED, self.recording.serial].contains(&image.initialised_by.load(Ordering::Relaxed))
        {
            self.initialise(image)?;
        }
        self.recording.keep_alive.push(resource);
        Ok(())
    }

    /// Transitions an image out of the `UNDEFINED` layout at its first use, and clears it if it needs that.
    fn initialise(&mut self, image: &Arc<RawImage>) -> Result<()> {
        let (serial, order) = (self.recording.serial, Ordering::Relaxed);
        let is_claimed = image.initialised_by.compare_exchange(RawImage::UNUSED, serial, order, order).is_ok();
        require(is_claimed, image.desc.name, "is first used in two recordings at once")?;
        self.recording.initialised.push(image.clone());
        let undefined = ImageState { stages: vk::PipelineStageFlags2::ALL_COMMANDS, ..ImageState::default() };
        self.transition(image.handle, image.whole(), undefined, ImageState::any_use(image.layout));
        if image.starts_cleared() {
            let (raw, zeros) = (self.device.raw(), vk::ClearColorValue::default());
            // SAFETY: the image is Pluvia's and has an uncompressed colour format, and the range is all of it.
            unsafe { raw.cmd_clear_color_image(self.buffer, image.handle, image.layout, &zeros, &[image.whole()]) };
            self.barrier(Barrier { stages: Stage::TRANSFER, ..Barrier::EVERYTHING }, Stage::ALL_COMMANDS);
        }
        Ok(())
    }

    /// Starts a pass over the declared resources, behind a barrier if it depends on an earlier one.
    fn start(&mut self, name: &'static str) {
        self.relabel(name);
        if let Some(barrier) = self.recording.batch.admit(&self.recording.uses) {
            self.barrier(barrier, Stage::DRAW_INDIRECT | Stage::COMPUTE_SHADER | Stage::TRANSFER);
        }
    }

    /// Starts a transfer that reads `source` and writes `target`. Returns what the caller needs to record it.
    fn start_transfer(
        &mut self,
        source: Option<Resource>,
        target: impl Into<Resource>,
    ) -> Result<(&'frame ash::Device, vk::CommandBuffer)> {
        source.map_or(Ok(()), |source| self.uses(source, Stage::TRANSFER, Access::Read))?;
        self.uses(target, Stage::TRANSFER, Access::Write)?;
        self.start(TRANSFER);
        Ok((self.device.raw(), self.buffer))
    }

    /// Writes `descriptors` to a set for `pipeline`, and drains them into the next pass's declared resources.
    fn use_descriptors(
        &mut self,
        pipeline: &Pipeline,
        descriptors: &mut Descriptors,
        stage: Stage,
    ) -> Result<vk::DescriptorSet> {
        let set = self.recording.sets.write(pipeline, descriptors)?;
        for descriptor in descriptors.0.drain(..) {
            if !pipeline.uses(descriptor.binding) {
                self.holds(descriptor.resource)?;
            } else {
                self.uses(descriptor.resource, stage, descriptor.access)?;
            }
        }
        Ok(set)
    }

    fn barrier(&self, barrier: Barrier, before: Stage) {
        let memory = [vk::MemoryBarrier::default()
            .src_access_mask(barrier.writes)
            .dst_access_mask(AccessFlags::MEMORY_READ | AccessFlags::MEMORY_WRITE)];
        let (device, flags) = (self.device.raw(), vk::DependencyFlags::empty());
        // SAFETY: the buffer is recording.
        unsafe { device.cmd_pipeline_barrier(self.buffer, barrier.stages, before, flags, &memory, &[], &[]) }
    }

    fn transition(&self, image: vk::Image, range: vk::ImageSubresourceRange, from: ImageState, to: ImageState) {
        let ((after, written), (before, accessed)) = (from.scope(), to.scope());
        let images = [vk::ImageMemoryBarrier::default()
            .src_access_mask(written)
            .old_layout(from.layout)
            .dst_access_mask(accessed)
            .new_layout(to.layout)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image)
            .subresource_range(range)];
        let (device, flags) = (self.device.raw(), vk::DependencyFlags::empty());
        // SAFETY: the buffer is recording, and the caller keeps the image.
        unsafe { device.cmd_pipeline_barrier(self.buffer, after, before, flags, &[], &[], &images) }
    }

    /// Closes the open debug label and opens `name`, with a timestamp between them. Slashes in a name nest labels.
    fn relabel(&mut self, name: &'static str) {
        let old = std::mem::replace(&mut self.label, name);
        if old == name {
            return;
        }
        if !old.is_empty() && (self.times_each_pass || name.is_empty()) {
            // SAFETY: the buffer is recording.
            unsafe { self.recording.timer.stamp(self.buffer, if self.times_each_pass { old } else { "all" }) };
        }
        let Some(debug) = &self.device.0.debug else { return };
        let levels = |name: &'static str| name.split_terminator('/');
        let shared = levels(old).zip(levels(name)).take_while(|(old, new)| old == new).count();
        for _ in levels(old).skip(shared) {
            // SAFETY: each of these levels was opened by an earlier call.
            unsafe { debug.cmd_end_debug_utils_label(self.buffer) }
        }
        for level in levels(name).skip(shared) {
            let mut text = [0; 64];
            text[..63].iter_mut().zip(level[..level.floor_char_boundary(63)].bytes()).for_each(|(to, from)| *to = from);
            let label = vk::DebugUtilsLabelEXT { p_label_name: text.as_ptr().cast(), ..Default::default() };
            // SAFETY: the buffer is recording, and the text ends in a zero.
            unsafe { debug.cmd_begin_debug_utils_label(self.buffer, &label) }
        }
    }
}
