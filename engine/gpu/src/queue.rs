//! Queues, and the timeline semaphores that order work between them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ash::vk;

use crate::error::Named;
use crate::{Device, Error, Result};

/// What a queue is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueueRole {
    /// Draws and presents.
    Main,
    /// Simulates beside the main queue, or is the main queue on a device that has no other.
    Compute,
}

/// A device queue. Clones share its lock.
#[derive(Clone)]
pub struct Queue {
    handle: vk::Queue,
    turn: Arc<Mutex<vk::Queue>>,
    family: u32,
}

impl Queue {
    pub(crate) fn new(handle: vk::Queue, family: u32) -> Self {
        Self { handle, turn: Arc::new(Mutex::new(handle)), family }
    }

    /// The queue's family.
    pub fn family(&self) -> u32 {
        self.family
    }

    /// The handle, for as long as nobody else may use it.
    pub fn lock(&self) -> MutexGuard<'_, vk::Queue> {
        let mut guard = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        // The last holder could have written any handle through its guard.
        *guard = self.handle;
        guard
    }
}

/// The end of some submitted work, which other work can wait for.
#[derive(Clone)]
pub struct SyncPoint {
    pub(crate) timeline: Arc<Timeline>,
    pub(crate) value: u64,
}

impl SyncPoint {
    /// The timeline semaphore, and the value that it reaches.
    pub fn raw(&self) -> (vk::Semaphore, u64) {
        (self.timeline.handle, self.value)
    }
}

pub(crate) struct Timeline {
    pub handle: vk::Semaphore,
    pub name: &'static str,
    pub device: Device,
}

impl Timeline {
    pub fn new(device: &Device, name: &'static str) -> Result<Arc<Self>> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        // SAFETY: timeline semaphores are enabled on every device.
        let handle =
            unsafe { device.raw().create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None) };
        let handle = handle.named(name)?;
        device.set_name(handle, name);
        Ok(Arc::new(Self { handle, name, device: device.clone() }))
    }

    pub fn reached(&self) -> Result<u64> {
        // SAFETY: the semaphore is alive.
        unsafe { self.device.raw().get_semaphore_counter_value(self.handle) }.named(self.name)
    }

    pub fn wait(&self, value: u64) -> Result<()> {
        let (handles, values) = ([self.handle], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&handles).values(&values);
        // SAFETY: the semaphore is alive.
        unsafe { self.device.raw().wait_semaphores(&info, u64::MAX) }.named(self.name)
    }

    /// Waits before a teardown, which cannot fail. Nothing runs on a lost device, but work goes on when the wait itself
    /// finds no memory, so then it is tried again.
    pub fn drain(&self, value: u64) {
        while let Err(Error::OutOfMemory(_)) = self.wait(value) {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        // SAFETY: whoever submits work that signals or awaits the semaphore holds it until that work has run.
        unsafe { self.device.raw().destroy_semaphore(self.handle, None) }
    }
}
