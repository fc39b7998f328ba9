//! A baked cover map as a file. `docs/formats.md` gives the layout.

use std::fmt;
use std::io::{Read, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use glam::{I64Vec2, UVec4, Vec2};

use crate::atomic::write_atomically;
use crate::error::unknown_version;
use crate::{Error, Result, files, limits};

const MAGIC: &[u8; 8] = b"PLUVCOVR";
const VERSION: u32 = 1;
/// A column's heights, and its three floors.
const ENTRIES_A_COLUMN: usize = 4;

/// Where rain reaches, on a square grid of columns.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CoverFile {
    /// Columns along a side.
    pub resolution: u32,
    /// Metres between them.
    pub spacing: f64,
    /// The lowest tile of 8 by 8 columns, counted from the world's origin.
    pub first_tile: I64Vec2,
    /// The height that its floors are measured from.
    pub datum: f64,
    /// The wind that it was baked for, along x and z, in metres a second.
    pub wind: Vec2,
    /// How far rain strayed in under a roof, for each metre of its height.
    pub edge: f32,
    /// A fingerprint of each source that it was baked from.
    pub sources: Vec<u64>,
    /// The same for those that were left out because they move.
    pub left_out: Vec<u64>,
    /// The columns, as the renderer stores them.
    pub entries: Vec<UVec4>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    first_tile: I64Vec2,
    spacing: f64,
    datum: f64,
    wind: Vec2,
    resolution: u32,
    sources: u32,
    left_out: u32,
    edge: f32,
}

impl CoverFile {
    /// The most columns along a side.
    pub const MOST_COLUMNS: u32 = 1024;

    /// Writes the file, which appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let &Self { resolution, spacing, first_tile, datum, wind, edge, .. } = self;
        let (sources, left_out) = (self.sources.len() as u32, self.left_out.len() as u32);
        let header = Header { first_tile, spacing, datum, wind, resolution, sources, left_out, edge };
        write_atomically(path, |out| {
            out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
            let mut packed = zstd::Encoder::new(out, 3)?;
            packed.include_checksum(true)?;
            let parts =
                [bytes_of(&header), cast_slice(&self.sources), cast_slice(&self.left_out), cast_slice(&self.entries)];
            parts.into_iter().try_for_each(|part| packed.write_all(part))?;
            packed.finish().map(drop)
        })
    }

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, 256 << 20)?;
        let (version, packed) = (bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk))
            .ok_or_else(|| Error::content(path, "not a baked cover; `pluvia bake-cover` makes one"))?;
        match u32::from_le_bytes(*version) {
            VERSION => Self::decode(packed)
                .map_err(|cause| Error::content(path, format!("it is damaged ({cause}); bake it again"))),
            other => Err(Error::content(path, unknown_version(other, VERSION))),
        }
    }

    fn decode(packed: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let mut plain = zstd::Decoder::new(packed)?;
        let mut read = |length: usize| {
            let mut bytes = Vec::new();
            (&mut plain).take(length as u64).read_to_end(&mut bytes)?;
            if bytes.len() == length { Ok(bytes) } else { Err(std::io::Error::other("cut short")) }
        };
        let Header { first_tile, spacing, datum, wind, resolution, sources, left_out, edge } =
            pod_read_unaligned(&read(size_of::<Header>())?);
        let sound = (8..=Self::MOST_COLUMNS).contains(&resolution)
            && resolution.is_multiple_of(8)
            && (1e-3..1e4).contains(&spacing)
            && datum.is_finite()
            && wind.is_finite()
            && first_tile.as_dvec2().abs().max_element() < 1e15
            && sources.max(left_out) as usize <= limits::NODES;
        if !sound {
            return Err("its header is out of range".into());
        }
        let (sources, left_out) =
            (pod_collect_to_vec(&read(8 * sources as usize)?), pod_collect_to_vec(&read(8 * left_out as usize)?));
        let entries = pod_collect_to_vec(&read(size_of::<UVec4>() * ENTRIES_A_COLUMN * resolution.pow(2) as usize)?);
        // Reaching the end checks the checksum.
        if plain.read(&mut [0])? != 0 {
            return Err("it is too long".into());
        }
        Ok(Self { resolution, spacing, first_tile, datum, wind, edge, sources, left_out, entries })
    }
}

impl fmt::Debug for CoverFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CoverFile")
            .field("resolution", &self.resolution)
            .field("spacing", &self.spacing)
            .finish_non_exhaustive()
    }
}
