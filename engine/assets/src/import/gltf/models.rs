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
    model.weights = weights.into();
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
    let mut targets = Vec::new();
    for (index, target) in source.targets.iter().flatten().enumerate() {
        let offsets: Vec<Vec3> = optional(buffers, target.positions)?;
        if !offsets.iter().all(|offset| offset.is_finite()) {
            return Err(format!("morph target {index} is not finite").into());
        }
        if let Some(&weight) = weights.get(index).filter(|weight| **weight != 0.0) {
            morph(&mut positions, &offsets, weight);
            morph(&mut normals, &optional(buffers, target.normals)?, weight);
        }
        targets.push(offsets);
    }
    let mut sets = Vec::new();
    while let Some(bones) = attribute(Semantic::Joints(sets.len() as u32)) {
        sets.push((buffers.vectors(bones)?, optional(buffers, attribute(Semantic::Weights(sets.len() as u32)))?));
    }
    let influences = (0..if sets.is_empty() { 0 } else { positions.len() }).map(|n| strongest(&sets, n)).collect();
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
        influences,
        targets,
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

/// The bones and weights of up to four influences on each vertex.
type InfluenceSet = (Vec<[f32; 4]>, Vec<[f32; 4]>);

/// The four strongest influences on a vertex.
fn strongest(sets: &[InfluenceSet], vertex: usize) -> [(u16, f32); 4] {
    let listed = sets.iter().filter_map(|(bones, weights)| Some(bones.get(vertex)?.iter().zip(weights.get(vertex)?)));
    let mut four = [(0, 0.0); 4];
    for (&bone, &weight) in listed.flatten().filter(|(_, weight)| weight.is_finite()) {
        if weight > four[3].1 {
            four[3] = (bone as u16, weight);
            four.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
    }
    let total = four.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
    four.map(|(bone, weight)| (bone, weight / total))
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
