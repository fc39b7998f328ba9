//! The `.pcov` file of a baked cover map. `docs/formats.md` gives the layout.

use std::fmt;
use std::io::{Read, Write};
use std::path::Path;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use glam::{I64Vec2, UVec4, Vec2};

use super::{files, write_atomically};
use crate::error::unknown_version;
use crate::{Error, Result, limits};

const MAGIC: &[u8; 8] = b"PLUVCOVR";
const VERSION: u32 = 2;
/// The most floors, in all columns, below each column's top one. That many fill 512 MiB.
const MOST_LOWER_FLOORS: u32 = 1 << 24;

/// Where rain reaches, on a square grid of columns. Each column lists its *floors*: the upward surfaces in it.
#[derive(Clone, Default, PartialEq)]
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
    /// How far rain reaches in under a roof, for each metre of the roof's height.
    pub edge: f32,
    /// A fingerprint of each source that it was baked from.
    pub sources: Vec<u64>,
    /// The fingerprints of the sources that were left out because they move.
    pub left_out: Vec<u64>,
    /// The floors, two entries each, as the renderer stores them: every column's top one, and then the lower ones.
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
    pub const MOST_COLUMNS: u32 = 2048;

    /// Writes the file, which appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let &Self { resolution, spacing, first_tile, datum, wind, edge, .. } = self;
        let (sources, left_out) = (self.sources.len() as u32, self.left_out.len() as u32);
        let header = Header { first_tile, spacing, datum, wind, resolution, sources, left_out, edge };
        write_atomically(path, |out| {
            out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
            let mut packed = zstd::Encoder::new(out, 3)?;
            packed.include_checksum(true)?;
            let lower_floors = (self.entries.len() as u32 / 2).saturating_sub(resolution.pow(2));
            let (sources, left_out) = (cast_slice(&self.sources), cast_slice(&self.left_out));
            let parts = [bytes_of(&header), sources, left_out, bytes_of(&lower_floors), cast_slice(&self.entries)];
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
            version @ 1..=VERSION => Self::decode(packed, version)
                .map_err(|cause| Error::content(path, format!("it is damaged ({cause}); bake it again"))),
            other => Err(Error::content(path, unknown_version(other, VERSION))),
        }
    }

    fn decode(packed: &[u8], version: u32) -> Result<Self, Box<dyn std::error::Error>> {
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
        let columns = resolution.pow(2);
        let entries: Vec<UVec4> = if version == 1 {
            from_version_1(&pod_collect_to_vec(&read(4 * size_of::<UVec4>() * columns as usize)?))
        } else {
            let lower_floors: u32 = pod_read_unaligned(&read(4)?);
            if lower_floors > MOST_LOWER_FLOORS {
                return Err("it has too many floors".into());
            }
            pod_collect_to_vec(&read(2 * size_of::<UVec4>() * (columns + lower_floors) as usize)?)
        };
        let leads_on = |(index, head): (usize, &UVec4)| head.y % 2 == 0 && index + (head.y as usize) < entries.len();
        if !entries.iter().enumerate().step_by(2).all(leads_on) {
            return Err("a floor leads nowhere".into());
        }
        // Reaching the end checks the checksum.
        if plain.read(&mut [0])? != 0 {
            return Err("it is too long".into());
        }
        Ok(Self { resolution, spacing, first_tile, datum, wind, edge, sources, left_out, entries })
    }
}

/// Version 1 stored exactly three floors in every column, and no walls. Each tile held its 64 columns' heights and
/// timestamps, and then the water on their first, second and third floors.
fn from_version_1(old: &[UVec4]) -> Vec<UVec4> {
    const NO_FLOOR: f32 = 1e30;
    const NO_WALL: u32 = u32::MAX;
    const KNOTS: u32 = 255;
    const STAYS_DRY: u32 = 512;
    let mut entries = vec![UVec4::ZERO; old.len() / 2];
    for column in 0..old.len() / 4 {
        let (stored, mut upper) = (&old[column / 64 * 256 + column % 64..], 2 * column);
        let water = |storey: usize| stored[64 * (storey + 1)].with_w(stored[64 * (storey + 1)].w & (KNOTS | STAYS_DRY));
        entries[upper..][..2].copy_from_slice(&[UVec4::new(stored[0].x, 0, NO_WALL, stored[0].w), water(0)]);
        for storey in (1..3).filter(|&storey| f32::from_bits(stored[0][storey]) < NO_FLOOR) {
            entries[upper].y = (entries.len() - upper) as u32;
            upper = entries.len();
            entries.extend([UVec4::new(stored[0][storey], 0, NO_WALL, NO_WALL), water(storey)]);
        }
    }
    entries
}

impl fmt::Debug for CoverFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { resolution, spacing, .. } = self;
        f.debug_struct("CoverFile").field("resolution", resolution).field("spacing", spacing).finish_non_exhaustive()
    }
}
