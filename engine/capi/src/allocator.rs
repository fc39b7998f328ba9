//! The host's allocator.

use std::ffi::{c_char, c_void};
use std::ptr::NonNull;

use pluvia_gpu::{HostAllocator, MemoryBlock, MemoryLocation, MemoryRequest};

use crate::pointers::{Extensible, extensible, fixed_text};
use crate::vulkan::{VkDeviceMemory, VkMemoryRequirements};

/// How memory is accessed. What the CPU accesses must be mapped and host-coherent. No later release adds a value.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum PluviaMemoryLocation {
    /// Only the GPU accesses it.
    PluviaMemoryDevice = 0,
    /// The CPU writes it.
    PluviaMemoryUpload = 1,
    /// The CPU reads it, so host-cached memory is best.
    PluviaMemoryDownload = 2,
}

/// The memory that a resource needs.
#[repr(C)]
pub struct PluviaMemoryRequest {
    pub struct_size: u32,
    pub location: PluviaMemoryLocation,
    pub requirements: VkMemoryRequirements,
    /// Whether it is for a buffer, rather than an image.
    pub linear: bool,
    /// The resource's name, in the form "subsystem/thing".
    pub name: [c_char; 64],
}

/// A range of the host's device memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaMemoryBlock {
    pub struct_size: u32,
    pub memory: VkDeviceMemory,
    pub offset: u64,
    /// The address of the range's first byte. It is required if the CPU accesses the memory.
    pub mapped: *mut c_void,
    /// A value for the host's own use, such as a `VmaAllocation`. It is passed back to `release`.
    pub token: u64,
}

extensible!(PluviaMemoryBlock);

/// The allocation callbacks of a `PluviaDeviceInfo`.
pub struct Callbacks {
    pub allocate: unsafe extern "C" fn(*mut c_void, *const PluviaMemoryRequest, *mut PluviaMemoryBlock) -> bool,
    pub release: unsafe extern "C" fn(*mut c_void, *const PluviaMemoryBlock),
    pub user: *mut c_void,
}

// SAFETY: the header tells the host that calls come from whichever thread uses Pluvia, one at a time.
unsafe impl Send for Callbacks {}
// SAFETY: as above.
unsafe impl Sync for Callbacks {}

const BLOCK_SIZE: u32 = size_of::<PluviaMemoryBlock>() as u32;

// SAFETY: the header asks of the host's callbacks what the trait's contract asks.
unsafe impl HostAllocator for Callbacks {
    fn allocate(&self, request: &MemoryRequest) -> Option<MemoryBlock> {
        let request = PluviaMemoryRequest {
            struct_size: size_of::<PluviaMemoryRequest>() as u32,
            location: match request.location {
                MemoryLocation::Upload => PluviaMemoryLocation::PluviaMemoryUpload,
                MemoryLocation::Download => PluviaMemoryLocation::PluviaMemoryDownload,
                _ => PluviaMemoryLocation::PluviaMemoryDevice,
            },
            requirements: request.requirements,
            linear: request.linear,
            name: fixed_text(request.name),
        };
        let mut block = PluviaMemoryBlock { struct_size: BLOCK_SIZE, ..Extensible::zeroed() };
        // SAFETY: both structs outlive the call.
        let given = unsafe { (self.allocate)(self.user, &request, &mut block) };
        let PluviaMemoryBlock { memory, offset, mapped, token, .. } = block;
        given.then_some(MemoryBlock { memory, offset, mapped: NonNull::new(mapped.cast()), token })
    }

    fn free(&self, &MemoryBlock { memory, offset, mapped, token }: &MemoryBlock) {
        let mapped = mapped.map_or(std::ptr::null_mut(), |start| start.as_ptr().cast());
        let block = PluviaMemoryBlock { struct_size: BLOCK_SIZE, memory, offset, mapped, token };
        // SAFETY: the block is one that the host gave.
        unsafe { (self.release)(self.user, &block) }
    }
}
