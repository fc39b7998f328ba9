//! Every distinct mesh's triangles and tree, in two buffers.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Pod;
use pluvia_assets::Mesh;
use pluvia_assets::internal::{Bvh, BvhNode};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::sources::geometry::{LEAF_COUNT_BITS, Node, Triangle};

use super::Sources;
use super::ranges::Ranges;
use super::shape::MeshHash;
use crate::Result;

/// Where a mesh is in the heap.
#[derive(Clone, Default)]
pub struct Span {
    pub nodes: Range<usize>,
    pub triangles: Range<usize>,
}

/// Only the compute queue reads it, and in order, so a freed range can be written again at once.
pub struct GeometryHeap {
    pub(super) nodes: Buffer<Node>,
    pub(super) triangles: Buffer<Triangle>,
    node_ranges: Ranges,
    triangle_ranges: Ranges,
    spans: HashMap<MeshHash, Span>,
    is_new: bool,
}

impl GeometryHeap {
    pub fn new(device: &Device) -> Result<Self> {
        let (nodes, triangles) =
            (Buffer::new(device, "sources/mesh nodes", 0)?, Buffer::new(device, "sources/triangles", 0)?);
        let (node_ranges, triangle_ranges, spans) = Default::default();
        Ok(Self { nodes, triangles, node_ranges, triangle_ranges, spans, is_new: true })
    }

    pub(super) fn span(&self, hash: &MeshHash) -> Span {
        self.spans.get(hash).cloned().unwrap_or_default()
    }

    /// Uploads the meshes that are new, and forgets those that no source has.
    pub fn update(&mut self, commands: &mut Commands<'_>, sources: &mut Sources) -> Result<()> {
        let mut changed = std::mem::take(&mut sources.changed_shapes);
        if std::mem::take(&mut self.is_new) {
            changed.extend(sources.shapes().keys());
            changed.sort_unstable();
        }
        for gone in changed.iter().filter(|&hash| !sources.shapes().contains_key(hash)) {
            if let Some(span) = self.spans.remove(gone) {
                self.node_ranges.give_back(span.nodes);
                self.triangle_ranges.give_back(span.triangles);
            }
        }
        let (mut nodes, mut triangles) = (vec![], vec![]);
        for (hash, shape) in changed.iter().filter_map(|hash| sources.shapes().get_key_value(hash)) {
            self.spans.entry(*hash).or_insert_with(|| {
                let mesh = &shape.mesh;
                let span = Span {
                    nodes: self.node_ranges.take(mesh.bvh().nodes().len()),
                    triangles: self.triangle_ranges.take(mesh.triangles().len()),
                };
                let leaf = |node: &BvhNode| (span.triangles.start as u32 + node.first) << LEAF_COUNT_BITS | node.count;
                nodes.push((span.nodes.start, flatten(mesh.bvh(), span.nodes.start, leaf).collect()));
                triangles.push((span.triangles.start, corners(mesh)));
                span
            });
        }
        grow_and_write(commands, &mut self.nodes, self.node_ranges.end(), &nodes)?;
        grow_and_write(commands, &mut self.triangles, self.triangle_ranges.end(), &triangles)
    }
}

/// A tree's nodes as they are stored from `first` on. `leaf` gives a leaf's items.
pub(super) fn flatten(tree: &Bvh, first: usize, leaf: impl Fn(&BvhNode) -> u32) -> impl Iterator<Item = Node> {
    (1..).zip(tree.nodes()).map(move |(next, node)| Node {
        low: node.bounds.min,
        high: node.bounds.max,
        skip: first as u32 + node.skip,
        items: if node.skip == next { leaf(node) } else { 0 },
    })
}

fn corners(mesh: &Mesh) -> Vec<Triangle> {
    mesh.triangles().iter().map(|&[a, b, c]| Triangle { a, b, c, ..Triangle::default() }).collect()
}

fn grow_and_write<T: Pod>(
    commands: &mut Commands<'_>,
    buffer: &mut Buffer<T>,
    len: usize,
    runs: &[(usize, Vec<T>)],
) -> Result<()> {
    let old = buffer.clone();
    if buffer.reserve(len)? {
        commands.copy(&old, buffer, old.capacity());
    }
    commands.scatter(buffer, runs.iter().map(|(first, values)| (*first, values.as_slice())));
    Ok(())
}
