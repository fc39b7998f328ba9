//! Timeline semaphores, which order work between queues and tell the CPU what has finished.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use crate::device::Device;
use crate::error::{Error, Named, Result};

/// The end of some submitted work, which other work can wait for.
#[derive(Clone)]
pub struct SyncPoint {
    pub(super) timeline: Arc<Timeline>,
    pub(super) value: u64,
}

impl SyncPoint {
    /// The timeline semaphore, and the value that it reaches.
    pub fn raw(&self) -> (vk::Semaphore, u64) {
        (self.timeline.handle, self.value)
    }
}

pub(super) struct Timeline {
    pub handle: vk::Semaphore,
    pub name: &'static str,
    pub device: Device,
}

impl Timeline {
    pub fn new(device: &Device, name: &'static str) -> Result<Arc<Self>> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: a device on which Pluvia submits has timeline semaphores, by the contract of `Device::from_host`.
        let handle = unsafe { device.raw().create_semaphore(&info, None) }.named(name)?;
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

    /// Waits during a teardown, where no error can be returned. A lost device runs nothing, so that counts as done. If
    /// the wait itself runs out of memory, the work is still running, so it waits again.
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
