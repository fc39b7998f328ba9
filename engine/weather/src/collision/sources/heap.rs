//! The triangles and the 8-wide BVH of every distinct mesh, in two GPU buffers.
//!
//! A step uploads only so many triangles. Until a large mesh is whole, its sources are traced against its *stand-in*: a
//! few boxes that enclose it, and so let nothing through that it would stop.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use glam::{DAffine3, DVec3, Vec3};
use pluvia_assets::{Mesh, Surface, WideBvhNode};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::sources::bvh::MOST_LEVELS;
use pluvia_shaders::collision::sources::nodes::{NODE_HAS_LEAVES, Node, Triangle};

use super::Sources;
use super::ranges::Ranges;
use super::shape::MeshHash;
use super::uploads::{self, Upload};
use crate::frame::Result;

const _: () = assert!(WideBvhNode::MOST_LEVELS <= MOST_LEVELS);

/// Where a mesh is in the heap.
#[derive(Clone, Default)]
pub struct Span {
    pub nodes: Range<usize>,
    pub triangles: Range<usize>,
}

/// Only the compute queue reads the heap, and in order, so a freed range can be reused at once.
pub struct GeometryHeap {
    pub(super) nodes: Buffer<Node>,
    pub(super) triangles: Buffer<Triangle>,
    node_ranges: Ranges,
    triangle_ranges: Ranges,
    spans: HashMap<MeshHash, Span>,
    uploads: Vec<Upload>,
    stand_ins: HashMap<MeshHash, (Arc<Mesh>, Span)>,
    is_new: bool,
}

impl GeometryHeap {
    pub fn new(device: &Device) -> Result<Self> {
        let (nodes, triangles) =
            (Buffer::new(device, "sources/mesh nodes", 0)?, Buffer::new(device, "sources/triangles", 0)?);
        let (mut node_ranges, triangle_ranges, spans, uploads, stand_ins): (Ranges, _, _, _, _) = Default::default();
        // Node zero is an empty BVH, for sources that have no triangles.
        node_ranges.take(1);
        Ok(Self { nodes, triangles, node_ranges, triangle_ranges, spans, uploads, stand_ins, is_new: true })
    }

    pub(super) fn span(&self, hash: &MeshHash) -> Span {
        self.spans.get(hash).cloned().unwrap_or_default()
    }

    /// What is traced in a mesh's place, while that is not all uploaded.
    pub(super) fn stand_in(&self, hash: &MeshHash) -> Option<&(Arc<Mesh>, Span)> {
        self.stand_ins.get(hash)
    }

    /// How many triangles are still to be uploaded.
    pub fn backlog(&self) -> usize {
        self.uploads.iter().map(|upload| upload.triangles - upload.sent).sum()
    }

    /// Uploads `budget` triangles of the new meshes, those nearest to `eyes` first, and frees the meshes that no source
    /// uses any more. The heap's first update uploads everything.
    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        sources: &mut Sources,
        eyes: &[DVec3],
        budget: usize,
    ) -> Result<()> {
        let (mut changed, is_new) = (std::mem::take(&mut sources.changed_shapes), std::mem::take(&mut self.is_new));
        if is_new {
            changed.extend(sources.shapes().keys());
            changed.sort_unstable();
        }
        self.follow_shapes(&changed, sources);
        self.follow_sources(sources, eyes);

        let mut uploads = std::mem::take(&mut self.uploads);
        let (mut nodes, mut triangles) = (Vec::from_iter(is_new.then(|| (0, vec![Node::default()]))), vec![]);
        let mut send = |mesh: &Arc<Mesh>, span: &Span, part: Range<usize>| {
            // The nodes keep pace with the triangles.
            let [start, end] = [part.start, part.end].map(|sent| sent * span.nodes.len() / span.triangles.len().max(1));
            let converted = mesh.wide_bvh()[start..end].iter().map(|node| for_shaders(node, 0, 0));
            nodes.push((span.nodes.start + start, converted.collect()));
            triangles.push((span.triangles.start + part.start, mesh.clone(), part));
        };
        let parts = uploads::advance(&mut uploads, if is_new { usize::MAX } else { budget });
        for (upload, part) in uploads.iter().zip(parts) {
            let mesh = sources.shapes()[&upload.hash].mesh.clone();
            send(&mesh, &self.spans[&upload.hash], part);
            if upload.is_done() {
                if let Some((_, span)) = self.stand_ins.remove(&upload.hash) {
                    self.give_back(span);
                    upload.sources.iter().for_each(|&id| sources.mark_replaced(id));
                }
            } else if let Some(boxes) = mesh.stand_in().filter(|_| !self.stand_ins.contains_key(&upload.hash)) {
                let span = self.take(boxes.wide_bvh().len(), boxes.triangles().len());
                send(boxes, &span, 0..span.triangles.len());
                self.stand_ins.insert(upload.hash, (boxes.clone(), span));
            }
        }
        uploads.retain(|upload| !upload.is_done());
        self.uploads = uploads;

        self.grow(commands)?;
        commands.scatter(&self.nodes, nodes.iter().map(|(first, nodes)| (*first, &nodes[..])));
        let runs = triangles.iter().map(|(first, mesh, part)| (*first, &mesh.triangles()[part.clone()]));
        commands.scatter(&self.triangles, runs.map(|(first, corners)| (first, bytemuck::cast_slice(corners))));
        Ok(())
    }

    /// Sets room aside. It is in the buffers after [`grow`](Self::grow).
    pub(super) fn take(&mut self, nodes: usize, triangles: usize) -> Span {
        Span { nodes: self.node_ranges.take(nodes), triangles: self.triangle_ranges.take(triangles) }
    }

    pub(super) fn give_back(&mut self, span: Span) {
        self.node_ranges.give_back(span.nodes);
        self.triangle_ranges.give_back(span.triangles);
    }

    pub(super) fn grow(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        grow(commands, &mut self.nodes, self.node_ranges.end())?;
        grow(commands, &mut self.triangles, self.triangle_ranges.end())
    }

    /// Frees the shapes that have gone, and starts an upload for each that has come.
    fn follow_shapes(&mut self, changed: &[MeshHash], sources: &Sources) {
        for gone in changed.iter().filter(|&hash| !sources.shapes().contains_key(hash)) {
            let spans = [self.spans.remove(gone), self.stand_ins.remove(gone).map(|(_, span)| span)];
            spans.into_iter().flatten().for_each(|span| self.give_back(span));
        }
        self.uploads.retain(|upload| self.spans.contains_key(&upload.hash));
        for (&hash, shape) in changed.iter().filter_map(|hash| sources.shapes().get_key_value(hash)) {
            if !self.spans.contains_key(&hash) {
                let span = self.take(shape.mesh.wide_bvh().len(), shape.mesh.triangles().len());
                self.uploads.push(Upload::new(hash, span.triangles.len(), shape.mesh.stand_in().is_none()));
                self.spans.insert(hash, span);
            }
        }
    }

    /// Tells each upload of the sources that wait for it.
    fn follow_sources(&mut self, sources: &Sources, eyes: &[DVec3]) {
        if self.uploads.is_empty() {
            return;
        }
        let mut waiting: HashMap<_, _> = self.uploads.iter_mut().map(|upload| (upload.hash, upload)).collect();
        for &id in sources.changed() {
            let Some(record) = sources.get(id) else { continue };
            let Some(upload) = record.shape.as_ref().and_then(|(hash, _)| waiting.get_mut(hash)) else { continue };
            let from_eye = |eye: &DVec3| (DAffine3::from_translation(-*eye) * record.pose).as_affine3a();
            let distances = eyes.iter().map(|eye| record.bounds().transformed(from_eye(eye)).distance_to(Vec3::ZERO));
            upload.distance = distances.fold(upload.distance, f32::min);
            // Boxes of water would hide what lies at its level.
            upload.is_urgent |= record.surface == Surface::Water;
            upload.sources.push(id);
        }
    }
}

/// Converts a node for the shaders, for a BVH that is stored from `first_node` and `first_leaf` on.
pub(super) fn for_shaders(node: &WideBvhNode, first_node: usize, first_leaf: usize) -> Node {
    Node {
        low: node.low,
        first: node.first + if node.has_leaves { first_leaf } else { first_node } as u32,
        size: node.size,
        children: ((1 << node.count) - 1) | if node.has_leaves { NODE_HAS_LEAVES } else { 0 },
        sides: bytemuck::cast(node.sides),
    }
}

/// Makes room for `len` elements, and keeps those that are there.
pub fn grow<T: Pod>(commands: &mut Commands<'_>, buffer: &mut Buffer<T>, len: usize) -> Result<()> {
    let old = buffer.clone();
    if buffer.reserve(len)? {
        commands.copy(&old, buffer, old.capacity());
    }
    Ok(())
}
