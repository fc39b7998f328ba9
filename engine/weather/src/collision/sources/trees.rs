//! The top-level BVHs over a view's sources: three of them, stored end to end for the shaders.
//!
//! The still BVH is seldom rebuilt. Sources that have arrived or moved since then are *loose*: they are in the resting
//! BVH, which is rebuilt when its members change, or in the moving one, which is rebuilt in every step.

use glam::UVec3;
use pluvia_assets::{Aabb, Bvh, WideBvhNode};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::sources::bvh::{NO_ROOT, Scene};
use pluvia_shaders::collision::sources::nodes::Node;

use super::heap::for_shaders;
use crate::frame::Result;

/// A source's index and its box.
pub type Leaf = (u32, Aabb);

#[derive(Clone, Copy)]
pub enum Tree {
    Still,
    Resting,
    Moving,
}

pub struct Trees {
    bvhs: [Bvh; 3],
    /// Where each tree's nodes and leaves start, and where the last one's end.
    starts: [(usize, usize); 4],
    /// The first tree that has changed since the last upload.
    first_changed: usize,
    all_nodes: Vec<Node>,
    all_leaves: Vec<u32>,
    /// Scratch, like `wide`: kept only to reuse its allocation.
    members: Vec<Leaf>,
    wide: Vec<WideBvhNode>,
    pub nodes: Buffer<Node>,
    pub leaves: Buffer<u32>,
}

impl Trees {
    pub fn new(device: &Device) -> Result<Self> {
        let (bvhs, starts, first_changed, all_nodes, all_leaves, members, wide) = Default::default();
        let (nodes, leaves) =
            (Buffer::new(device, "sources/source nodes", 0)?, Buffer::new(device, "sources/leaves", 0)?);
        Ok(Self { bvhs, starts, first_changed, all_nodes, all_leaves, members, wide, nodes, leaves })
    }

    pub fn len(&self, tree: Tree) -> usize {
        self.bvhs[tree as usize].order().len()
    }

    pub fn build(&mut self, tree: Tree, members: impl Iterator<Item = Leaf>) {
        self.members.clear();
        self.members.extend(members);
        self.bvhs[tree as usize].rebuild_by_midpoints(&mut self.members);
        self.first_changed = self.first_changed.min(tree as usize);
    }

    /// The index of each source whose box meets `region`, and whether it was found in the resting or the moving BVH.
    pub fn near(&self, region: Aabb) -> impl Iterator<Item = (usize, bool)> {
        let trees = [(Tree::Still, false), (Tree::Resting, true), (Tree::Moving, true)].into_iter();
        trees.flat_map(move |(tree, loose)| self.near_in(tree, region).map(move |index| (index, loose)))
    }

    pub fn near_in(&self, tree: Tree, region: Aabb) -> impl Iterator<Item = usize> {
        self.bvhs[tree as usize].overlapping(region).map(|index| index as usize)
    }

    pub fn upload(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        let changed = std::mem::replace(&mut self.first_changed, self.bvhs.len());
        let (kept_nodes, kept_leaves) = self.starts[changed];
        self.all_nodes.truncate(kept_nodes);
        self.all_leaves.truncate(kept_leaves);
        for (tree, bvh) in self.bvhs.iter().enumerate().skip(changed) {
            let (first_node, first_leaf) = self.starts[tree];
            bvh.widen(&mut self.wide);
            self.all_nodes.extend(self.wide.iter().map(|node| for_shaders(node, first_node, first_leaf)));
            self.all_leaves.extend(bvh.order());
            self.starts[tree + 1] = (self.all_nodes.len(), self.all_leaves.len());
        }
        commands.mirror(&mut self.nodes, &self.all_nodes, kept_nodes)?;
        Ok(commands.mirror(&mut self.leaves, &self.all_leaves, kept_leaves)?)
    }

    /// The fields of the shaders' `Scene` that describe the BVHs.
    pub fn scene(&self) -> Scene {
        let root = |tree: usize| if self.bvhs[tree].order().is_empty() { NO_ROOT } else { self.starts[tree].0 as u32 };
        let tops = self.bvhs.iter().filter_map(|bvh| bvh.nodes().first()).map(|root| root.bounds.max.y);
        Scene {
            roots: UVec3::from_array(std::array::from_fn(root)),
            top: tops.fold(f32::MIN, f32::max),
            still_leaves: self.len(Tree::Still) as u32,
            ..Scene::default()
        }
    }
}
