//! The host's allocator.

use std::ffi::{c_char, c_void};
use std::ptr::NonNull;

use pluvia_gpu::{HostAllocator, MemoryBlock, MemoryLocation, MemoryRequest};

use crate::device::PluviaDeviceInfo;
use crate::pointers::{Sized, fixed_text, sized};
use crate::vulkan::{VkDeviceMemory, VkMemoryRequirements};

/// Who touches some memory. Whatever the CPU touches must be mapped and coherent. There will be no other locations.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum PluviaMemoryLocation {
    /// Only the GPU.
    PluviaMemoryDevice = 0,
    /// The CPU writes it.
    PluviaMemoryUpload = 1,
    /// The CPU reads it, so it is best cached.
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
    /// As "subsystem/thing".
    pub name: [c_char; 64],
}

/// A range of the host's device memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaMemoryBlock {
    pub struct_size: u32,
    pub memory: VkDeviceMemory,
    pub offset: u64,
    /// The range's first byte, if the CPU touches it.
    pub mapped: *mut c_void,
    /// Whatever helps the host to free it, such as a `VmaAllocation`.
    pub token: u64,
}

sized!(PluviaMemoryBlock);

pub struct Callbacks(pub PluviaDeviceInfo);

// SAFETY: the header tells the host that calls come from whichever thread uses Pluvia, one at a time.
unsafe impl Send for Callbacks {}
// SAFETY: as above.
unsafe impl Sync for Callbacks {}

const BLOCK_SIZE: u32 = size_of::<PluviaMemoryBlock>() as u32;

// SAFETY: the host promises what the trait does.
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
        let mut block = PluviaMemoryBlock { struct_size: BLOCK_SIZE, ..Sized::zeroed() };
        // SAFETY: both structs outlive the call.
        let given = unsafe { self.0.allocate?(self.0.user, &request, &mut block) };
        let PluviaMemoryBlock { memory, offset, mapped, token, .. } = block;
        given.then_some(MemoryBlock { memory, offset, mapped: NonNull::new(mapped.cast()), token })
    }

    fn free(&self, &MemoryBlock { memory, offset, mapped, token }: &MemoryBlock) {
        let mapped = mapped.map_or(std::ptr::null_mut(), |start| start.as_ptr().cast());
        if let Some(release) = self.0.release {
            // SAFETY: the block is one that the host gave.
            unsafe {
                release(self.0.user, &PluviaMemoryBlock { struct_size: BLOCK_SIZE, memory, offset, mapped, token })
            }
        }
    }
}
