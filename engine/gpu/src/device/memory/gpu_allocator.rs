//! Memory from the gpu-allocator crate.

use std::collections::HashMap;

use ash::vk;
use gpu_allocator::{AllocationSizes, MemoryLocation as Place, vulkan};

use super::{Allocator, BLOCK_SIZE, MemoryBlock, MemoryLocation, MemoryRequest};
use crate::error::{Error, Result};

pub(super) struct GpuAllocator {
    live: HashMap<(vk::DeviceMemory, u64), vulkan::Allocation>,
    allocator: vulkan::Allocator,
}

impl GpuAllocator {
    pub fn new(instance: &ash::Instance, device: &ash::Device, physical_device: vk::PhysicalDevice) -> Result<Self> {
        let allocator = vulkan::Allocator::new(&vulkan::AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_SIZE, BLOCK_SIZE),
        });
        Ok(Self { live: HashMap::new(), allocator: allocator.map_err(|_| Error::OutOfMemory("the allocator"))? })
    }
}

impl Allocator for GpuAllocator {
    fn allocate(&mut self, request: &MemoryRequest) -> Result<MemoryBlock> {
        let allocation = self.allocator.allocate(&vulkan::AllocationCreateDesc {
            name: request.name,
            requirements: request.requirements,
            location: match request.location {
                MemoryLocation::Device => Place::GpuOnly,
                MemoryLocation::Upload => Place::CpuToGpu,
                MemoryLocation::Download => Place::GpuToCpu,
            },
            linear: request.linear,
            allocation_scheme: vulkan::AllocationScheme::GpuAllocatorManaged,
        });
        let allocation = allocation.map_err(|_| Error::OutOfMemory(request.name))?;
        // SAFETY: the memory is only ever bound, never freed, through this handle.
        let memory = unsafe { allocation.memory() };
        let (offset, mapped) = (allocation.offset(), allocation.mapped_ptr().map(|start| start.cast()));
        self.live.insert((memory, offset), allocation);
        Ok(MemoryBlock { memory, offset, mapped, token: 0 })
    }

    unsafe fn free(&mut self, block: &MemoryBlock) {
        let live = self.live.remove(&(block.memory, block.offset));
        if let Some(Err(error)) = live.map(|allocation| self.allocator.free(allocation)) {
            tracing::error!("freeing device memory: {error}");
        }
    }
}
