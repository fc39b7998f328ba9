//! Keyframe animation, as glTF 2.0 defines it in its appendix C.

use glam::{DQuat, DVec3, DVec4};

use super::tree::{self, Branch};
use crate::{Error, Result, Scene};

/// Tracks that play together and loop when the longest ends.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Clip {
    /// Not necessarily unique.
    pub name: String,
    /// What it changes.
    pub tracks: Vec<Track>,
    /// Whether [`Scene::pose`] applies it.
    pub playing: bool,
}

/// The keyframes of one property of one branch.
#[derive(Clone, Debug)]
pub struct Track {
    pub(crate) branch: usize,
    pub(crate) property: Property,
    interpolation: Interpolation,
    pub(crate) times: Vec<f32>,
    values: Vec<f32>,
    /// Numbers in one value.
    width: usize,
    /// The one morph target whose weight it changes, if it leaves the others alone.
    pub(crate) target: Option<usize>,
}

/// What a [`Track`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers, in metres.
    Translation,
    /// A quaternion: x, y, z, w.
    Rotation,
    /// Three numbers.
    Scale,
    /// A number for each morph target.
    Weights,
    /// One number. While it is zero, nothing at or under the branch is seen or stops rain.
    Visibility,
}

/// What a [`Track`] does between keyframes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Holds each value until the next.
    Step,
    /// A straight line, or for a rotation the shorter arc.
    Linear,
    /// A Hermite spline. Each keyframe has three values: the slope into it, itself, and the slope out of it.
    Cubic,
}

impl Scene {
    /// Evaluates the playing clips at a time, and updates the transform of every branch and node.
    pub fn pose(&mut self, seconds: f64) {
        pose_tree(&mut self.tree, &self.clips, |length| seconds.rem_euclid(length));
        for node in &mut self.nodes {
            node.world_from_model = node.world_in_pose(&self.tree, &self.skins);
        }
    }

    /// Whether [`Self::pose`] depends on the time.
    pub fn is_animated(&self) -> bool {
        self.playing_tracks().next().is_some()
    }

    pub(crate) fn playing_tracks(&self) -> impl Iterator<Item = &Track> {
        self.clips.iter().filter(|clip| clip.playing).flat_map(|clip| &clip.tracks)
    }

    /// For each branch, the nearest one at or above it that a playing clip moves or hides.
    pub(crate) fn animated_ancestors(&self) -> Vec<Option<usize>> {
        let mut animated_ancestors = vec![None; self.tree.len()];
        for track in self.playing_tracks().filter(|track| track.property != Property::Weights) {
            if let Some(ancestor) = animated_ancestors.get_mut(track.branch) {
                *ancestor = Some(track.branch);
            }
        }
        for (index, branch) in self.tree.iter().enumerate() {
            animated_ancestors[index] =
                animated_ancestors[index].or_else(|| *animated_ancestors.get(branch.parent?)?);
        }
        animated_ancestors
    }
}

/// Applies the playing clips to a tree. `time_in` maps a clip's length to the time within that clip.
pub(crate) fn pose_tree(tree: &mut [Branch], clips: &[Clip], time_in: impl Fn(f64) -> f64) {
    for clip in clips.iter().filter(|clip| clip.playing) {
        let time = time_in(clip.seconds().max(f64::MIN_POSITIVE));
        for track in &clip.tracks {
            if let Some(branch) = tree.get_mut(track.branch) {
                track.apply(time, branch);
            }
        }
    }
    tree::compose(tree);
}

impl Clip {
    /// A clip that is playing.
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), tracks, playing: true }
    }

    /// The time of its last keyframe.
    pub fn seconds(&self) -> f64 {
        self.tracks.iter().filter_map(|track| track.times.last()).fold(0.0, |last, &time| last.max(time.into()))
    }
}

impl Track {
    /// A track for an index into [`Scene::tree`], with `times` in seconds and each keyframe's `values` in turn.
    ///
    /// # Errors
    ///
    /// If a number is not finite, the times run backwards, or the values do not fit the times.
    pub fn new(
        branch: usize,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<f32>,
    ) -> Result<Self> {
        let slots = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Visibility => 1,
            Property::Weights => values.len() / slots.max(1),
        };
        let fault = if !times.iter().chain(&values).all(|number| number.is_finite()) {
            "a keyframe is not finite"
        } else if !times.is_sorted() {
            "the times of the keyframes run backwards"
        } else if values.is_empty() || values.len() != slots * width {
            "the values do not fit the keyframes"
        } else {
            return Ok(Self { branch, property, interpolation, times, values, width, target: None });
        };
        Err(Error::Invalid(fault.into()))
    }

    fn apply(&self, time: f64, branch: &mut Branch) {
        let next = self.times.partition_point(|&key| f64::from(key) <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let (start, span) = (f64::from(self.times[from]), f64::from(self.times[to]) - f64::from(self.times[from]));
        let t = if span > 0.0 { (time - start) / span } else { 0.0 };

        let stored = |slot: usize, component: usize| f64::from(self.values[slot * self.width + component]);
        let component = |n: usize| match self.interpolation {
            Interpolation::Step => stored(from, n),
            Interpolation::Linear => stored(from, n) + t * (stored(to, n) - stored(from, n)),
            Interpolation::Cubic => {
                let (a, b) = (stored(3 * from + 1, n), stored(3 * to + 1, n));
                let (leaving, arriving) = (span * stored(3 * from + 2, n), span * stored(3 * to, n));
                a + t * t * (3.0 - 2.0 * t) * (b - a) + t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving)
            }
        };
        let unit = |xyzw: [f64; 4]| DQuat::from_vec4(DVec4::from(xyzw).normalize_or(DVec4::W));
        match self.property {
            Property::Translation => branch.local.translation = DVec3::from(std::array::from_fn(component)),
            Property::Scale => branch.local.scale = DVec3::from(std::array::from_fn(component)),
            Property::Rotation if self.interpolation == Interpolation::Linear => {
                let [a, b] = [from, to].map(|key| unit(std::array::from_fn(|n| stored(key, n))));
                branch.local.rotation = a.slerp(b, t);
            }
            Property::Rotation => branch.local.rotation = unit(std::array::from_fn(component)),
            Property::Weights => match self.target {
                None => branch.weights = (0..self.width).map(|n| component(n) as f32).collect(),
                Some(target) => branch.weights.get_mut(target).into_iter().for_each(|own| *own = component(0) as f32),
            },
            Property::Visibility => branch.invisible = component(0) == 0.0,
        }
    }
}
