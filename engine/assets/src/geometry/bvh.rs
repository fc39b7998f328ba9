//! A binary bounding-volume hierarchy (BVH), laid out for stackless traversal.
//!
//! obvhs builds the tree (Meister and Bittner, "Parallel Locally-Ordered Clustering for Bounding Volume Hierarchy
//! Construction", 2018). The skip links are from Smits, "Efficiency Issues for Ray Tracing", 1998.

use std::cell::Cell;
use std::ops::Range;
use std::time::Duration;

use glam::{DVec3, Vec3, Vec4};
use obvhs::BvhBuildParams;
use obvhs::bvh2::builder::build_bvh2;

use crate::Aabb;

/// The builder compares surface areas, which stay finite for coordinates up to this.
pub(crate) const MAX_COORDINATE: f32 = 1e12;

/// One node of a [`Bvh`]. An inner node's children are the next node and that node's `skip`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BvhNode {
    /// Holds every primitive of the subtree.
    pub bounds: Aabb,
    /// The node to visit when this subtree is missed; the node count ends the traversal. A leaf's is its own index + 1.
    pub skip: u32,
    /// Where the subtree's primitives start in [`Bvh::order`].
    pub first: u32,
    /// How many primitives the whole subtree has.
    pub count: u32,
}

impl BvhNode {
    pub(crate) fn range(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

/// A binary BVH in depth-first order. The same input always gives the same tree.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    nodes: Vec<BvhNode>,
    order: Vec<u32>,
    /// The primitives' own boxes, in leaf order.
    boxes: Vec<Aabb>,
}

impl Bvh {
    /// Builds a tree with at most `max_leaf` primitives in a leaf. No boxes give no nodes.
    pub fn build(boxes: &[Aabb], max_leaf: u32) -> Self {
        if boxes.is_empty() {
            return Self::default();
        }
        let tidy = |bounds: Aabb| if bounds.is_empty() { Aabb::EMPTY } else { bounds };
        let finite = |corner: Vec3| corner.clamp(Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE)).into();
        let proxies: Vec<_> = boxes
            .iter()
            .map(|&bounds| if bounds.is_empty() { Aabb::new(Vec3::ZERO, Vec3::ZERO) } else { bounds })
            .map(|bounds| obvhs::aabb::Aabb::new(finite(bounds.min), finite(bounds.max)))
            .collect();
        let parameters = BvhBuildParams { max_prims_per_leaf: max_leaf, ..BvhBuildParams::very_fast_build() };
        let tree = build_bvh2(&proxies, parameters, &mut Duration::default());

        let mut bvh = Self::default();
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            let node = &tree.nodes[index];
            let start = node.first_index as usize;
            let (first, count) = (bvh.order.len() as u32, node.prim_count);
            bvh.nodes.push(BvhNode { bounds: Aabb::EMPTY, skip: bvh.nodes.len() as u32 + 1, first, count });
            if node.is_leaf() {
                bvh.order.extend(&tree.primitive_indices[start..start + count as usize]);
            } else {
                pending.extend([start + 1, start]);
            }
        }
        bvh.boxes = bvh.order.iter().map(|&primitive| tidy(boxes[primitive as usize])).collect();
        bvh.gather_subtrees();
        bvh
    }

    /// Rebuilds it by midpoint splits, with one box in each leaf. That is several times faster than [`Self::build`],
    /// and reuses its memory. Each leaf is an id and a box, and [`Self::order`] then holds the ids.
    pub fn rebuild_by_midpoints(&mut self, leaves: &mut [(u32, Aabb)]) {
        self.nodes.clear();
        self.order.clear();
        self.boxes.clear();
        if !leaves.is_empty() {
            self.split_at_middles(leaves);
        }
        self.gather_subtrees();
    }

    /// Size counts as a fourth axis, so that a few vast boxes do not swell every node (Vinkler, Bittner and Havran, 2017).
    fn split_at_middles(&mut self, leaves: &mut [(u32, Aabb)]) {
        let (skip, first) = (self.nodes.len() as u32 + 1, self.order.len() as u32);
        self.nodes.push(BvhNode { bounds: Aabb::EMPTY, skip, first, count: (leaves.len() == 1).into() });
        if let [(number, bounds)] = *leaves {
            self.order.push(number);
            return self.boxes.push(bounds);
        }
        let key = |(_, bounds): &(u32, Aabb)| bounds.centre().extend(bounds.size().max_element());
        let (low, high) =
            (leaves.iter().map(key)).fold((Vec4::MAX, Vec4::MIN), |ends, key| (ends.0.min(key), ends.1.max(key)));
        let axis = (high - low).max_position();
        let (middle, mut below) = (low[axis].midpoint(high[axis]), 0);
        for index in 0..leaves.len() {
            if key(&leaves[index])[axis] < middle {
                leaves.swap(index, below);
                below += 1;
            }
        }
        let (lower, upper) = leaves.split_at_mut(if below == 0 { leaves.len() / 2 } else { below });
        self.split_at_middles(lower);
        self.split_at_middles(upper);
    }

    /// Fills in each node's bounds, count and skip link, bottom-up: children follow their parent, so that is backwards.
    fn gather_subtrees(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let node = self.nodes[index];
            self.nodes[index] = if node.count > 0 {
                BvhNode { bounds: self.boxes[node.range()].iter().copied().fold(Aabb::EMPTY, Aabb::union), ..node }
            } else {
                let left = self.nodes[index + 1];
                let right = self.nodes[left.skip as usize];
                let bounds = left.bounds.union(right.bounds);
                BvhNode { bounds, skip: right.skip, first: node.first, count: left.count + right.count }
            };
        }
    }

    /// The nodes, root first.
    pub fn nodes(&self) -> &[BvhNode] {
        &self.nodes
    }

    /// The primitives' indices in the input, in the order in which the leaves hold them.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The input indices of exactly those primitives whose boxes overlap `region`.
    pub fn overlapping(&self, region: Aabb) -> impl Iterator<Item = u32> {
        self.search(move |bounds| bounds.overlaps(region)).map(|slot| self.order[slot])
    }

    /// Ray traversal: the indices into [`Self::order`] of the primitives whose boxes meet `origin + t * direction`, for
    /// `t` from zero to `limit`. The caller may lower `limit` as it finds hits.
    pub fn along(&self, origin: DVec3, direction: DVec3, limit: &Cell<f64>) -> impl Iterator<Item = usize> {
        /// Metres added to each box, so that a ray along one of its faces still enters it.
        const SKIN: f64 = 1e-6;
        let inverse = direction.recip();
        self.search(move |bounds| {
            let a = (bounds.min.as_dvec3() - SKIN - origin) * inverse;
            let b = (bounds.max.as_dvec3() + SKIN - origin) * inverse;
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(limit.get())
        })
    }

    /// The indices into [`Self::order`] of the primitives whose box, and every box above it, passes `wanted`.
    pub(crate) fn search(&self, wanted: impl Fn(Aabb) -> bool) -> impl Iterator<Item = usize> {
        let (mut index, mut leaf) = (0, 0..0);
        std::iter::from_fn(move || {
            loop {
                if let Some(slot) = leaf.find(|&slot| wanted(self.boxes[slot])) {
                    return Some(slot);
                }
                let node = self.nodes.get(index)?;
                index += 1;
                if !wanted(node.bounds) {
                    index = node.skip as usize;
                } else if node.skip as usize == index {
                    leaf = node.range();
                }
            }
        })
    }

    /// Sums a quantity over all primitives. `whole` may approximate a subtree, given its root's index; `single`
    /// evaluates one primitive, given its index in leaf order.
    pub(crate) fn sum(&self, whole: impl Fn(usize) -> Option<f32>, single: impl Fn(usize) -> f32) -> f32 {
        let (mut index, mut total) = (0, 0.0);
        while let Some(node) = self.nodes.get(index) {
            if let Some(part) = whole(index) {
                total += part;
                index = node.skip as usize;
            } else {
                index += 1;
                if node.skip as usize == index {
                    total += node.range().map(&single).sum::<f32>();
                }
            }
        }
        total
    }

    /// The tree without the descendants of the nodes that are `cut`. For each node that is kept: its index, its new
    /// `skip`, and whether it is a leaf that was not cut.
    pub(crate) fn prune(&self, cut: impl Fn(usize, &BvhNode) -> bool) -> Vec<(usize, u32, bool)> {
        let (mut kept, mut open, mut index) = (Vec::new(), Vec::<usize>::new(), 0);
        while let Some(node) = self.nodes.get(index) {
            let is_cut = cut(index, node);
            open.push(kept.len());
            kept.push((index, 0, !is_cut && node.skip as usize == index + 1));
            index = if is_cut { node.skip as usize } else { index + 1 };
            while let Some(ended) = open.pop_if(|place| self.nodes[kept[*place].0].skip as usize == index) {
                kept[ended].1 = kept.len() as u32;
            }
        }
        kept
    }

    /// The indices of a node's children, or `None` for a leaf.
    #[inline]
    pub(crate) fn children(&self, index: usize) -> Option<[usize; 2]> {
        (self.nodes[index].skip as usize != index + 1).then(|| [index + 1, self.nodes[index + 1].skip as usize])
    }

    /// The box of the primitive at an index in leaf order.
    #[inline]
    pub(crate) fn primitive_bounds(&self, slot: usize) -> Aabb {
        self.boxes[slot]
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, |root| root.bounds)
    }
}
