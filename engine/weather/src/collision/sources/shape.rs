//! A distinct mesh, and the sets of fields that its sources share.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{DMat3, DVec3};
use pluvia_assets::{Layout, Mesh};

use super::stretch::singular_range;
use crate::collision::tiers::FieldSet;
use crate::frame::Result;

/// A source can use a field if it scales it by no more than this, or its reciprocal, along any direction.
const MOST_DISTORTION: f64 = 1.25;
/// Stretches are quantised in steps of this ratio, so that the sources in one group can share fields.
const STRETCH_STEP: f64 = 1.2;

pub type MeshHash = [u8; 32];

pub struct Shape {
    /// The mesh, recentred if it lay far from its own origin, so that its `f32` vertices are precise.
    pub mesh: Arc<Mesh>,
    /// The origin of `mesh` in the frame of the mesh as the host gave it.
    pub offset: DVec3,
    pub sources: usize,
    automatic: HashMap<[i32; 9], Weak<FieldSet>>,
    whole: HashMap<(u32, u32), Weak<FieldSet>>,
}

impl Shape {
    pub fn new(mesh: &Arc<Mesh>) -> Self {
        let recentred = mesh.recentred().map(|copy| (copy.clone(), mesh.bounds().centre().as_dvec3()));
        let (mesh, offset) = recentred.unwrap_or_else(|| (mesh.clone(), DVec3::ZERO));
        Self { mesh, offset, sources: 0, automatic: HashMap::new(), whole: HashMap::new() }
    }

    /// Fields for a source that stretches the mesh by `stretch`.
    pub fn automatic_fields(&mut self, stretch: DMat3, voxel_size: f32) -> Arc<FieldSet> {
        let group = std::array::from_fn(|entry| {
            let (column, row) = (entry / 3, entry % 3);
            let value = stretch.col(column)[row];
            (if column == row { value.log(STRETCH_STEP) } else { 16.0 * value / stretch.col(column)[column] }).round()
                as i32
        });
        let known = self.automatic.get(&group).and_then(Weak::upgrade);
        known.filter(|fields| serves(fields, stretch)).unwrap_or_else(|| {
            let fields = FieldSet::automatic(Layout::automatic(self.mesh.clone(), stretch.as_mat3(), voxel_size));
            if self.automatic.len() == self.automatic.capacity() {
                self.automatic.retain(|_, fields| fields.strong_count() > 0);
            }
            self.automatic.insert(group, Arc::downgrade(&fields));
            fields
        })
    }

    /// One field of the whole mesh.
    pub fn whole_field(&mut self, resolution: u32, padding: f32) -> Result<Arc<FieldSet>> {
        if let Some(fields) = self.whole.get(&(resolution, padding.to_bits())).and_then(Weak::upgrade) {
            return Ok(fields);
        }
        let fields = FieldSet::whole(Layout::padded(self.mesh.clone(), resolution, padding)?);
        self.whole.insert((resolution, padding.to_bits()), Arc::downgrade(&fields));
        Ok(fields)
    }

    /// Call this after the voxel size changes.
    pub fn forget_automatic_fields(&mut self) {
        self.automatic.clear();
    }
}

/// Whether automatic fields are distorted little enough by a transform whose linear part is `linear`.
pub fn serves(fields: &FieldSet, linear: DMat3) -> bool {
    let (least, most) = singular_range(linear * fields.stretch().inverse());
    least >= 1.0 / MOST_DISTORTION && most <= MOST_DISTORTION
}
