//! Signed distance fields: where they go round a mesh, and how they are baked, stored and cached.

mod bake;
mod cache;
mod file;
mod layout;

use std::fmt;
use std::sync::OnceLock;

use glam::{FloatExt, UVec3, Vec3};
use half::f16;

pub use bake::BakeJob;
pub use cache::{CacheEntry, FieldCache};
pub use layout::{Layout, REACH};

use crate::{Aabb, Error, Result};

/// The resolutions that a field can have, in voxels along a side.
pub const TIERS: [u32; 5] = [16, 32, 64, 128, 256];

/// A signed distance field: a cube of voxels, each with the distance to the nearest surface.
#[derive(Clone)]
pub struct Field {
    resolution: u32,
    bounds: Aabb,
    values: Vec<f16>,
    hash: OnceLock<[u8; 32]>,
}

impl Field {
    /// Wraps `resolution`³ values, laid out as in [`Self::values`], that fill `bounds`.
    ///
    /// # Errors
    ///
    /// If the resolution is not one of [`TIERS`], the bounds are not a cube, or a value is missing or not finite.
    pub fn new(resolution: u32, bounds: Aabb, values: Vec<f16>) -> Result<Self> {
        check_resolution(resolution)?;
        let (Aabb { min, max }, size) = (bounds, bounds.size());
        // Far from the origin, rounding the corners makes the sides differ.
        let slack = 1e-4 * size.x + 4.0 * f32::EPSILON * min.abs().max(max.abs()).max_element();
        // A fold has no early exit, so it vectorises.
        let all_finite = values.iter().fold(true, |all, value| all & value.is_finite());
        let fault = if !size.is_finite() || size.min_element() <= 0.0 || size.max_element() - size.min_element() > slack
        {
            format!("a field's bounds must be a cube, not {min} to {max}")
        } else if values.len() != resolution.pow(3) as usize {
            format!("a field of {resolution}³ needs {} values, not {}", resolution.pow(3), values.len())
        } else if !all_finite && let Some(voxel) = values.iter().position(|value| !value.is_finite()) {
            format!("voxel {voxel} of the field is {}, not a finite distance", values[voxel])
        } else {
            return Ok(Self::from_valid(resolution, bounds, values));
        };
        Err(Error::Invalid(fault))
    }

    fn from_valid(resolution: u32, bounds: Aabb, values: Vec<f16>) -> Self {
        Self { resolution, bounds, values, hash: OnceLock::new() }
    }

    /// Voxels along a side.
    pub fn resolution(&self) -> u32 {
        self.resolution
    }

    /// The cube that the voxels fill, in metres. The outermost voxel centres lie half a voxel inside it.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The width of a voxel in metres.
    pub fn voxel(&self) -> f32 {
        self.bounds.size().x / self.resolution as f32
    }

    /// Metres to the surface from each voxel centre, negative inside; x runs fastest, then y, then z.
    pub fn values(&self) -> &[f16] {
        &self.values
    }

    /// The trilinear distance in metres at a point, clamped to the outermost voxel centres as a GPU sampler would.
    pub fn sample(&self, point: Vec3) -> f32 {
        let side = self.resolution;
        let voxels = ((point - self.bounds.min) / self.voxel() - 0.5).clamp(Vec3::ZERO, Vec3::splat((side - 1) as f32));
        let first = voxels.as_uvec3().min(UVec3::splat(side - 2));
        let share = voxels - first.as_vec3();
        let at = |x, y, z| self.values[(((first.z + z) * side + first.y + y) * side + first.x + x) as usize].to_f32();
        let row = |y, z| FloatExt::lerp(at(0, y, z), at(1, y, z), share.x);
        let layer = |z| FloatExt::lerp(row(0, z), row(1, z), share.y);
        FloatExt::lerp(layer(0), layer(1), share.z)
    }

    /// A BLAKE3 hash of the bounds and values.
    pub fn hash(&self) -> [u8; 32] {
        *self.hash.get_or_init(|| {
            let mut hasher = blake3::Hasher::new();
            hasher.update(bytemuck::bytes_of(&[self.bounds.min, self.bounds.max]));
            hasher.update(bytemuck::cast_slice(&self.values));
            hasher.finalize().into()
        })
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        (self.bounds, &self.values) == (other.bounds, &other.values)
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { resolution, bounds, .. } = self;
        f.debug_struct("Field").field("resolution", resolution).field("bounds", bounds).finish_non_exhaustive()
    }
}

fn check_resolution(resolution: u32) -> Result<()> {
    if TIERS.contains(&resolution) {
        return Ok(());
    }
    Err(Error::Invalid(format!("a field's resolution must be one of {TIERS:?}, not {resolution}")))
}
