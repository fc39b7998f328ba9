//! GPU timestamps between passes.

use ash::vk;

use crate::device::Device;
use crate::error::{Named, Result};

/// The size of the query pool. A frame's further passes are not timed.
const MAX_STAMPS: usize = 256;

/// How long a pass ran on the GPU.
///
/// It is measured from the end of the pass before to the end of this one, so a frame's times add up to the whole frame.
/// Of passes that overlap, the later is charged only for what it adds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassTime {
    /// The pass, as `subsystem/step`.
    pub name: &'static str,
    /// When it began, in nanoseconds on the device's clock.
    pub start_ns: u64,
    /// Its duration.
    pub milliseconds: f64,
}

pub(super) struct Timer {
    device: Device,
    /// Null on a queue family that has no timestamps.
    pool: vk::QueryPool,
    tick_mask: u64,
    /// The pass that each stamp ends. The first starts the frame.
    stamps: Vec<&'static str>,
}

impl Timer {
    /// `bits` is the queue family's `timestampValidBits`.
    pub fn new(device: &Device, bits: u32) -> Result<Self> {
        let mut timer = Self { device: device.clone(), pool: vk::QueryPool::null(), tick_mask: 0, stamps: vec![] };
        if bits > 0 {
            let info =
                vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(MAX_STAMPS as u32);
            // SAFETY: `info` is complete.
            timer.pool = unsafe { device.raw().create_query_pool(&info, None) }.named("timestamps")?;
            timer.tick_mask = u64::MAX >> (64 - bits);
            device.set_name(timer.pool, "frame/timestamps");
        }
        Ok(timer)
    }

    /// Marks the end of the pass `name`, or with the first call the start of the frame.
    ///
    /// # Safety
    /// `commands` is recording, outside a render pass, and is the only buffer stamped since the last [`Self::collect`].
    pub unsafe fn stamp(&mut self, commands: vk::CommandBuffer, name: &'static str) {
        if self.pool == vk::QueryPool::null() || self.stamps.len() == MAX_STAMPS {
            return;
        }
        let (device, query) = (self.device.raw(), self.stamps.len() as u32);
        // SAFETY: by the caller's promise. Each query is reset, then written once.
        unsafe {
            if self.stamps.is_empty() {
                device.cmd_reset_query_pool(commands, self.pool, 0, MAX_STAMPS as u32);
            }
            device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, self.pool, query);
        }
        self.stamps.push(name);
    }

    /// Forgets the stamps of commands that will never run.
    pub fn abandon(&mut self) {
        self.stamps.clear();
    }

    /// Appends the times of a finished frame, and makes ready for another.
    pub fn collect(&mut self, times: &mut Vec<PassTime>) {
        let mut ticks = [0u64; MAX_STAMPS];
        let ticks = &mut ticks[..self.stamps.len()];
        // SAFETY: these queries were written by commands that have run.
        let read = ticks.len() > 1
            && unsafe { self.device.raw().get_query_pool_results(self.pool, 0, ticks, vk::QueryResultFlags::TYPE_64) }
                .is_ok();
        if read {
            let tick_ns = f64::from(self.device.capabilities().limits.timestamp_period);
            times.extend(self.stamps[1..].iter().zip(ticks.windows(2)).map(|(&name, pair)| PassTime {
                name,
                start_ns: ((u128::from(pair[0]) * (tick_ns * 4294967296.0) as u128) >> 32) as u64,
                milliseconds: (pair[1].wrapping_sub(pair[0]) & self.tick_mask) as f64 * tick_ns * 1e-6,
            }));
        }
        self.stamps.clear();
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: a recorder is dropped only when its commands have run. A null pool is ignored.
        unsafe { self.device.raw().destroy_query_pool(self.pool, None) }
    }
}
