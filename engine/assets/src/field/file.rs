//! Fields as KTX 2.0 files. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use glam::Vec3;
use half::f16;
use ktx2::{Format, Header, LevelIndex, SupercompressionScheme, dfd};

use super::check_resolution;
use crate::error::unknown_version;
use crate::io::{files, write_atomically};
use crate::{Aabb, Error, Field, Result};

const WRITER_KEY: &str = "KTXwriter";
const WRITER: &str = "Pluvia";
const BOUNDS_KEY: &str = "pluvia.bounds";
const VERSION_KEY: &str = "pluvia.version";
const VERSION: u32 = 1;

/// Twice the largest field. Nothing longer is read into memory.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The fastest ordinary level: a cache miss pays for this on top of the bake.
const ZSTANDARD_LEVEL: i32 = 1;

type Fault = Box<dyn std::error::Error>;

impl Field {
    /// Writes a Zstandard KTX2 file atomically, into a folder that exists. The same field always gives the same bytes.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |out| out.write_all(&encode(self)?))
    }

    /// Reads a KTX2 field, plain or Zstandard.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        decode(&files::read(path, MAX_FILE_BYTES)?).map_err(|cause| Error::content(path, cause))
    }

    /// Whether a file's header names Pluvia as its writer. Its voxels may still be damaged.
    pub fn is_own_file(path: impl AsRef<Path>) -> bool {
        let (mut start, signature) = (Vec::new(), format!("{WRITER_KEY}\0{WRITER}\0"));
        File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).is_ok()
            && start.first_chunk().is_some_and(|header| Header::from_bytes(header).is_ok())
            && start.windows(signature.len()).any(|window| window == signature.as_bytes())
    }
}

fn encode(field: &Field) -> io::Result<Vec<u8>> {
    let (basic, type_size) = dfd::Basic::from_format(Format::R16_SFLOAT).map_err(io::Error::other)?;
    let block = dfd::Block::Basic(basic).to_vec();
    let descriptor = [&(block.len() as u32 + 4).to_le_bytes()[..], &block].concat();

    let Aabb { min, max } = field.bounds();
    // Printed as doubles, the corners read back exactly in either precision.
    let corners = [min.x, min.y, min.z, max.x, max.y, max.z].map(|value| f64::from(value).to_string()).join(" ");
    let mut pairs = Vec::new();
    for (key, value) in [(WRITER_KEY, WRITER), (BOUNDS_KEY, &corners), (VERSION_KEY, &VERSION.to_string())] {
        let pair = format!("{key}\0{value}\0");
        pairs.extend((pair.len() as u32).to_le_bytes());
        pairs.extend(pair.bytes());
        pairs.resize(pairs.len().next_multiple_of(4), 0);
    }

    let plain: Vec<_> = field.values().iter().map(|value| value.to_le_bytes()).collect();
    let mut compressor = zstd::bulk::Compressor::new(ZSTANDARD_LEVEL)?;
    // KTX2 has no checksum of its own, and a flipped bit would otherwise load as a wrong distance.
    compressor.include_checksum(true)?;
    let packed = compressor.compress(plain.as_flattened())?;

    let descriptor_at = Header::LENGTH + LevelIndex::LENGTH;
    let pairs_at = descriptor_at + descriptor.len();
    let header = Header {
        format: Some(Format::R16_SFLOAT),
        type_size,
        pixel_width: field.resolution(),
        pixel_height: field.resolution(),
        pixel_depth: field.resolution(),
        layer_count: 0,
        face_count: 1,
        level_count: 1,
        supercompression_scheme: Some(SupercompressionScheme::Zstandard),
        index: ktx2::Index {
            dfd_byte_offset: descriptor_at as u32,
            dfd_byte_length: descriptor.len() as u32,
            kvd_byte_offset: pairs_at as u32,
            kvd_byte_length: pairs.len() as u32,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let level = LevelIndex {
        byte_offset: (pairs_at + pairs.len()) as u64,
        byte_length: packed.len() as u64,
        uncompressed_byte_length: plain.as_flattened().len() as u64,
    };
    Ok([&header.as_bytes()[..], &level.as_bytes(), &descriptor, &pairs, &packed].concat())
}

fn decode(bytes: &[u8]) -> Result<Field, Fault> {
    // `ktx2::Reader` panics on a damaged format descriptor, which a field has no use for, so the parts are read singly.
    let cut_short = "the file is cut short";
    let (header, rest) = bytes.split_first_chunk().ok_or(cut_short)?;
    let header = Header::from_bytes(header).map_err(|cause| format!("not a KTX2 file ({cause})"))?;
    let level = LevelIndex::from_bytes(rest.first_chunk().ok_or(cut_short)?);
    let part =
        |start: u64, length: u64| bytes.get(start as usize..start.saturating_add(length) as usize).ok_or(cut_short);
    let pairs = part(header.index.kvd_byte_offset.into(), header.index.kvd_byte_length.into())?;

    let text = |key: &str| {
        let (_, value) = ktx2::KeyValueDataIterator::new(pairs).find(|&(name, _)| name == key)?;
        // Without its terminator, a value cut short could pass for a different number.
        Some(String::from_utf8_lossy(value.strip_suffix(b"\0")?))
    };
    // A later version may differ in anything that is checked below.
    if let Some(version) = text(VERSION_KEY).filter(|version| version.parse() != Ok(VERSION)) {
        return Err(unknown_version(version.escape_debug(), VERSION).into());
    }

    let level = part(level.byte_offset, level.byte_length)?;
    let (side, height, depth) = (header.pixel_width, header.pixel_height, header.pixel_depth);
    if header.format != Some(Format::R16_SFLOAT) {
        return Err("a field's format must be R16_SFLOAT".into());
    }
    if height != side || depth != side || header.layer_count > 1 || header.face_count != 1 {
        return Err(format!("a field must be one cubic 3D texture, and this is {side}×{height}×{depth}").into());
    }
    check_resolution(side)?;

    let bounds = text(BOUNDS_KEY).as_deref().and_then(parse_bounds);
    let bounds =
        bounds.ok_or_else(|| format!("the key {BOUNDS_KEY} must hold `minx miny minz maxx maxy maxz` and a NUL"))?;

    let plain = match header.supercompression_scheme {
        None => level,
        Some(SupercompressionScheme::Zstandard) => &zstd::bulk::decompress(level, 2 * side.pow(3) as usize)
            .map_err(|cause| format!("the voxels are damaged ({cause})"))?,
        Some(scheme) => return Err(format!("{scheme:?} compression is not supported; use Zstandard or none").into()),
    };
    Ok(Field::new(side, bounds, plain.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair)).collect())?)
}

fn parse_bounds(text: &str) -> Option<Aabb> {
    let numbers: Vec<f32> = text.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (numbers.len() == 6).then(|| Aabb::new(Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..])))
}
