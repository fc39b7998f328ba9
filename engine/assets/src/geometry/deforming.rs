//! A mesh whose triangles are fixed and whose vertices move: a character, cloth or an awning.

use glam::{Affine3A, Vec3};

use super::bvh::Bvh;
use super::mesh::{LEAF_TRIANGLES, validate_triangles};
use super::wide_bvh::WideBvhNode;
use crate::{Aabb, Error, Result};

/// The bones that move a vertex, each with its weight.
pub type Influences = [(u16, f32); 4];

/// Indexed triangles in a rest pose, with a BVH whose boxes are refitted to each new pose. Nothing is welded, so the
/// vertices keep their numbers.
pub struct DeformingMesh {
    positions: Vec<Vec3>,
    indices: Vec<[u32; 3]>,
    influences: Vec<Influences>,
    /// For each bone, the box round the vertices that it moves.
    bone_bounds: Vec<Aabb>,
    wide_bvh: Vec<WideBvhNode>,
    /// The BVH's nodes by height: those that hold triangles first, then their parents, and so on.
    levels: Vec<Vec<u32>>,
    bounds: Aabb,
    hash: [u8; 32],
}

impl DeformingMesh {
    /// Builds one from a typical pose. The farther a later pose is from that, the slower it is to trace.
    ///
    /// # Errors
    ///
    /// If there is no triangle, an index is out of range, or a position is not finite.
    pub fn new(positions: &[Vec3], indices: &[[u32; 3]]) -> Result<Self> {
        validate_triangles(positions, indices)?;
        if indices.is_empty() {
            return Err(Error::Invalid("a deforming mesh needs a triangle".into()));
        }
        if let Some(vertex) = positions.iter().position(|position| !position.is_finite()) {
            return Err(Error::Invalid(format!("the position of vertex {vertex} is not finite")));
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| positions[vertex as usize]);
        let boxes: Vec<_> = indices.iter().map(|triangle| Aabb::from_points(corners(triangle))).collect();
        let (bvh, mut wide_bvh) = (Bvh::build(&boxes, LEAF_TRIANGLES), vec![]);
        bvh.widen(&mut wide_bvh);
        let mut hasher = blake3::Hasher::new();
        hasher.update(bytemuck::cast_slice(positions)).update(bytemuck::cast_slice(indices));
        Ok(Self {
            positions: positions.into(),
            indices: bvh.order().iter().map(|&index| indices[index as usize]).collect(),
            influences: vec![],
            bone_bounds: vec![],
            levels: levels(&wide_bvh),
            wide_bvh,
            bounds: bvh.bounds(),
            hash: hasher.finalize().into(),
        })
    }

    /// Gives each vertex its bones and weights, for linear blend skinning. The weights are scaled to sum to one.
    ///
    /// # Errors
    ///
    /// Unless there are influences for every vertex, whose weights are finite, not negative and not all zero.
    pub fn skinned(mut self, influences: &[Influences]) -> Result<Self> {
        let (given, needed) = (influences.len(), self.positions.len());
        if given != needed {
            return Err(Error::Invalid(format!("there are bones and weights for {given} vertices, of {needed}")));
        }
        (self.influences, self.bone_bounds) = (influences.into(), vec![]);
        for (vertex, (influences, &position)) in self.influences.iter_mut().zip(&self.positions).enumerate() {
            let sum: f32 = influences.iter().map(|(_, weight)| weight).sum();
            if !(sum.is_normal() && influences.iter().all(|&(_, weight)| weight >= 0.0)) {
                let fault = "are negative, not finite or all zero";
                return Err(Error::Invalid(format!("the weights of vertex {vertex} {fault}")));
            }
            // A bone with no weight may be any number, so it is replaced by one that is known to exist.
            influences.sort_by(|a, b| b.1.total_cmp(&a.1));
            let strongest = influences[0].0;
            *influences = influences.map(|(bone, weight)| (if weight > 0.0 { bone } else { strongest }, weight / sum));
            for bone in influences.map(|(bone, _)| usize::from(bone)) {
                self.bone_bounds.resize(self.bone_bounds.len().max(bone + 1), Aabb::EMPTY);
                self.bone_bounds[bone] = self.bone_bounds[bone].union(Aabb::new(position, position));
            }
        }
        Ok(self)
    }

    /// The vertices in the rest pose.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The triangles, in the BVH's leaf order.
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.indices
    }

    /// Each vertex's bones, the strongest first. It is empty unless the mesh is [skinned](Self::skinned).
    pub fn influences(&self) -> &[Influences] {
        &self.influences
    }

    /// How many bones a pose needs: one more than the highest that moves a vertex.
    pub fn bone_count(&self) -> usize {
        self.bone_bounds.len()
    }

    /// The 8-wide BVH of the rest pose.
    pub fn wide_bvh(&self) -> &[WideBvhNode] {
        &self.wide_bvh
    }

    /// That BVH's nodes in the order in which to refit them. Those of one level do not depend on one another.
    pub fn levels(&self) -> &[Vec<u32>] {
        &self.levels
    }

    /// The box round every triangle in the rest pose.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// A box round every vertex when it is skinned by `bones`. A blend of points lies in any box that holds them all.
    pub fn skinned_bounds(&self, bones: &[Affine3A]) -> Aabb {
        let used = self.bone_bounds.iter().zip(bones).filter(|(bounds, _)| !bounds.is_empty());
        used.map(|(bounds, &bone)| bounds.transformed(bone)).fold(Aabb::EMPTY, Aabb::union)
    }

    /// A BLAKE3 hash of the rest pose and the triangles.
    pub fn hash(&self) -> [u8; 32] {
        self.hash
    }
}

impl std::fmt::Debug for DeformingMesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (triangles, bones) = (self.indices.len(), self.bone_count());
        f.debug_struct("DeformingMesh").field("triangles", &triangles).field("bones", &bones).finish()
    }
}

fn levels(nodes: &[WideBvhNode]) -> Vec<Vec<u32>> {
    // Children come after their parents.
    let mut heights = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev().filter(|(_, node)| !node.has_leaves) {
        heights[index] = 1 + heights[node.first as usize..][..node.count.into()].iter().max().unwrap_or(&0);
    }
    let mut levels = vec![vec![]; heights[0] + 1];
    (0..).zip(heights).for_each(|(node, height)| levels[height].push(node));
    levels
}
