//! Brings GPU results to the CPU with no stall.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk::{self, PipelineStageFlags2 as Stage};
use bytemuck::Pod;

use crate::buffer::RawBuffer;
use crate::descriptors::Resource;
use crate::memory::MemoryLocation;
use crate::transfer::{TRANSFER, byte_range};
use crate::{Access, Buffer, Commands, Image, Region, Result};

/// A queue of copies on their way to the CPU, each with a `Tag` that says what it was for.
///
/// A copy arrives when the frame that recorded it retires. After a failed recording, call [`forget`](Self::forget).
pub struct Readback<T, Tag = ()> {
    name: &'static str,
    pending: VecDeque<Pending<Tag>>,
    spare: Vec<Arc<RawBuffer>>,
    element: PhantomData<T>,
}

struct Pending<Tag> {
    buffer: Arc<RawBuffer>,
    bytes: usize,
    tag: Tag,
    serial: u64,
    retired: Arc<AtomicU64>,
}

impl<T: Pod, Tag> Readback<T, Tag> {
    /// An empty queue, whose buffers will be called `name`.
    pub fn new(name: &'static str) -> Self {
        Self { name, pending: VecDeque::new(), spare: vec![], element: PhantomData }
    }

    /// Asks for the first `count` elements of `buffer`, and at least one.
    pub fn request(&mut self, commands: &mut Commands<'_>, buffer: &Buffer<T>, count: usize, tag: Tag) {
        commands.attempt(|commands| {
            let size = byte_range(buffer, 0..count.max(1))?.end;
            let target = self.start(commands, buffer.into(), size as usize, tag)?;
            // SAFETY: both buffers hold the range.
            unsafe {
                commands.device.raw().cmd_copy_buffer(
                    commands.buffer,
                    buffer.handle(),
                    target,
                    &[vk::BufferCopy::default().size(size)],
                )
            };
            Ok(())
        });
    }

    /// Asks for the texels of a region, tightly packed, x fastest.
    pub fn request_image(&mut self, commands: &mut Commands<'_>, image: &Image, region: Region, tag: Tag) {
        commands.attempt(|commands| {
            let copies = [region.in_image(image.desc())?];
            let target = self.start(commands, image.into(), region.bytes(image.desc())?, tag)?;
            // SAFETY: the region lies in the image and fits the buffer.
            unsafe {
                commands.device.raw().cmd_copy_image_to_buffer(
                    commands.buffer,
                    image.handle(),
                    vk::ImageLayout::GENERAL,
                    target,
                    &copies,
                )
            };
            Ok(())
        });
    }

    /// Hands every copy that has arrived to `receive`, oldest first.
    pub fn receive(&mut self, mut receive: impl FnMut(Tag, &[T])) {
        while let Some(copy) = self.pending.pop_front_if(|copy| copy.retired.load(Ordering::Acquire) >= copy.serial) {
            if let Ok(start) = copy.buffer.mapped() {
                // SAFETY: the GPU has finished with the range, which lies in a coherent mapping aligned for any `T`.
                receive(copy.tag, unsafe { std::slice::from_raw_parts(start.cast(), copy.bytes / size_of::<T>()) });
            }
            self.spare.push(copy.buffer);
        }
    }

    /// The newest copy that has arrived, dropping older ones.
    pub fn take(&mut self) -> Option<Vec<T>> {
        let mut newest = None;
        self.receive(|_, values| newest = Some(values.to_vec()));
        newest
    }

    /// Drops the copies that are under way, and frees its buffers.
    #[doc(hidden)]
    pub fn forget(&mut self) {
        self.pending.clear();
        self.spare.clear();
    }

    fn start(&mut self, commands: &mut Commands<'_>, source: Resource, bytes: usize, tag: Tag) -> Result<vk::Buffer> {
        let buffer = match self.spare.pop().filter(|buffer| buffer.size >= bytes as u64) {
            Some(buffer) => buffer,
            None => RawBuffer::new(commands.device, self.name, bytes as u64, MemoryLocation::Download)?,
        };
        commands.uses(source, Stage::ALL_TRANSFER, Access::Read);
        commands.uses(Resource::Buffer(buffer.clone()), Stage::ALL_TRANSFER, Access::Write);
        commands.start(TRANSFER);
        let (handle, recording) = (buffer.handle, &commands.recording);
        self.pending.push_back(Pending {
            buffer,
            bytes,
            tag,
            serial: recording.serial,
            retired: recording.retired.clone(),
        });
        Ok(handle)
    }
}
