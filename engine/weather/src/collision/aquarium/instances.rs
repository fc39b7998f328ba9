//! A view's table of instances: the baked fields that are placed in and around its aquarium. An instance keeps its
//! index for as long as it is in the table.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use pluvia_assets::Aabb;
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::tiers::atlases::{self, INSTANCE_MOVED, INSTANCE_RESIDENT, Instance};
use smallvec::SmallVec;

use super::Aquarium;
use super::pose::Pose;
use crate::collision::sources::{Placed, Placement};
use crate::collision::tiers::{FieldKey, FieldRequest, Tiers};
use crate::frame::{Result, strips};

/// Instances are gathered this many clamp distances beyond the aquarium, so that their fields are baked before it
/// reaches them, and so that it can move some way before they must be gathered again.
const LOOK_AHEAD: f32 = 8.0;

/// The instances and atlases that the aquarium is composited from.
#[derive(Clone, Copy)]
pub struct InstanceTable<'a> {
    pub atlases: atlases::Resources<'a>,
    pub count: u32,
}

struct Entry {
    key: FieldKey,
    source: usize,
    /// Whether it ranks beyond `tiers.max_instances`, and so is treated as having no field.
    left_out: bool,
}

pub struct Instances {
    entries: Vec<Option<Entry>>,
    table: Vec<Instance>,
    free: Vec<usize>,
    /// The entries of each source, by the source's index.
    by_source: Vec<SmallVec<[usize; 2]>>,
    /// Where instances were gathered, and for what clamp distance.
    region: Aabb,
    clamp: f32,
    /// Entries whose copy on the GPU is out of date.
    touched: Vec<usize>,
    /// The tiers' generation when slots were last looked up.
    generation: u64,
    /// Scratch, like `ranked`: kept only to reuse its allocation.
    cells: Vec<IVec3>,
    ranked: Vec<(f32, usize)>,
    buffer: Buffer<Instance>,
}

/// The box in which an instance can lower the aquarium's distances.
fn reach(instance: &Instance) -> Aabb {
    Aabb::new(instance.low, instance.high)
}

impl Instances {
    pub fn new(device: &Device) -> Result<Self> {
        let (entries, table, free, by_source, touched, cells, ranked) = Default::default();
        let buffer = Buffer::new(device, "tiers/instances", 0)?;
        Ok(Self {
            entries,
            table,
            free,
            by_source,
            region: Aabb::EMPTY,
            clamp: 0.0,
            touched,
            generation: u64::MAX,
            cells,
            ranked,
            buffer,
        })
    }

    pub fn count(&self) -> u32 {
        (self.entries.len() - self.free.len()) as u32
    }

    pub fn table<'a>(&'a self, tiers: &'a Tiers) -> InstanceTable<'a> {
        let [atlas16, atlas32, atlas64, atlas128, atlas256] = tiers.atlases.each_ref().map(|atlas| &atlas.image);
        let atlases = atlases::Resources { instances: &self.buffer, atlas16, atlas32, atlas64, atlas128, atlas256 };
        InstanceTable { atlases, count: self.table.len() as u32 }
    }

    /// Updates the table for moved sources and the scrolled aquarium, and marks the bricks that this affects. Returns
    /// whether the set of fields that the view needs may have changed.
    pub fn gather(&mut self, placement: &Placement, aquarium: &mut Aquarium) -> bool {
        if placement.has_new_origin() || self.clamp != aquarium.clamp_distance() {
            (self.entries, self.table, self.free, self.by_source, self.touched) = Default::default();
            (self.region, self.clamp) = (Aabb::EMPTY, aquarium.clamp_distance());
            aquarium.mark_all();
        }
        let mut requests_changed = false;
        for change in placement.changes().iter().filter(|change| change.displaced) {
            requests_changed |= self.refresh(change.index, placement.get(change.index), aquarium);
        }

        // Gather again while half of the look-ahead is left, which gives the bake queue its head start.
        let needed = aquarium.bounds().grown(0.5 * LOOK_AHEAD * self.clamp);
        if self.region.contains(needed.min) && self.region.contains(needed.max) {
            return requests_changed;
        }
        let old = std::mem::replace(&mut self.region, aquarium.bounds().grown(LOOK_AHEAD * self.clamp));
        for index in 0..self.entries.len() {
            if !reach(&self.table[index]).overlaps(self.region) {
                self.remove_entry(index, aquarium);
            }
        }
        // Finding a mesh's cells takes triangle tests, so only what is newly covered is searched.
        for strip in strips(self.region, old) {
            for placed in placement.near(strip.grown(self.clamp)) {
                if placed.fields.is_cut() || self.by_source.get(placed.id.index()).is_none_or(SmallVec::is_empty) {
                    let pose = Pose::new(placed, self.clamp);
                    pose.list_cells(strip, &mut self.cells);
                    self.admit_cells(&pose, aquarium);
                }
            }
        }
        true
    }

    /// Requests the fields of the `limit` instances nearest to `eye`, or of all if that is zero.
    pub fn request_fields(&mut self, eye: Vec3, limit: u32, requests: &mut Vec<FieldRequest>) {
        let has_field = |&index: &usize| self.entries[index].as_ref().is_some_and(|entry| !entry.key.set.is_absent());
        let with_distance = |index: usize| (reach(&self.table[index]).distance_to(eye), index);
        self.ranked.clear();
        self.ranked.extend((0..self.entries.len()).filter(has_field).map(with_distance));
        if limit > 0 {
            self.ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        for (rank, &(distance, index)) in (0..).zip(&self.ranked) {
            let Some(entry) = &mut self.entries[index] else { continue };
            entry.left_out = limit > 0 && rank >= limit;
            requests.extend((!entry.left_out).then(|| FieldRequest {
                key: entry.key.clone(),
                distance,
                turn: requests.len(),
            }));
        }
    }

    /// Points the instances at their atlas slots, and uploads those that changed.
    pub fn upload(&mut self, commands: &mut Commands<'_>, tiers: &Tiers, aquarium: &mut Aquarium) -> Result<()> {
        if std::mem::replace(&mut self.generation, tiers.generation) != tiers.generation {
            for index in 0..self.table.len() {
                if self.resolve(index, tiers, aquarium) {
                    self.touched.push(index);
                }
            }
        }
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        touched.dedup();
        touched.iter().for_each(|&index| _ = self.resolve(index, tiers, aquarium));
        commands.mirror_changes(&mut self.buffer, &self.table, &touched)?;
        touched.clear();
        self.touched = touched;
        Ok(())
    }

    /// Looks up an instance's atlas slot, and returns whether the instance changed.
    fn resolve(&mut self, index: usize, tiers: &Tiers, aquarium: &mut Aquarium) -> bool {
        let (Some(entry), instance) = (&self.entries[index], &mut self.table[index]) else { return false };
        let (atlas, before) = (&tiers.atlases[instance.tier as usize], *instance);
        instance.flags &= !INSTANCE_RESIDENT;
        if let Some(first) = atlas.find(&entry.key).filter(|_| !entry.left_out) {
            instance.flags |= INSTANCE_RESIDENT;
            instance.first_texel = first.as_vec3() + 0.5;
            instance.texel_size = 1.0 / glam::UVec3::from(atlas.image.size()).as_vec3();
        }
        if instance.flags != before.flags {
            aquarium.mark(reach(instance));
        }
        *instance != before
    }

    /// Replaces a displaced source's entries with those it now has in the region. Returns whether any came or went.
    fn refresh(&mut self, source: usize, placed: Option<&Placed>, aquarium: &mut Aquarium) -> bool {
        let placed = placed.filter(|placed| placed.presence.bounds.grown(self.clamp).overlaps(self.region));
        let pose = placed.map(|placed| Pose::new(placed, self.clamp));
        pose.iter().for_each(|pose| pose.list_cells(self.region, &mut self.cells));

        let mut changed = false;
        for own in (0..self.by_source.get(source).map_or(0, SmallVec::len)).rev() {
            let index = self.by_source[source][own];
            let stays = pose.as_ref().zip(self.entries[index].as_ref()).and_then(|(pose, Entry { key, .. })| {
                let position = self.cells.iter().position(|&cell| cell == key.cell)?;
                Arc::ptr_eq(&key.set, &pose.placed.fields).then(|| pose.instance(self.cells.swap_remove(position)))
            });
            changed |= stays.is_none();
            match stays {
                Some(instance) => self.write(index, instance, aquarium),
                None => self.remove_entry(index, aquarium),
            }
        }
        changed |= !self.cells.is_empty();
        pose.iter().for_each(|pose| self.admit_cells(pose, aquarium));
        changed
    }

    /// Adds an entry for each cell in `self.cells` that has none.
    fn admit_cells(&mut self, pose: &Pose<'_>, aquarium: &mut Aquarium) {
        let source = pose.placed.id.index();
        if self.by_source.len() <= source {
            self.by_source.resize(source + 1, SmallVec::new());
        }
        let own = self.by_source[source].iter().flat_map(|&index| &self.entries[index]);
        self.cells.retain(|&cell| own.clone().all(|entry| entry.key.cell != cell));
        while let Some(cell) = self.cells.pop() {
            let index = self.free.pop().unwrap_or(self.entries.len());
            if index == self.entries.len() {
                self.entries.push(None);
                self.table.push(free_instance());
            }
            let key = FieldKey { set: pose.placed.fields.clone(), cell };
            self.entries[index] = Some(Entry { key, source, left_out: false });
            self.write(index, pose.instance(cell), aquarium);
            self.by_source[source].push(index);
        }
    }

    fn remove_entry(&mut self, index: usize, aquarium: &mut Aquarium) {
        if let Some(Entry { source, .. }) = self.entries[index].take() {
            self.by_source[source].retain(|own| *own != index);
            self.write(index, free_instance(), aquarium);
            self.free.push(index);
        }
    }

    fn write(&mut self, index: usize, mut instance: Instance, aquarium: &mut Aquarium) {
        let entry = &mut self.table[index];
        if !reach(entry).is_empty() && !reach(&instance).is_empty() {
            // An instance that only moves keeps its atlas slot.
            instance.flags |= INSTANCE_MOVED | entry.flags & INSTANCE_RESIDENT;
        }
        aquarium.mark_instance(entry);
        aquarium.mark_instance(&instance);
        *entry = instance;
        self.touched.push(index);
    }
}

/// The instance of a free entry. Its box is empty, so it affects no brick.
fn free_instance() -> Instance {
    Instance { low: Vec3::MAX, high: Vec3::MIN, ..Instance::default() }
}
