//! glTF meshes, as models in their default pose.

use glam::{Vec2, Vec3};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index, Root};

use super::buffers::Buffers;
use super::draco::Draco;
use super::materials::Mapping;
use super::{find, known};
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
    let attributes = Attributes { source, buffers, draco: Draco::of(source, buffers)? };
    if !attributes.has(Semantic::Positions) {
        return Err("a primitive has no positions".into());
    }
    let (mut positions, mut normals) = (attributes.read(Semantic::Positions)?, attributes.read(Semantic::Normals)?);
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
    for set in (0..).take_while(|&set| attributes.has(Semantic::Joints(set))) {
        sets.push((attributes.read(Semantic::Joints(set))?, attributes.read(Semantic::Weights(set))?));
    }
    let influences = (0..if sets.is_empty() { 0 } else { positions.len() }).map(|n| strongest(&sets, n)).collect();
    let uvs: Vec<Vec2> = attributes.read(Semantic::TexCoords(mapping.set))?;
    let indices = match (&attributes.draco, source.indices) {
        (Some(draco), _) => draco.triangles(),
        (None, Some(indices)) => assemble(&buffers.indices(indices)?),
        (None, None) => assemble(&(0..positions.len() as u32).collect::<Vec<_>>()),
    };
    Ok(Some(Primitive {
        positions,
        normals: normals.into_iter().map(Vec3::normalize_or_zero).collect(),
        uvs: uvs.into_iter().map(|uv| mapping.transform.transform_point2(uv)).collect(),
        colours: attributes.read(Semantic::Colors(0))?,
        influences,
        targets,
        indices,
        open: Vec::new(),
        material,
    }))
}

/// A primitive's attributes, compressed or not.
struct Attributes<'a, 'file> {
    source: &'a json::mesh::Primitive,
    buffers: &'a Buffers<'file>,
    draco: Option<Draco<'a>>,
}

impl Attributes<'_, '_> {
    fn has(&self, semantic: Semantic) -> bool {
        self.source.attributes.contains_key(&Checked::Valid(semantic))
    }

    /// Empty if there is no such attribute.
    fn read<const N: usize, T: From<[f32; N]>>(&self, semantic: Semantic) -> Result<Vec<T>, Fault> {
        let name = semantic.to_string();
        let Some(&index) = self.source.attributes.get(&Checked::Valid(semantic)) else { return Ok(Vec::new()) };
        let normalised = find(&self.buffers.root.accessors, index, "accessor")?.normalized;
        let compressed = self.draco.as_ref().map(|draco| draco.vectors(&name, normalised)).transpose()?;
        compressed.flatten().map_or_else(|| self.buffers.vectors(index), Ok)
    }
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
