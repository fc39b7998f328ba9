//! What recorded commands need until they have run, recycled by frame number.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;

use crate::barrier::{Batch, Use};
use crate::buffer::RawBuffer;
use crate::descriptors::{DescriptorPools, Resource};
use crate::image::RawImage;
use crate::staging::Staging;
use crate::timer::Timer;
use crate::{Commands, Descriptors, Device, Error, HostImage, PassTime, Result};

/// Records passes into command buffers that someone else submits.
pub struct Recorder {
    device: Device,
    family: u32,
    in_flight: VecDeque<Recording>,
    spare: Vec<Recording>,
    times: Vec<PassTime>,
    discarded: Arc<AtomicU64>,
}

/// Tells whoever recorded commands whether they can be relied on.
pub struct Receipt {
    serial: u64,
    discarded: Arc<AtomicU64>,
}

impl Receipt {
    /// Whether its recording, or a later one, was thrown away.
    pub fn is_void(&self) -> bool {
        self.discarded.load(Ordering::Relaxed) >= self.serial
    }
}

impl Commands<'_> {
    /// A receipt for this recording.
    pub fn receipt(&self) -> Receipt {
        Receipt { serial: self.recording.serial, discarded: self.recording.discarded.clone() }
    }
}

/// All that one call of [`Recorder::record`] uses. The lists keep their capacity, so a steady frame allocates nothing.
pub(crate) struct Recording {
    frame: u64,
    /// Distinct among the device's, and higher for a later one.
    pub serial: u64,
    /// What its queue family can do.
    pub duties: vk::QueueFlags,
    discarded: Arc<AtomicU64>,
    pub pools: DescriptorPools,
    pub staging: Staging,
    pub timer: Timer,
    pub kept: Vec<Resource>,
    pub first_used: Vec<Arc<RawImage>>,
    pub downloads: Vec<Arc<RawBuffer>>,
    pub borrowed: Vec<HostImage>,
    pub batch: Batch,
    pub uses: Vec<Use>,
    pub descriptors: Descriptors,
    pub copies: Vec<vk::BufferCopy>,
}

impl Recording {
    fn end_downloads(&mut self, progress: u8) {
        self.downloads.drain(..).for_each(|buffer| buffer.progress.store(progress, Ordering::Release));
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.end_downloads(RawBuffer::LOST);
    }
}

/// Discards a recorder's latest recording when it is dropped, as it is by an error or a panic.
struct Unfinished<'a>(&'a mut Recorder);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.0.discard_latest();
    }
}

impl Recorder {
    /// A recorder for command buffers of the queue family `family`.
    pub fn new(device: &Device, family: u32) -> Self {
        let (in_flight, spare, times, discarded) = Default::default();
        Self { device: device.clone(), family, in_flight, spare, times, discarded }
    }

    /// Records whatever `passes` asks for, as part of `frame`. After an error, the command buffer must be discarded.
    ///
    /// # Safety
    /// `buffer` is recording, outside a render pass, for this recorder's device and family. On success it is submitted
    /// once, after those recorded before it. The recorder is not dropped until it has run.
    pub unsafe fn record<R, E: From<Error>>(
        &mut self,
        buffer: vk::CommandBuffer,
        frame: u64,
        passes: impl FnOnce(&mut Commands<'_>) -> std::result::Result<R, E>,
    ) -> std::result::Result<R, E> {
        let mut recording = self.spare.pop().map_or_else(|| self.new_recording(), Ok)?;
        (recording.frame, recording.serial) = (frame, self.device.next_serial());
        let unfinished = Unfinished(self);
        let recording = unfinished.0.in_flight.push_back_mut(recording);
        // SAFETY: by the caller's promise.
        let mut commands = unsafe { Commands::begin(&unfinished.0.device, buffer, recording) };
        let result = passes(&mut commands);
        let ended = commands.end();
        let value = result.and_then(|value| Ok(ended.map(|()| value)?))?;
        recording.first_used.iter().for_each(|image| image.laid_out_by.store(RawImage::LAID_OUT, Ordering::Relaxed));
        std::mem::forget(unfinished);
        Ok(value)
    }

    /// Takes back what the latest recording assumed, since it will never run.
    pub(crate) fn discard_latest(&mut self) {
        if let Some(recording) = self.in_flight.back_mut() {
            recording.timer.abandon();
            recording
                .first_used
                .drain(..)
                .for_each(|image| image.laid_out_by.store(RawImage::UNUSED, Ordering::Relaxed));
            recording.end_downloads(RawBuffer::LOST);
            // A panic leaves these in the midst of a pass.
            recording.borrowed.clear();
            recording.uses.clear();
            self.discarded.store(recording.serial, Ordering::Relaxed);
        }
    }

    /// Frees what the frames up to `completed` held, and reads their timers.
    ///
    /// # Safety
    /// The commands of those frames have run, or were discarded.
    pub unsafe fn retire(&mut self, completed: u64) {
        let mut timed_frame = None;
        while let Some(mut recording) = self.in_flight.pop_front_if(|recording| recording.frame <= completed) {
            if timed_frame.replace(recording.frame) != Some(recording.frame) {
                self.times.clear();
            }
            recording.timer.collect(&mut self.times);
            recording.kept.clear();
            recording.first_used.clear();
            // SAFETY: by the caller's promise.
            unsafe {
                recording.pools.reset();
                recording.staging.reset();
            }
            recording.end_downloads(RawBuffer::ARRIVED);
            self.spare.push(recording);
        }
    }

    /// The passes of the last frame to retire.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.times
    }

    fn new_recording(&self) -> Result<Recording> {
        let (kept, first_used, downloads, borrowed, batch, uses, descriptors, copies) = Default::default();
        Ok(Recording {
            frame: 0,
            serial: 0,
            duties: self
                .device
                .0
                .families
                .get(self.family as usize)
                .map(|family| family.queue_flags)
                .unwrap_or_default(),
            discarded: self.discarded.clone(),
            pools: DescriptorPools::new(&self.device),
            staging: Staging::new(&self.device)?,
            timer: Timer::new(&self.device, self.family)?,
            kept,
            first_used,
            downloads,
            borrowed,
            batch,
            uses,
            descriptors,
            copies,
        })
    }
}
