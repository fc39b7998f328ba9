//! glTF meshes, as models in their default pose.

use glam::Vec3;

use super::buffers::Buffers;
use super::draco::Draco;
use super::find;
use super::schema::{self, Whole};
use crate::import::{Draft, Fault, fan};
use crate::{Model, Primitive};

pub(super) fn read(index: usize, buffers: &Buffers, draft: &mut Draft) -> Result<Model, Fault> {
    let mesh = &buffers.root.meshes[index];
    let name = mesh.name.clone().unwrap_or_else(|| format!("mesh {index}"));
    let weights = mesh.weights.as_deref().unwrap_or_default();
    let mut model = Model { name: name.clone(), primitives: Vec::new(), weights: weights.into() };
    // A primitive may have no positions, and is then not drawn.
    for source in mesh.primitives.iter().filter(|source| source.attributes.contains_key("POSITION")) {
        let named = |cause: Fault| format!("{name:?}: {cause}");
        match primitive(source, weights, buffers, draft).map_err(named)? {
            Some(primitive) => draft.add(primitive, &mut model).map_err(named)?,
            None => draft.warn_of_points_and_lines(&name),
        }
    }
    Ok(model)
}

/// `None` for points and lines.
fn primitive(
    source: &schema::Primitive,
    weights: &[f32],
    buffers: &Buffers,
    draft: &Draft,
) -> Result<Option<Primitive>, Fault> {
    let assemble: fn(&[u32]) -> Vec<[u32; 3]> = match source.mode() {
        0..schema::Primitive::TRIANGLES => return Ok(None),
        schema::Primitive::TRIANGLES => |vertices| vertices.as_chunks().0.to_vec(),
        schema::Primitive::STRIP => strip,
        schema::Primitive::FAN => |vertices| fan(vertices).collect(),
        _ => return Err("its primitive mode is not one that glTF defines".into()),
    };
    let materials = &buffers.root.materials;
    source.material.map(|index| find(materials, index, "material")).transpose()?;
    let attributes = Attributes { source, buffers, draco: Draco::of(source, buffers)? };
    let (mut positions, mut normals) = (attributes.read("POSITION")?, attributes.read("NORMAL")?);
    let mut targets = Vec::new();
    for (index, target) in source.targets.iter().flatten().enumerate() {
        let offsets: Vec<Vec3> = buffers.vectors(target.positions)?;
        if !offsets.iter().all(|offset| offset.is_finite()) {
            return Err(format!("morph target {index} is not finite").into());
        }
        if let Some(&weight) = weights.get(index).filter(|weight| **weight != 0.0) {
            morph(&mut positions, &offsets, weight);
            morph(&mut normals, &buffers.vectors(target.normals)?, weight);
        }
        targets.push(offsets);
    }
    let mut sets = Vec::new();
    for set in (0..).take_while(|set| source.attributes.contains_key(&format!("JOINTS_{set}"))) {
        sets.push((attributes.read(&format!("JOINTS_{set}"))?, attributes.read(&format!("WEIGHTS_{set}"))?));
    }
    let influences = (0..if sets.is_empty() { 0 } else { positions.len() }).map(|n| strongest(&sets, n)).collect();
    let indices = match (&attributes.draco, source.indices) {
        (Some(draco), _) => draco.triangles(),
        (None, Some(indices)) => assemble(&buffers.indices(indices)?),
        (None, None) => assemble(&(0..positions.len() as u32).collect::<Vec<_>>()),
    };
    let mut primitive = Primitive {
        normals: normals.into_iter().map(Vec3::normalize_or_zero).collect(),
        colours: attributes.read("COLOR_0")?,
        influences,
        targets,
        ..Primitive::new(positions, indices, source.material.map_or(materials.len(), Whole::index))
    };
    draft.map(&mut primitive, |set| attributes.read(&format!("TEXCOORD_{set}")))?;
    Ok(Some(primitive))
}

/// A primitive's attributes, compressed or not.
struct Attributes<'a, 'file> {
    source: &'a schema::Primitive,
    buffers: &'a Buffers<'file>,
    draco: Option<Draco<'a>>,
}

impl Attributes<'_, '_> {
    /// Empty if there is no such attribute.
    fn read<const N: usize, T: From<[f32; N]>>(&self, name: &str) -> Result<Vec<T>, Fault> {
        let Some(&index) = self.source.attributes.get(name) else { return Ok(Vec::new()) };
        let normalised = find(&self.buffers.root.accessors, index, "accessor")?.normalized;
        let compressed = self.draco.as_ref().map(|draco| draco.vectors(name, normalised)).transpose()?;
        compressed.flatten().map_or_else(|| self.buffers.vectors(Some(index)), Ok)
    }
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

/// Every other triangle of a strip has its winding reversed, so that all face the same way.
fn strip(vertices: &[u32]) -> Vec<[u32; 3]> {
    let triangle = |(n, v): (usize, &[u32])| if n % 2 == 0 { [v[0], v[1], v[2]] } else { [v[0], v[2], v[1]] };
    vertices.windows(3).enumerate().map(triangle).collect()
}
