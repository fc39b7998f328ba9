//! The bytes behind a glTF file: its binary chunk, data URIs and neighbouring files.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::find;
use super::meshopt::CompressedView;
use super::schema::{Root, Whole};
use crate::import::{Fault, read};
use crate::io::files;

/// Loads each buffer on first use, so one that holds only animation may be absent.
pub(super) struct Buffers<'a> {
    pub root: &'a Root,
    pub folder: &'a Path,
    blob: Option<&'a [u8]>,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// The decoded bytes of the views that meshopt compresses.
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, folder: &'a Path, blob: Option<&'a [u8]>) -> Self {
        let unpacked = vec![OnceCell::new(); root.buffer_views.len()];
        Self { root, folder, blob, loaded: vec![OnceCell::new(); root.buffers.len()], unpacked }
    }

    /// A view's bytes, and its stride if it states one.
    pub fn view(&self, index: Whole) -> Result<(&[u8], Option<usize>), Fault> {
        let view = find(&self.root.buffer_views, index, "buffer view")?;
        let stored = |buffer, start, length| -> Result<_, Fault> {
            let overrun = || format!("buffer view {index} runs past the end of {}", self.name(buffer));
            Ok(slice(self.buffer(buffer)?, start, length).ok_or_else(overrun)?)
        };
        let slot = &self.unpacked[index.index()];
        let bytes = match (slot.get(), CompressedView::of(view)) {
            (Some(bytes), _) => bytes,
            (None, None) => stored(view.buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)?,
            (None, Some(packed)) => {
                let buffer = Whole(packed.number("buffer"));
                let bytes = packed.decode(stored(buffer, packed.number("byteOffset"), packed.number("byteLength"))?);
                let bytes =
                    bytes.map_err(|cause| format!("the meshopt data of buffer view {index} is damaged ({cause})"))?;
                slot.get_or_init(|| bytes)
            }
        };
        Ok((bytes, view.byte_stride.map(Whole::index)))
    }

    fn buffer(&self, index: Whole) -> Result<&[u8], Fault> {
        let buffer = find(&self.root.buffers, index, "buffer")?;
        let slot = &self.loaded[index.index()];
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = match &buffer.uri {
            Some(uri) => fetch(self.folder, uri)?.into(),
            None => self.blob.ok_or_else(|| format!("buffer {index} has no URI, and there is no binary chunk"))?.into(),
        };
        Ok(slot.get_or_init(|| bytes))
    }

    fn name(&self, index: Whole) -> String {
        let file = self.root.buffers[index.index()].uri.as_deref().and_then(file_name);
        file.unwrap_or_else(|| format!("buffer {index}"))
    }
}

/// The bytes from `start` on, if there are `length` of them.
pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// The path in a URI, unless it is a data URI.
pub(super) fn file_name(uri: &str) -> Option<String> {
    let has_scheme = |scheme: &str| uri.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    let path = if has_scheme("file://") { &uri["file://".len()..] } else { uri };
    // In a URI, a slash comes before a drive letter.
    let path = path.strip_prefix('/').filter(|path| path.get(1..3) == Some(":/")).unwrap_or(path);
    (!has_scheme("data:")).then(|| percent_decode_str(path).decode_utf8_lossy().into_owned())
}

pub(super) fn fetch(folder: &Path, uri: &str) -> Result<Vec<u8>, Fault> {
    if let Some(name) = file_name(uri) {
        return Ok(read(&files::locate(folder, &name))?);
    }
    let (kind, data) = uri.split_once(',').ok_or("a data URI has no data")?;
    let data = Cow::from(percent_decode_str(data));
    if !kind.ends_with(";base64") {
        return Ok(data.into_owned());
    }
    let unpadded = data.strip_suffix(b"==").or(data.strip_suffix(b"=")).unwrap_or(&data);
    Ok(STANDARD_NO_PAD.decode(unpadded).map_err(|cause| format!("a data URI is damaged ({cause})"))?)
}
