//! Records into a host's command buffers, and recycles each frame's resources when the host says that it has run.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use ash::vk;

use crate::commands::{Commands, PassTime, Recording};
use crate::device::Device;
use crate::error::Error;

/// Records passes into command buffers that someone else submits.
pub struct Recorder {
    device: Device,
    family: u32,
    /// Each with its frame, oldest first.
    in_flight: VecDeque<(u64, Recording)>,
    spare: Vec<Recording>,
    times: Vec<PassTime>,
    discarded: Arc<AtomicU64>,
}

/// A guard that discards the recorder's latest recording if an error or a panic drops it.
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

    /// Records `passes` into `buffer`, as part of `frame`. After an error, the command buffer must be discarded.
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
        let fresh = || Recording::new(&self.device, self.family, self.discarded.clone());
        let recording = self.spare.pop().map_or_else(fresh, Ok)?;
        let unfinished = Unfinished(self);
        let (_, recording) = unfinished.0.in_flight.push_back_mut((frame, recording));
        // SAFETY: by the caller's promise.
        let mut commands = unsafe { Commands::begin(&unfinished.0.device, buffer, recording) };
        let result = passes(&mut commands);
        let ended = commands.end();
        let value = result.and_then(|value| Ok(ended.map(|()| value)?))?;
        recording.commit();
        std::mem::forget(unfinished);
        Ok(value)
    }

    /// Discards the latest recording, which will never run.
    pub(super) fn discard_latest(&mut self) {
        if let Some((_, recording)) = self.in_flight.back_mut() {
            recording.discard();
        }
    }

    /// Frees what the frames up to `completed` held, and reads their timers.
    ///
    /// # Safety
    /// The commands of those frames have run, or were discarded.
    pub unsafe fn retire(&mut self, completed: u64) {
        let mut timed_frame = None;
        while let Some((frame, mut recording)) = self.in_flight.pop_front_if(|(frame, _)| *frame <= completed) {
            if timed_frame.replace(frame) != Some(frame) {
                self.times.clear();
            }
            // SAFETY: by the caller's promise.
            unsafe { recording.retire(&mut self.times) };
            self.spare.push(recording);
        }
    }

    /// The passes of the last frame to retire.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.times
    }
}
