//! The pose that a deforming source has been given. No Vulkan call is made here.

use std::ops::Range;
use std::sync::Arc;

use pluvia_assets::{Aabb, DeformingMesh, MeshPose};
use pluvia_gpu::Buffer;

use crate::frame::{Result, SourceId, require};

/// The positions of a deforming source's vertices, in a buffer of the host's.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct HostVertices<'a> {
    /// The source.
    pub source: SourceId,
    /// It holds three floats for each vertex, in the mesh's frame. See [`Commands::borrow_buffer`](pluvia_gpu::Commands::borrow_buffer).
    pub buffer: &'a Buffer<f32>,
    /// The float at which the first vertex's position starts. Zero by default.
    pub first: usize,
    /// Floats from one vertex to the next. Three by default.
    pub stride: usize,
    /// A box round all of the positions; one outside is clamped to it. The mesh carries its wetness in this box, so it
    /// should be snug, and follow the pose.
    pub bounds: Aabb,
}

impl<'a> HostVertices<'a> {
    /// Positions that are tightly packed from the start of `buffer`.
    pub fn new(source: SourceId, buffer: &'a Buffer<f32>, bounds: Aabb) -> Self {
        Self { source, buffer, first: 0, stride: 3, bounds }
    }

    pub(super) fn check(&self, mesh: &DeformingMesh) -> Result<()> {
        let Aabb { min, max } = self.bounds;
        let is_box = min.is_finite() && max.is_finite() && !self.bounds.is_empty() && min != max;
        require(is_box, "the vertices' bounds", "are empty, a single point or not finite")?;
        require(self.stride >= 3, "the vertices' stride", "is less than three floats")?;
        let end = (mesh.positions().len() - 1).saturating_mul(self.stride).saturating_add(self.first).saturating_add(3);
        require(end <= self.buffer.capacity(), "the vertex buffer", "is too short for the source's vertices")
    }
}

/// Where a deforming source's vertices come from.
#[derive(PartialEq)]
pub enum Vertices {
    Rest,
    Posed(MeshPose),
    /// They have been copied from the host's buffer.
    Gathered,
}

pub struct Deformation {
    pub mesh: Arc<DeformingMesh>,
    /// Its place in the buffer that the vertices of all deforming sources pass through.
    pub range: Range<usize>,
    pub vertices: Vertices,
    pub bounds: Aabb,
    /// Whether its vertices have changed since the last step.
    pub is_new_pose: bool,
    /// Its bounds at the start of the step, if it sweeps from that pose to this one.
    pub swept_from: Option<Aabb>,
}

impl Deformation {
    pub fn at_rest(mesh: Arc<DeformingMesh>, range: Range<usize>) -> Self {
        Self { bounds: mesh.bounds(), mesh, range, vertices: Vertices::Rest, is_new_pose: true, swept_from: None }
    }

    /// The box round the mesh in a pose, or an error if the pose does not fit it.
    pub fn bounds_in(&self, pose: &MeshPose) -> Result<Aabb> {
        match pose {
            MeshPose::Bones(bones) => {
                require(self.mesh.bone_count() > 0, "the source", "has no weights, so bones cannot pose it")?;
                require(bones.len() >= self.mesh.bone_count(), "the bones", "are fewer than the mesh's weights name")?;
                require(bones.iter().all(|bone| bone.is_finite()), "a bone's transform", "is not finite")?;
                Ok(self.mesh.skinned_bounds(bones))
            }
            MeshPose::Positions(positions) => {
                require(
                    positions.len() == self.range.len(),
                    "the positions",
                    "are not as many as the mesh's vertices",
                )?;
                require(positions.iter().all(|at| at.is_finite()), "a vertex's position", "is not finite")?;
                Ok(Aabb::from_points(positions.iter().copied()))
            }
        }
    }
}
