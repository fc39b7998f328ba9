//! The directory at the end of a `.pvol` file: its header and its index of frames. `docs/formats.md` gives the layout.

use std::io::{self, Read};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{DAffine3, IVec3};

use super::codec::CHANGE_BYTES;
use super::{Grid, Header, Quality, invalid, read_le};
use crate::limits::{VOLUME_BRICKS, VOLUME_FRAMES};

pub const MAGIC: &[u8; 8] = b"PLUVVOLM";
pub const VERSION: u32 = 1;
/// Bytes before the first frame: the magic number and the version.
pub const PREFIX: u64 = 12;
/// Longer names are cut.
const NAME_BYTES: usize = 256;
/// Zstandard needs at least four bytes for a block of 128 KiB.
const MOST_EXPANSION: u64 = 1 << 15;

/// A frame's entry in the index. The frame starts where the one before ends.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Entry {
    pub stored_bytes: u32,
    /// Its size before Zstandard, or zero if it is not compressed.
    pub plain_bytes: u32,
    pub checksum: u32,
    /// The bricks in all three grids of the decoded frame.
    pub bricks: u32,
    /// The key frame that it depends on, which may be itself.
    pub key: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct StoredGrid {
    source_from_index: [f64; 12],
    voxels: [IVec3; 2],
    peak: f32,
    typical: f32,
    /// 0 if the role is missing, 1 if it is always empty, and otherwise 2.
    presence: u64,
}

pub struct Directory {
    pub header: Header,
    pub quality: Quality,
    pub entries: Vec<Entry>,
}

impl Directory {
    /// The most bytes that a directory takes.
    pub const LONGEST: u32 = 4096 + (VOLUME_FRAMES * size_of::<Entry>()) as u32;

    /// Its bytes, followed by their length and their checksum.
    pub fn encode(&self) -> Vec<u8> {
        let Header { frame_rate, z_up, scale, offset, creator, grids } = &self.header;
        let mut bytes = cast_slice(&[*frame_rate, *scale, offset.x, offset.y, offset.z]).to_vec();
        bytes.extend(cast_slice::<u32, u8>(&[u32::from(*z_up), self.quality as u32, self.entries.len() as u32]));
        let name = |name: &str| {
            let name = &name.as_bytes()[..name.floor_char_boundary(NAME_BYTES)];
            [&(name.len() as u32).to_le_bytes(), name].concat()
        };
        bytes.extend(name(creator));
        for grid in grids {
            let stored = grid.as_ref().map_or_else(StoredGrid::zeroed, |grid| StoredGrid {
                source_from_index: grid.source_from_index.to_cols_array(),
                voxels: grid.voxels.unwrap_or_default(),
                peak: grid.peak,
                typical: grid.typical,
                presence: 1 + u64::from(grid.voxels.is_some()),
            });
            bytes.extend([bytes_of(&stored), &name(grid.as_ref().map_or("", |grid| &grid.name))].concat());
        }
        bytes.extend(cast_slice::<Entry, u8>(&self.entries));
        bytes.extend(cast_slice::<u32, u8>(&[bytes.len() as u32, crc32fast::hash(&bytes)]));
        bytes
    }

    pub fn decode(mut bytes: &[u8]) -> io::Result<Self> {
        let bytes = &mut bytes;
        let name = |bytes: &mut &[u8]| {
            let length = read_le::<u32>(bytes)?;
            io::read_to_string(Read::take(bytes, length.into()))
        };
        let ([frame_rate, scale], offset, [z_up, quality, frames]) =
            (read_le(bytes)?, read_le(bytes)?, read_le::<[u32; 3]>(bytes)?);
        let mut header =
            Header { frame_rate, z_up: z_up != 0, scale, offset, creator: name(bytes)?, grids: Default::default() };
        for grid in &mut header.grids {
            let (StoredGrid { source_from_index, voxels, peak, typical, presence }, name) =
                (read_le(bytes)?, name(bytes)?);
            let (source_from_index, voxels) =
                (DAffine3::from_cols_array(&source_from_index), (presence > 1).then_some(voxels));
            *grid = (presence > 0).then_some(Grid { name, source_from_index, voxels, peak, typical });
        }
        header.check()?;
        let entries = (0..frames).map(|_| read_le(bytes)).collect::<io::Result<Vec<Entry>>>()?;
        let is_sound = |(index, entry): (usize, &Entry)| {
            let before = index.checked_sub(1).map(|before| entries[before]);
            // A frame may drop every brick of the one before, and bring its own.
            let most = 12 + (entry.bricks as usize + before.map_or(0, |before| before.bricks as usize)) * CHANGE_BYTES;
            (entry.key as usize == index || before.is_some_and(|before| before.key == entry.key))
                && entry.bricks as usize <= 3 * VOLUME_BRICKS
                && entry.plain_bytes as usize <= most
                && u64::from(entry.plain_bytes) <= MOST_EXPANSION * u64::from(entry.stored_bytes)
        };
        let quality =
            Quality::ALL.get(quality as usize).filter(|_| frames > 0 && entries.iter().enumerate().all(is_sound));
        Ok(Self { header, quality: *quality.ok_or_else(|| invalid("its list of frames is out of range"))?, entries })
    }
}
