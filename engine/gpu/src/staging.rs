//! Memory that lasts one frame: uniforms, and the source of every upload.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::buffer::RawBuffer;
use crate::memory::MemoryLocation;
use crate::{Device, Result};

/// Holds an ordinary frame. Larger needs get chunks that are freed again.
const CHUNK_SIZE: u64 = 256 << 10;

/// Holds the uniforms of several views. Any more are read from mapped memory.
const UNIFORM_BYTES: u64 = 32 << 10;

/// A value for a `uniform` block, good for the [`Commands`](crate::Commands) that made it.
pub struct Uniform<'frame, T> {
    pub(crate) place: (Arc<RawBuffer>, u64),
    pub(crate) value: PhantomData<(&'frame (), T)>,
}

pub(crate) struct Staging {
    device: Device,
    chunks: Vec<Arc<RawBuffer>>,
    /// Bytes taken from the last chunk.
    used: u64,
    /// Shaders would read mapped memory across the bus, and wait for it. So each frame opens with a copy of the
    /// first buffer to the second, and uniforms are written to the first until the frame is submitted.
    pub uniforms: [Arc<RawBuffer>; 2],
    /// How much is copied: as much as any frame has needed.
    pub uniforms_copied: u64,
    uniforms_used: u64,
}

impl Staging {
    pub fn new(device: &Device) -> Result<Self> {
        let buffer = |location| RawBuffer::new(device, "frame/uniforms", UNIFORM_BYTES, location);
        let uniforms = [buffer(MemoryLocation::Upload)?, buffer(MemoryLocation::Device)?];
        Ok(Self {
            device: device.clone(),
            chunks: vec![],
            used: 0,
            uniforms,
            uniforms_copied: UNIFORM_BYTES / 16,
            uniforms_used: 0,
        })
    }

    /// Stores a uniform block, and says where shaders will find it.
    pub fn store_uniform(&mut self, value: &[u8]) -> Result<(Arc<RawBuffer>, u64)> {
        let offset = self.uniforms_used.next_multiple_of(self.alignment());
        self.uniforms_used = offset + value.len() as u64;
        if self.uniforms_used > self.uniforms_copied {
            let (bytes, buffer, offset) = self.take(value.len())?;
            bytes.copy_from_slice(value);
            return Ok((buffer, offset));
        }
        // SAFETY: the range lies in the mapping, and is handed out once between resets.
        unsafe { self.uniforms[0].mapped()?.add(offset as usize).copy_from(value.as_ptr(), value.len()) };
        Ok((self.uniforms[1].clone(), offset))
    }

    fn alignment(&self) -> u64 {
        self.device.capabilities().limits.min_uniform_buffer_offset_alignment.max(16)
    }

    /// Takes `size` bytes for the caller to fill, and says where they are.
    pub fn take(&mut self, size: usize) -> Result<(&mut [u8], Arc<RawBuffer>, u64)> {
        let mut offset = self.used.next_multiple_of(self.alignment());
        if self.chunks.last().is_none_or(|chunk| offset + size as u64 > chunk.size) {
            self.chunks.push(RawBuffer::new(
                &self.device,
                "frame/staging",
                CHUNK_SIZE.max(size as u64),
                MemoryLocation::Upload,
            )?);
            offset = 0;
        }
        self.used = offset + size as u64;
        let chunk = &self.chunks[self.chunks.len() - 1];
        // SAFETY: the range lies in the mapping, and is handed out once between resets.
        let bytes = unsafe { std::slice::from_raw_parts_mut(chunk.mapped()?.add(offset as usize), size) };
        Ok((bytes, chunk.clone(), offset))
    }

    /// # Safety
    /// The GPU has read everything taken so far.
    pub unsafe fn reset(&mut self) {
        self.chunks.retain(|chunk| chunk.size == CHUNK_SIZE);
        self.chunks.truncate(1);
        self.uniforms_copied = self.uniforms_used.clamp(self.uniforms_copied, UNIFORM_BYTES);
        (self.used, self.uniforms_used) = (0, 0);
    }
}
