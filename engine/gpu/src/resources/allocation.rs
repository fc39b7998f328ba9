//! The memory that a resource owns.

use crate::device::{Device, MemoryBlock, MemoryRequest};
use crate::error::Result;
use crate::lock::lock;

/// A block of device memory that returns to the allocator when dropped.
pub(super) struct Allocation {
    pub block: MemoryBlock,
    request: MemoryRequest,
    device: Device,
}

impl Allocation {
    pub fn new(device: &Device, request: MemoryRequest) -> Result<Self> {
        Ok(Self { block: lock(&device.0.allocator).allocate(&request)?, request, device: device.clone() })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the owner of an allocation is kept alive by every command that uses it.
        unsafe { lock(&self.device.0.allocator).free(&self.request, &self.block) }
    }
}
