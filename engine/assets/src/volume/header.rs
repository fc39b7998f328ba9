//! The header of a sequence: its placement, its frame rate and its grids.

use std::io;

use glam::{DAffine3, DMat3, DVec3, IVec3};

use super::{BRICK_SIDE, Role, invalid};
use crate::geometry::union_of_boxes;
use crate::limits::{VOLUME_SPAN, VOXEL_INDEX};

/// How closely a file keeps its frames. All store eight bits a voxel, within each brick's own range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// A brick is reused until it is off by 2% of the peak. Frames are not compressed, and every 60th is a key frame.
    Draft,
    /// A brick is reused until it is off by 0.4% of the peak. Every 30th frame is a key frame.
    #[default]
    Standard,
    /// Every change is stored. Every 10th frame is a key frame.
    Cinematic,
}

impl Quality {
    /// Every quality, in the order of its number in a file.
    pub const ALL: [Self; 3] = [Self::Draft, Self::Standard, Self::Cinematic];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["draft", "standard", "cinematic"][self as usize]
    }
}

/// One role's grid, over the whole sequence. A [`Writer`](super::Writer) fills in all but the first two fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// Its name in the file that it was converted from.
    pub name: String,
    /// From its voxels' coordinates, which are their centres, to the source's space.
    pub source_from_index: DAffine3,
    /// The lowest and the highest corner of the voxels that are not zero in some frame, if any is.
    pub voxels: Option<[IVec3; 2]>,
    /// No value is farther from zero.
    pub peak: f32,
    /// The mean of its values, each weighted by itself.
    pub typical: f32,
}

impl Grid {
    /// A grid with no frames yet.
    pub(super) fn new(name: impl Into<String>, source_from_index: DAffine3) -> Self {
        Self { name: name.into(), source_from_index, voxels: None, peak: 0.0, typical: 0.0 }
    }

    /// The first and the last brick that any frame has.
    pub(super) fn bricks(&self) -> Option<[IVec3; 2]> {
        self.voxels.map(|ends| ends.map(|voxel| voxel >> 3i32))
    }

    /// The corners of the box round its voxels, once it is widened to whole blocks of `side` voxels.
    fn corners(&self, side: i32) -> impl Iterator<Item = DVec3> {
        let corner = move |ends: [IVec3; 2], corner: i32| {
            let [first, last] = ends.map(|voxel| voxel.div_euclid(IVec3::splat(side)));
            let is_far = (IVec3::new(1, 2, 4) & corner).cmpne(IVec3::ZERO);
            self.source_from_index.transform_point3((IVec3::select(is_far, last + 1, first) * side).as_dvec3() - 0.5)
        };
        self.voxels.into_iter().flat_map(move |ends| (0..8).map(move |index| corner(ends, index)))
    }
}

/// The properties that all frames of a sequence share. `pluvia volume set` can change its placement and frame rate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// Frames in a second.
    pub frame_rate: f64,
    /// Whether the source has Z up, and not Y.
    pub z_up: bool,
    /// Metres in one of the source's units.
    pub scale: f64,
    /// An offset in metres, with Y up, applied after the scale and before the volume's own transform.
    pub offset: DVec3,
    /// The program that made the source.
    pub creator: String,
    pub(super) grids: [Option<Grid>; 3],
}

impl Header {
    /// A header in metres with Y up, and with no grid.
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

    /// Adds a grid for a role. `source_from_index` places the centres of its voxels.
    #[must_use]
    pub fn with_grid(mut self, role: Role, name: impl Into<String>, source_from_index: DAffine3) -> Self {
        self.grids[role as usize] = Some(Grid::new(name, source_from_index));
        self
    }

    /// The grid for a role, if it has one.
    pub fn grid(&self, role: Role) -> Option<&Grid> {
        self.grids[role as usize].as_ref()
    }

    /// Each grid that it has, with its role.
    pub fn grids(&self) -> impl Iterator<Item = (Role, &Grid)> + Clone {
        Role::ALL.into_iter().filter_map(|role| Some((role, self.grid(role)?)))
    }

    /// The transform from the source's space to metres with Y up.
    pub fn metres_from_source(&self) -> DAffine3 {
        let turn = if self.z_up { DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y) } else { DMat3::IDENTITY };
        DAffine3::from_mat3_translation(turn * self.scale, self.offset)
    }

    /// The lowest and the highest corner of all frames' voxels, in metres with Y up.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.extremes(1, self.metres_from_source())
    }

    /// The voxel lattice onto which all grids are resampled for playback, which is the finest of theirs: its
    /// `source_from_index`, and its first and last brick.
    pub fn lattice(&self) -> (DAffine3, [IVec3; 2]) {
        let grids = self.grids.iter().flatten().filter(|grid| grid.voxels.is_some());
        let size = |map: &DAffine3| map.matrix3.determinant().abs() as f32;
        let finest =
            grids.map(|grid| grid.source_from_index).min_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or_default();
        let [low, high] = self.extremes(BRICK_SIDE, finest.inverse());
        (finest, [low + 0.501, high - 0.499].map(|corner| corner.floor().as_ivec3() >> 3i32))
    }

    /// The box round every grid's blocks of `side` voxels, in another frame.
    fn extremes(&self, side: i32, other_from_source: DAffine3) -> [DVec3; 2] {
        let corners = self.grids.iter().flatten().flat_map(|grid| grid.corners(side));
        union_of_boxes(corners.map(|corner| [other_from_source.transform_point3(corner); 2])).unwrap_or_default()
    }

    pub(super) fn check(&self) -> io::Result<()> {
        let require = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(invalid(cause)) };
        require((0.01..=10_000.0).contains(&self.frame_rate), "the frame rate is not from 0.01 to 10,000")?;
        require((1e-9..=1e9).contains(&self.scale), "the scale is not from 1e-9 to 1e9")?;
        require(self.offset.abs().cmple(DVec3::splat(1e9)).all(), "the offset is over 1e9 m")?;
        for Grid { source_from_index: map, voxels, peak, typical, .. } in self.grids.iter().flatten() {
            let is_placed = map.as_affine3a().is_finite() && map.inverse().as_affine3a().is_finite();
            let is_finite = (0.0..1e18).contains(peak) && (0.0..1e18).contains(typical);
            require(is_placed && is_finite, "a grid is flat, or not finite")?;
            let ends = voxels.iter().flatten().flat_map(IVec3::to_array);
            let is_near = ends.map(i32::unsigned_abs).all(|voxel| voxel <= VOXEL_INDEX as u32);
            let is_ordered = voxels.is_none_or(|[first, last]| first.cmple(last).all());
            require(is_near && is_ordered, &format!("a voxel lies beyond the limit of {VOXEL_INDEX} from the origin"))?;
        }
        let [first, last] = self.lattice().1.map(|brick| brick.as_dvec3());
        let size = (last - first + 1.0).max(DVec3::ZERO);
        let cause = format!("its frames span {} voxels, and the limit is {VOLUME_SPAN} bricks of 8³", size * 8.0);
        require(size.element_product() <= VOLUME_SPAN as f64 && size.max_element() <= 2048.0, &cause)
    }
}
