//! Typed buffers.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;

use ash::vk;
use bytemuck::Pod;

use super::allocation::Allocation;
use crate::device::{Device, MemoryLocation, MemoryRequest};
use crate::error::{Error, Named, Result, require, require_in_bounds, require_within};

/// An array of `T` in device memory, undefined until written. Clones share it.
pub struct Buffer<T> {
    pub(crate) raw: Arc<RawBuffer>,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// Allocates `len` elements, or one if `len` is zero, since Vulkan has no empty buffers. `name` is
    /// `subsystem/thing`, for debuggers and [`Device::memory_use`].
    pub fn new(device: &Device, name: &'static str, len: usize) -> Result<Self> {
        const { assert!(size_of::<T>() > 0, "a buffer's elements must have a size") };
        let len = len.max(1);
        let needed = (len as u64).saturating_mul(size_of::<T>() as u64);
        require_within(name, needed, device.capabilities().limits.max_storage_buffer_range.into(), "bytes")?;
        Ok(Self { raw: RawBuffer::new(device, name, needed, MemoryLocation::Device)?, len, element: PhantomData })
    }

    pub(crate) fn from_host(device: &Device, handle: vk::Buffer, bytes: Range<u64>) -> Result<Self> {
        let (name, limits) = ("a host's buffer", &device.capabilities().limits);
        let (start, size) = (bytes.start, bytes.end.saturating_sub(bytes.start));
        require(handle != vk::Buffer::null() && size > 0, name, "is null or empty")?;
        let is_aligned = start.is_multiple_of(limits.min_storage_buffer_offset_alignment);
        require(is_aligned, name, "starts at no multiple of minStorageBufferOffsetAlignment")?;
        require_within(name, size, limits.max_storage_buffer_range.into(), "bytes")?;
        let (serial, progress, device) = (device.next_serial(), RawBuffer::IN_FLIGHT.into(), device.clone());
        let raw = RawBuffer { handle, name, size, borrowed_from: Some(start), serial, device, progress, memory: None };
        Ok(Self { raw: raw.into(), len: size as usize / size_of::<T>(), element: PhantomData })
    }

    /// Replaces the buffer, losing its contents, if it holds fewer than `len` elements. Returns whether it did.
    pub fn reserve(&mut self, len: usize) -> Result<bool> {
        let grows = len > self.len;
        if grows {
            let most = self.raw.device.capabilities().limits.max_storage_buffer_range as usize / size_of::<T>();
            *self = Self::new(&self.raw.device, self.raw.name, len.max((self.len * 3 / 2).min(most)))?;
        }
        Ok(grows)
    }

    /// How many elements fit.
    pub fn capacity(&self) -> usize {
        self.len
    }

    /// The same buffer, as 32-bit words.
    pub fn words(&self) -> Buffer<u32> {
        Buffer { raw: self.raw.clone(), len: self.raw.size as usize / 4, element: PhantomData }
    }

    /// The Vulkan handle.
    pub fn handle(&self) -> vk::Buffer {
        self.raw.handle
    }

    /// A second Vulkan handle on the same memory, as a `STORAGE_BUFFER`, for a host that must own the handles it binds.
    /// The host destroys it, and keeps a clone of this buffer for as long as the GPU may read it.
    pub fn alias(&self) -> Result<vk::Buffer> {
        let RawBuffer { name, size, device, memory, .. } = &*self.raw;
        let block = memory.as_ref().ok_or(Error::Host { what: name, fault: "is borrowed, so it has no alias" })?.block;
        let (sharing, families) = device.sharing();
        let info = vk::BufferCreateInfo::default().size(*size).usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        let info = info.sharing_mode(sharing).queue_family_indices(families);
        // SAFETY: its usage is a subset of this buffer's, so the same block meets its requirements.
        unsafe {
            let alias = device.raw().create_buffer(&info, None).named(name)?;
            let bound = device.raw().bind_buffer_memory(alias, block.memory, block.offset).named(name);
            bound.map(|()| alias).inspect_err(|_| device.raw().destroy_buffer(alias, None))
        }
    }

    /// The byte offsets of a range of elements, or an error if it does not fit.
    pub(crate) fn byte_range(&self, elements: Range<usize>) -> Result<Range<u64>> {
        require_in_bounds(elements.start <= elements.end && elements.end <= self.len, self.raw.name)?;
        Ok((elements.start * size_of::<T>()) as u64..(elements.end * size_of::<T>()) as u64)
    }
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self { raw: self.raw.clone(), ..*self }
    }
}

/// An untyped `VkBuffer` with its memory.
pub(crate) struct RawBuffer {
    pub handle: vk::Buffer,
    pub name: &'static str,
    pub size: u64,
    /// For a host's buffer, the first of the `size` bytes that were borrowed.
    pub borrowed_from: Option<u64>,
    pub serial: u64,
    pub device: Device,
    /// For a download buffer, the state of its latest copy: [`Self::IN_FLIGHT`], [`Self::ARRIVED`] or [`Self::LOST`].
    pub progress: AtomicU8,
    memory: Option<Allocation>,
}

impl RawBuffer {
    pub const IN_FLIGHT: u8 = 0;
    pub const ARRIVED: u8 = 1;
    /// The copy's recording was discarded.
    pub const LOST: u8 = 2;
    /// Every mapping is aligned to this, and so is the start of a download.
    pub const DOWNLOAD_ALIGNMENT: usize = 64;

    pub fn new(device: &Device, name: &'static str, size: u64, location: MemoryLocation) -> Result<Arc<Self>> {
        use vk::BufferUsageFlags as Usage;
        let usage = match location {
            MemoryLocation::Device => {
                Usage::STORAGE_BUFFER
                    | Usage::UNIFORM_BUFFER
                    | Usage::INDIRECT_BUFFER
                    | Usage::INDEX_BUFFER
                    | Usage::TRANSFER_SRC
                    | Usage::TRANSFER_DST
            }
            MemoryLocation::Upload => Usage::UNIFORM_BUFFER | Usage::TRANSFER_SRC,
            MemoryLocation::Download => Usage::TRANSFER_DST,
        };
        let (sharing, families) = device.sharing();
        let info = vk::BufferCreateInfo::default()
            .size(size)
            .usage(usage)
            .sharing_mode(sharing)
            .queue_family_indices(families);
        // SAFETY: the buffer is bound once, to memory that meets its requirements; `drop` covers every early return.
        unsafe {
            let handle = device.raw().create_buffer(&info, None).named(name)?;
            let (serial, progress) = (device.next_serial(), Self::IN_FLIGHT.into());
            let mut buffer = Self {
                handle,
                name,
                size,
                borrowed_from: None,
                serial,
                device: device.clone(),
                progress,
                memory: None,
            };
            device.set_name(handle, name);
            let mut requirements = device.raw().get_buffer_memory_requirements(handle);
            if location == MemoryLocation::Download {
                requirements.alignment = requirements.alignment.max(Self::DOWNLOAD_ALIGNMENT as u64);
            }
            let request = MemoryRequest { name, requirements, location, linear: true };
            let block = buffer.memory.insert(Allocation::new(device, request)?).block;
            device.raw().bind_buffer_memory(handle, block.memory, block.offset).named(name)?;
            Ok(Arc::new(buffer))
        }
    }

    /// The first byte of an upload or download buffer.
    pub fn mapped(&self) -> Result<*mut u8> {
        let start = self.memory.as_ref().and_then(|memory| memory.block.mapped);
        start.map(|start| start.as_ptr()).ok_or(Error::vulkan(self.name, vk::Result::ERROR_MEMORY_MAP_FAILED))
    }
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        if self.borrowed_from.is_none() {
            // SAFETY: commands hold the buffer until they have run.
            unsafe { self.device.raw().destroy_buffer(self.handle, None) }
        }
    }
}
