//! The node hierarchy.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3, Vec4};

use super::buffers::Buffers;
use super::schema::{self, Extras, Root, Whole};
use super::{animation, find, lights};
use crate::import::{Draft, Fault, join};
use crate::names::{folded, unknown};
use crate::{Branch, Marks, Node, Property, Scene, Transform, limits};

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";

/// Every placement of a mesh that a scene ever shows, with the index of that mesh for its model.
pub(super) fn place(scene: Option<&str>, buffers: &Buffers, draft: &mut Draft) -> Result<Vec<Node>, Fault> {
    let root = buffers.root;
    limits::check(root.nodes.len(), limits::NODES, "nodes")?;
    let mut placed = Vec::<Node>::new();
    let mut branches = vec![None; root.nodes.len()];
    let mut pending: Vec<_> = top_nodes(root, scene)?.into_iter().rev().map(|top| (top, None, 1)).collect();
    while let Some((index, parent, depth)) = pending.pop() {
        limits::check(depth, limits::NESTING, "levels of nested nodes")?;
        let node = find(&root.nodes, index, "node")?;
        let branch = Some(draft.scene.tree.len());
        if std::mem::replace(&mut branches[index.index()], branch).is_some() {
            return Err(format!("node {index} is in a cycle or has two parents").into());
        }
        let name = node.name.clone().unwrap_or_else(|| format!("node {index}"));
        let invisible = node.extensions[VISIBILITY]["visible"] == false;
        let weights = node.weights.clone().unwrap_or_default();
        let tags = marks(&node.extras, &name, draft);
        match lights::read(root, node, &name, draft.scene.tree.len()) {
            Ok(light) => draft.scene.lights.extend(light),
            Err(cause) => draft.warn(format!("the light of {name:?} is left out: {cause}")),
        }
        let camera = Whole::of(&node.camera).and_then(|camera| root.cameras.get(camera.index()));
        draft.scene.cameras.extend(branch.filter(|_| camera.is_some_and(|camera| camera["type"] == "perspective")));
        let local = parent_from_node(node);
        draft.scene.tree.push(Branch { weights, tags, invisible, ..Branch::new(&name, parent, local) });
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, branch, depth + 1)));

        let Some(mesh) = node.mesh else { continue };
        let tags = marks(&find(&root.meshes, mesh, "mesh")?.extras, &name, draft);
        let skin = node.skin.map(|skin| skin.index());
        let instances = instances(node, buffers).map_err(|cause| format!("instances of {name:?}: {cause}"))?;
        limits::check(placed.len() + instances.len(), limits::NODES, "nodes")?;
        let node = Node { name, model: mesh.index(), tags, branch, skin, ..Node::default() };
        let instance = |branch_from_model| Node { branch_from_model, ..node.clone() };
        join(&mut placed, instances.into_iter().map(instance).collect());
    }
    let unplaced = root.nodes.iter().zip(&branches).filter(|(node, branch)| node.mesh.is_some() && branch.is_none());
    if let (count @ 1.., None) = (unplaced.count(), scene) {
        draft.warn(format!(
            "{count} of the nodes with meshes are outside the default scene and are left out; \
             `scene` in a scene file chooses among its {}",
            root.scenes.len()
        ));
    }

    animation::read_clips(buffers, &branches, draft);
    let unseen = never_shown(&draft.scene);
    placed.retain(|node| !node.branch.is_some_and(|branch| unseen[branch]));
    draft.scene.lights.retain(|light| !unseen[light.branch]);

    let mut skins = HashMap::new();
    for node in &mut placed {
        let Some(index) = node.skin else { continue };
        node.skin = *skins.entry(index).or_insert_with(|| {
            let skin = find(&root.skins, Whole(index as u64), "skin");
            let skin = skin.and_then(|skin| animation::read_skin(skin, buffers, &branches));
            let skin = skin.map_err(|cause| draft.warn(format!("the skin of {:?} is left out: {cause}", node.name)));
            draft.scene.skins.push(skin.ok()?);
            Some(draft.scene.skins.len() - 1)
        });
    }
    Ok(placed)
}

/// For each branch, whether it or one above it is invisible, with no clip to change that.
fn never_shown(scene: &Scene) -> Vec<bool> {
    let mut unseen: Vec<_> = scene.tree.iter().map(|branch| branch.invisible).collect();
    let tracks = scene.clips.iter().flat_map(|clip| &clip.tracks);
    tracks.filter(|track| track.property == Property::Visibility).for_each(|track| unseen[track.branch] = false);
    for (index, branch) in scene.tree.iter().enumerate() {
        unseen[index] |= branch.parent.is_some_and(|parent| unseen[parent]);
    }
    unseen
}

/// The roots of the chosen scene, else of the default one, else of the first, else every node with no parent.
fn top_nodes(root: &Root, chosen: Option<&str>) -> Result<Vec<Whole>, Fault> {
    if let Some(chosen) = chosen {
        let name = |(index, scene): (usize, &schema::Scene)| scene.name.clone().unwrap_or_else(|| index.to_string());
        let names: Vec<_> = root.scenes.iter().enumerate().map(name).collect();
        let index = names.iter().position(|name| folded(name) == folded(chosen)).or(chosen.parse().ok());
        let scene = index.and_then(|index| root.scenes.get(index));
        let miss = || unknown("scene", chosen, &names.iter().map(String::as_str).collect::<Vec<_>>());
        return Ok(scene.ok_or_else(miss)?.nodes.clone().unwrap_or_default());
    }
    if !root.scenes.is_empty() {
        return Ok(find(&root.scenes, root.scene.unwrap_or_default(), "scene")?.nodes.clone().unwrap_or_default());
    }
    let children: HashSet<_> = root.nodes.iter().flat_map(|node| &node.children).flatten().collect();
    Ok((0..root.nodes.len() as u64).map(Whole).filter(|node| !children.contains(node)).collect())
}

fn parent_from_node(node: &schema::Node) -> Transform {
    if let Some(matrix) = &node.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(matrix)).into();
    }
    Transform::new(
        node.translation.map_or(DVec3::ZERO, DVec3::from_array),
        node.rotation.map_or(DQuat::IDENTITY, DQuat::from_array),
        node.scale.map_or(DVec3::ONE, DVec3::from_array),
    )
}

/// The transforms in a node's `EXT_mesh_gpu_instancing`, or just the identity.
fn instances(node: &schema::Node, buffers: &Buffers) -> Result<Vec<DAffine3>, Fault> {
    let accessor = |name: &str| {
        let index = node.extensions[INSTANCING]["attributes"].get(name);
        index.map(|index| Whole::of(index).ok_or_else(|| format!("their {name} is not an index"))).transpose()
    };
    let scales: Vec<Vec3> = buffers.vectors(accessor("SCALE")?)?;
    let rotations: Vec<Vec4> = buffers.vectors(accessor("ROTATION")?)?;
    let translations: Vec<Vec3> = buffers.vectors(accessor("TRANSLATION")?)?;

    let lengths = [scales.len(), rotations.len(), translations.len()];
    let count = lengths.into_iter().fold(1, usize::max);
    limits::check(count, limits::NODES, "nodes")?;
    if lengths.iter().any(|&length| length != 0 && length != count) {
        return Err("their attributes differ in length".into());
    }
    let instance = |n: usize| {
        Transform::new(
            translations.get(n).map_or(DVec3::ZERO, |translation| translation.as_dvec3()),
            rotations.get(n).map_or(DQuat::IDENTITY, |rotation| DQuat::from_vec4(rotation.as_dvec4())),
            scales.get(n).map_or(DVec3::ONE, |scale| scale.as_dvec3()),
        )
        .affine()
    };
    Ok((0..count).map(instance).collect())
}

/// The marks of a node or a mesh.
fn marks(extras: &Extras, name: &str, draft: &mut Draft) -> Marks {
    let mut warnings = vec![];
    let marks = extras.as_ref().map(|extras| Marks::from_extras(extras.get(), name, &mut warnings));
    warnings.into_iter().for_each(|warning| draft.warn(warning));
    marks.unwrap_or_default()
}
