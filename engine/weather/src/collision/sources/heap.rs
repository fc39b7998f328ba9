//! The triangles and the 8-wide BVH of every distinct mesh, in two GPU buffers.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Pod;
use pluvia_assets::WideBvhNode;
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::sources::bvh::MOST_LEVELS;
use pluvia_shaders::collision::sources::geometry::{NODE_HAS_LEAVES, Node, Triangle};

use super::Sources;
use super::ranges::Ranges;
use super::shape::MeshHash;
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

    /// Uploads new meshes, and frees those that no source uses any more.
    pub fn update(&mut self, commands: &mut Commands<'_>, sources: &mut Sources) -> Result<()> {
        let mut changed = std::mem::take(&mut sources.changed_shapes);
        let (mut nodes, mut triangles) = (vec![], Vec::<(_, &[Triangle])>::new());
        if std::mem::take(&mut self.is_new) {
            // Node zero is an empty BVH, for sources that have no triangles.
            nodes.push((self.node_ranges.take(1).start, vec![Node::default()]));
            changed.extend(sources.shapes().keys());
            changed.sort_unstable();
        }
        for gone in changed.iter().filter(|&hash| !sources.shapes().contains_key(hash)) {
            if let Some(span) = self.spans.remove(gone) {
                self.node_ranges.give_back(span.nodes);
                self.triangle_ranges.give_back(span.triangles);
            }
        }
        for (hash, shape) in changed.iter().filter_map(|hash| sources.shapes().get_key_value(hash)) {
            self.spans.entry(*hash).or_insert_with(|| {
                let mesh = &shape.mesh;
                let span = Span {
                    nodes: self.node_ranges.take(mesh.wide_bvh().len()),
                    triangles: self.triangle_ranges.take(mesh.triangles().len()),
                };
                nodes.push((span.nodes.start, mesh.wide_bvh().iter().map(|node| for_shaders(node, 0, 0)).collect()));
                triangles.push((span.triangles.start, bytemuck::cast_slice(mesh.triangles())));
                span
            });
        }
        grow_and_write(commands, &mut self.nodes, self.node_ranges.end(), &nodes)?;
        grow_and_write(commands, &mut self.triangles, self.triangle_ranges.end(), &triangles)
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

fn grow_and_write<T: Pod>(
    commands: &mut Commands<'_>,
    buffer: &mut Buffer<T>,
    len: usize,
    runs: &[(usize, impl AsRef<[T]>)],
) -> Result<()> {
    let old = buffer.clone();
    if buffer.reserve(len)? {
        commands.copy(&old, buffer, old.capacity());
    }
    commands.scatter(buffer, runs.iter().map(|(first, values)| (*first, values.as_ref())));
    Ok(())
}
