//! Submits sparse binds to the device's sparse queue.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;

use super::timeline::Timeline;
use crate::device::{Device, Queue};
use crate::error::{Named, Result};
use crate::resources::SparseBinds;

/// Runs batches of binds in order on the device's sparse queue. Dropping it waits for them.
pub struct SparseBinder {
    device: Device,
    queue: Queue,
    timeline: Arc<Timeline>,
    /// The batches in flight, each with its frame. The timeline's value counts finished batches.
    running: VecDeque<(u64, SparseBinds)>,
    submitted: u64,
}

impl SparseBinder {
    /// Returns `None` on a device without sparse residency.
    pub fn new(device: &Device) -> Result<Option<Self>> {
        let Some(queue) = device.0.sparse.clone() else { return Ok(None) };
        let timeline = Timeline::new(device, "sparse binds")?;
        Ok(Some(Self { device: device.clone(), queue, timeline, running: VecDeque::new(), submitted: 0 }))
    }

    /// Starts the binds of `frame`, which is later than that of any earlier batch.
    pub fn submit(&mut self, frame: u64, binds: SparseBinds) -> Result<()> {
        if binds.is_empty() {
            return Ok(());
        }
        binds.check_owner(&self.device)?;
        let (timeline, after, value) = ([self.timeline.handle], [self.submitted], [self.submitted + 1]);
        let mut values =
            vk::TimelineSemaphoreSubmitInfo::default().wait_semaphore_values(&after).signal_semaphore_values(&value);
        let images = binds.image_binds();
        // Batches on one queue may overtake one another, so each waits for the one before.
        let info = vk::BindSparseInfo::default()
            .wait_semaphores(&timeline)
            .image_binds(&images)
            .signal_semaphores(&timeline)
            .push_next(&mut values);
        // SAFETY: the queue binds sparse memory and is locked; `running` keeps the images and their memory.
        unsafe { self.device.raw().queue_bind_sparse(*self.queue.lock(), &[info], vk::Fence::null()) }
            .named("sparse binds")?;
        self.submitted = value[0];
        self.running.push_back((frame, binds));
        Ok(())
    }

    /// Frees the batches that have run, with no wait. Returns the frame of the first that has not, if any.
    pub fn poll(&mut self) -> Result<Option<u64>> {
        if !self.running.is_empty() {
            let unfinished = self.submitted.saturating_sub(self.timeline.reached()?) as usize;
            for (_, binds) in self.running.drain(..self.running.len().saturating_sub(unfinished)) {
                // SAFETY: the timeline shows that it has run.
                unsafe { binds.retire() }
            }
        }
        Ok(self.running.front().map(|(frame, _)| *frame))
    }

    /// Waits for every batch.
    pub fn finish(&mut self) -> Result<()> {
        self.timeline.wait(self.submitted)?;
        self.poll().map(drop)
    }
}

impl Drop for SparseBinder {
    fn drop(&mut self) {
        self.timeline.drain(self.submitted);
    }
}
