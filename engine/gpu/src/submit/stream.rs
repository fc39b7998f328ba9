//! Submits frames to one queue, a few ahead of the GPU.

use std::sync::Arc;
use std::time::Instant;

use ash::vk;

use super::recorder::Recorder;
use super::timeline::{SyncPoint, Timeline};
use super::trace::Trace;
use crate::commands::{Commands, PassTime};
use crate::device::{Device, Queue, QueueRole};
use crate::error::{Error, Named, Result};

/// How many submissions may be unfinished before the next one waits.
const IN_FLIGHT: u64 = 3;

/// Submits to one queue, with its own command buffers and timeline semaphore. Dropping it waits for its work.
pub struct Stream {
    name: &'static str,
    device: Device,
    queue: Queue,
    timeline: Arc<Timeline>,
    recorder: Recorder,
    slots: Vec<Slot>,
    submitted: u64,
    trace: Option<Trace>,
    waits: Semaphores,
    signals: Semaphores,
    /// The binary semaphores that the next submission waits for and signals.
    binary_semaphores: Vec<[vk::Semaphore; 2]>,
}

/// The command buffer of one submission in flight, and the timelines that must outlive it.
#[derive(Default)]
struct Slot {
    pool: vk::CommandPool,
    buffer: vk::CommandBuffer,
    awaited: Vec<SyncPoint>,
    /// When it was submitted. It is taken once its times are in the trace.
    submitted_at: Option<Instant>,
}

/// The semaphores on one side of a submission, as Vulkan lists them. A binary one ignores its value.
#[derive(Default)]
struct Semaphores {
    handles: Vec<vk::Semaphore>,
    values: Vec<u64>,
    stages: Vec<vk::PipelineStageFlags>,
}

impl Semaphores {
    fn clear(&mut self) {
        self.handles.clear();
        self.values.clear();
        self.stages.clear();
    }

    fn push(&mut self, handle: vk::Semaphore, value: u64) {
        self.handles.push(handle);
        self.values.push(value);
        self.stages.push(vk::PipelineStageFlags::ALL_COMMANDS);
    }
}

impl Stream {
    /// A stream on the queue that serves `role`. A host's device must have been made with `timelineSemaphore`.
    pub fn new(device: &Device, role: QueueRole, name: &'static str) -> Result<Self> {
        let queue = device.queue(role).clone();
        let pool = vk::CommandPoolCreateInfo::default()
            .queue_family_index(queue.family())
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        let (timeline, recorder) = (Timeline::new(device, name)?, Recorder::new(device, queue.family()));
        let mut stream = Self {
            name,
            device: device.clone(),
            queue,
            timeline,
            recorder,
            slots: vec![],
            submitted: 0,
            trace: None,
            waits: Semaphores::default(),
            signals: Semaphores::default(),
            binary_semaphores: vec![],
        };
        for index in 0..IN_FLIGHT as usize {
            // SAFETY: the family is one that the device was opened with; `drop` destroys the pool.
            let pool = unsafe { device.raw().create_command_pool(&pool, None) }.named(name)?;
            stream.slots.push(Slot { pool, ..Slot::default() });
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            // SAFETY: the pool was just made.
            stream.slots[index].buffer = unsafe { device.raw().allocate_command_buffers(&info) }.named(name)?[0];
            device.set_name(pool, name);
            device.set_name(stream.slots[index].buffer, name);
        }
        Ok(stream)
    }

    /// Records `passes` and submits them to run after `waits`. After an error, nothing was submitted.
    pub fn submit<'a, R, E: From<Error>>(
        &mut self,
        waits: impl IntoIterator<Item = &'a SyncPoint>,
        passes: impl FnOnce(&mut Commands<'_>) -> std::result::Result<R, E>,
    ) -> std::result::Result<R, E> {
        // Cleared first, since a panic in `passes` skips whatever follows.
        self.waits.clear();
        self.signals.clear();
        for [wait, signal] in self.binary_semaphores.drain(..) {
            self.waits.push(wait, 0);
            self.signals.push(signal, 0);
        }

        let number = self.submitted + 1;
        self.timeline.wait(number.saturating_sub(IN_FLIGHT))?;
        self.poll()?;
        let began = Instant::now();
        let slot = &mut self.slots[(number % IN_FLIGHT) as usize];
        slot.awaited.clear();
        slot.awaited.extend(waits.into_iter().cloned());
        slot.awaited
            .iter()
            .try_for_each(|point| self.device.check_owns(&point.timeline.device, point.timeline.name))?;
        slot.awaited.iter().for_each(|point| self.waits.push(point.timeline.handle, point.value));
        self.signals.push(self.timeline.handle, number);

        let device = self.device.raw();
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let mut values = vk::TimelineSemaphoreSubmitInfo::default()
            .wait_semaphore_values(&self.waits.values)
            .signal_semaphore_values(&self.signals.values);
        let buffers = [slot.buffer];
        let submit = vk::SubmitInfo::default()
            .wait_semaphores(&self.waits.handles)
            .wait_dst_stage_mask(&self.waits.stages)
            .command_buffers(&buffers)
            .signal_semaphores(&self.signals.handles)
            .push_next(&mut values);
        // SAFETY: the slot's last submission has finished, the queue is locked, and `drop` waits for this one.
        unsafe {
            device.reset_command_pool(slot.pool, vk::CommandPoolResetFlags::empty()).named(self.name)?;
            device.begin_command_buffer(slot.buffer, &once).named(self.name)?;
            let value = self.recorder.record(slot.buffer, number, passes)?;
            let (ended, submitted_at) = (device.end_command_buffer(slot.buffer), Instant::now());
            let submitted = ended.and_then(|()| device.queue_submit(*self.queue.lock(), &[submit], vk::Fence::null()));
            submitted.named(self.name).inspect_err(|_| self.recorder.discard_latest())?;
            (self.submitted, slot.submitted_at) = (number, Some(submitted_at));
            if let Some(trace) = &self.trace {
                trace.add_cpu(self.name, began);
            }
            Ok(value)
        }
    }

    /// Makes the next submission wait for one binary semaphore and signal another, as a swapchain needs.
    ///
    /// # Safety
    /// `wait` has a signal pending and `signal` has none. Both outlive the submission.
    pub unsafe fn bracket_next(&mut self, wait: vk::Semaphore, signal: vk::Semaphore) {
        self.binary_semaphores.push([wait, signal]);
    }

    /// Adds every later submission to `trace`: its recording on the CPU, and its passes on the GPU.
    pub fn set_trace(&mut self, trace: Option<Trace>) {
        self.trace = trace;
    }

    /// The end of everything submitted so far.
    pub fn latest(&self) -> SyncPoint {
        SyncPoint { timeline: self.timeline.clone(), value: self.submitted }
    }

    /// Retires the submissions that have finished, without waiting. Returns how many have finished in all.
    pub fn poll(&mut self) -> Result<u64> {
        let completed = self.timeline.reached()?.min(self.submitted);
        for number in self.submitted.saturating_sub(IN_FLIGHT - 1)..=completed {
            // SAFETY: the timeline counts finished submissions, which are the recorder's frames.
            unsafe { self.recorder.retire(number) };
            let submitted_at = self.slots[(number % IN_FLIGHT) as usize].submitted_at.take();
            if let (Some(trace), Some(submitted_at)) = (&self.trace, submitted_at) {
                trace.add_passes(self.name, submitted_at, self.recorder.pass_times());
            }
        }
        Ok(completed)
    }

    /// Waits for everything submitted so far.
    pub fn finish(&mut self) -> Result<()> {
        self.timeline.wait(self.submitted)?;
        self.poll().map(drop)
    }

    /// The passes of the last submission to retire.
    pub fn pass_times(&self) -> &[PassTime] {
        self.recorder.pass_times()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.timeline.drain(self.submitted);
        for slot in &self.slots {
            // SAFETY: nothing is running.
            unsafe { self.device.raw().destroy_command_pool(slot.pool, None) }
        }
    }
}
