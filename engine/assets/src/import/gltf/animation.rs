//! Animations and skins. A damaged one is left out with a warning, since the geometry is usable without it.

use std::collections::HashSet;

use glam::{DAffine3, Mat4};

use super::buffers::Buffers;
use super::find;
use super::schema::{self, Animation, Channel, Target, Whole};
use crate::import::{Draft, Fault};
use crate::{Clip, Interpolation, Property, Skin, Track};

pub(super) const POINTER: &str = "KHR_animation_pointer";

/// Reads every animation. `branches` has the place in the tree of each glTF node that the scene uses.
///
/// Clips that change different properties play together. One that shares a target with an earlier one starts paused.
pub(super) fn read_clips(buffers: &Buffers, branches: &[Option<usize>], draft: &mut Draft) {
    let mut driven = HashSet::new();
    for (index, animation) in buffers.root.animations.iter().enumerate() {
        let name = animation.name.clone().unwrap_or_else(|| format!("animation {index}"));
        let tracks = animation.channels.iter().filter_map(|channel| {
            let track = track(animation, channel, buffers, branches, draft);
            track.map_err(|cause| draft.warn(format!("a channel of {name:?} is left out: {cause}"))).ok()?
        });
        let tracks: Vec<_> = tracks.collect();
        let targets = || tracks.iter().map(|track| (track.branch, track.property, track.target));
        let playing = !targets().any(|target| driven.contains(&target));
        driven.extend(targets().filter(|_| playing));
        draft.scene.clips.push(Clip { name, tracks, playing });
    }
}

/// The node that a channel changes, and the path to what it changes there. `None` if it names nothing.
fn resolve_target(target: &Target) -> Result<Option<(Whole, &str)>, Fault> {
    let Some(pointer) = target.extensions[POINTER]["pointer"].as_str() else {
        return Ok(target.node.map(|node| (node, target.path.as_str())));
    };
    let parts = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
    let (node, path) = parts.ok_or("only nodes are animated, not materials, lights or cameras")?;
    Ok(Some((Whole(node.parse().map_err(|_| format!("{pointer} names no node"))?), path)))
}

/// `None` if the channel changes nothing in the scene.
fn track(
    animation: &Animation,
    channel: &Channel,
    buffers: &Buffers,
    branches: &[Option<usize>],
    draft: &mut Draft,
) -> Result<Option<Track>, Fault> {
    let Some((node, path)) = resolve_target(&channel.target)? else { return Ok(None) };
    let Some(&Some(branch)) = branches.get(node.index()) else { return Ok(None) };
    let target = path.strip_prefix("weights/").and_then(|target| target.parse().ok());
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "extensions/KHR_node_visibility/visible" => Property::Visibility,
        _ if path == "weights" || target.is_some() => Property::Weights,
        _ => return Err(format!("a node has no {path:?} to animate").into()),
    };
    let sampler = find(&animation.samplers, channel.sampler, "sampler")?;
    let interpolation = match sampler.interpolation.as_deref() {
        Some("STEP") => Interpolation::Step,
        Some("LINEAR") | None => Interpolation::Linear,
        Some("CUBICSPLINE") => Interpolation::Cubic,
        Some(_) => return Err("its interpolation is not one that glTF defines".into()),
    };
    let (times, values) = (buffers.numbers(sampler.input)?, buffers.numbers(sampler.output)?);
    let mut track = Track::new(branch, property, interpolation, times, values)?;
    track.target = target;

    // A branch counts as morphing only if it has weights, so an animated one starts with those of its mesh.
    let mesh = buffers.root.nodes[node.index()].mesh.and_then(|mesh| buffers.root.meshes.get(mesh.index()));
    let weights = &mut draft.scene.tree[branch].weights;
    if let Some(mesh) = mesh.filter(|_| property == Property::Weights && weights.is_empty()) {
        weights.extend(mesh.weights.iter().flatten());
        weights.resize(mesh.primitives.iter().flat_map(|part| &part.targets).map(Vec::len).max().unwrap_or(0), 0.0);
    }
    Ok(Some(track))
}

pub(super) fn read_skin(skin: &schema::Skin, buffers: &Buffers, branches: &[Option<usize>]) -> Result<Skin, Fault> {
    let numbers = skin.inverse_bind_matrices.map(|matrices| buffers.numbers(matrices)).transpose()?;
    let bone = |(index, joint): (usize, &Whole)| {
        let branch = branches.get(joint.index()).copied().flatten().ok_or("a joint is not in the scene")?;
        let Some(numbers) = &numbers else { return Ok((branch, DAffine3::IDENTITY)) };
        let matrix = numbers.as_chunks().0.get(index).map(Mat4::from_cols_array).filter(Mat4::is_finite);
        Ok((branch, DAffine3::from_mat4(matrix.ok_or("a bind matrix is missing or not finite")?.as_dmat4())))
    };
    skin.joints.iter().enumerate().map(bone).collect::<Result<_, Fault>>().map(Skin::new)
}
