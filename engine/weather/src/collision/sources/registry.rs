//! Every source of a world, and which have changed since the last step.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use glam::{DAffine3, DVec3};
use pluvia_assets::{Aabb, Field, Mesh, Surface};
use slotmap::{DefaultKey, SlotMap};

use super::shape::{MeshHash, Shape, serves};
use super::stretch::split;
use super::{FieldChoice, Source};
use crate::collision::tiers::FieldSet;
use crate::frame::{Error, Result, SourceId, WORLD_RADIUS, require};

/// A source counts as moving for this many steps after its last move.
const STEPS_TO_SETTLE: u64 = 60;
/// The greatest size of a source in metres. Beyond it, an `f32` could not place its surface to a centimetre.
const LARGEST_SOURCE: f64 = 1e7;

pub struct Record {
    /// `None` for a source with no triangles.
    pub shape: Option<(MeshHash, Arc<Mesh>)>,
    pub fields: Arc<FieldSet>,
    /// The transform from the shape's frame to the world. It is always invertible.
    pub pose: DAffine3,
    /// The pose at the start of the step, if it has moved since.
    pub moved_from: Option<DAffine3>,
    pub surface: Surface,
    pub traits: u32,
    /// Counts changes of pose or fields.
    pub revision: u64,
    /// The step of its last move, until it has settled.
    pub last_moved: Option<u64>,
    /// The transform as the host gave it, from the original mesh's frame.
    given_pose: DAffine3,
    offset: DVec3,
    stationary: bool,
    has_moved: bool,
    added: u64,
    listed: bool,
}

impl Record {
    /// In the shape's frame.
    pub fn bounds(&self) -> Aabb {
        self.shape.as_ref().map_or_else(|| self.fields.bounds(), |(_, mesh)| mesh.bounds())
    }
}

pub struct Sources {
    records: SlotMap<DefaultKey, Record>,
    shapes: HashMap<MeshHash, Shape>,
    baked: HashMap<([u8; 32], [u64; 3]), Weak<FieldSet>>,
    /// The sources added, moved, settled or removed since the last step, in that order for any one index.
    changed: Vec<SourceId>,
    moving: Vec<SourceId>,
    /// The shapes added or removed since the geometry heap's last update.
    pub(super) changed_shapes: Vec<MeshHash>,
    /// The meshes of removed shapes, held until the step ends and hands them to a worker thread to free.
    pub departed: Vec<Arc<Mesh>>,
    voxel_size: f32,
    step: u64,
}

impl Sources {
    pub fn new(voxel_size: f32) -> Self {
        let (records, shapes, baked, changed, moving, changed_shapes, departed) = Default::default();
        Self { records, shapes, baked, changed, moving, changed_shapes, departed, voxel_size, step: 0 }
    }

    pub fn add(&mut self, source: Source) -> Result<SourceId> {
        let Source { mesh, fields, world_from_mesh, surface, stationary, traits } = source;
        // A new shape is inserted only once nothing can fail.
        let mut new_shape = None;
        let shape = match &mesh {
            Some(mesh) => Some(match self.shapes.get_mut(&mesh.hash()) {
                Some(shape) => shape,
                None => new_shape.insert(Shape::new(mesh)?),
            }),
            None => None,
        };
        let offset = shape.as_ref().map_or(DVec3::ZERO, |shape| shape.offset);
        let bounds = match (&shape, &fields) {
            (Some(shape), _) => shape.mesh.bounds(),
            (None, FieldChoice::Baked(field)) => field.bounds(),
            (None, _) => Aabb::EMPTY,
        };
        let (pose, stretch) = checked_pose(world_from_mesh, offset, bounds)?;
        let fields = match (fields, shape) {
            (FieldChoice::Baked(field), _) => share_baked(&mut self.baked, field, offset),
            (FieldChoice::Tier(resolution, padding), Some(shape)) => shape.whole_field(resolution, padding)?,
            (FieldChoice::Automatic, Some(shape)) => shape.automatic_fields(stretch, self.voxel_size),
            (FieldChoice::Absent, Some(_)) => FieldSet::absent(bounds),
            (_, None) => {
                return Err(Error::Invalid {
                    what: "a source with no triangles",
                    fault: "needs a field that is already baked",
                });
            }
        };

        if let (Some(mesh), Some(shape)) = (&mesh, new_shape) {
            self.shapes.insert(mesh.hash(), shape);
            self.changed_shapes.push(mesh.hash());
        }
        let shape = mesh.and_then(|mesh| {
            let shape = self.shapes.get_mut(&mesh.hash())?;
            shape.sources += 1;
            Some((mesh.hash(), shape.mesh.clone()))
        });
        let id = SourceId(self.records.insert(Record {
            shape,
            fields,
            pose,
            moved_from: None,
            surface,
            revision: 0,
            last_moved: None,
            given_pose: world_from_mesh,
            offset,
            stationary,
            traits,
            has_moved: false,
            added: self.step,
            listed: true,
        }));
        self.changed.push(id);
        Ok(id)
    }

    pub fn move_to(&mut self, id: SourceId, world_from_mesh: DAffine3) -> Result<()> {
        let record = self.records.get_mut(id.0).ok_or(Error::UnknownSource(id))?;
        if record.given_pose == world_from_mesh {
            return Ok(());
        }
        let (pose, stretch) = checked_pose(world_from_mesh, record.offset, record.bounds())?;
        if !record.stationary && record.added != self.step {
            record.has_moved = true;
            record.moved_from.get_or_insert(record.pose);
            if record.last_moved.replace(self.step).is_none() {
                self.moving.push(id);
            }
        }
        (record.given_pose, record.pose) = (world_from_mesh, pose);
        if record.fields.is_automatic()
            && !serves(&record.fields, stretch)
            && let Some(shape) = record.shape.as_ref().and_then(|(hash, _)| self.shapes.get_mut(hash))
        {
            record.fields = shape.automatic_fields(stretch, self.voxel_size);
        }
        record.revision += 1;
        list(&mut self.changed, id, record);
        Ok(())
    }

    pub fn remove(&mut self, id: SourceId) -> Result<()> {
        let mut record = self.records.remove(id.0).ok_or(Error::UnknownSource(id))?;
        list(&mut self.changed, id, &mut record);
        if let Some(Entry::Occupied(mut shape)) = record.shape.map(|(hash, _)| self.shapes.entry(hash)) {
            shape.get_mut().sources -= 1;
            if shape.get().sources == 0 {
                let (hash, shape) = shape.remove_entry();
                self.changed_shapes.push(hash);
                // A mesh that no step has seen is freed at once, so that none pile up between steps.
                self.departed.extend((record.added != self.step).then_some(shape.mesh));
            }
        }
        Ok(())
    }

    /// Lays out every automatic field again, if the voxel size has changed.
    pub fn set_voxel_size(&mut self, voxel_size: f32) {
        if std::mem::replace(&mut self.voxel_size, voxel_size) == voxel_size {
            return;
        }
        self.shapes.values_mut().for_each(Shape::forget_automatic_fields);
        for (key, record) in self.records.iter_mut().filter(|(_, record)| record.fields.is_automatic()) {
            if let Some(shape) = record.shape.as_ref().and_then(|(hash, _)| self.shapes.get_mut(hash)) {
                record.fields =
                    shape.automatic_fields(split(record.pose.matrix3, size_of_mesh(record.bounds())).1, voxel_size);
                record.revision += 1;
                list(&mut self.changed, SourceId(key), record);
            }
        }
    }

    /// Lists as changed the sources that have just stopped, and those that have now been still long enough to settle.
    pub fn begin_step(&mut self) {
        self.moving.retain(|&id| {
            let Some(record) = self.records.get_mut(id.0) else { return false };
            let still_for = self.step - record.last_moved.unwrap_or(self.step);
            if still_for == STEPS_TO_SETTLE {
                record.last_moved = None;
            }
            if still_for == 1 || still_for == STEPS_TO_SETTLE {
                list(&mut self.changed, id, record);
            }
            record.last_moved.is_some()
        });
    }

    pub fn end_step(&mut self) {
        for id in self.changed.drain(..) {
            if let Some(record) = self.records.get_mut(id.0) {
                (record.listed, record.moved_from) = (false, None);
            }
        }
        self.step += 1;
    }

    pub(super) fn changed(&self) -> &[SourceId] {
        &self.changed
    }

    pub fn get(&self, id: SourceId) -> Option<&Record> {
        self.records.get(id.0)
    }

    /// For each source, a hash of its triangles, flags and pose to a millimetre, and whether it has ever moved.
    pub fn fingerprints(&self) -> impl Iterator<Item = (u64, bool)> {
        self.records.values().filter_map(|record| {
            let (hash, _) = record.shape.as_ref()?;
            let size = size_of_mesh(record.bounds());
            let scaled = DAffine3 { matrix3: record.pose.matrix3 * size, ..record.pose };
            // The odd offset keeps round numbers away from the boundary, where rounding could take them either way.
            let place = scaled.to_cols_array().map(|metres| (metres * 1000.0 + 0.371).floor() as i64 as u64);
            let words = hash.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).chain(place);
            let words = words.chain([record.traits.into(), (record.surface == Surface::Water).into()]);
            let mixed = words.fold(0u64, |sum, word| (sum.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            Some((mixed, record.has_moved))
        })
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = SourceId> {
        self.records.keys().map(SourceId)
    }

    pub(super) fn shapes(&self) -> &HashMap<MeshHash, Shape> {
        &self.shapes
    }
}

fn list(changed: &mut Vec<SourceId>, id: SourceId, record: &mut Record) {
    if !std::mem::replace(&mut record.listed, true) {
        changed.push(id);
    }
}

fn size_of_mesh(bounds: Aabb) -> f64 {
    if bounds.is_empty() { 1.0 } else { bounds.size().as_dvec3().length() }
}

/// Checks a host's transform. Returns it as an invertible transform from the shape's frame, and its stretch.
fn checked_pose(world_from_mesh: DAffine3, offset: DVec3, bounds: Aabb) -> Result<(DAffine3, glam::DMat3)> {
    require(world_from_mesh.is_finite(), "a source's transform", "is not finite")?;
    let (translation, size) = (world_from_mesh.transform_point3(offset), size_of_mesh(bounds));
    require(translation.abs().max_element() < WORLD_RADIUS, "a source", "is over 1e10 m from the origin")?;
    let reach = world_from_mesh.matrix3.abs().to_cols_array().into_iter().fold(0.0, f64::max) * size;
    require(reach < LARGEST_SOURCE, "a source", "is over 10,000 km across")?;
    let (turn, stretch) = split(world_from_mesh.matrix3, size);
    Ok((DAffine3::from_mat3_translation(turn * stretch, translation), stretch))
}

fn share_baked(
    known: &mut HashMap<([u8; 32], [u64; 3]), Weak<FieldSet>>,
    field: Arc<Field>,
    offset: DVec3,
) -> Arc<FieldSet> {
    let key = (field.hash(), offset.to_array().map(f64::to_bits));
    known.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
        let fields = FieldSet::baked(field, offset.as_vec3());
        if known.len() == known.capacity() {
            known.retain(|_, fields| fields.strong_count() > 0);
        }
        known.insert(key, Arc::downgrade(&fields));
        fields
    })
}
