//! Decodes a grid's tree: a root over nodes of 32³ and then 16³ children, over leaves of 8³ voxels.

use std::io::{self, Read};

use glam::IVec3;
use half::f16;

use super::blosc;
use crate::limits::VOXEL_INDEX;
use crate::volume::voxels::check_count;
use crate::volume::{VOXELS, Voxels, invalid, read_le};

const ZIP: u32 = 1;
const ACTIVE_MASK: u32 = 2;
const BLOSC: u32 = 4;

/// How a grid's values are stored.
#[derive(Clone, Copy)]
pub struct Encoding {
    /// Whether they are real scalars. Any others can only be skipped.
    pub is_scalar: bool,
    /// Bytes in a single value, and in one within an array, where it may be stored as a half.
    whole: usize,
    packed: usize,
    compression: u32,
}

impl Encoding {
    pub fn of(tree_type: &str, compression: u32) -> Option<Self> {
        let (kind, suffix) = tree_type.strip_prefix("Tree_")?.split_once("_5_4_3")?;
        let (parts, bytes, is_real) = match kind {
            "half" => (1, 2, true),
            "float" => (1, 4, true),
            "double" => (1, 8, true),
            "int32" => (1, 4, false),
            "int64" => (1, 8, false),
            "vec3i" => (3, 4, false),
            "vec3s" => (3, 4, true),
            "vec3d" => (3, 8, true),
            _ => return None,
        };
        let packed = parts * if is_real && suffix == "_HalfFloat" { 2 } else { bytes };
        Some(Self { is_scalar: is_real && parts == 1, whole: parts * bytes, packed, compression })
    }

    pub fn passed_over(self) -> Self {
        Self { is_scalar: false, ..self }
    }
}

struct Tree<'a, 'b> {
    bytes: &'a mut &'b [u8],
    encoding: Encoding,
    background: f32,
    is_level_set: bool,
    /// The corner of each leaf, in the order in which their values follow.
    leaves: Vec<IVec3>,
    /// The corner, the side and the value of each constant tile that is not zero.
    tiles: Vec<(IVec3, i32, f32)>,
    unpacked: Vec<u8>,
    scratch: Vec<u8>,
}

/// Decodes a grid. Unless it is a level set, only its active values count.
pub fn read(bytes: &mut &[u8], encoding: Encoding, is_level_set: bool) -> io::Result<Voxels> {
    let (leaves, tiles, unpacked, scratch) = Default::default();
    let mut tree = Tree { bytes, encoding, background: 0.0, is_level_set, leaves, tiles, unpacked, scratch };
    tree.root()?;
    let tile_bricks = tree.tiles.iter().map(|tile| f64::from(tile.1 / 8).powi(3)).sum::<f64>();
    let mut voxels = Voxels::default();
    if encoding.is_scalar {
        check_count(tile_bricks + tree.leaves.len() as f64)?;
        for &(corner, side, value) in &tree.tiles {
            let bricks = (0..(side as usize / 8).pow(3)).map(|index| (corner >> 3i32) + place(index, side.ilog2() - 3));
            voxels.0.extend(bricks.map(|brick| (brick, Box::new([value; VOXELS]))));
        }
    }
    let mut values = [0.0; VOXELS];
    for corner in std::mem::take(&mut tree.leaves) {
        let active = tree.block(VOXELS / 8)?;
        tree.values(active, &mut values)?;
        if values.iter().any(|&value| value != 0.0) {
            // OpenVDB has z fastest.
            let turned = std::array::from_fn(|index| values[(index & 7) << 6 | index & 56 | index >> 6]);
            voxels.0.insert(corner >> 3, Box::new(turned));
        }
    }
    Ok(voxels)
}

fn is_set(mask: &[u8], index: usize) -> bool {
    mask[index / 8] >> (index % 8) & 1 != 0
}

/// Where a child is in a node whose side is two to the power `bits`.
fn place(index: usize, bits: u32) -> IVec3 {
    IVec3::new(index as i32 >> (2 * bits), index as i32 >> bits, index as i32) & ((1 << bits) - 1)
}

impl<'b> Tree<'_, 'b> {
    fn block(&mut self, length: usize) -> io::Result<&'b [u8]> {
        self.bytes.split_off(..length).ok_or_else(|| invalid("it is cut short"))
    }

    fn number(&self, bytes: &[u8]) -> f32 {
        match *bytes {
            _ if !self.encoding.is_scalar => 0.0,
            [a, b] => f16::from_le_bytes([a, b]).to_f32_const(),
            [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
            _ => bytemuck::pod_read_unaligned::<f64>(bytes) as f32,
        }
    }

    fn value(&mut self) -> io::Result<f32> {
        self.block(self.encoding.whole).map(|bytes| self.number(bytes))
    }

    fn kept(&self, value: f32, is_active: bool) -> f32 {
        match self.is_level_set {
            true if value < 0.0 => (-value / self.background.abs()).min(1.0),
            false if is_active => value,
            _ => 0.0,
        }
    }

    fn corner(&mut self) -> io::Result<IVec3> {
        let corner: IVec3 = read_le(self.bytes)?;
        let is_near = corner.to_array().iter().all(|at| (-VOXEL_INDEX..VOXEL_INDEX).contains(at) && at % 4096 == 0);
        if !is_near {
            return Err(invalid(format!("a node is misplaced, or beyond the limit of {VOXEL_INDEX} voxels")));
        }
        Ok(corner)
    }

    fn root(&mut self) -> io::Result<()> {
        let _buffers: u32 = read_le(self.bytes)?;
        self.background = self.value()?;
        let [tiles, children]: [u32; 2] = read_le(self.bytes)?;
        for _ in 0..tiles {
            let (corner, value, is_active) = (self.corner()?, self.value()?, read_le::<u8>(self.bytes)? != 0);
            self.tiles.extend(Some((corner, 4096, self.kept(value, is_active))).filter(|tile| tile.2 != 0.0));
        }
        (0..children).try_for_each(|_| self.corner().and_then(|corner| self.node(corner, 5, 128)))
    }

    /// Reads an internal node, whose children are `side` voxels wide.
    fn node(&mut self, corner: IVec3, bits: u32, side: i32) -> io::Result<()> {
        let mut values = vec![0.0; 1 << (3 * bits)];
        let (children, active) = (self.block(values.len() / 8)?, self.block(values.len() / 8)?);
        self.values(active, &mut values)?;
        for (index, value) in values.into_iter().enumerate() {
            let corner = || corner + place(index, bits) * side;
            match is_set(children, index) {
                true if side > 8 => self.node(corner(), 4, 8)?,
                true => self.block(VOXELS / 8).map(|_| self.leaves.push(corner()))?,
                false if value != 0.0 => self.tiles.push((corner(), side, value)),
                false => {}
            }
        }
        if self.encoding.is_scalar { check_count((self.tiles.len() + self.leaves.len()) as f64) } else { Ok(()) }
    }

    /// A node's values. Where its inactive ones are at most two numbers, only those and a mask may be stored.
    fn values(&mut self, active: &[u8], values: &mut [f32]) -> io::Result<()> {
        let (form, background) = (read_le::<u8>(self.bytes)?, self.background);
        let inactive = match form {
            0 | 6 => [background; 2],
            1 | 3 => [-background, background],
            2 | 4 => [self.value()?, background],
            5 => [self.value()?, self.value()?],
            _ => return Err(invalid("it is damaged")),
        };
        let choices = if (3..=5).contains(&form) { Some(self.block(active.len())?) } else { None };
        let only_active = self.encoding.compression & ACTIVE_MASK != 0 && form != 6;
        let count = if only_active { active.iter().map(|byte| byte.count_ones() as usize).sum() } else { values.len() };
        self.unpack(count)?;
        let mut stored = self.unpacked.chunks_exact(self.encoding.packed);
        if only_active && !self.is_level_set {
            // Most of a node is inactive, and need not be looked at.
            values.fill(0.0);
            for (word, values) in active.chunks_exact(8).zip(values.chunks_exact_mut(64)) {
                let mut bits: u64 = bytemuck::pod_read_unaligned(word);
                while let Some(value) = values.get_mut(bits.trailing_zeros() as usize) {
                    *value = stored.next().map_or(0.0, |bytes| self.kept(self.number(bytes), true));
                    bits &= bits - 1;
                }
            }
            return Ok(());
        }
        for (index, value) in values.iter_mut().enumerate() {
            let is_active = is_set(active, index);
            let own = if is_active || !only_active { stored.next().map(|bytes| self.number(bytes)) } else { None };
            let shared = || inactive[usize::from(choices.is_some_and(|choices| is_set(choices, index)))];
            *value = self.kept(own.unwrap_or_else(shared), is_active);
        }
        Ok(())
    }

    fn unpack(&mut self, count: usize) -> io::Result<()> {
        let Encoding { whole, packed, compression, .. } = self.encoding;
        self.unpacked.resize(count * packed, 0);
        // For an empty array of halves, not even a length is written.
        if count == 0 && packed < whole {
            return Ok(());
        }
        // A length of zero or less marks bytes that are stored uncompressed.
        let length =
            if compression & (ZIP | BLOSC) == 0 { -(self.unpacked.len() as i64) } else { read_le(self.bytes)? };
        let bytes = self.block(length.unsigned_abs().try_into().unwrap_or(usize::MAX))?;
        match length {
            _ if count == 0 => Ok(()),
            ..=0 => { bytes }.read_exact(&mut self.unpacked),
            _ if compression & BLOSC != 0 => blosc::decompress(bytes, &mut self.unpacked, &mut self.scratch),
            _ => flate2::bufread::ZlibDecoder::new(bytes).read_exact(&mut self.unpacked),
        }
    }
}
