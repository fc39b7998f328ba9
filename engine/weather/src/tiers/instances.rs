//! A view's table of the fields in and around its aquarium. An entry keeps its place for as long as it is there.

use glam::{DAffine3, DMat3, DVec3, IVec3, Vec3};
use pluvia_assets::{Aabb, TIERS};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::tiers::atlases::{
    self, INSTANCE_CELL, INSTANCE_FIELD_ONLY, INSTANCE_RESIDENT, INSTANCE_RESTLESS, Instance,
};
use smallvec::SmallVec;

use super::{FieldKey, Tiers, Want};
use crate::Result;
use crate::aquarium::Aquarium;
use crate::camera::rows;
use crate::flags::flags;
use crate::sources::{Placed, Placement, singular_range};

/// Instances are gathered this many clamp distances beyond the aquarium, so that their fields are baked before it
/// arrives, and so that it can move a while before they are gathered again.
const LOOK_AHEAD: f32 = 8.0;

/// What the aquarium composites.
#[derive(Clone, Copy)]
pub struct InstanceTable<'a> {
    pub atlases: atlases::Resources<'a>,
    pub count: u32,
}

struct Entry {
    key: FieldKey,
    /// Past `tiers.max_instances`.
    left_out: bool,
}

pub struct Instances {
    entries: Vec<Option<Entry>>,
    table: Vec<Instance>,
    free: Vec<usize>,
    /// The entries of each source, by its index.
    by_source: Vec<SmallVec<[usize; 2]>>,
    /// Where instances were gathered, and for what clamp distance.
    region: Aabb,
    clamp: f32,
    /// Entries whose copy on the GPU is out of date.
    touched: Vec<usize>,
    /// The tiers' generation when slots were last looked up.
    generation: u64,
    /// These two only keep their room from step to step.
    cells: Vec<IVec3>,
    ranked: Vec<(f32, usize)>,
    buffer: Buffer<Instance>,
}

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

    /// Follows the sources and the aquarium, marking the bricks that this affects. Returns whether other fields are wanted.
    pub fn gather(&mut self, placement: &Placement, aquarium: &mut Aquarium) -> bool {
        if placement.has_new_origin() || self.clamp != aquarium.clamp_distance() {
            (self.entries, self.table, self.free, self.by_source, self.touched) = Default::default();
            (self.region, self.clamp) = (Aabb::EMPTY, aquarium.clamp_distance());
            aquarium.mark_all();
        }
        let mut wants_changed = false;
        for change in placement.changes().iter().filter(|change| change.displaced) {
            wants_changed |= self.refresh(change.index, placement.get(change.index), true, aquarium);
        }

        // The half that is left of the look-ahead is the bakery's head start.
        let needed = aquarium.bounds().grown(0.5 * LOOK_AHEAD * self.clamp);
        if self.region.contains(needed.min) && self.region.contains(needed.max) {
            return wants_changed;
        }
        self.region = aquarium.bounds().grown(LOOK_AHEAD * self.clamp);
        for source in 0..self.by_source.len() {
            if self.by_source[source].iter().any(|&entry| !reach(&self.table[entry]).overlaps(self.region)) {
                self.refresh(source, placement.get(source), false, aquarium);
            }
        }
        for placed in placement.near(self.region.grown(self.clamp)) {
            if placed.fields.is_cut() || self.by_source.get(placed.id.index()).is_none_or(SmallVec::is_empty) {
                self.refresh(placed.id.index(), Some(placed), false, aquarium);
            }
        }
        true
    }

    /// Adds a want for each of the `limit` instances nearest to `eye`, or for all if that is zero.
    pub fn list_wants(&mut self, eye: Vec3, limit: u32, wants: &mut Vec<Want>) {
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
            wants.extend((!entry.left_out).then(|| Want { key: entry.key.clone(), distance, turn: wants.len() }));
        }
    }

    /// Points the instances at their slots, and uploads those that changed.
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

    /// Looks up an instance's slot, and returns whether that changed it.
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

    /// Makes a source's entries those that it now has in the region. Returns whether any came or went.
    fn refresh(&mut self, source: usize, placed: Option<&Placed>, displaced: bool, aquarium: &mut Aquarium) -> bool {
        let placed = placed.filter(|placed| placed.presence.bounds.grown(self.clamp).overlaps(self.region));
        if self.by_source.len() <= source {
            self.by_source.resize(source + 1, SmallVec::new());
        }
        let (mut own, mut cells) = (std::mem::take(&mut self.by_source[source]), std::mem::take(&mut self.cells));
        let pose = placed.map(|placed| Pose::new(placed, self.clamp));
        if let Some(pose) = &pose {
            pose.list_cells(self.region, &mut cells);
        }

        let mut changed = false;
        own.retain(|&mut index| {
            let key = self.entries[index].as_ref().map(|entry| &entry.key);
            let same_set =
                |pose: &&Pose<'_>| key.is_some_and(|key| std::sync::Arc::ptr_eq(&key.set, &pose.placed.fields));
            let stays = pose
                .as_ref()
                .filter(same_set)
                .zip(cells.iter().position(|&cell| key.is_some_and(|key| key.cell == cell)));
            let cell = stays.map(|(pose, position)| (pose, cells.swap_remove(position)));
            if displaced || cell.is_none() {
                self.write(index, cell.map(|(pose, cell)| pose.instance(cell)), aquarium);
            }
            if cell.is_none() {
                self.entries[index] = None;
                self.free.push(index);
                changed = true;
            }
            cell.is_some()
        });
        for (pose, cell) in pose.iter().cycle().zip(cells.drain(..)) {
            let index = self.free.pop().unwrap_or(self.entries.len());
            if index == self.entries.len() {
                self.entries.push(None);
                self.table.push(vacancy());
            }
            self.entries[index] =
                Some(Entry { key: FieldKey { set: pose.placed.fields.clone(), cell }, left_out: false });
            self.write(index, Some(pose.instance(cell)), aquarium);
            own.push(index);
            changed = true;
        }
        (self.by_source[source], self.cells) = (own, cells);
        changed
    }

    fn write(&mut self, index: usize, instance: Option<Instance>, aquarium: &mut Aquarium) {
        let (entry, mut instance) = (&mut self.table[index], instance.unwrap_or_else(vacancy));
        if !reach(entry).is_empty() && !reach(&instance).is_empty() {
            // One that only moves keeps its slot.
            instance.flags |= INSTANCE_RESTLESS | entry.flags & INSTANCE_RESIDENT;
        }
        aquarium.mark_instance(entry);
        aquarium.mark_instance(&instance);
        *entry = instance;
        self.touched.push(index);
    }
}

/// An entry that reaches nothing.
fn vacancy() -> Instance {
    Instance { low: Vec3::MAX, high: Vec3::MIN, ..Instance::default() }
}

/// How a source's fields lie in the scene.
struct Pose<'a> {
    placed: &'a Placed,
    scene_from_field: DAffine3,
    field_from_scene: DAffine3,
    /// The least and the most by which that scales a length.
    scales: (f64, f64),
    clamp: f32,
}

impl<'a> Pose<'a> {
    fn new(placed: &'a Placed, clamp: f32) -> Self {
        let scene_from_field = placed.scene_from_mesh * DAffine3::from_mat3(placed.fields.stretch().inverse());
        Self {
            placed,
            scene_from_field,
            field_from_scene: scene_from_field.inverse(),
            scales: singular_range(scene_from_field.matrix3),
            clamp,
        }
    }

    fn list_cells(&self, region: Aabb, cells: &mut Vec<IVec3>) {
        self.placed.fields.list_cells(region.transformed(self.field_from_scene.as_affine3a()), cells);
        cells.retain(|&cell| self.reach(cell).overlaps(region));
    }

    /// The box in which a cell can lower the aquarium.
    fn reach(&self, cell: IVec3) -> Aabb {
        let (fields, near_surface) = (&self.placed.fields, self.placed.presence.bounds.grown(self.clamp));
        if fields.is_cut() {
            fields.cube(cell).transformed(self.scene_from_field.as_affine3a()).intersection(near_surface)
        } else {
            near_surface
        }
    }

    fn instance(&self, cell: IVec3) -> Instance {
        let fields = &self.placed.fields;
        let (cube, reach, (least, most)) = (fields.cube(cell), self.reach(cell), self.scales);
        let voxel = f64::from(cube.size().x) / f64::from(TIERS[fields.tier()]);
        let voxel_from_field = DAffine3::from_mat3_translation(
            DMat3::from_diagonal(DVec3::splat(1.0 / voxel)),
            -cube.min.as_dvec3() / voxel - 0.5,
        );
        // Filtering can be off by half a voxel's diagonal. The rest covers half floats, and rounding far from the origin.
        let rounding = 4e-7 * f64::from(cube.min.abs().max_element());
        let padding = (fields.bounds().min - cube.min).min(cube.max - fields.bounds().max);
        Instance {
            voxel_from_scene: rows((voxel_from_field * self.field_from_scene).as_affine3a()),
            low: reach.min,
            high: reach.max,
            flags: flags([(fields.is_cut(), INSTANCE_CELL), (self.placed.mesh.is_none(), INSTANCE_FIELD_ONLY)]),
            tier: fields.tier() as u32,
            value_scale: least as f32,
            voxel_size: (voxel * least) as f32,
            slack: ((0.9 * voxel + rounding) * most) as f32 + 0.005 * self.clamp,
            padding: (padding / voxel as f32 - 0.5).max(Vec3::ZERO),
            ..Instance::default()
        }
    }
}
