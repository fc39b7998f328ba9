//! Device memory, from whichever allocator was chosen, and the account of who holds it.

mod gpu_allocator;
#[cfg(feature = "vk-mem")]
mod vma;

use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;

use crate::error::require;
use crate::{Device, Error, Result};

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

/// Who touches the memory. Whatever the CPU touches is mapped and coherent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryLocation {
    /// Only the GPU.
    Device,
    /// The CPU writes it.
    Upload,
    /// The CPU reads it, so it is best cached.
    Download,
}

/// The memory that a resource needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryRequest {
    /// The resource, as `subsystem/thing`.
    pub name: &'static str,
    /// The size, the alignment and the memory types that will do.
    pub requirements: vk::MemoryRequirements,
    /// Who touches it.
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
    /// The range's first byte, if the CPU touches it.
    pub mapped: Option<NonNull<u8>>,
    /// Whatever helps the allocator to free it.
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

pub(crate) struct Heap(Mutex<Ledger>);

struct Ledger {
    allocator: Box<dyn Allocator>,
    bytes_by_subsystem: BTreeMap<&'static str, u64>,
}

impl Heap {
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
        Ok(Self(Mutex::new(Ledger { allocator, bytes_by_subsystem: BTreeMap::new() })))
    }

    pub fn usage(&self) -> Vec<MemoryUse> {
        let ledger = self.lock();
        let held = ledger.bytes_by_subsystem.iter().filter(|(_, bytes)| **bytes > 0);
        held.map(|(&subsystem, &bytes)| MemoryUse { subsystem, bytes }).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A block that returns to the heap when dropped.
pub(crate) struct Allocation {
    pub block: MemoryBlock,
    device: Device,
    subsystem: &'static str,
    bytes: u64,
}

impl Allocation {
    pub fn new(device: &Device, request: &MemoryRequest) -> Result<Self> {
        let subsystem = request.name.split_once('/').map_or(request.name, |(subsystem, _)| subsystem);
        let bytes = request.requirements.size;
        let mut ledger = device.0.heap.lock();
        let block = ledger.allocator.allocate(request)?;
        *ledger.bytes_by_subsystem.entry(subsystem).or_default() += bytes;
        Ok(Self { block, device: device.clone(), subsystem, bytes })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let mut ledger = self.device.0.heap.lock();
        *ledger.bytes_by_subsystem.entry(self.subsystem).or_default() -= self.bytes;
        // SAFETY: the owner of an allocation is kept alive by every command that uses it.
        unsafe { ledger.allocator.free(&self.block) }
    }
}
