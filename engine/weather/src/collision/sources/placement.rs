//! The sources as one view's shaders see them: a table, and top-level BVHs over it.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};
use pluvia_assets::{Aabb, Surface};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::sources::bvh;
use pluvia_shaders::collision::sources::geometry::{self, SOURCE_ARRIVED, SOURCE_DEFORMED, SOURCE_LOOSE};

use super::motion::map_motion;
use super::placed::describe;
use super::registry::Record;
use super::trees::{Leaf, Tree, Trees};
use super::{Deformers, GeometryHeap, Placed, Presence, RayHit, Sources};
use crate::frame::{Result, SourceId};

/// The still BVH is rebuilt once the resting one has this many sources, and an eighth as many as the still one.
const FEWEST_WORTH_A_REBUILD: usize = 32;

/// What happened to one source in this step.
pub struct Change {
    pub index: usize,
    pub before: Option<Presence>,
    pub after: Option<Presence>,
    /// Whether its surface has moved or changed, and not only its `moving` state.
    pub displaced: bool,
}

impl Change {
    /// Whether a solid appeared without travelling there: it is new, or is stationary and has jumped.
    pub fn is_arrival(&self) -> bool {
        self.displaced && self.after.is_some_and(|after| !after.moving && after.surface != Surface::Water)
    }
}

pub struct Placement {
    origin: Option<DVec3>,
    has_new_origin: bool,
    placed: Vec<Option<Placed>>,
    table: Vec<geometry::Source>,
    trees: Trees,
    /// The members of the resting and the moving BVH.
    resting: Vec<usize>,
    moving: Vec<usize>,
    resting_changed: bool,
    field_only: usize,
    count: usize,
    /// The sources that are water, and how many times any of them has changed.
    water: (BTreeSet<usize>, u64),
    water_top: f32,
    /// The sources that are traced against their meshes' stand-ins.
    stood_in_for: BTreeSet<usize>,
    changes: Vec<Change>,
    /// Entries of the table that have `SOURCE_ARRIVED`.
    arrived: Vec<usize>,
    /// Entries of the table whose copy on the GPU is out of date.
    touched: Vec<usize>,
    sources: Buffer<geometry::Source>,
    scene: Buffer<bvh::Scene>,
}

impl Placement {
    pub fn new(device: &Device) -> Result<Self> {
        let (placed, table, resting, moving, water, changes, arrived, touched) = Default::default();
        Ok(Self {
            origin: None,
            has_new_origin: true,
            placed,
            table,
            trees: Trees::new(device)?,
            resting,
            moving,
            resting_changed: false,
            field_only: 0,
            count: 0,
            water,
            water_top: f32::MIN,
            stood_in_for: BTreeSet::new(),
            changes,
            arrived,
            touched,
            sources: Buffer::new(device, "sources/table", 0)?,
            scene: Buffer::new(device, "sources/scene", 1)?,
        })
    }

    /// What changed in the world in this step. The first step lists nothing.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Whether the origin of scene space has moved since the previous step, so that every source was placed again.
    pub fn has_new_origin(&self) -> bool {
        self.has_new_origin
    }

    pub fn get(&self, index: usize) -> Option<&Placed> {
        self.placed.get(index)?.as_ref()
    }

    /// The sources whose boxes meet `region`.
    pub fn near(&self, region: Aabb) -> impl Iterator<Item = &Placed> {
        self.trees.near(region).filter_map(|(index, loose)| self.get(index).filter(|placed| placed.loose == loose))
    }

    /// The moving sources whose boxes meet `region`.
    pub fn moving_near(&self, region: Aabb) -> impl Iterator<Item = &Placed> {
        self.trees.near_in(Tree::Moving, region).filter_map(|index| self.get(index))
    }

    /// The sources that have moved recently, and have not yet settled.
    pub fn moving(&self) -> impl Iterator<Item = &Placed> {
        self.moving.iter().filter_map(|&index| self.get(index))
    }

    pub fn find(&self, id: SourceId) -> Option<&Placed> {
        self.get(id.index()).filter(|placed| placed.id == id)
    }

    /// The nearest hit on a `wanted` source along `from + t * way`, for `t` up to `reach`.
    pub fn raycast(
        &self,
        from: Vec3,
        way: Vec3,
        reach: f32,
        wanted: impl Fn(&Placed) -> bool,
    ) -> Option<(RayHit, &Placed)> {
        let near = self.near(Aabb::from_points([from, from + way * reach])).filter(|placed| wanted(placed));
        near.filter_map(|placed| Some((placed.posed()?.raycast(from, way, reach)?, placed)))
            .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
    }

    pub fn water(&self) -> impl Iterator<Item = &Placed> {
        self.water.0.iter().filter_map(|&index| self.get(index))
    }

    /// The sources whose meshes are still being uploaded.
    pub fn uploading(&self) -> impl Iterator<Item = &Placed> {
        self.stood_in_for.iter().filter_map(|&index| self.get(index))
    }

    pub fn water_revision(&self) -> u64 {
        self.water.1
    }

    pub fn has_solids(&self) -> bool {
        self.count > self.water.0.len()
    }

    pub fn has_field_only_sources(&self) -> bool {
        self.field_only > 0
    }

    pub(in crate::collision) fn geometry<'a>(&'a self, heap: &'a GeometryHeap) -> geometry::Resources<'a> {
        geometry::Resources { triangles: &heap.triangles, sources: &self.sources }
    }

    pub(in crate::collision) fn bvh<'a>(&'a self, heap: &'a GeometryHeap) -> bvh::Resources<'a> {
        let Trees { nodes: source_nodes, leaves: source_leaves, .. } = &self.trees;
        bvh::Resources { mesh_nodes: &heap.nodes, source_nodes, source_leaves, scene: &self.scene }
    }

    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        sources: &Sources,
        heap: (&GeometryHeap, &Deformers),
        origin: DVec3,
    ) -> Result<()> {
        self.changes.clear();
        let water_revision = self.water_revision();
        let shift = self.origin.replace(origin).map(|old| old - origin);
        self.has_new_origin = shift != Some(DVec3::ZERO);
        if let Some(shift) = shift {
            for &id in sources.changed() {
                let change = self.place(id, sources.get(id), heap, origin);
                self.changes.push(Change { before: change.before.map(|before| before.shifted(shift)), ..change });
            }
        }
        if self.has_new_origin {
            sources.ids().for_each(|id| _ = self.place(id, sources.get(id), heap, origin));
        } else if self.changes.is_empty() {
            return Ok(());
        }
        if self.water_revision() != water_revision {
            self.water_top = self.water().map(|sheet| sheet.swept.max.y).fold(f32::MIN, f32::max);
        }
        self.flag_arrivals();
        self.build_trees();
        self.upload(commands)
    }

    /// Uploads the BVHs' roots and the map of moving sources, which covers `region`, where the particles are.
    pub(in crate::collision) fn upload_scene(&self, commands: &mut Commands<'_>, region: Aabb) {
        let moving = self.moving.iter().filter_map(|&index| self.get(index));
        let rotation_margin = moving.clone().map(|placed| placed.rotation_margin).fold(0.0, f32::max);
        let any_deformed = self.moving.iter().any(|&index| self.table[index].flags & SOURCE_DEFORMED != 0).into();
        let mut scene = bvh::Scene { rotation_margin, any_deformed, water_top: self.water_top, ..self.trees.scene() };
        map_motion(&mut scene, region, moving.map(|placed| placed.swept));
        commands.write(&self.scene, 0, &[scene]);
    }

    fn place(
        &mut self,
        id: SourceId,
        record: Option<&Record>,
        heap: (&GeometryHeap, &Deformers),
        origin: DVec3,
    ) -> Change {
        let index = id.index();
        if self.placed.len() <= index {
            self.placed.resize_with(index + 1, || None);
            self.table.resize(index + 1, geometry::Source::default());
        }
        let record = record.filter(|record| !record.bounds().is_empty());
        let (after, entry) = record.map(|record| describe(id, record, heap, origin)).unzip();
        let before = std::mem::replace(&mut self.placed[index], after);
        let (before, after) = (before.as_ref(), self.placed[index].as_ref());
        self.table[index] = entry.unwrap_or_default();
        self.touched.push(index);

        if let Some(after) = after {
            if after.presence.moving { &mut self.moving } else { &mut self.resting }.push(index);
        }
        self.resting_changed |= before.into_iter().chain(after).any(Placed::is_resting);
        let lacks_triangles =
            |placed: Option<&Placed>| usize::from(placed.is_some_and(|placed| !placed.has_triangles()));
        self.field_only = self.field_only + lacks_triangles(after) - lacks_triangles(before);
        self.count = self.count + usize::from(after.is_some()) - usize::from(before.is_some());
        let is_water = after.is_some_and(|placed| placed.presence.surface == Surface::Water);
        let was_water = if is_water { !self.water.0.insert(index) } else { self.water.0.remove(&index) };
        self.water.1 += u64::from(was_water || is_water);
        if after.is_some_and(|placed| placed.mesh.is_some() && !placed.is_uploaded()) {
            self.stood_in_for.insert(index);
        } else {
            self.stood_in_for.remove(&index);
        }

        let version = |placed: Option<&Placed>| placed.map(|placed| (placed.id, placed.revision));
        Change {
            index,
            before: before.map(|placed| placed.presence),
            after: after.map(|placed| placed.presence),
            displaced: version(before) != version(after),
        }
    }

    fn flag_arrivals(&mut self) {
        for index in self.arrived.drain(..) {
            self.table[index].flags &= !SOURCE_ARRIVED;
            self.touched.push(index);
        }
        self.arrived.extend(self.changes.iter().filter(|change| change.is_arrival()).map(|change| change.index));
        self.arrived.iter().for_each(|&index| self.table[index].flags |= SOURCE_ARRIVED);
    }

    /// Rebuilds the top-level BVHs that are out of date.
    fn build_trees(&mut self) {
        if std::mem::take(&mut self.resting_changed) || self.has_new_origin {
            keep_distinct(&mut self.resting, |index| self.placed[index].as_ref().is_some_and(Placed::is_resting));
            let still = self.trees.len(Tree::Still);
            if self.has_new_origin || self.resting.len() >= FEWEST_WORTH_A_REBUILD.max(still / 8) {
                for index in self.resting.drain(..) {
                    self.placed[index].iter_mut().for_each(|placed| placed.loose = false);
                    self.table[index].flags &= !SOURCE_LOOSE;
                    self.touched.push(index);
                }
                self.trees.build(Tree::Still, self.placed.iter().flatten().filter(|placed| !placed.loose).map(leaf));
            }
            self.trees.build(Tree::Resting, self.resting.iter().flat_map(|&index| &self.placed[index]).map(leaf));
        }
        keep_distinct(&mut self.moving, |index| self.placed[index].as_ref().is_some_and(|it| it.presence.moving));
        self.trees.build(Tree::Moving, self.moving.iter().flat_map(|&index| &self.placed[index]).map(leaf));
    }

    fn upload(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        keep_distinct(&mut self.touched, |_| true);
        commands.mirror_changes(&mut self.sources, &self.table, &self.touched)?;
        self.touched.clear();
        self.trees.upload(commands)
    }
}

fn leaf(placed: &Placed) -> Leaf {
    (placed.id.index() as u32, placed.swept)
}

fn keep_distinct(indices: &mut Vec<usize>, wanted: impl Fn(usize) -> bool) {
    indices.retain(|&index| wanted(index));
    indices.sort_unstable();
    indices.dedup();
}
