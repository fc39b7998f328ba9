//! Reads Bevy's meshes as Pluvia's.

use bevy::mesh::{PrimitiveTopology, VertexAttributeValues as Values};
use bevy::prelude::*;
use pluvia::assets::{Aabb, Influences, Primitive};
use pluvia::glam;

use crate::convert::vector_in;

/// A copy of what the weather needs of a mesh.
pub struct Geometry {
    pub primitive: Primitive,
    pub bounds: Aabb,
}

impl Geometry {
    /// `None` if the mesh's data has gone to the render world. Points and lines have no triangles.
    pub fn read(mesh: &Mesh) -> Option<Self> {
        let attribute = |id: bevy::mesh::MeshVertexAttribute| mesh.try_attribute(id).ok();
        let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).ok()?.and_then(Values::as_float3);
        let positions: Vec<_> = positions.unwrap_or_default().iter().map(|&at| glam::Vec3::from(at)).collect();
        let corners: Vec<_> = match mesh.try_indices_option().ok()? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..positions.len() as u32).collect(),
        };
        let is_restart =
            |&index: &u32| index == u32::MAX || index == u32::from(u16::MAX) && index as usize >= positions.len();
        let indices = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => corners.as_chunks().0.to_vec(),
            PrimitiveTopology::TriangleStrip => corners.split(is_restart).flat_map(strip).collect(),
            _ => vec![],
        };

        let (bounds, count) = (Aabb::from_points(positions.iter().copied()), positions.len());
        let mut primitive = Primitive::new(positions, indices, 0);
        let uvs = |id| match attribute(id) {
            Some(Values::Float32x2(uvs)) => uvs.iter().map(|&uv| uv.into()).collect(),
            _ => vec![],
        };
        (primitive.uvs, primitive.other_uvs) = (uvs(Mesh::ATTRIBUTE_UV_0), vec![uvs(Mesh::ATTRIBUTE_UV_1)]);
        if let Some(Values::Float32x4(colours)) = attribute(Mesh::ATTRIBUTE_COLOR) {
            primitive.colours = colours.iter().map(|&colour| colour.into()).collect();
        }
        if let (Some(Values::Uint16x4(joints)), Some(Values::Float32x4(weights))) =
            (attribute(Mesh::ATTRIBUTE_JOINT_INDEX), attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT))
        {
            primitive.influences = joints.iter().zip(weights).map(influences).collect();
        }
        let targets = mesh.try_morph_targets().into_iter().flat_map(|all| all.chunks_exact(count.max(1)));
        primitive.targets = targets.map(|target| target.iter().map(|it| vector_in(it.position)).collect()).collect();
        Some(Self { primitive, bounds })
    }

    /// Whether only the positions differ, if anything does.
    pub fn has_topology_of(&self, other: &Self) -> bool {
        let (Primitive { positions, indices, uvs, influences, targets, .. }, other) =
            (&self.primitive, &other.primitive);
        (positions.len(), indices, uvs) == (other.positions.len(), &other.indices, &other.uvs)
            && (influences, targets) == (&other.influences, &other.targets)
    }
}

fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().zip([false, true].into_iter().cycle()).map(|(&[a, b, c], is_odd)| match is_odd {
        true => [b, a, c],
        false => [a, b, c],
    })
}

/// A vertex with no weight at all follows its first joint.
fn influences((joints, weights): (&[u16; 4], &[f32; 4])) -> Influences {
    let weights = weights.map(|weight| weight.max(0.0));
    let weights = if weights.iter().sum::<f32>().is_normal() { weights } else { [1.0, 0.0, 0.0, 0.0] };
    std::array::from_fn(|slot| (joints[slot], weights[slot]))
}
