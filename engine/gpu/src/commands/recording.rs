//! The state behind one command buffer, kept until the GPU has run it and then reused.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;

use super::barrier::{Batch, Use};
use super::descriptor_sets::DescriptorSets;
use super::descriptors::Descriptors;
use super::staging::Staging;
use super::timer::{PassTime, Timer};
use crate::device::Device;
use crate::error::Result;
use crate::resources::{HostImage, RawBuffer, RawImage, Resource};

/// Says whether recorded commands were discarded, so that whoever assumed their effects can start afresh.
pub struct Receipt {
    pub(super) serial: u64,
    pub(super) last_discarded: Arc<AtomicU64>,
}

impl Receipt {
    /// Whether its recording, or a later one by the same recorder, was discarded.
    pub fn was_discarded(&self) -> bool {
        self.last_discarded.load(Ordering::Relaxed) >= self.serial
    }
}

/// All that one command buffer uses. The lists keep their capacity, so a steady frame allocates nothing.
pub(crate) struct Recording {
    /// Unique on the device, and higher for a later recording.
    pub(super) serial: u64,
    pub(super) queue_flags: vk::QueueFlags,
    /// The serial of the recorder's latest discarded recording.
    pub(super) last_discarded: Arc<AtomicU64>,
    pub(super) sets: DescriptorSets,
    pub(super) staging: Staging,
    pub(super) timer: Timer,
    pub(super) keep_alive: Vec<Resource>,
    /// The images that it takes out of the `UNDEFINED` layout.
    pub(super) initialised: Vec<Arc<RawImage>>,
    pub(super) downloads: Vec<Arc<RawBuffer>>,
    pub(super) borrowed: Vec<HostImage>,
    pub(super) batch: Batch,
    // Scratch space for the pass that is being recorded.
    pub(super) uses: Vec<Use>,
    pub(super) descriptors: Descriptors,
    pub(super) copies: Vec<vk::BufferCopy>,
}

impl Recording {
    pub fn new(device: &Device, family: u32, last_discarded: Arc<AtomicU64>) -> Result<Self> {
        let family = device.0.families.get(family as usize).copied().unwrap_or_default();
        Ok(Self {
            serial: 0,
            queue_flags: family.queue_flags,
            last_discarded,
            sets: DescriptorSets::new(device),
            staging: Staging::new(device)?,
            timer: Timer::new(device, family.timestamp_valid_bits)?,
            keep_alive: vec![],
            initialised: vec![],
            downloads: vec![],
            borrowed: vec![],
            batch: Batch::default(),
            uses: vec![],
            descriptors: Descriptors::default(),
            copies: vec![],
        })
    }

    /// The commands will be submitted, so later recordings may rely on the images that they initialise.
    pub fn commit(&self) {
        self.initialised.iter().for_each(|image| image.initialised_by.store(RawImage::INITIALISED, Ordering::Relaxed));
    }

    /// The commands will never run, so this undoes what was assumed of them.
    pub fn discard(&mut self) {
        self.timer.abandon();
        self.initialised.drain(..).for_each(|image| image.initialised_by.store(RawImage::UNUSED, Ordering::Relaxed));
        self.end_downloads(RawBuffer::LOST);
        // A panic in the middle of a pass leaves these filled.
        self.borrowed.clear();
        self.uses.clear();
        self.last_discarded.store(self.serial, Ordering::Relaxed);
    }

    /// Releases the resources, completes the downloads, and appends the passes' times to `times`.
    ///
    /// # Safety
    /// The commands have run, or were discarded.
    pub unsafe fn retire(&mut self, times: &mut Vec<PassTime>) {
        self.timer.collect(times);
        self.keep_alive.clear();
        self.initialised.clear();
        // SAFETY: by the caller's promise.
        unsafe {
            self.sets.reset();
            self.staging.reset();
        }
        self.end_downloads(RawBuffer::ARRIVED);
    }

    fn end_downloads(&mut self, progress: u8) {
        self.downloads.drain(..).for_each(|buffer| buffer.progress.store(progress, Ordering::Release));
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.end_downloads(RawBuffer::LOST);
    }
}
