//! Places the frames of a Blender fluid cache, from the `config` folder beside them.
//!
//! Its `.vdb` files start at the corner of the domain, or of an adaptive domain's present region, and do not say where
//! that is.

use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, IVec3, Mat4, Vec3};

use super::vdb::VdbGrid;
use super::{fault, named, take};
use crate::{Result, files};

/// The start of a `config_####.uni` file, under gzip.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Config {
    _fields: i32,
    /// Cells in the region.
    cells: IVec3,
    _steps: [f32; 2],
    /// The domain's corners, in its object's space.
    corners: [Vec3; 2],
    _travel: [u32; 6],
    /// The part of a cell by which a moving domain lags its object.
    lag: Vec3,
    world_from_object: [f32; 16],
    /// Cells in the whole domain.
    base_cells: IVec3,
    /// Where the region starts among them.
    first_cell: IVec3,
}

impl Config {
    pub fn path(frame: &Path, number: u64) -> PathBuf {
        frame.with_file_name("..").join(format!("config/config_{number:04}.uni"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let config: Self =
            take(&mut flate2::read::GzDecoder::new(files::open(path)?)).map_err(|cause| named(path, fault(cause)))?;
        let is_placed = config.lattice(DVec3::ONE).inverse().is_finite();
        if is_placed { Ok(config) } else { Err(named(path, fault("the domain is flat, or not finite"))) }
    }

    /// A grid with noise added has several voxels to a cell.
    pub fn source_from_index(&self, grid: &VdbGrid) -> DAffine3 {
        let voxels = grid.metadata.value::<IVec3>("file_base_resolution", "vec3i").unwrap_or(self.cells);
        self.lattice((voxels.as_dvec3() / self.cells.as_dvec3()).round().clamp(DVec3::ONE, DVec3::splat(64.0)))
    }

    fn lattice(&self, voxels_in_a_cell: DVec3) -> DAffine3 {
        let cell = (self.corners[1] - self.corners[0]).as_dvec3() / self.base_cells.as_dvec3();
        let (corner, voxel) =
            ((self.corners[0] + self.lag).as_dvec3() + cell * self.first_cell.as_dvec3(), cell / voxels_in_a_cell);
        DAffine3::from_mat4(Mat4::from_cols_array(&self.world_from_object).as_dmat4())
            * DAffine3::from_translation(corner + voxel / 2.0)
            * DAffine3::from_scale(voxel)
    }
}
