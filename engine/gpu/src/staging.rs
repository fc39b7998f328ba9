//! Mapped memory that lasts one frame: uniforms, and the source of every upload.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::buffer::RawBuffer;
use crate::memory::Location;
use crate::{Device, Result};

/// Holds an ordinary frame. Larger needs get chunks that are freed again.
const CHUNK_SIZE: u64 = 256 << 10;

/// A value for a `uniform` block, good for the [`Commands`](crate::Commands) that made it.
pub struct Uniform<'frame, T> {
    pub(crate) place: Option<(Arc<RawBuffer>, u64)>,
    pub(crate) value: PhantomData<(&'frame (), T)>,
}

pub(crate) struct Staging {
    device: Device,
    chunks: Vec<Arc<RawBuffer>>,
    /// Bytes taken from the last chunk.
    used: u64,
}

impl Staging {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), chunks: vec![], used: 0 }
    }

    /// Takes `size` bytes for the caller to fill, and says where they are.
    pub fn take(&mut self, size: usize) -> Result<(&mut [u8], Arc<RawBuffer>, u64)> {
        let alignment = self.device.capabilities().limits.min_uniform_buffer_offset_alignment.max(16);
        let mut offset = self.used.next_multiple_of(alignment);
        if self.chunks.last().is_none_or(|chunk| offset + size as u64 > chunk.size) {
            self.chunks.push(RawBuffer::new(
                &self.device,
                "frame/staging",
                CHUNK_SIZE.max(size as u64),
                Location::Upload,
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
        self.used = 0;
    }
}
