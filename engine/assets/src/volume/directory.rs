//! What a `.pvol` file says of itself, at its end. `docs/formats.md` gives the layout.

use std::io::{self, Read};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{DAffine3, DMat3, DVec3, IVec3};

use super::codec::CHANGE_BYTES;
use super::{SIDE, fault, take};
use crate::limits::{VOLUME_BRICKS, VOLUME_FRAMES, VOLUME_SPAN, VOXEL_INDEX};

pub const MAGIC: &[u8; 8] = b"PLUVVOLM";
pub const VERSION: u32 = 1;
/// The magic and the version.
pub const PREFIX: u64 = 12;
/// Longer names are cut.
const NAME_BYTES: usize = 256;

/// How closely a file keeps its frames. All store eight bits a voxel, within each brick's own range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// A brick is kept until it is 2% of the peak off. It is not compressed, and has a key frame in 60.
    Draft,
    /// A brick is kept until it is 0.4% off. It has a key frame in 30.
    #[default]
    Standard,
    /// Every change is stored. It has a key frame in 10.
    Cinematic,
}

impl Quality {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Draft, Self::Standard, Self::Cinematic];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["draft", "standard", "cinematic"][self as usize]
    }
}

/// One role's grid, over the whole sequence. A [`Writer`](super::Writer) fills in all but the first two fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// What its source called it.
    pub name: String,
    /// From its voxels' coordinates, which are their centres, to the source's space.
    pub source_from_index: DAffine3,
    /// The first and the last brick that any frame has, if one does.
    pub bricks: Option<[IVec3; 2]>,
    /// No value is farther from zero.
    pub peak: f32,
    /// The mean of its values, each weighted by itself.
    pub typical: f32,
}

impl Grid {
    /// One with no frames yet.
    pub fn new(name: impl Into<String>, source_from_index: DAffine3) -> Self {
        Self { name: name.into(), source_from_index, bricks: None, peak: 0.0, typical: 0.0 }
    }

    /// The corners of the box round its bricks.
    pub(super) fn corners(&self) -> impl Iterator<Item = DVec3> {
        let corner = |[first, last]: [IVec3; 2], corner: i32| {
            let is_far = (IVec3::new(1, 2, 4) & corner).cmpne(IVec3::ZERO);
            self.source_from_index.transform_point3((IVec3::select(is_far, last + 1, first) * SIDE).as_dvec3() - 0.5)
        };
        self.bricks.into_iter().flat_map(move |bricks| (0..8).map(move |index| corner(bricks, index)))
    }
}

/// What holds for a whole sequence. All but the grids can be [changed](super::VolumeFile::save_with) later.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// Frames in a second.
    pub frame_rate: f64,
    /// Whether the source has Z up, and not Y.
    pub z_up: bool,
    /// Metres in one of the source's units.
    pub scale: f64,
    /// Metres by which it is then moved, with Y up.
    pub offset: DVec3,
    /// The program that made the source.
    pub creator: String,
    /// One for each [`Role`](super::Role) that it has.
    pub grids: [Option<Grid>; 3],
}

impl Header {
    /// In metres with Y up, and with no grid.
    pub fn new(frame_rate: f64) -> Self {
        Self {
            frame_rate,
            z_up: false,
            scale: 1.0,
            offset: DVec3::ZERO,
            creator: String::new(),
            grids: Default::default(),
        }
    }

    /// To metres with Y up.
    pub fn metres_from_source(&self) -> DAffine3 {
        let turn = if self.z_up { DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y) } else { DMat3::IDENTITY };
        DAffine3::from_mat3_translation(turn * self.scale, self.offset)
    }

    /// The lowest and the highest corner of all frames, in metres with Y up.
    pub fn bounds(&self) -> [DVec3; 2] {
        box_round(self.corners().map(|corner| self.metres_from_source().transform_point3(corner)))
    }

    /// The lattice that all grids are played on, which is the finest of theirs: its `source_from_index`, and its first
    /// and last brick.
    pub fn lattice(&self) -> (DAffine3, [IVec3; 2]) {
        let grids = self.grids.iter().flatten().filter(|grid| grid.bricks.is_some());
        let size = |map: &DAffine3| map.matrix3.determinant().abs() as f32;
        let finest =
            grids.map(|grid| grid.source_from_index).min_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or_default();
        let [low, high] = box_round(self.corners().map(|corner| finest.inverse().transform_point3(corner)));
        (finest, [low + 0.501, high - 0.499].map(|corner| corner.floor().as_ivec3() >> 3i32))
    }

    fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.grids.iter().flatten().flat_map(Grid::corners)
    }

    pub(super) fn check(&self) -> io::Result<()> {
        let require = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(fault(cause)) };
        require((0.01..=10_000.0).contains(&self.frame_rate), "the frame rate is not from 0.01 to 10,000")?;
        require((1e-9..=1e9).contains(&self.scale), "the scale is not from 1e-9 to 1e9")?;
        require(self.offset.abs().cmple(DVec3::splat(1e9)).all(), "the offset is over 1e9 m")?;
        for Grid { source_from_index: map, bricks, peak, typical, .. } in self.grids.iter().flatten() {
            let is_placed = map.as_affine3a().is_finite() && map.inverse().as_affine3a().is_finite();
            require(
                is_placed && (0.0..1e18).contains(peak) && (0.0..1e18).contains(typical),
                "a grid is flat, or not finite",
            )?;
            let ends = bricks.iter().flatten().flat_map(IVec3::to_array);
            let is_near = ends.map(i32::unsigned_abs).all(|brick| brick <= (VOXEL_INDEX / SIDE) as u32);
            let is_ordered = bricks.is_none_or(|[first, last]| first.cmple(last).all());
            require(is_near && is_ordered, &format!("a voxel lies beyond the limit of {VOXEL_INDEX} from the origin"))?;
        }
        let [first, last] = self.lattice().1.map(|brick| brick.as_dvec3());
        let size = (last - first + 1.0).max(DVec3::ZERO);
        let cause = format!("its frames span {} voxels, and the limit is {VOLUME_SPAN} bricks of 8³", size * 8.0);
        require(size.element_product() <= VOLUME_SPAN as f64 && size.max_element() <= 2048.0, &cause)
    }
}

fn box_round(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// Where a frame is. It starts where the one before ends.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Entry {
    pub stored_bytes: u32,
    /// Before Zstandard, or zero if it is stored as it is.
    pub plain_bytes: u32,
    pub checksum: u32,
    /// In all three grids, once its changes are made.
    pub bricks: u32,
    /// The key frame that it depends on, which may be itself.
    pub key: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct StoredGrid {
    source_from_index: [f64; 12],
    bricks: [IVec3; 2],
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
    /// The most bytes that one takes.
    pub const LONGEST: u32 = 4096 + (VOLUME_FRAMES * size_of::<Entry>()) as u32;

    /// With its length and its checksum after it.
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
                bricks: grid.bricks.unwrap_or_default(),
                peak: grid.peak,
                typical: grid.typical,
                presence: 1 + u64::from(grid.bricks.is_some()),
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
            let length = take::<u32>(bytes)?;
            io::read_to_string(Read::take(bytes, length.into()))
        };
        let ([frame_rate, scale], offset, [z_up, quality, frames]) =
            (take(bytes)?, take(bytes)?, take::<[u32; 3]>(bytes)?);
        let mut header =
            Header { frame_rate, z_up: z_up != 0, scale, offset, creator: name(bytes)?, grids: Default::default() };
        for grid in &mut header.grids {
            let (StoredGrid { source_from_index, bricks, peak, typical, presence }, name) =
                (take(bytes)?, name(bytes)?);
            let (source_from_index, bricks) =
                (DAffine3::from_cols_array(&source_from_index), (presence > 1).then_some(bricks));
            *grid = (presence > 0).then_some(Grid { name, source_from_index, bricks, peak, typical });
        }
        header.check()?;
        let entries = (0..frames).map(|_| take(bytes)).collect::<io::Result<Vec<Entry>>>()?;
        let is_sound = |(index, entry): (usize, &Entry)| {
            let before = index.checked_sub(1).map(|before| entries[before]);
            // A frame may drop every brick of the one before, and bring its own.
            let most = 12 + (entry.bricks as usize + before.map_or(0, |before| before.bricks as usize)) * CHANGE_BYTES;
            (entry.key as usize == index || before.is_some_and(|before| before.key == entry.key))
                && entry.bricks as usize <= 3 * VOLUME_BRICKS
                && entry.plain_bytes as usize <= most
        };
        let quality =
            Quality::ALL.get(quality as usize).filter(|_| frames > 0 && entries.iter().enumerate().all(is_sound));
        Ok(Self { header, quality: *quality.ok_or_else(|| fault("its list of frames is out of range"))?, entries })
    }
}
