//! Memory from the Vulkan Memory Allocator.

use std::collections::HashMap;
use std::ptr::NonNull;

use ash::vk::{self, MemoryPropertyFlags as Flags};
use vk_mem::Alloc;

use super::{Allocator, BLOCK_SIZE, MemoryBlock, MemoryLocation, MemoryRequest};
use crate::error::{Named, Result};

pub(super) struct Vma {
    live: HashMap<(vk::DeviceMemory, u64), vk_mem::Allocation>,
    allocator: vk_mem::Allocator,
}

impl Vma {
    pub fn new(instance: &ash::Instance, device: &ash::Device, physical: vk::PhysicalDevice) -> Result<Self> {
        let mut info = vk_mem::AllocatorCreateInfo::new(instance, device, physical);
        info.preferred_large_heap_block_size = BLOCK_SIZE;
        // SAFETY: the allocator is dropped before the device and the instance.
        let allocator = unsafe { vk_mem::Allocator::new(info) }.named("the allocator")?;
        Ok(Self { live: HashMap::new(), allocator })
    }
}

impl Allocator for Vma {
    fn allocate(&mut self, request: &MemoryRequest) -> Result<MemoryBlock> {
        let mapped = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let (required_flags, preferred_flags) = match request.location {
            MemoryLocation::Device => (Flags::empty(), Flags::DEVICE_LOCAL),
            MemoryLocation::Upload => (mapped, Flags::DEVICE_LOCAL),
            MemoryLocation::Download => (mapped, Flags::HOST_CACHED),
        };
        let mut info = vk_mem::AllocationCreateInfo { required_flags, preferred_flags, ..Default::default() };
        info.flags.set(vk_mem::AllocationCreateFlags::MAPPED, request.location != MemoryLocation::Device);
        // SAFETY: the requirements come from a resource of this allocator's device.
        let allocation = unsafe { self.allocator.allocate_memory(&request.requirements, &info) }.named(request.name)?;
        let placed = self.allocator.get_allocation_info(&allocation);
        let (memory, offset) = (placed.device_memory, placed.offset);
        self.live.insert((memory, offset), allocation);
        Ok(MemoryBlock { memory, offset, mapped: NonNull::new(placed.mapped_data.cast()), token: 0 })
    }

    unsafe fn free(&mut self, block: &MemoryBlock) {
        if let Some(mut allocation) = self.live.remove(&(block.memory, block.offset)) {
            // SAFETY: the allocation is this allocator's, and unused by the caller's promise.
            unsafe { self.allocator.free_memory(&mut allocation) }
        }
    }
}
