//! An 8-wide BVH with quantised boxes, for the GPU, where a ray's cost is its chain of dependent loads.
//!
//! After Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs", 2017. Here a
//! node's children are all nodes or all primitives, so the primitives keep the binary tree's order.

use std::ops::Range;

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::bvh::Bvh;
use crate::Aabb;

const WIDTH: usize = 8;

/// Children's boxes are grown by this share of a quantisation step, to cover rounding in the shader's ray test.
const PADDING: f32 = 0.02;

/// A node of an 8-wide BVH: up to eight child boxes, each side quantised outwards to one of 255 steps across the node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WideBvhNode {
    /// The corner at step 0.
    pub low: Vec3,
    /// The extent from step 0 to step 255.
    pub size: Vec3,
    /// The first of its consecutive children: a node's index, or an index into [`Bvh::order`].
    pub first: u32,
    /// How many children there are.
    pub count: u8,
    /// Whether the children are primitives, and not nodes.
    pub has_leaves: bool,
    /// For each axis, the children's low sides and then their high ones.
    pub sides: [[[u8; WIDTH]; 2]; 3],
}

impl WideBvhNode {
    /// The greatest depth of any tree, so that a traversal stack has a fixed size.
    pub const MOST_LEVELS: u32 = 12;

    fn new(bounds: Aabb, first: usize, has_leaves: bool, children: impl Iterator<Item = Aabb>) -> Self {
        let padding = bounds.size() * (PADDING / 255.0);
        let (low, size) = (bounds.min - padding, bounds.size() + 2.0 * padding);
        let steps_a_metre = 255.0 / size.max(Vec3::splat(1e-30));
        let mut node = Self { low, size, first: first as u32, has_leaves, ..Self::default() };
        for (slot, child) in children.enumerate() {
            let (from, to) = ((child.min - low) * steps_a_metre - PADDING, (child.max - low) * steps_a_metre + PADDING);
            for (axis, [lows, highs]) in node.sides.iter_mut().enumerate() {
                (lows[slot], highs[slot]) = (from[axis] as u8, (to[axis] + 1.0) as u8);
            }
            node.count += 1;
        }
        node
    }
}

/// A run of primitives in leaf order, and the binary node that holds just them, if one does.
#[derive(Clone)]
struct Subtree {
    bounds: Aabb,
    range: Range<usize>,
    node: Option<usize>,
}

impl Bvh {
    /// Collapses it into an 8-wide BVH, root first, which replaces the contents of `nodes`.
    pub fn widen(&self, nodes: &mut Vec<WideBvhNode>) {
        nodes.clear();
        if !self.nodes().is_empty() {
            nodes.push(WideBvhNode::default());
            self.collapse(self.subtree(0), 0, WideBvhNode::MOST_LEVELS, nodes);
        }
    }

    fn collapse(&self, whole: Subtree, index: usize, levels: u32, nodes: &mut Vec<WideBvhNode>) {
        let (bounds, range) = (whole.bounds, whole.range.clone());
        if range.len() <= WIDTH {
            nodes[index] = WideBvhNode::new(bounds, range.start, true, range.map(|slot| self.primitive_bounds(slot)));
            return;
        }
        // Where following the binary tree could exceed the depth limit, the primitives are split evenly instead.
        let even = range.len() as u64 > (WIDTH as u64).pow(levels - 1);
        let weight = |part: &Subtree| {
            let size = part.bounds.size().as_dvec3();
            if even { part.range.len() as f64 } else { size.x * size.y + size.y * size.z + size.z * size.x }
        };
        let mut parts: SmallVec<[Subtree; WIDTH]> = smallvec![whole];
        while parts.len() < WIDTH
            && let Some((place, part)) = (parts.iter().enumerate().filter(|(_, part)| part.range.len() > WIDTH))
                .max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)))
        {
            let [lower, upper] = match part.node.filter(|_| !even).and_then(|node| self.children(node)) {
                Some(children) => children.map(|node| self.subtree(node)),
                None => self.halves(part.range.clone()),
            };
            parts[place] = lower;
            parts.insert(place + 1, upper);
        }
        let first = nodes.len();
        nodes[index] = WideBvhNode::new(bounds, first, false, parts.iter().map(|part| part.bounds));
        nodes.resize(first + parts.len(), WideBvhNode::default());
        (first..).zip(parts).for_each(|(index, part)| self.collapse(part, index, levels - 1, nodes));
    }

    fn subtree(&self, node: usize) -> Subtree {
        Subtree { bounds: self.nodes()[node].bounds, range: self.nodes()[node].range(), node: Some(node) }
    }

    fn halves(&self, range: Range<usize>) -> [Subtree; 2] {
        let middle = range.start.midpoint(range.end);
        [range.start..middle, middle..range.end].map(|range| {
            let bounds = range.clone().map(|slot| self.primitive_bounds(slot)).fold(Aabb::EMPTY, Aabb::union);
            Subtree { bounds, range, node: None }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Checks that each stored box holds all that is under it, and returns that box and the levels.
    fn check(bvh: &Bvh, nodes: &[WideBvhNode], index: usize, leaves: &mut Vec<usize>) -> (Aabb, u32) {
        let (node, mut all, mut levels) = (nodes[index], Aabb::EMPTY, 0);
        for (slot, child) in (node.first as usize..).enumerate().take(node.count.into()) {
            leaves.extend(node.has_leaves.then_some(child));
            let under =
                if node.has_leaves { (bvh.primitive_bounds(child), 0) } else { check(bvh, nodes, child, leaves) };
            let [low, high] = [0, 1].map(|side| Vec3::from(node.sides.map(|axis| f32::from(axis[side][slot]))));
            let stored = Aabb::new(node.low + low / 255.0 * node.size, node.low + high / 255.0 * node.size);
            let rounded = stored.grown(2e-7 * under.0.min.abs().max(under.0.max.abs()).max_element());
            assert!(rounded.contains(under.0.min) && rounded.contains(under.0.max), "{stored:?} lacks {:?}", under.0);
            assert!((stored.size() - under.0.size()).cmple(node.size / 100.0 + (rounded.size() - stored.size())).all());
            (all, levels) = (all.union(under.0), levels.max(under.1));
        }
        (all, levels + 1)
    }

    fn assert_sound(boxes: &[Aabb]) {
        let mut quick = Bvh::default();
        quick.rebuild_by_midpoints(&mut (0..).zip(boxes.iter().copied()).collect::<Vec<_>>());
        for bvh in [Bvh::build(boxes, 4), quick] {
            let (mut nodes, mut leaves) = (vec![], vec![]);
            bvh.widen(&mut nodes);
            assert!(check(&bvh, &nodes, 0, &mut leaves).1 <= WideBvhNode::MOST_LEVELS);
            assert!(leaves.iter().copied().eq(0..boxes.len()), "each primitive is under one leaf");
            assert!(
                bvh.order().iter().zip(0..).all(|(&index, slot)| boxes[index as usize] == bvh.primitive_bounds(slot))
            );
        }
    }

    #[test]
    fn a_tree_like_a_chain_keeps_to_the_levels() {
        let nested = |n: i32| Aabb::new(Vec3::splat(1.5f32.powi(n)), Vec3::splat(1.1 * 1.5f32.powi(n)));
        assert_sound(&(-120..60).flat_map(|n| [nested(n); 9]).collect::<Vec<_>>());
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]

        #[test]
        fn every_box_holds_what_is_under_it(
            boxes in prop::collection::vec((prop::array::uniform3(-9.0..9.0f32), prop::array::uniform3(-12.0..9.0f32)), 1..300),
            offset in prop_oneof![Just(0.0), Just(1e6f32)],
        ) {
            let sized = |&(low, size): &([f32; 3], [f32; 3])| {
                let low = Vec3::from(low) + offset;
                Aabb::new(low, low + (Vec3::from(size).exp() - 0.01).max(Vec3::ZERO))
            };
            assert_sound(&boxes.iter().map(sized).collect::<Vec<_>>());
        }
    }
}
