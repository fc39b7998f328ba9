//! Flattens the node hierarchy.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4, Vec3, Vec4};
use gltf::json::deserialize::{from_slice, from_str, from_value};
use gltf::json::extras::RawValue;
use gltf::json::{self, Extras, Index, Root, Value};

use super::buffers::Buffers;
use super::find;
use super::models::optional;
use crate::import::{Draft, Fault};
use crate::{Node, Surface};

/// Every placement of a mesh in the default scene, with the index of that mesh. `text` is the JSON behind `root`.
pub(super) fn place(
    root: &Root,
    text: &[u8],
    buffers: &Buffers,
    draft: &mut Draft,
) -> Result<Vec<(usize, Node)>, Fault> {
    // `Root` rounds transforms to single precision, which would move a georeferenced building by decimetres.
    let sections: HashMap<String, &RawValue> = from_slice(text)?;
    let precise: Vec<Value> = sections.get("nodes").map_or(Ok(Vec::new()), |nodes| from_str(nodes.get()))?;

    let mut placed = Vec::new();
    let mut visited = vec![false; root.nodes.len()];
    let mut pending: Vec<_> = top_nodes(root)?.into_iter().rev().map(|top| (top, DAffine3::IDENTITY, None)).collect();
    while let Some((index, world_from_parent, inherited)) = pending.pop() {
        let node = find(&root.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(format!("node {index} is in a cycle or has two parents").into());
        }
        let name = node.name.clone().unwrap_or_else(|| format!("node {index}"));
        let precise = precise.get(index.value()).unwrap_or(&Value::Null);
        let world_from_node = world_from_parent * parent_from_node(precise);
        let own = surface(&node.extras, &name, draft);
        let children = node.children.iter().flatten().rev();
        pending.extend(children.map(|&child| (child, world_from_node, own.or(inherited))));

        let Some(mesh) = node.mesh else { continue };
        let of_mesh = surface(&find(&root.meshes, mesh, "mesh")?.extras, &name, draft);
        let surface = own.or(of_mesh).or(inherited).unwrap_or_default();
        for node_from_model in instances(precise, buffers).map_err(|cause| format!("instances of {name:?}: {cause}"))? {
            let world_from_model = world_from_node * node_from_model;
            if !world_from_model.as_affine3a().is_finite() {
                return Err(format!("the transform of {name:?} is not finite").into());
            }
            placed.push((mesh.value(), Node { surface, ..Node::new(&name, 0, world_from_model) }));
        }
    }
    Ok(placed)
}

/// The roots of the default scene, else of the first scene, else every node with no parent.
fn top_nodes(root: &Root) -> Result<Vec<Index<json::Node>>, Fault> {
    if !root.scenes.is_empty() {
        return Ok(find(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children: HashSet<_> = root.nodes.iter().flat_map(|node| &node.children).flatten().collect();
    Ok((0..root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect())
}

fn parent_from_node(node: &Value) -> DAffine3 {
    if let Ok(matrix) = from_value(node["matrix"].clone()) {
        return DAffine3::from_mat4(DMat4::from_cols_array(&matrix));
    }
    compose(
        from_value(node["scale"].clone()).map_or(DVec3::ONE, DVec3::from_array),
        from_value(node["rotation"].clone()).map_or(DVec4::W, DVec4::from_array),
        from_value(node["translation"].clone()).map_or(DVec3::ZERO, DVec3::from_array),
    )
}

/// A rounded or quantised rotation is not quite of unit length, and would add a scale unless normalised.
fn compose(scale: DVec3, rotation: DVec4, translation: DVec3) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(scale, DQuat::from_vec4(rotation.normalize_or(DVec4::W)), translation)
}

/// The transforms in a node's `EXT_mesh_gpu_instancing`, or just the identity.
fn instances(node: &Value, buffers: &Buffers) -> Result<Vec<DAffine3>, Fault> {
    let attributes = &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    let accessor = |name: &str| from_value(attributes[name].clone());
    let scales: Vec<Vec3> = optional(buffers, accessor("SCALE")?)?;
    let rotations: Vec<Vec4> = optional(buffers, accessor("ROTATION")?)?;
    let translations: Vec<Vec3> = optional(buffers, accessor("TRANSLATION")?)?;

    let lengths = [scales.len(), rotations.len(), translations.len()];
    let count = lengths.into_iter().fold(1, usize::max);
    if lengths.iter().any(|&length| length != 0 && length != count) {
        return Err("their attributes differ in length".into());
    }
    let instance = |n: usize| {
        compose(
            scales.get(n).map_or(DVec3::ONE, |scale| scale.as_dvec3()),
            rotations.get(n).map_or(DVec4::W, |rotation| rotation.as_dvec4()),
            translations.get(n).map_or(DVec3::ZERO, |translation| translation.as_dvec3()),
        )
    };
    Ok((0..count).map(instance).collect())
}

/// What the `pluvia` key of some extras asks for.
fn surface(extras: &Extras, name: &str, draft: &mut Draft) -> Option<Surface> {
    let extras: Value = from_str(extras.as_ref()?.get()).ok()?;
    let tag = extras.get("pluvia")?;
    match tag.as_str().map(str::to_ascii_lowercase).as_deref() {
        Some("solid") => Some(Surface::Solid),
        Some("ground") => Some(Surface::Ground),
        Some("water") => Some(Surface::Water),
        _ => {
            draft.warn(format!(r#""pluvia": {tag} on {name:?} is ignored: use "water", "ground" or "solid""#));
            None
        }
    }
}
