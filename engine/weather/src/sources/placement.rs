//! The sources as one view's shaders see them: measured from its origin, under two trees.
//!
//! The still tree is built seldom. Sources that have moved or arrived since then are in the small loose tree, which is
//! built again whenever one of them changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DMat3, DVec3, UVec2, Vec3};
use pluvia_assets::internal::Bvh;
use pluvia_assets::{Aabb, Mesh, Surface};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::sources::geometry::{self, Node, SOURCE_LOOSE, SOURCE_MOVED, SOURCE_MOVING, SOURCE_WATER};
use pluvia_shaders::sources::trace::{self, ROUNDING, SKIN};

use super::heap::flatten;
use super::motion::map_motion;
use super::registry::Record;
use super::{GeometryHeap, SourceId, Sources};
use crate::Result;
use crate::camera::rows;
use crate::tiers::FieldSet;

/// The still tree is rebuilt when this many sources, and an eighth of all, are loose but not moving.
const FEWEST_WORTH_A_REBUILD: usize = 32;

/// Covers a turn of 50° in one step.
const MOST_VEER: f64 = 2.0;

/// What the masks need to know of a source.
#[derive(Clone, Copy)]
pub struct Presence {
    pub bounds: Aabb,
    pub surface: Surface,
    pub moving: bool,
}

pub struct Placed {
    pub id: SourceId,
    pub presence: Presence,
    pub scene_from_mesh: DAffine3,
    /// The same at the start of the step.
    pub earlier: DAffine3,
    /// The mesh and where its triangles start in the heap, unless the source has none.
    pub mesh: Option<(Arc<Mesh>, u32)>,
    pub fields: Arc<FieldSet>,
    /// All that it touches during the step.
    swept: Aabb,
    /// A step is straight in the source's frame, and so curves in the scene if that turns or scales. It strays by at most
    /// this share of its own length and the source's travel: k / 4(1 − k), for k the norm of I − M⁻¹.
    veer: f32,
    revision: u64,
    loose: bool,
}

/// What happened to one source in this step.
pub struct Change {
    pub index: usize,
    pub before: Option<Presence>,
    pub after: Option<Presence>,
    /// Whether its surface is elsewhere, and not only its state.
    pub displaced: bool,
}

struct Tree {
    bvh: Bvh,
    members: Vec<usize>,
}

pub struct Placement {
    origin: Option<DVec3>,
    placed: Vec<Option<Placed>>,
    table: Vec<geometry::Source>,
    still: Tree,
    loose: Tree,
    field_only: usize,
    /// The sources that are water, and how many times any of them has changed.
    water: (BTreeSet<usize>, u64),
    changes: Vec<Change>,
    renewed: bool,
    sources: Buffer<geometry::Source>,
    nodes: Buffer<Node>,
    scene: Buffer<trace::Scene>,
}

impl Placement {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            origin: None,
            placed: vec![],
            table: vec![],
            still: Tree::over(vec![], &[]),
            loose: Tree::over(vec![], &[]),
            field_only: 0,
            water: Default::default(),
            changes: vec![],
            renewed: true,
            sources: Buffer::new(device, "sources/table", 0)?,
            nodes: Buffer::new(device, "sources/source nodes", 0)?,
            scene: Buffer::new(device, "sources/scene", 1)?,
        })
    }

    /// What changed in this step, or `None` if everything did.
    pub fn changes(&self) -> Option<&[Change]> {
        (!self.renewed).then_some(&self.changes)
    }

    pub fn get(&self, index: usize) -> Option<&Placed> {
        self.placed.get(index)?.as_ref()
    }

    /// The sources whose boxes meet `region`.
    pub fn near(&self, region: Aabb) -> impl Iterator<Item = &Placed> {
        let still = self.still.near(region).filter_map(|index| self.get(index)).filter(|placed| !placed.loose);
        still.chain(self.loose.near(region).filter_map(|index| self.get(index)))
    }

    pub fn water(&self) -> impl Iterator<Item = &Placed> {
        self.water.0.iter().filter_map(|&index| self.get(index))
    }

    pub fn water_revision(&self) -> u64 {
        self.water.1
    }

    pub fn has_field_only_sources(&self) -> bool {
        self.field_only > 0
    }

    pub fn geometry<'a>(&'a self, heap: &'a GeometryHeap) -> geometry::Resources<'a> {
        geometry::Resources { triangles: &heap.triangles, sources: &self.sources }
    }

    pub fn trace<'a>(&'a self, heap: &'a GeometryHeap) -> trace::Resources<'a> {
        trace::Resources { mesh_nodes: &heap.nodes, source_nodes: &self.nodes, scene: &self.scene }
    }

    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        sources: &Sources,
        heap: &GeometryHeap,
        origin: DVec3,
    ) -> Result<()> {
        self.changes.clear();
        self.renewed = self.origin.replace(origin) != Some(origin);
        if self.renewed {
            (self.placed, self.loose.members, self.field_only, self.water.0) = Default::default();
            sources.ids().for_each(|id| self.place(id, sources.get(id), heap, origin));
        } else {
            sources.changed().iter().for_each(|&id| self.place(id, sources.get(id), heap, origin));
        }
        if !self.renewed && self.changes.is_empty() {
            return Ok(());
        }

        let mut loose = std::mem::take(&mut self.loose.members);
        loose.retain(|&index| self.get(index).is_some());
        loose.sort_unstable();
        loose.dedup();
        let at_rest =
            loose.iter().filter_map(|&index| self.get(index)).filter(|placed| !placed.presence.moving).count();
        let replant = self.renewed || at_rest >= FEWEST_WORTH_A_REBUILD.max(self.still.members.len() / 8);
        if replant {
            let mut still = vec![];
            for placed in self.placed.iter_mut().flatten().filter(|placed| !placed.presence.moving) {
                placed.loose = false;
                self.table[placed.id.index()].flags &= !SOURCE_LOOSE;
                still.push(placed.id.index());
            }
            self.still = Tree::over(still, &self.placed);
            loose.retain(|&index| self.get(index).is_some_and(|placed| placed.loose));
        }
        self.loose = Tree::over(loose, &self.placed);
        self.upload(commands, replant)
    }

    /// Uploads what the step's traces need beside the trees. Particles stay within `region`.
    pub fn upload_scene(&self, commands: &mut Commands<'_>, region: Aabb) {
        let still_nodes = self.still.bvh.nodes().len() as u32;
        let top = [&self.still, &self.loose]
            .into_iter()
            .filter_map(|tree| tree.bvh.nodes().first())
            .map(|root| root.bounds.max.y)
            .fold(f32::MIN, f32::max);
        let mut scene = trace::Scene {
            top,
            still_nodes,
            nodes: still_nodes + self.loose.bvh.nodes().len() as u32,
            ..Default::default()
        };
        let loose = self.loose.members.iter().filter_map(|&index| self.get(index));
        scene.veer = loose.clone().map(|placed| placed.veer).fold(0.0, f32::max);
        map_motion(&mut scene, region, loose.filter(|placed| placed.presence.moving).map(|placed| placed.swept));
        commands.write(&self.scene, 0, &[scene]);
    }

    fn place(&mut self, id: SourceId, record: Option<&Record>, heap: &GeometryHeap, origin: DVec3) {
        let index = id.index();
        if self.placed.len() <= index {
            self.placed.resize_with(index + 1, || None);
            self.table.resize(index + 1, geometry::Source::default());
        }
        let before = self.placed[index].take();
        let (after, entry) = record
            .filter(|record| !record.bounds().is_empty())
            .map(|record| describe(id, record, heap, origin))
            .unzip();
        self.table[index] = entry.unwrap_or_default();
        let lacks_triangles =
            |placed: &Option<Placed>| usize::from(placed.as_ref().is_some_and(|placed| placed.mesh.is_none()));
        self.field_only = self.field_only + lacks_triangles(&after) - lacks_triangles(&before);
        self.loose.members.push(index);
        let is_water = after.as_ref().is_some_and(|placed| placed.presence.surface == Surface::Water);
        self.water.1 += u64::from(self.water.0.remove(&index) || is_water);
        self.water.0.extend(is_water.then_some(index));
        let version = |placed: &Option<Placed>| placed.as_ref().map(|placed| (placed.id, placed.revision));
        let displaced = version(&before) != version(&after);
        self.changes.push(Change {
            index,
            before: before.map(|placed| placed.presence),
            after: after.as_ref().map(|placed| placed.presence),
            displaced,
        });
        self.placed[index] = after;
    }

    fn upload(&mut self, commands: &mut Commands<'_>, replanted: bool) -> Result<()> {
        if self.sources.reserve(self.table.len())? || replanted {
            commands.write(&self.sources, 0, &self.table);
        } else {
            let mut indices: Vec<_> = self.changes.iter().map(|change| change.index).collect();
            indices.sort_unstable();
            indices.dedup();
            commands.scatter(&self.sources, indices.iter().map(|&index| (index, &self.table[index..=index])));
        }
        let split = self.still.bvh.nodes().len();
        let whole = self.nodes.reserve(split + self.loose.bvh.nodes().len())? || replanted;
        let still = whole.then(|| self.still.nodes(0)).into_iter().flatten();
        let nodes: Vec<_> = still.chain(self.loose.nodes(split)).collect();
        commands.write(&self.nodes, if whole { 0 } else { split }, &nodes);
        Ok(())
    }
}

impl Tree {
    fn over(members: Vec<usize>, placed: &[Option<Placed>]) -> Self {
        let boxes: Vec<_> = members.iter().flat_map(|&index| &placed[index]).map(|placed| placed.swept).collect();
        Self { bvh: Bvh::build(&boxes, 1), members }
    }

    fn near(&self, region: Aabb) -> impl Iterator<Item = usize> {
        self.bvh.overlapping(region).map(|member| self.members[member as usize])
    }

    fn nodes(&self, first: usize) -> impl Iterator<Item = Node> {
        flatten(&self.bvh, first, |leaf| self.members[self.bvh.order()[leaf.first as usize] as usize] as u32 + 1)
    }
}

fn describe(id: SourceId, record: &Record, heap: &GeometryHeap, origin: DVec3) -> (Placed, geometry::Source) {
    let in_scene = |pose: DAffine3| DAffine3 { translation: pose.translation - origin, ..pose };
    let scene_from_mesh = in_scene(record.pose);
    let mesh_from_scene = scene_from_mesh.inverse();
    let exact = record.bounds().transformed(scene_from_mesh.as_affine3a());
    let extent = exact.min.abs().max(exact.max.abs()).max(scene_from_mesh.translation.abs().as_vec3()).max_element();
    let skin = 2.0 * (SKIN + ROUNDING * extent);
    let bounds = exact.grown(skin);

    let (mut swept, mut carry, mut veer) = (bounds, Affine3A::IDENTITY, 0.0);
    if let Some(earlier) = record.moved_from.map(in_scene) {
        let earlier_from_now = (earlier * mesh_from_scene).matrix3;
        let turn = (DMat3::IDENTITY - earlier_from_now).to_cols_array().map(|entry| entry * entry).iter().sum::<f64>();
        veer = (0.25 * turn.sqrt() / (1.0 - turn.sqrt()).max(0.0)).min(MOST_VEER) as f32;
        let reach = record.bounds().min.abs().max(record.bounds().max.abs()).as_dvec3();
        let travel = ((scene_from_mesh.matrix3 - earlier.matrix3).abs() * reach).length()
            + scene_from_mesh.translation.distance(earlier.translation);
        swept = bounds.union(record.bounds().transformed(earlier.as_affine3a())).grown(skin + veer * travel as f32);
        carry = (scene_from_mesh * earlier.inverse()).as_affine3a();
    }

    let span = record.shape.as_ref().map(|(hash, _)| heap.span(hash)).unwrap_or_default();
    let flag = |set: bool, flag: u32| if set { flag } else { 0 };
    let entry = geometry::Source {
        scene_from_mesh: rows(scene_from_mesh.as_affine3a()),
        mesh_from_scene: rows(mesh_from_scene.as_affine3a()),
        carry: rows(carry),
        margin: skin * Vec3::from_array(std::array::from_fn(|axis| mesh_from_scene.matrix3.row(axis).length() as f32)),
        flags: SOURCE_LOOSE
            | record.traits
            | flag(record.last_moved.is_some(), SOURCE_MOVING)
            | flag(record.surface == Surface::Water, SOURCE_WATER)
            | flag(record.moved_from.is_some(), SOURCE_MOVED),
        first_node: span.nodes.start as u32,
        end_node: span.nodes.end as u32,
        id: UVec2::new(id.to_bits() as u32, (id.to_bits() >> 32) as u32),
    };
    let placed = Placed {
        id,
        presence: Presence { bounds, surface: record.surface, moving: record.last_moved.is_some() },
        scene_from_mesh,
        earlier: record.moved_from.map_or(scene_from_mesh, in_scene),
        mesh: record.shape.as_ref().map(|(_, mesh)| (mesh.clone(), span.triangles.start as u32)),
        fields: record.fields.clone(),
        swept,
        veer,
        revision: record.revision,
        loose: true,
    };
    (placed, entry)
}
