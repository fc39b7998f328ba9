//! A host's allocator at its simplest: a memory object for each resource.

use std::ptr::NonNull;

use pluvia::gpu::vk::{self, MemoryPropertyFlags as Flags};
use pluvia::gpu::{HostAllocator, MemoryBlock, MemoryLocation, MemoryRequest, ash};

pub struct Allocator {
    device: ash::Device,
    types: Vec<vk::MemoryType>,
}

impl Allocator {
    /// # Safety
    /// `device` was made from `physical`, and outlives the allocator's blocks.
    pub unsafe fn new(instance: &ash::Instance, physical: vk::PhysicalDevice, device: &ash::Device) -> Self {
        // SAFETY: by the caller's promise.
        let properties = unsafe { instance.get_physical_device_memory_properties(physical) };
        Self { device: device.clone(), types: properties.memory_types_as_slice().into() }
    }

    pub fn take(&self, needs: vk::MemoryRequirements, location: MemoryLocation) -> Option<MemoryBlock> {
        let mapped = location != MemoryLocation::Device;
        let flags = if mapped { Flags::HOST_VISIBLE | Flags::HOST_COHERENT } else { Flags::DEVICE_LOCAL };
        let fits = |&index: &usize| {
            needs.memory_type_bits >> index & 1 == 1 && self.types[index].property_flags.contains(flags)
        };
        let kind = (0..self.types.len()).find(fits)? as u32;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
        // SAFETY: the type is the device's own, and only one that the CPU can see is mapped.
        unsafe {
            let memory = self.device.allocate_memory(&info, None).ok()?;
            let start = mapped.then(|| self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).ok());
            let mapped = start.flatten().and_then(|start| NonNull::new(start.cast()));
            Some(MemoryBlock { memory, offset: 0, mapped, token: 0 })
        }
    }
}

// SAFETY: each block is a memory object of its own, of a type that meets the request.
unsafe impl HostAllocator for Allocator {
    fn allocate(&self, request: &MemoryRequest) -> Option<MemoryBlock> {
        self.take(request.requirements, request.location)
    }

    fn free(&self, block: &MemoryBlock) {
        // SAFETY: the GPU has finished with the block.
        unsafe { self.device.free_memory(block.memory, None) }
    }
}
