//! glTF meshes, as models in their default pose.

use glam::{Vec2, Vec3};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index, Root};

use super::buffers::Buffers;
use super::known;
use super::materials::Mapping;
use crate::import::{Draft, Fault, fan};
use crate::{Model, Primitive};

pub(super) fn read(
    root: &Root,
    index: usize,
    buffers: &Buffers,
    mappings: &[Mapping],
    draft: &mut Draft,
) -> Result<Model, Fault> {
    let mesh = &root.meshes[index];
    let mut model = Model::new(mesh.name.clone().unwrap_or_else(|| format!("mesh {index}")), Vec::new());
    let weights = mesh.weights.as_deref().unwrap_or_default();
    for source in &mesh.primitives {
        let named = |cause: Fault| format!("{:?}: {cause}", model.name);
        let Some(mut primitive) = primitive(source, weights, buffers, mappings).map_err(named)? else {
            draft.warn_of_points_and_lines(&model.name);
            continue;
        };
        draft.check(&model.name, &mut primitive).map_err(named)?;
        if !primitive.indices.is_empty() {
            model.primitives.push(primitive);
        }
    }
    Ok(model)
}

/// `None` for points and lines.
fn primitive(
    source: &json::mesh::Primitive,
    weights: &[f32],
    buffers: &Buffers,
    mappings: &[Mapping],
) -> Result<Option<Primitive>, Fault> {
    let assemble: fn(&[u32]) -> Vec<[u32; 3]> = match known(&source.mode, "primitive mode")? {
        Mode::Triangles => |vertices| vertices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => strip,
        Mode::TriangleFan => |vertices| fan(vertices).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => return Ok(None),
    };
    let (material, mapping) = match source.material.map(|index| index.value()) {
        Some(index) => (index, *mappings.get(index).ok_or_else(|| format!("material {index} does not exist"))?),
        None => (mappings.len(), Mapping::default()),
    };
    let attribute = |semantic| source.attributes.get(&Checked::Valid(semantic)).copied();
    let mut positions = buffers.vectors(attribute(Semantic::Positions).ok_or("a primitive has no positions")?)?;
    let mut normals = optional(buffers, attribute(Semantic::Normals))?;
    for (target, &weight) in source.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        morph(&mut positions, &optional(buffers, target.positions)?, weight);
        morph(&mut normals, &optional(buffers, target.normals)?, weight);
    }
    let uvs: Vec<Vec2> = optional(buffers, attribute(Semantic::TexCoords(mapping.set)))?;
    let vertices = match source.indices {
        Some(indices) => buffers.indices(indices)?,
        None => (0..positions.len() as u32).collect(),
    };
    Ok(Some(Primitive {
        positions,
        normals: normals.into_iter().map(Vec3::normalize_or_zero).collect(),
        uvs: uvs.into_iter().map(|uv| mapping.transform.transform_point2(uv)).collect(),
        colours: optional(buffers, attribute(Semantic::Colors(0)))?,
        indices: assemble(&vertices),
        material,
    }))
}

/// The elements of an accessor, or none if there is no accessor.
pub(super) fn optional<const N: usize, T: From<[f32; N]>>(
    buffers: &Buffers,
    index: Option<Index<Accessor>>,
) -> Result<Vec<T>, Fault> {
    index.map_or(Ok(Vec::new()), |index| buffers.vectors(index))
}

fn morph(values: &mut [Vec3], offsets: &[Vec3], weight: f32) {
    for (value, offset) in values.iter_mut().zip(offsets) {
        *value += offset * weight;
    }
}

/// Every other triangle of a strip is turned over, so that all face the same way.
fn strip(vertices: &[u32]) -> Vec<[u32; 3]> {
    vertices
        .windows(3)
        .enumerate()
        .map(|(n, v)| if n % 2 == 0 { [v[0], v[1], v[2]] } else { [v[0], v[2], v[1]] })
        .collect()
}
