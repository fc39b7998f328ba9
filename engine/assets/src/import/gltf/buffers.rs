//! The bytes behind a glTF file: its binary chunk, data URIs and neighbouring files.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index, Root};

use super::find;
use super::meshopt::Packed;
use crate::files;
use crate::import::{Fault, read};

/// Loads each buffer on first use, so one that holds only animation may be absent.
pub(super) struct Buffers<'a> {
    pub root: &'a Root,
    pub folder: &'a Path,
    blob: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// The views that were compressed.
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, folder: &'a Path, blob: Option<&'a [u8]>) -> Self {
        let unpacked = vec![OnceCell::new(); root.buffer_views.len()];
        Self { root, folder, blob, loaded: vec![OnceCell::new(); root.buffers.len()], unpacked }
    }

    /// A view's bytes, and its stride if it states one.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Fault> {
        let view = find(&self.root.buffer_views, index, "buffer view")?;
        let stored = |buffer, start, length| -> Result<_, Fault> {
            let overrun = || format!("buffer view {index} runs past the end of {}", self.name(buffer));
            Ok(slice(self.buffer(buffer)?, start, length).ok_or_else(overrun)?)
        };
        let slot = &self.unpacked[index.value()];
        let bytes = match (slot.get(), Packed::of(view)) {
            (Some(bytes), _) => bytes,
            (None, None) => stored(view.buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)?,
            (None, Some(packed)) => {
                let buffer = Index::new(packed.number("buffer").try_into()?);
                let bytes = packed.decode(stored(buffer, packed.number("byteOffset"), packed.number("byteLength"))?);
                let bytes =
                    bytes.map_err(|cause| format!("the meshopt data of buffer view {index} is damaged ({cause})"))?;
                slot.get_or_init(|| bytes)
            }
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    fn buffer(&self, index: Index<Buffer>) -> Result<&[u8], Fault> {
        let buffer = find(&self.root.buffers, index, "buffer")?;
        let slot = &self.loaded[index.value()];
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = match &buffer.uri {
            Some(uri) => fetch(self.folder, uri)?.into(),
            None => self.blob.ok_or_else(|| format!("buffer {index} has no URI, and there is no binary chunk"))?.into(),
        };
        Ok(slot.get_or_init(|| bytes))
    }

    fn name(&self, index: Index<Buffer>) -> String {
        let file = self.root.buffers[index.value()].uri.as_deref().and_then(file_name);
        file.unwrap_or_else(|| format!("buffer {index}"))
    }
}

/// The bytes from `start` on, if there are `length` of them.
pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// The relative path in a URI, unless it is a data URI.
pub(super) fn file_name(uri: &str) -> Option<String> {
    (!uri.starts_with("data:")).then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned())
}

pub(super) fn fetch(folder: &Path, uri: &str) -> Result<Vec<u8>, Fault> {
    if let Some(name) = file_name(uri) {
        return Ok(read(&files::locate(folder, &name))?);
    }
    let (_, encoded) = uri.split_once(";base64,").ok_or("a data URI is not in base64")?;
    let decoded = STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
    Ok(decoded.map_err(|cause| format!("a data URI is damaged ({cause})"))?)
}
