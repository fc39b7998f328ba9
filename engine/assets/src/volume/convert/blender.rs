//! Places the frames of a Blender fluid cache, from the `config` folder beside them.
//!
//! Its `.vdb` files start at the corner of the domain, or of an adaptive domain's present region, and do not say where
//! that is.

use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, IVec3, Mat4, Vec3};

use super::vdb::{VdbFile, VdbGrid};
use crate::io::files;
use crate::volume::{invalid, read_le, with_path};
use crate::{Error, Result};

/// The greatest upres factor of Blender's noise: voxels along one solver cell.
const MOST_NOISE: i32 = 64;
/// Cells by which an adaptive region may reach past its domain. Blender allows fewer.
const MOST_GROWTH: i32 = 1024;

/// The start of a `config_####.uni` file, under gzip.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Config {
    _fields: i32,
    /// Solver cells in the adaptive region, or in the domain if it has none.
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
    /// The path of a frame's config. Blender writes frame −2 as `-0002`, and scripts that renumber it as `-002`.
    pub fn path(frame: &Path, number: f64) -> PathBuf {
        let [own, other] = [4 + usize::from(number < 0.0), 4]
            .map(|width| frame.with_file_name("..").join(format!("config/config_{number:0width$}.uni")));
        if other.exists() { other } else { own }
    }

    /// Reads one, and checks it against the sequence's `first` and against its frame's `grids`, each with its file.
    pub fn read<'a>(
        path: &Path,
        first: Option<&Self>,
        grids: impl Iterator<Item = (&'a VdbFile, &'a VdbGrid)>,
    ) -> Result<Self> {
        let config: Self = read_le(&mut flate2::read::GzDecoder::new(files::open(path)?))
            .map_err(|cause| with_path(path, invalid(cause)))?;
        let mut filled = grids.filter(|(_, grid)| !grid.is_empty());
        let checked = config
            .check(first.unwrap_or(&config))
            .and_then(|()| filled.try_for_each(|(file, grid)| config.check_grid(file, grid)));
        let remedy = "bake the cache again, or convert it with --no-blender-origin";
        checked.map(|()| config).map_err(|cause| Error::content(path, format!("{cause}; {remedy}")))
    }

    fn check(&self, first: &Self) -> Result<(), String> {
        let Self { cells, base_cells, first_cell, .. } = *self;
        let (own, firsts) = (self.lattice(DVec3::ONE), first.lattice(DVec3::ONE));
        if !own.is_finite() || !own.inverse().is_finite() || base_cells.min_element() < 1 {
            return Err("the domain is flat, or not finite".into());
        }
        let beyond = first_cell.saturating_add(cells).saturating_sub(base_cells);
        if cells.min_element() < 0 || first_cell.min_element() < -MOST_GROWTH || beyond.max_element() > MOST_GROWTH {
            return Err(format!("its {cells} cells from {first_cell} are no part of its domain of {base_cells}"));
        }
        let growth = (own.matrix3.determinant() / firsts.matrix3.determinant()).abs().cbrt();
        if base_cells != first.base_cells || !(0.25..=4.0).contains(&growth) {
            return Err(format!(
                "its domain is not the first frame's: it has {base_cells} cells against {}, {growth:.2} times as wide",
                first.base_cells
            ));
        }
        Ok(())
    }

    /// Checks that a grid has the region's resolution, or for a noise grid a whole multiple of it.
    fn check_grid(&self, file: &VdbFile, grid: &VdbGrid) -> Result<(), String> {
        let Some(voxels) = grid.base_resolution() else { return Ok(()) };
        let names = file.path.iter().rev().take(2).map(|name| name.to_string_lossy());
        let has_noise = names.chain([grid.name.as_str().into()]).any(|name| name.contains("noise"));
        let most = if has_noise { MOST_NOISE } else { 1 };
        if (1..=most).any(|scale| self.cells.saturating_mul(IVec3::splat(scale)) == voxels) {
            return Ok(());
        }
        Err(format!("it has {} cells, but {:?} in {} has {voxels} voxels", self.cells, grid.name, file.path.display()))
    }

    pub fn source_from_index(&self, grid: &VdbGrid) -> DAffine3 {
        let voxels = grid.base_resolution().unwrap_or(self.cells);
        self.lattice((voxels / self.cells.max(IVec3::ONE)).clamp(IVec3::ONE, IVec3::splat(MOST_NOISE)).as_dvec3())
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
