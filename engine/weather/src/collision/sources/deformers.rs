//! Brings the deforming sources' triangles and BVHs in the heap up to date, in compute.
//!
//! Vertices pass through one buffer: they are uploaded to it, skinned into it, or gathered from the host's. Each source
//! keeps its triangles twice, as they are at the start and at the end of a step, so that drops meet them in between.

use std::collections::HashMap;
use std::ops::Range;

use glam::{UVec4, Vec3};
use pluvia_assets::{DeformingMesh, Influences, MeshPose};
use pluvia_gpu::{Buffer, Commands, Device, Receipt};
use pluvia_shaders::collision::deform::gather::{self, GATHERED_AT_ONCE};
use pluvia_shaders::collision::deform::refit::{self, NODE_THREADS};
use pluvia_shaders::collision::deform::skin::{self, Bone, RestVertex};
use pluvia_shaders::collision::deform::tasks::{self, Deformer, Task, Tasks};

use super::deformation::{Deformation, HostVertices, Vertices};
use super::heap::{GeometryHeap, Span, for_shaders, grow};
use super::{Ranges, Sources};
use crate::frame::{Error, Result, SourceId, groups_for, rows};

/// The triangles of a box.
pub const BOX_TRIANGLES: usize = 12;

/// Where one deforming source is.
pub struct Slot {
    /// Its triangles are those of its bounding box, and then its own in two poses.
    pub span: Span,
    topology: Range<usize>,
    rest: Range<usize>,
    /// The first triangle of its latest pose, and of the one before.
    pub poses: [usize; 2],
}

pub struct Deformers {
    slots: HashMap<SourceId, Slot>,
    vertices: Buffer<f32>,
    topology: Buffer<u32>,
    topology_ranges: Ranges,
    rest: Buffer<RestVertex>,
    rest_ranges: Ranges,
    table: Buffer<Deformer>,
    tasks: Buffer<Task>,
    bones: Buffer<Bone>,
    /// Tells whether the commands that gathered this step's vertices were submitted.
    gathered: Option<Receipt>,
    is_new: bool,
}

impl Deformers {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            slots: HashMap::new(),
            vertices: Buffer::new(device, "sources/vertices", 0)?,
            topology: Buffer::new(device, "sources/topology", 0)?,
            topology_ranges: Ranges::default(),
            rest: Buffer::new(device, "sources/rest poses", 0)?,
            rest_ranges: Ranges::default(),
            table: Buffer::new(device, "sources/deformers", 0)?,
            tasks: Buffer::new(device, "sources/refits", 0)?,
            bones: Buffer::new(device, "sources/bones", 0)?,
            gathered: None,
            is_new: true,
        })
    }

    pub(super) fn slot(&self, id: SourceId) -> Option<&Slot> {
        self.slots.get(&id)
    }

    /// Whether the next step reads vertices that were gathered.
    pub fn has_gathered(&self) -> bool {
        self.gathered.is_some()
    }

    /// Copies positions out of the host's buffers, for the next step.
    pub fn gather(
        &mut self,
        commands: &mut Commands<'_>,
        sources: &mut Sources,
        all: &[HostVertices<'_>],
    ) -> Result<()> {
        let run = |(index, given): (usize, &HostVertices<'_>)| {
            let checked = sources.deformation(given.source).and_then(|it| given.check(&it.mesh).map(|()| &it.range));
            let range = checked.map_err(|cause| Error::InList { index, cause: cause.into() })?;
            Ok(UVec4::from([given.first, given.stride, range.start, range.len()].map(|number| number as u32)))
        };
        let runs = all.iter().enumerate().map(run).collect::<Result<Vec<_>>>()?;
        self.gathered = self.gathered.take().or_else(|| Some(commands.receipt()));
        grow(commands, &mut self.vertices, 3 * sources.vertex_room())?;
        for (batch, runs) in all.chunks(GATHERED_AT_ONCE as usize).zip(runs.chunks(GATHERED_AT_ONCE as usize)) {
            let hosts = std::array::from_fn(|index| batch[index % batch.len()].buffer);
            let [x, y, _] = groups_for(runs.iter().map(|run| run.w).max().unwrap_or(0));
            commands
                .pass(gather::Bindings { hosts, vertices: &self.vertices })
                .constants(gather::Constants { runs: std::array::from_fn(|index| runs[index % runs.len()]) })
                .dispatch_groups([x, y, runs.len() as u32]);
        }
        commands.status()?;
        all.iter().try_for_each(|given| sources.deform(given.source, given.bounds, Vertices::Gathered))
    }

    /// Refits each source that has a new pose, and frees those that were removed.
    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        sources: &mut Sources,
        heap: &mut GeometryHeap,
    ) -> Result<()> {
        if self.gathered.take().is_some_and(|receipt| receipt.was_discarded()) {
            // The buffer may have been replaced by one whose contents never came, which does no harm: it is scratch.
            sources.forget_gathered_vertices();
        }
        for id in sources.changed().iter().filter(|&&id| sources.get(id).is_none()) {
            if let Some(slot) = self.slots.remove(id) {
                heap.give_back(slot.span);
                self.topology_ranges.give_back(slot.topology);
                self.rest_ranges.give_back(slot.rest);
            }
        }
        let (all, is_new) = (self.is_new.then(|| sources.ids().collect::<Vec<_>>()), std::mem::take(&mut self.is_new));
        let listed = all.as_deref().unwrap_or(sources.changed()).iter();
        let deforming = listed.filter_map(|&id| Some((id, sources.get(id)?.deformation.as_deref()?)));
        let posed: Vec<_> = deforming.filter(|(_, deformation)| is_new || deformation.is_new_pose).collect();
        if posed.is_empty() {
            return Ok(());
        }
        grow(commands, &mut self.vertices, 3 * sources.vertex_room())?;
        for &(id, deformation) in &posed {
            match self.slots.get_mut(&id) {
                Some(slot) if deformation.swept_from.is_some() => slot.poses = [slot.other_pose(), slot.poses[0]],
                Some(slot) => slot.poses[1] = slot.poses[0],
                None => self.admit(commands, heap, id, &deformation.mesh)?,
            }
        }
        self.refit(commands, heap, &posed)
    }

    /// Uploads what stays the same of a source: its BVH's shape, its indices and its weights.
    fn admit(
        &mut self,
        commands: &mut Commands<'_>,
        heap: &mut GeometryHeap,
        id: SourceId,
        mesh: &DeformingMesh,
    ) -> Result<()> {
        let words = [mesh.indices().as_flattened(), &mesh.levels().concat()].concat();
        let span = heap.take(mesh.wide_bvh().len(), BOX_TRIANGLES + 2 * mesh.indices().len());
        let (topology, rest) = (self.topology_ranges.take(words.len()), self.rest_ranges.take(mesh.influences().len()));
        heap.grow(commands)?;
        grow(commands, &mut self.topology, self.topology_ranges.end())?;
        grow(commands, &mut self.rest, self.rest_ranges.end())?;
        let nodes: Vec<_> = mesh.wide_bvh().iter().map(|node| for_shaders(node, 0, 0)).collect();
        commands.write(&heap.nodes, span.nodes.start, &nodes);
        commands.write(&self.topology, topology.start, &words);
        let weighted: Vec<_> = mesh.positions().iter().zip(mesh.influences()).map(rest_vertex).collect();
        commands.write(&self.rest, rest.start, &weighted);
        self.slots.insert(id, Slot { poses: [span.triangles.start + BOX_TRIANGLES; 2], span, topology, rest });
        Ok(())
    }

    fn refit(
        &mut self,
        commands: &mut Commands<'_>,
        heap: &GeometryHeap,
        posed: &[(SourceId, &Deformation)],
    ) -> Result<()> {
        let (mut table, mut bones, mut positions) = (vec![], vec![], vec![]);
        // The first list is of the vertices to skin, and the others are of the nodes of each level.
        let mut lists = vec![TaskList::default()];
        for (number, &(id, Deformation { mesh, range, vertices, bounds, .. })) in (0..).zip(posed) {
            let slot = &self.slots[&id];
            table.push(Deformer {
                low: bounds.min,
                high: bounds.max,
                first_vertex: range.start as u32,
                first_index: slot.topology.start as u32,
                first_node: slot.span.nodes.start as u32,
                first_triangle: slot.poses[0] as u32,
                first_earlier_triangle: slot.poses[1] as u32,
                first_bone: bones.len() as u32,
                first_box_triangle: slot.span.triangles.start as u32,
                ..Default::default()
            });
            match vertices {
                Vertices::Rest => positions.push((3 * range.start, mesh.positions())),
                Vertices::Posed(MeshPose::Positions(given)) => positions.push((3 * range.start, given)),
                Vertices::Posed(MeshPose::Bones(given)) => {
                    bones.extend(given[..mesh.bone_count()].iter().map(|&bone| Bone { rows: rows(bone) }));
                    lists[0].push(number, slot.rest.start, range.len());
                }
                Vertices::Gathered => {}
            }
            lists.resize_with(lists.len().max(1 + mesh.levels().len()), TaskList::default);
            let mut first = slot.topology.start + 3 * mesh.indices().len();
            for (list, level) in lists[1..].iter_mut().zip(mesh.levels()) {
                list.push(number, first, level.len());
                first += level.len();
            }
        }
        commands.scatter(&self.vertices, positions.iter().map(|&(first, at)| (first, bytemuck::cast_slice(at))));
        commands.mirror(&mut self.table, &table, 0)?;
        commands.mirror(&mut self.bones, &bones, 0)?;
        commands.mirror(&mut self.tasks, &lists.iter().flat_map(|list| &list.tasks).copied().collect::<Vec<_>>(), 0)?;

        let Self { vertices, topology, rest, bones, .. } = &*self;
        let (tasks, mut end) = (tasks::Resources { deformers: &self.table, all_tasks: &self.tasks }, 0);
        for (number, list) in lists.iter().enumerate() {
            let first = end;
            end += list.tasks.len() as u32;
            let run = Tasks { first, end, items: list.items };
            if number == 0 {
                let pass = commands.pass(skin::Bindings { rest, bones, vertices, tasks });
                pass.constants(skin::Constants { tasks: run }).dispatch_groups(groups_for(list.items));
            } else {
                commands
                    .pass(refit::Bindings { topology, vertices, triangles: &heap.triangles, nodes: &heap.nodes, tasks })
                    .constants(refit::Constants { tasks: run })
                    .dispatch_groups(groups_for(list.items * NODE_THREADS));
            }
        }
        Ok(())
    }
}

impl Slot {
    /// The first triangle of the copy that does not hold its latest pose.
    fn other_pose(&self) -> usize {
        let first = self.span.triangles.start + BOX_TRIANGLES;
        if self.poses[0] == first { first.midpoint(self.span.triangles.end) } else { first }
    }
}

#[derive(Default)]
struct TaskList {
    tasks: Vec<Task>,
    items: u32,
}

impl TaskList {
    fn push(&mut self, deformer: u32, first: usize, count: usize) {
        self.tasks.push(Task { deformer, first: first as u32, start: self.items });
        self.items += count as u32;
    }
}

fn rest_vertex((&position, influences): (&Vec3, &Influences)) -> RestVertex {
    let (bones, [_, lesser @ ..]) = (influences.map(|(bone, _)| u32::from(bone)), influences.map(|(_, weight)| weight));
    let (first_bones, last_bones) = (bones[0] | bones[1] << 16, bones[2] | bones[3] << 16);
    RestVertex { position, first_bones, lesser_weights: lesser.into(), last_bones }
}
