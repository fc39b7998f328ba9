//! Brings GPU results to the CPU with no stall.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;
use bytemuck::Pod;

use super::Commands;
use crate::device::MemoryLocation;
use crate::error::Result;
use crate::resources::{Buffer, Image, RawBuffer, Region, Resource};

/// A queue of copies on their way to the CPU, each with a `Tag` that says what it was for.
///
/// A copy arrives when its frame retires, usually a few frames later. If its recording fails, it never arrives.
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
}

impl<Tag> Pending<Tag> {
    /// Whether the copy has either arrived or failed.
    fn is_settled(&self) -> bool {
        self.buffer.progress.load(Ordering::Acquire) != RawBuffer::IN_FLIGHT
    }
}

/// The first `bytes` of a download buffer, if its copy has arrived.
fn arrived_values<T: Pod>(buffer: &RawBuffer, bytes: usize) -> Option<&[T]> {
    let start = buffer.mapped().ok().filter(|_| buffer.progress.load(Ordering::Acquire) == RawBuffer::ARRIVED)?;
    // SAFETY: the GPU has written the range, which lies in a coherent mapping, and has finished with it. The buffer is
    // written again only after it has left the queue, which the borrow prevents.
    let bytes = unsafe { std::slice::from_raw_parts(start, bytes - bytes % size_of::<T>()) };
    Some(bytemuck::cast_slice(bytes))
}

impl<T: Pod, Tag> Readback<T, Tag> {
    /// An empty queue, whose buffers will be called `name`.
    pub fn new(name: &'static str) -> Self {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= RawBuffer::DOWNLOAD_ALIGNMENT) };
        Self { name, pending: VecDeque::new(), spare: vec![], element: PhantomData }
    }

    /// Records a copy of the first `count` elements of `buffer`, and of at least one.
    pub fn request(&mut self, commands: &mut Commands<'_>, buffer: &Buffer<T>, count: usize, tag: Tag) {
        commands.attempt(|commands| {
            let size = buffer.byte_range(0..count.max(1))?.end;
            let target = self.start(commands, buffer.into(), size as usize, tag)?;
            let (device, copies) = (commands.device.raw(), [vk::BufferCopy::default().size(size)]);
            // SAFETY: both buffers hold the range.
            unsafe { device.cmd_copy_buffer(commands.buffer, buffer.handle(), target, &copies) };
            Ok(())
        });
    }

    /// Records a copy of a region's texels, tightly packed, with x varying fastest.
    pub fn request_image(&mut self, commands: &mut Commands<'_>, image: &Image, region: Region, tag: Tag) {
        commands.attempt(|commands| {
            commands.check_transfer(image, vk::ImageUsageFlags::TRANSFER_SRC)?;
            let copies = [region.in_image(image)?];
            let target = self.start(commands, image.into(), region.bytes(image.desc())?, tag)?;
            let (device, layout) = (commands.device.raw(), vk::ImageLayout::GENERAL);
            // SAFETY: the region lies in the image and fits the buffer.
            unsafe { device.cmd_copy_image_to_buffer(commands.buffer, image.handle(), layout, target, &copies) };
            Ok(())
        });
    }

    /// The copies that have arrived and are not yet received, oldest first. They stay in the queue.
    pub fn arrived(&self) -> impl Iterator<Item = (&Tag, &[T])> {
        let settled = self.pending.iter().take_while(|copy| copy.is_settled());
        settled.filter_map(|copy| Some((&copy.tag, arrived_values(&copy.buffer, copy.bytes)?)))
    }

    /// Hands every copy that has arrived to `receive`, oldest first, and removes it from the queue.
    pub fn receive(&mut self, mut receive: impl FnMut(Tag, &[T])) {
        while let Some(copy) = self.pending.pop_front_if(|copy| copy.is_settled()) {
            if let Some(values) = arrived_values(&copy.buffer, copy.bytes) {
                receive(copy.tag, values);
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

    /// Drops the copies that have not been received, and frees the queue's buffers.
    pub fn forget(&mut self) {
        self.pending.clear();
        self.spare.clear();
    }

    fn start(&mut self, commands: &mut Commands<'_>, source: Resource, bytes: usize, tag: Tag) -> Result<vk::Buffer> {
        let buffer = match self.spare.pop().filter(|buffer| buffer.size >= bytes as u64) {
            Some(buffer) => buffer,
            None => RawBuffer::new(commands.device, self.name, bytes as u64, MemoryLocation::Download)?,
        };
        commands.start_transfer(Some(source), Resource::Buffer(buffer.clone()))?;
        let handle = buffer.handle;
        buffer.progress.store(RawBuffer::IN_FLIGHT, Ordering::Relaxed);
        commands.recording.downloads.push(buffer.clone());
        self.pending.push_back(Pending { buffer, bytes, tag });
        Ok(handle)
    }
}
