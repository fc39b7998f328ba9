//! Animations and skins. One that is damaged is left out with a warning, since the geometry stands without it.

use std::collections::HashSet;

use glam::{DAffine3, Mat4};
use gltf::json::animation::{self, Channel};
use gltf::json::{self, Animation, Root};

use super::buffers::Buffers;
use super::{find, known};
use crate::import::{Draft, Fault};
use crate::{Clip, Interpolation, Property, Skin, Track};

/// Reads every animation. `branches` has the place in the tree of each glTF node that the scene uses.
///
/// Clips that change different things play together. One that would fight an earlier one is an alternative to it.
pub(super) fn read_clips(root: &Root, buffers: &Buffers, branches: &[Option<usize>], draft: &mut Draft) {
    let mut driven = HashSet::new();
    for (index, animation) in root.animations.iter().enumerate() {
        let name = animation.name.clone().unwrap_or_else(|| format!("animation {index}"));
        let tracks = animation.channels.iter().filter_map(|channel| {
            let branch = (*branches.get(channel.target.node.value())?)?;
            let track = track(animation, channel, branch, buffers);
            track.map_err(|cause| draft.warn(format!("a channel of {name:?} is left out: {cause}"))).ok()
        });
        let tracks: Vec<_> = tracks.collect();
        let targets = || tracks.iter().map(|track| (track.branch, track.property));
        let playing = !targets().any(|target| driven.contains(&target));
        driven.extend(targets().filter(|_| playing));
        for track in tracks.iter().filter(|track| track.property == Property::Weights) {
            // Weights of its own are what tells a morphing branch from a rigid one; the first pose fills them in.
            let weights = &mut draft.scene.tree[track.branch].weights;
            weights.resize(weights.len().max(1), 0.0);
        }
        draft.scene.clips.push(Clip { name, tracks, playing });
    }
}

fn track(animation: &Animation, channel: &Channel, branch: usize, buffers: &Buffers) -> Result<Track, Fault> {
    let sampler = find(&animation.samplers, channel.sampler, "sampler")?;
    let property = match known(&channel.target.path, "path")? {
        animation::Property::Translation => Property::Translation,
        animation::Property::Rotation => Property::Rotation,
        animation::Property::Scale => Property::Scale,
        animation::Property::MorphTargetWeights => Property::Weights,
    };
    let interpolation = match known(&sampler.interpolation, "interpolation")? {
        animation::Interpolation::Step => Interpolation::Step,
        animation::Interpolation::Linear => Interpolation::Linear,
        animation::Interpolation::CubicSpline => Interpolation::Cubic,
    };
    Ok(Track::new(branch, property, interpolation, buffers.numbers(sampler.input)?, buffers.numbers(sampler.output)?)?)
}

pub(super) fn read_skin(skin: &json::Skin, buffers: &Buffers, branches: &[Option<usize>]) -> Result<Skin, Fault> {
    let numbers = skin.inverse_bind_matrices.map(|matrices| buffers.numbers(matrices)).transpose()?;
    let bone = |(index, joint): (usize, &json::Index<json::Node>)| {
        let branch = branches.get(joint.value()).copied().flatten().ok_or("a joint is not in the scene")?;
        let Some(numbers) = &numbers else { return Ok((branch, DAffine3::IDENTITY)) };
        let matrix = numbers.as_chunks().0.get(index).map(Mat4::from_cols_array).filter(Mat4::is_finite);
        Ok((branch, DAffine3::from_mat4(matrix.ok_or("a bind matrix is missing or not finite")?.as_dmat4())))
    };
    skin.joints.iter().enumerate().map(bone).collect::<Result<_, Fault>>().map(Skin::new)
}
