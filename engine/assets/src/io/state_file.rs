//! The container of a saved weather state: a TOML document, and arrays of the renderer's 16-byte entries.
//! `docs/formats.md` gives the layout.

use std::io::{self, Read, Write};

use bytemuck::{cast_slice, pod_collect_to_vec};
use glam::UVec4;

use crate::error::unknown_version;
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"PLUVSTAT";
const VERSION: u32 = 3;
/// The most bytes that a state unpacks to.
const MOST_BYTES: u64 = 2 << 30;

/// A saved state, unpacked.
pub struct StateFile {
    /// All but the bulk data.
    pub document: String,
    /// The bulk data, which the document refers to by order.
    pub arrays: Vec<Vec<UVec4>>,
}

impl StateFile {
    /// Packs it.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let pack = || {
            let mut packed = zstd::Encoder::new([&MAGIC[..], &VERSION.to_le_bytes()].concat(), 1)?;
            packed.include_checksum(true)?;
            for part in [self.document.as_bytes()].into_iter().chain(self.arrays.iter().map(|array| cast_slice(array)))
            {
                packed.write_all(&(part.len() as u64).to_le_bytes())?;
                packed.write_all(part)?;
            }
            packed.finish()
        };
        pack().map_err(|cause| Error::Invalid(format!("cannot pack the weather's state: {cause}")))
    }

    /// Unpacks it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refusal = |cause: String| Error::Invalid(format!("the saved weather cannot be restored: {cause}"));
        let (version, packed) = (bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk))
            .ok_or_else(|| refusal("these bytes are not a saved state".into()))?;
        match u32::from_le_bytes(*version) {
            1..=VERSION => Self::unpack(packed).map_err(|cause| refusal(format!("it is damaged ({cause})"))),
            other => Err(refusal(unknown_version(other, VERSION))),
        }
    }

    fn unpack(packed: &[u8]) -> io::Result<Self> {
        let mut plain = vec![];
        zstd::Decoder::new(packed)?.take(MOST_BYTES).read_to_end(&mut plain)?;
        let (mut rest, mut parts) = (&plain[..], vec![]);
        while !rest.is_empty() {
            let part = rest
                .split_first_chunk()
                .and_then(|(length, after)| after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?));
            let (part, after) = part.ok_or_else(|| io::Error::other("cut short"))?;
            parts.push(part);
            rest = after;
        }
        let (document, arrays) = parts.split_first().ok_or_else(|| io::Error::other("empty"))?;
        let document = str::from_utf8(document).map_err(io::Error::other)?.into();
        Ok(Self { document, arrays: arrays.iter().map(|bytes| pod_collect_to_vec(bytes)).collect() })
    }
}
