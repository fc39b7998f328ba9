//! Decides which cubic distance fields, or *cells*, cover a mesh.

use std::sync::Arc;

use glam::{DVec3, IVec3, Mat3};
use smallvec::SmallVec;

use super::bake::{self, BakeJob, Grid};
use super::check_resolution;
use crate::geometry::Stretched;
use crate::{Aabb, Error, Field, Mesh, Result};

/// A cut layout has a cell wherever a triangle comes within this many voxels of the cell's core, along every axis.
pub const REACH: f32 = 6.0;

/// The resolutions that [`Layout::automatic`] chooses from.
const AUTOMATIC_TIERS: [u32; 3] = [16, 32, 64];

/// The resolution of a cut layout's cells.
const CUT_TIER: u32 = 64;

/// Voxels between a mesh and the faces of its one cell. The outermost voxel centres are then a whole voxel clear.
const PADDING: f64 = 1.5;

/// The smallest voxel, in metres. Half precision holds nothing much finer.
const MIN_VOXEL: f64 = 1e-6;

/// The greatest cell coordinate, either side of zero. It keeps arithmetic on cells within an `i32`.
const MAX_CELL: f64 = (1 << 24) as f64;

/// The cells that cover a mesh after a linear map, the *stretch*. Every length and box is in metres in that stretched
/// frame. A layout is cheap to make and to clone; nothing is baked until [`Self::bake`].
#[derive(Clone, Debug)]
pub struct Layout {
    mesh: Arc<Mesh>,
    stretch: Mat3,
    bounds: Aabb,
    /// The voxels of cell zero.
    grid: Grid,
    cut: bool,
}

impl Layout {
    /// Lays out a mesh under `stretch`, an instance's scale and shear, with voxels no larger than `voxel` metres.
    ///
    /// A mesh that fits, with 1.5 voxels to spare on each side, gets one cell of 16³, 32³ or 64³, shrunk to fit it.
    /// A larger one is cut into 64³ cells, with cell zero centred on its bounds. Neighbours share a layer of voxels,
    /// so their *cores*, which run from the first voxel centre to the last, tile space.
    ///
    /// A stretch that is not finite counts as zero.
    pub fn automatic(mesh: Arc<Mesh>, stretch: Mat3, voxel: f32) -> Self {
        let stretch = if stretch.is_finite() { stretch } else { Mat3::ZERO };
        let bounds = Stretched::new(&mesh, stretch).bounds();
        let fitted = |tier: u32| f64::from(bounds.size().max_element()) / (f64::from(tier) - 2.0 * PADDING);
        let tier = AUTOMATIC_TIERS.into_iter().find(|&tier| fitted(tier) <= voxel.into());
        let (side, voxel) = tier.map_or((CUT_TIER, voxel.into()), |tier| (tier, fitted(tier)));
        let voxel = voxel.max(MIN_VOXEL);
        let origin = bounds.centre().as_dvec3() - voxel * f64::from(side - 1) / 2.0;
        Self { mesh, stretch, bounds, grid: Grid { origin, voxel, side: side as usize }, cut: tier.is_none() }
    }

    /// Lays out a whole mesh as one cell, [`IVec3::ZERO`], with `resolution` voxels a side.
    ///
    /// # Errors
    ///
    /// If the resolution is not one of [`TIERS`](crate::TIERS), or the mesh has no triangles.
    pub fn whole(mesh: Arc<Mesh>, resolution: u32) -> Result<Self> {
        Self::padded(mesh, resolution, 0.0)
    }

    /// As [`Self::whole`], with at least `padding` metres between the mesh and the faces of the cell.
    pub fn padded(mesh: Arc<Mesh>, resolution: u32, padding: f32) -> Result<Self> {
        if !(0.0..=1e6).contains(&padding) {
            return Err(Error::Invalid(format!("a field's padding cannot be {padding} m")));
        }
        check_resolution(resolution)?;
        let bounds = mesh.bounds();
        if bounds.is_empty() {
            return Err(Error::Invalid("the mesh has no triangle with any area, so there is nothing to bake".into()));
        }
        let side = f64::from(resolution);
        let size = f64::from(bounds.size().max_element());
        let width = ((size / (side - 2.0 * PADDING)).max(MIN_VOXEL) * side).max(size + 2.0 * f64::from(padding));
        // Corners that single precision holds exactly make the stored bounds the true ones, even far from the origin.
        let farthest = f64::from(bounds.centre().abs().max_element()) + width;
        let step = farthest.log2().ceil().exp2() * f64::from(f32::EPSILON);
        let width = ((width / step).ceil() + 2.0) * step;
        let corner = ((bounds.centre().as_dvec3() - width / 2.0) / step).round() * step;
        let grid = Grid { origin: corner + width / side / 2.0, voxel: width / side, side: resolution as usize };
        Ok(Self { mesh, stretch: Mat3::IDENTITY, bounds, grid, cut: false })
    }

    /// Whether the mesh is cut into a grid of cells, rather than held in one.
    pub fn is_cut(&self) -> bool {
        self.cut
    }

    /// Voxels along a side of every cell.
    pub fn resolution(&self) -> u32 {
        self.grid.side as u32
    }

    /// The width of a voxel in metres.
    pub fn voxel(&self) -> f32 {
        self.grid.voxel as f32
    }

    /// The mesh, before the stretch.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// The linear map from the mesh's frame to the layout's.
    pub fn stretch(&self) -> Mat3 {
        self.stretch
    }

    /// The box round the stretched mesh.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The cube of a cell's field, which is its core grown by half a voxel.
    pub fn cell_bounds(&self, cell: IVec3) -> Aabb {
        self.cell_grid(cell).bounds()
    }

    /// The cells whose cores meet `region` and lie within [`REACH`] of a triangle, in a repeatable order. The time
    /// taken follows the number found, not the size of the region.
    ///
    /// An uncut layout gives its one cell whatever the region. A mesh with no triangles has no cells.
    pub fn cells(&self, region: Aabb) -> Vec<IVec3> {
        self.each_cell(region).collect()
    }

    /// As [`Self::cells`], but each is found only when it is asked for.
    pub fn each_cell(&self, region: Aabb) -> impl Iterator<Item = IVec3> {
        let reach = f64::from(REACH) * self.grid.voxel;
        let first = self.cell_at(region.min.as_dvec3().max(self.bounds.min.as_dvec3() - reach));
        let last = self.cell_at(region.max.as_dvec3().min(self.bounds.max.as_dvec3() + reach));
        let any = !self.bounds.is_empty() && (!self.cut || (!region.is_empty() && first.cmple(last).all()));

        // Halve each block of cells that a triangle reaches, down to single cells.
        let shape = self.shape();
        let mut blocks = SmallVec::<[_; 16]>::from_iter(any.then_some((first, last)));
        std::iter::from_fn(move || {
            loop {
                let (first, last) = blocks.pop()?;
                let (min, max) = (self.cell_grid(first).origin - reach, self.cell_grid(last + 1).origin + reach);
                if self.cut && !shape.triangles_near(min, max).any(|triangle| triangle.meets_box(min, max)) {
                    continue;
                }
                if first == last {
                    return Some(first);
                }
                let axis = (last - first).max_position();
                let (mut lower_last, mut upper_first) = (last, first);
                lower_last[axis] = (first[axis] + last[axis]).div_euclid(2);
                upper_first[axis] = lower_last[axis] + 1;
                blocks.extend([(upper_first, last), (first, lower_last)]);
            }
        })
    }

    /// The cell whose core holds a point, whether or not a triangle is near it; or an uncut layout's one cell.
    pub fn cell_at(&self, point: DVec3) -> IVec3 {
        let cell = ((point - self.grid.origin) / self.pitch()).floor();
        if self.cut { cell.clamp(DVec3::splat(-MAX_CELL), DVec3::splat(MAX_CELL)).as_ivec3() } else { IVec3::ZERO }
    }

    /// A hash of all that decides its fields: the triangles, the stretch, the voxels and the baker's version.
    pub fn fingerprint(&self) -> [u8; 32] {
        let Grid { origin, voxel, .. } = self.cell_grid(IVec3::ZERO);
        let mut hasher = blake3::Hasher::new();
        hasher.update(bytemuck::bytes_of(&[bake::VERSION, self.resolution()]));
        hasher.update(&self.mesh.hash());
        // Adding zero turns -0 into +0.
        hasher.update(bytemuck::bytes_of(&self.stretch.to_cols_array().map(|element| element + 0.0)));
        hasher.update(bytemuck::bytes_of(&[origin.x, origin.y, origin.z, voxel]));
        hasher.finalize().into()
    }

    /// Bakes a cell on rayon's current pool. The result is the same on any number of threads.
    ///
    /// Distances are to every triangle, in the cell or not. Within 4 voxels of the surface they are right to 0.02
    /// voxel. Beyond, they are never overstated, and are at least 4 voxels and at least half the truth.
    pub fn bake(&self, cell: IVec3) -> Field {
        let grid = self.cell_grid(cell);
        Field::from_valid(self.resolution(), grid.bounds(), bake::bake(self.shape(), grid))
    }

    /// What a compute shader needs to bake a cell as accurately as [`Self::bake`] does.
    pub fn job(&self, cell: IVec3) -> BakeJob {
        BakeJob::new(self.shape(), self.cell_grid(cell))
    }

    fn shape(&self) -> Stretched<'_> {
        Stretched::new(&self.mesh, self.stretch)
    }

    /// The distance between neighbouring cells, which is the width of a core.
    fn pitch(&self) -> f64 {
        self.grid.voxel * (self.grid.side - 1) as f64
    }

    fn cell_grid(&self, cell: IVec3) -> Grid {
        Grid { origin: self.grid.origin + cell.as_dvec3() * self.pitch(), ..self.grid }
    }
}

impl Field {
    /// Bakes a whole mesh on rayon's current pool, with 1.5 voxels to spare on each side. Distances are exact within 4
    /// voxels of the surface; beyond, they are from half of the truth to all of it.
    ///
    /// # Errors
    ///
    /// If the resolution is not one of [`TIERS`](crate::TIERS), or the mesh has no triangles.
    pub fn bake(mesh: Arc<Mesh>, resolution: u32) -> Result<Self> {
        Ok(Layout::whole(mesh, resolution)?.bake(IVec3::ZERO))
    }
}
