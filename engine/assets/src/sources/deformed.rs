//! The source of a node with a skin or morph targets: its triangles as they are drawn, and their pose.
//!
//! Its frame is the world's, moved to the node's first bone, so that positions stay precise far from the origin.

use glam::{Affine3A, DAffine3, Vec3};

use crate::geometry::validate_triangles;
use crate::scene::deform::Posed;
use crate::{DeformingMesh, Influences, Mesh, Primitive, Result};

/// Where a [`DeformingMesh`] has its vertices, in its source's frame.
#[derive(Clone, Debug, PartialEq)]
pub enum MeshPose {
    /// The transform of each bone, from the rest pose.
    Bones(Vec<Affine3A>),
    /// The position of each vertex.
    Positions(Vec<Vec3>),
}

impl Posed<'_> {
    pub(super) fn world_from_mesh(&self) -> DAffine3 {
        DAffine3::from_translation(self.bone(0).translation)
    }

    /// The mesh of the triangles that `blocking` gives for each primitive, and a rigid copy in the present pose. `None`
    /// if there are no triangles.
    pub(super) fn meshes(
        &self,
        blocking: impl Fn(&Primitive) -> Vec<[u32; 3]>,
    ) -> Result<Option<(DeformingMesh, Mesh)>> {
        let (mut positions, mut indices, mut influences) = (vec![], vec![], vec![]);
        for primitive in &self.model.primitives {
            validate_triangles(&primitive.positions, &primitive.indices)?;
            let first = positions.len() as u32;
            indices.extend(blocking(primitive).iter().map(|corners| corners.map(|vertex| first + vertex)));
            // A vertex that no triangle uses may hold anything.
            positions.extend(primitive.positions.iter().map(|&at| if at.is_finite() { at } else { Vec3::ZERO }));
            influences.extend(primitive.influences.iter().take(primitive.positions.len()).map(as_drawn));
            influences.resize(positions.len(), [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
        }
        if indices.is_empty() {
            return Ok(None);
        }
        let mesh = DeformingMesh::new(&positions, &indices)?.skinned(&influences)?;
        let rigid = Mesh::new(&self.positions(&mesh), &indices)?;
        Ok(Some((mesh, rigid)))
    }

    /// Bones alone while no morph target has any effect, since the GPU then does the skinning.
    pub(super) fn pose(&self, mesh: &DeformingMesh) -> MeshPose {
        if self.is_morphed() { MeshPose::Positions(self.positions(mesh)) } else { MeshPose::Bones(self.bones(mesh)) }
    }

    fn bones(&self, mesh: &DeformingMesh) -> Vec<Affine3A> {
        let mesh_from_world = self.world_from_mesh().inverse();
        (0..mesh.bone_count()).map(|bone| (mesh_from_world * self.bone(bone as u16)).as_affine3a()).collect()
    }

    fn positions(&self, mesh: &DeformingMesh) -> Vec<Vec3> {
        let bones = self.bones(mesh);
        let vertices =
            self.model.primitives.iter().flat_map(|it| (0..it.positions.len()).map(move |index| (it, index)));
        let skin = |((primitive, index), influences): ((&Primitive, usize), &Influences)| {
            let at = Some(self.morphed(primitive, index)).filter(|at| at.is_finite()).unwrap_or_default();
            influences.iter().map(|&(bone, weight)| weight * bones[usize::from(bone)].transform_point3(at)).sum()
        };
        vertices.zip(mesh.influences()).map(skin).collect()
    }
}

/// A vertex is drawn with its first bone taking all the weight that the others leave, even where a file gives it none.
fn as_drawn(&[(first, _), rest @ ..]: &Influences) -> Influences {
    let [a, b, c] = rest.map(|(bone, weight)| (bone, weight.max(0.0)));
    [(first, (1.0 - a.1 - b.1 - c.1).max(0.0)), a, b, c]
}
