//! Device memory, from gpu-allocator, the Vulkan Memory Allocator or the host.

mod gpu_allocator;
#[cfg(feature = "vk-mem")]
mod vma;

use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk;

use crate::error::{Error, Result, require};

/// Allocators grow by blocks of this many bytes. Their defaults would be twice all that Pluvia needs.
const BLOCK_SIZE: u64 = 16 << 20;

/// Which allocator provides device memory.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum AllocatorKind {
    /// The gpu-allocator crate.
    #[default]
    GpuAllocator,
    /// The Vulkan Memory Allocator.
    #[cfg(feature = "vk-mem")]
    Vma,
    /// The host's own.
    Host(Arc<dyn HostAllocator>),
}

/// A host's source of device memory. Calls come one at a time, from whichever thread uses the device.
///
/// # Safety
/// A block meets its request, overlaps no other live block, and stays valid until it is freed.
pub unsafe trait HostAllocator: Send + Sync {
    /// Returns `None` if there is no memory to give.
    fn allocate(&self, request: &MemoryRequest) -> Option<MemoryBlock>;
    /// Takes back a block that the GPU has finished with.
    fn free(&self, block: &MemoryBlock);
}

impl std::fmt::Debug for dyn HostAllocator {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("HostAllocator")
    }
}

/// The memory that one subsystem holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryUse {
    /// The subsystem, such as `aquarium`.
    pub subsystem: &'static str,
    /// The size of its allocations.
    pub bytes: u64,
}

/// How memory is accessed. Memory that the CPU accesses is mapped and host-coherent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryLocation {
    /// Only the GPU accesses it.
    Device,
    /// The CPU writes it.
    Upload,
    /// The CPU reads it, so host-cached memory is best.
    Download,
}

/// The memory that a resource needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryRequest {
    /// The resource, as `subsystem/thing`.
    pub name: &'static str,
    /// The size, the alignment and the acceptable memory types.
    pub requirements: vk::MemoryRequirements,
    /// How it is accessed.
    pub location: MemoryLocation,
    /// Whether it is for a buffer, rather than an image.
    pub linear: bool,
}

/// A range of device memory.
#[derive(Clone, Copy, Debug)]
pub struct MemoryBlock {
    /// The memory object.
    pub memory: vk::DeviceMemory,
    /// Where the range starts in it.
    pub offset: u64,
    /// The address of the range's first byte. It is required if the CPU accesses the memory.
    pub mapped: Option<NonNull<u8>>,
    /// A value for the allocator's own use, which comes back when the block is freed.
    pub token: u64,
}

// SAFETY: a mapping is valid on every thread, and its users synchronise access.
unsafe impl Send for MemoryBlock {}
// SAFETY: as above.
unsafe impl Sync for MemoryBlock {}

trait Allocator: Send {
    fn allocate(&mut self, request: &MemoryRequest) -> Result<MemoryBlock>;

    /// # Safety
    /// The GPU no longer uses the block.
    unsafe fn free(&mut self, block: &MemoryBlock);
}

impl Allocator for Arc<dyn HostAllocator> {
    fn allocate(&mut self, request: &MemoryRequest) -> Result<MemoryBlock> {
        let block = HostAllocator::allocate(&**self, request).ok_or(Error::OutOfMemory(request.name))?;
        let is_reachable = request.location == MemoryLocation::Device || block.mapped.is_some();
        let require = |holds, fault| require(holds, "a block from the host's allocator", fault);
        require(block.memory != vk::DeviceMemory::null(), "has no memory")
            .and(require(block.offset.is_multiple_of(request.requirements.alignment), "is not aligned as was asked"))
            .and(require(is_reachable, "is not mapped, though the CPU touches it"))
            .inspect_err(|_| HostAllocator::free(&**self, &block))?;
        Ok(block)
    }

    unsafe fn free(&mut self, block: &MemoryBlock) {
        HostAllocator::free(&**self, block);
    }
}

/// The device's allocator, with a count of the bytes that each subsystem holds.
pub(crate) struct TrackedAllocator {
    allocator: Box<dyn Allocator>,
    bytes_by_subsystem: BTreeMap<&'static str, u64>,
}

impl TrackedAllocator {
    pub fn new(
        kind: AllocatorKind,
        instance: &ash::Instance,
        device: &ash::Device,
        physical: vk::PhysicalDevice,
    ) -> Result<Self> {
        let allocator: Box<dyn Allocator> = match kind {
            AllocatorKind::GpuAllocator => Box::new(gpu_allocator::GpuAllocator::new(instance, device, physical)?),
            #[cfg(feature = "vk-mem")]
            AllocatorKind::Vma => Box::new(vma::Vma::new(instance, device, physical)?),
            AllocatorKind::Host(allocator) => Box::new(allocator),
        };
        Ok(Self { allocator, bytes_by_subsystem: BTreeMap::new() })
    }

    pub fn usage(&self) -> Vec<MemoryUse> {
        let held = self.bytes_by_subsystem.iter().filter(|(_, bytes)| **bytes > 0);
        held.map(|(&subsystem, &bytes)| MemoryUse { subsystem, bytes }).collect()
    }

    pub fn allocate(&mut self, request: &MemoryRequest) -> Result<MemoryBlock> {
        let block = self.allocator.allocate(request)?;
        *self.bytes_of(request) += request.requirements.size;
        Ok(block)
    }

    /// # Safety
    /// `block` was allocated here for `request`, and the GPU no longer uses it.
    pub unsafe fn free(&mut self, request: &MemoryRequest, block: &MemoryBlock) {
        *self.bytes_of(request) -= request.requirements.size;
        // SAFETY: by the caller's promise.
        unsafe { self.allocator.free(block) }
    }

    fn bytes_of(&mut self, MemoryRequest { name, .. }: &MemoryRequest) -> &mut u64 {
        self.bytes_by_subsystem.entry(name.split_once('/').map_or(name, |(subsystem, _)| subsystem)).or_default()
    }
}
