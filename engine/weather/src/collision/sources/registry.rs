//! Every source of a world, and which have changed since the last step.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use glam::{DAffine3, DVec3};
use pluvia_assets::{Aabb, Field, Mesh, MeshPose, Surface};
use slotmap::{DefaultKey, SlotMap};

use super::deformation::{Deformation, Vertices};
use super::ranges::Ranges;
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
    /// `None` for a source that deforms, or has no triangles.
    pub shape: Option<(MeshHash, Arc<Mesh>)>,
    pub deformation: Option<Box<Deformation>>,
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
        match (&self.shape, &self.deformation) {
            (Some((_, mesh)), _) => mesh.bounds(),
            (_, Some(deformation)) => deformation.bounds,
            _ => self.fields.bounds(),
        }
    }

    /// A hash of its triangles, flags and pose to a millimetre. `None` if it has no triangles.
    pub fn fingerprint(&self) -> Option<u64> {
        let (hash, bounds) = match (&self.shape, &self.deformation) {
            (Some((hash, mesh)), _) => (*hash, mesh.bounds()),
            (_, deformation) => deformation.as_ref().map(|it| (it.mesh.hash(), it.mesh.bounds()))?,
        };
        let scaled = DAffine3 { matrix3: self.pose.matrix3 * size_of_mesh(bounds), ..self.pose };
        // The odd offset keeps round numbers away from the boundary, where rounding could take them either way.
        let place = scaled.to_cols_array().map(|metres| (metres * 1000.0 + 0.371).floor() as i64 as u64);
        let words = hash.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).chain(place);
        let words = words.chain([self.traits.into(), (self.surface == Surface::Water).into()]);
        Some(words.fold(0u64, |sum, word| (sum.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// Counts it as moving from `step` on, unless it is new or stationary. Returns whether it does.
    fn set_moving(&mut self, id: SourceId, step: u64, moving: &mut Vec<SourceId>) -> bool {
        let travels = !self.stationary && self.added != step;
        if travels {
            self.has_moved = true;
            self.moved_from.get_or_insert(self.pose);
            moving.extend(self.last_moved.replace(step).is_none().then_some(id));
        }
        travels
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
    vertex_ranges: Ranges,
    voxel_size: f32,
    step: u64,
}

impl Sources {
    pub fn new(voxel_size: f32) -> Self {
        let (records, shapes, baked, changed, moving, changed_shapes, departed, vertex_ranges) = Default::default();
        Self { records, shapes, baked, changed, moving, changed_shapes, departed, vertex_ranges, voxel_size, step: 0 }
    }

    pub fn add(&mut self, source: Source) -> Result<SourceId> {
        let Source { mesh, deforming, fields, world_from_mesh, surface, stationary, traits } = source;
        let suits = deforming.is_none() || surface != Surface::Water && matches!(fields, FieldChoice::Absent);
        require(suits, "a deforming source", "can have no distance field, and cannot be water")?;
        // A new shape is inserted only once nothing can fail.
        let mut new_shape = None;
        let shape = match &mesh {
            Some(mesh) => Some(match self.shapes.get_mut(&mesh.hash()) {
                Some(shape) => shape,
                None => new_shape.insert(Shape::new(mesh)),
            }),
            None => None,
        };
        let offset = shape.as_ref().map_or(DVec3::ZERO, |shape| shape.offset);
        let bounds = match (&shape, &fields) {
            (Some(shape), _) => shape.mesh.bounds(),
            (None, FieldChoice::Baked(field)) => field.bounds(),
            (None, _) => deforming.as_ref().map_or(Aabb::EMPTY, |mesh| mesh.bounds()),
        };
        let (pose, stretch) = checked_pose(world_from_mesh, offset, bounds)?;
        let fields = match (fields, shape) {
            (FieldChoice::Baked(field), _) => share_baked(&mut self.baked, field, offset),
            (FieldChoice::Tier(resolution, padding), Some(shape)) => shape.whole_field(resolution, padding)?,
            (FieldChoice::Automatic, Some(shape)) => shape.automatic_fields(stretch, self.voxel_size),
            (FieldChoice::Absent, Some(_)) => FieldSet::absent(bounds),
            (FieldChoice::Absent, None) if deforming.is_some() => FieldSet::absent(bounds),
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
        let deformation = deforming.map(|mesh| {
            let range = self.vertex_ranges.take(mesh.positions().len());
            Deformation::at_rest(mesh, range).into()
        });
        let id = SourceId(self.records.insert(Record {
            shape,
            deformation,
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
        record.set_moving(id, self.step, &mut self.moving);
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

    pub fn deformation(&self, id: SourceId) -> Result<&Deformation> {
        let deformation = self.get(id).ok_or(Error::UnknownSource(id))?.deformation.as_deref();
        deformation.ok_or(Error::Invalid { what: "the source", fault: "was not made from a deforming mesh" })
    }

    pub fn pose(&mut self, id: SourceId, pose: MeshPose) -> Result<()> {
        let deformation = self.deformation(id)?;
        if matches!(&deformation.vertices, Vertices::Posed(present) if *present == pose) {
            return Ok(());
        }
        self.deform(id, deformation.bounds_in(&pose)?, Vertices::Posed(pose))
    }

    /// Gives a deforming source the vertices that it has at the end of the next step.
    pub(super) fn deform(&mut self, id: SourceId, bounds: Aabb, vertices: Vertices) -> Result<()> {
        let record = self.records.get_mut(id.0).ok_or(Error::UnknownSource(id))?;
        let reach = Aabb::new(bounds.min.min(glam::Vec3::ZERO), bounds.max.max(glam::Vec3::ZERO));
        checked_pose(record.given_pose, record.offset, reach)?;
        let sweeps = record.set_moving(id, self.step, &mut self.moving);
        if let Some(deformation) = &mut record.deformation {
            deformation.swept_from = deformation.swept_from.or(sweeps.then_some(deformation.bounds));
            (deformation.bounds, deformation.vertices, deformation.is_new_pose) = (bounds, vertices, true);
        }
        self.mark_replaced(id);
        Ok(())
    }

    /// Puts the sources whose vertices were only on the GPU back in their rest pose, since those are lost.
    pub(in crate::collision) fn forget_gathered_vertices(&mut self) {
        let is_gathered = |id: &SourceId| self.deformation(*id).is_ok_and(|it| it.vertices == Vertices::Gathered);
        for id in self.ids().filter(is_gathered).collect::<Vec<_>>() {
            if let Some(deformation) = self.records.get_mut(id.0).and_then(|record| record.deformation.as_mut()) {
                **deformation = Deformation::at_rest(deformation.mesh.clone(), deformation.range.clone());
            }
            self.mark_replaced(id);
        }
    }

    /// Lists a source as changed, since its triangles on the GPU have.
    pub(super) fn mark_replaced(&mut self, id: SourceId) {
        if let Some(record) = self.records.get_mut(id.0) {
            record.revision += 1;
            list(&mut self.changed, id, record);
        }
    }

    pub fn remove(&mut self, id: SourceId) -> Result<()> {
        let mut record = self.records.remove(id.0).ok_or(Error::UnknownSource(id))?;
        record.deformation.iter().for_each(|deformation| self.vertex_ranges.give_back(deformation.range.clone()));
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
                record.deformation.iter_mut().for_each(|it| (it.is_new_pose, it.swept_from) = (false, None));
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

    /// Each source's [fingerprint](Record::fingerprint), and whether it has ever moved.
    pub fn fingerprints(&self) -> impl Iterator<Item = (u64, bool)> {
        self.records.values().filter_map(|record| Some((record.fingerprint()?, record.has_moved)))
    }

    /// How many vertices the deforming sources have room for.
    pub(super) fn vertex_room(&self) -> usize {
        self.vertex_ranges.end()
    }

    pub fn ids(&self) -> impl Iterator<Item = SourceId> {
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
