//! What game code does to the water: feet and wheels that disturb it, and strokes that wipe glass. No Vulkan call is
//! made here.

use std::collections::VecDeque;

use glam::{DAffine3, DVec3, Vec3};
use pluvia_shaders::include::wet_inputs::{
    PLUVIA_WAKE_LIFETIME, PLUVIA_WAKES, PLUVIA_WIPES, PluviaWake, PluviaWet, PluviaWipe,
};
use pluvia_shaders::sim::flow::disturbance;
use serde::{Deserialize, Serialize};

use crate::collision::sources::{Placement, Sources};
use crate::frame::{Result, SourceId, StepContext, require};

/// Something that keeps moving starts a new wake once the last is this many seconds old.
const WAKE_INTERVAL: f32 = 0.14;
/// Beads cover wiped glass again within this many seconds, in all but the lightest rain.
const WIPE_MEMORY: f32 = 120.0;

/// A foot or a wheel that touches the ground during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Disturbance {
    /// Where it touches, at the end of the step.
    pub position: DVec3,
    /// Its velocity. The downward part stamps once; the level part sweeps the way that it came during the step.
    pub velocity: Vec3,
    /// Half its width, up to 2 m.
    pub radius: f32,
}

impl Disturbance {
    /// The most in one step.
    pub const MOST: usize = 256;

    /// Report a foot once, as it lands, and a wheel in every step. A foot's print lies along the level part of its velocity.
    pub fn new(position: DVec3, velocity: Vec3, radius: f32) -> Self {
        Self { position, velocity, radius }
    }
}

/// A stroke that clears glass of its water: a wiper's blade, or the path of a hand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wipe {
    /// One end.
    pub from: DVec3,
    /// The other.
    pub to: DVec3,
    /// How far it clears to each side, up to 10 m.
    pub radius: f32,
    /// If given, the ends are in the frame of this source's mesh, and the cleared patch moves with it.
    pub source: Option<SourceId>,
}

impl Wipe {
    /// A stroke on glass that stands still.
    pub fn new(from: DVec3, to: DVec3, radius: f32) -> Self {
        Self { from, to, radius, source: None }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Wake {
    centre: [f64; 3],
    radius: f32,
    strength: f32,
    age: f32,
}

#[derive(Serialize, Deserialize)]
struct SavedWipe {
    ends: [[f64; 3]; 2],
    radius: f32,
    age: f32,
    /// Its source's fingerprint, as a signed number.
    source: Option<i64>,
}

/// What a saved state holds of them.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedTouches {
    wakes: Vec<Wake>,
    wipes: Vec<SavedWipe>,
}

#[derive(Default)]
pub struct Touches {
    /// The disturbances for the next step, and those of the latest.
    reported: Vec<Disturbance>,
    disturbances: Vec<Disturbance>,
    wakes: VecDeque<Wake>,
    /// Each with its age, the oldest first.
    wipes: VecDeque<(Wipe, f32)>,
}

impl Touches {
    pub fn disturb(&mut self, disturbance: Disturbance) -> Result<()> {
        let Disturbance { position, velocity, radius } = disturbance;
        require(position.is_finite() && velocity.length().is_finite(), "a disturbance", "is not finite")?;
        require(radius > 0.0 && radius <= 2.0, "a disturbance's radius", "is not over 0 and at most 2 m")?;
        require(self.reported.len() < Disturbance::MOST, "the disturbances", "are over 256 in one step")?;
        self.reported.push(disturbance);
        Ok(())
    }

    /// Remembers a stroke, in place of any earlier one that it repeats.
    pub fn wipe(&mut self, wipe: Wipe, sources: &Sources) -> Result<()> {
        require(wipe.from.is_finite() && wipe.to.is_finite(), "a wipe", "is not finite")?;
        require(wipe.radius > 0.0 && wipe.radius <= 10.0, "a wipe's radius", "is not over 0 and at most 10 m")?;
        let pose = |id| sources.get(id).map(|record| record.pose).ok_or(crate::frame::Error::UnknownSource(id));
        let pose = wipe.source.map_or(Ok(DAffine3::IDENTITY), pose)?;
        let repeats = |old: &Wipe| {
            let shift = [old.from - wipe.from, old.to - wipe.to].map(|shift| pose.transform_vector3(shift).length());
            old.source == wipe.source
                && old.radius <= wipe.radius
                && shift[0].max(shift[1]) < f64::from(wipe.radius) / 2.0
        };
        // The earlier stroke keeps its place, or a slow blade would drag one stroke along and leave none behind.
        let earlier = self.wipes.iter().position(|(old, _)| repeats(old)).and_then(|index| self.wipes.remove(index));
        let kept = earlier.map_or(wipe, |(old, _)| Wipe { radius: wipe.radius, ..old });
        push_within(&mut self.wipes, (kept, 0.0), PLUVIA_WIPES);
        Ok(())
    }

    pub fn advance(&mut self, seconds: f32) {
        self.wakes.iter_mut().for_each(|wake| wake.age += seconds);
        self.wakes.retain(|wake| wake.age < PLUVIA_WAKE_LIFETIME);
        self.wipes.iter_mut().for_each(|(_, age)| *age += seconds);
        self.wipes.retain(|&(_, age)| age < WIPE_MEMORY);
        self.disturbances = std::mem::take(&mut self.reported);
        for &Disturbance { position, velocity, radius } in &self.disturbances {
            let is_followed = |wake: &Wake| {
                let moved = position - DVec3::from(wake.centre) - (velocity.with_y(0.0) * wake.age).as_dvec3();
                wake.age < WAKE_INTERVAL && moved.length() < f64::from(2.0 * radius)
            };
            if !self.wakes.iter().any(is_followed) {
                let strength = 0.5 * (velocity.length() / 1.5).min(1.0);
                push_within(
                    &mut self.wakes,
                    Wake { centre: position.into(), radius, strength, age: 0.0 },
                    PLUVIA_WAKES,
                );
            }
        }
    }

    pub fn disturbances_for_shaders(&self, context: &StepContext<'_>) -> Vec<disturbance::Disturbance> {
        let describe = |&Disturbance { position, velocity, radius }: &Disturbance| disturbance::Disturbance {
            position: context.viewpoint.in_scene(position),
            radius,
            velocity,
            travel: velocity.with_y(0.0) * context.seconds,
            ..Default::default()
        };
        self.disturbances.iter().map(describe).collect()
    }

    /// Writes the wakes and the wipes into `wet`.
    pub fn describe(
        &self,
        StepContext { viewpoint, .. }: &StepContext<'_>,
        placement: &Placement,
        wet: &mut PluviaWet,
    ) {
        for &Wake { centre, radius, strength, age } in &self.wakes {
            let centre = viewpoint.in_scene(centre.into());
            wet.wakes[wet.wake_count as usize] = PluviaWake { centre, age, radius, strength, ..Default::default() };
            wet.wake_count += 1;
        }
        for &(Wipe { from, to, radius, source }, age) in &self.wipes {
            let still = Some(DAffine3::from_translation(-viewpoint.origin));
            let Some(place) = source.map_or(still, |id| Some(placement.find(id)?.scene_from_mesh)) else { continue };
            let [from, to] = [from, to].map(|end| place.transform_point3(end).as_vec3());
            wet.wipes[wet.wipe_count as usize] = PluviaWipe { from, radius, to, age };
            wet.wipe_count += 1;
        }
    }

    pub fn saved(&self, sources: &Sources) -> SavedTouches {
        let save = |&(Wipe { from, to, radius, source }, age): &(Wipe, f32)| {
            let source = source.map_or(Some(None), |id| Some(Some(sources.get(id)?.fingerprint()?.cast_signed())))?;
            Some(SavedWipe { ends: [from.into(), to.into()], radius, age, source })
        };
        SavedTouches { wakes: self.wakes.clone().into(), wipes: self.wipes.iter().filter_map(save).collect() }
    }

    /// A wipe on a source is restored if one of `sources` has that mesh and that pose.
    pub fn restored(SavedTouches { wakes, wipes }: SavedTouches, sources: &Sources) -> Self {
        let has_sources = wipes.iter().any(|wipe| wipe.source.is_some());
        let known = sources.ids().filter(|_| has_sources).filter_map(|id| Some((sources.get(id)?.fingerprint()?, id)));
        let known: std::collections::HashMap<_, _> = known.collect();
        let restore = |SavedWipe { ends: [from, to], radius, age, source }: SavedWipe| {
            let source = source.map_or(Some(None), |saved| known.get(&saved.cast_unsigned()).copied().map(Some))?;
            Some((Wipe { from: from.into(), to: to.into(), radius, source }, age))
        };
        Self {
            wakes: wakes.into_iter().take(PLUVIA_WAKES as usize).collect(),
            wipes: wipes.into_iter().filter_map(restore).take(PLUVIA_WIPES as usize).collect(),
            ..Self::default()
        }
    }
}

/// Appends an item, and forgets the oldest if there are then over `most`.
fn push_within<T>(list: &mut VecDeque<T>, item: T, most: u32) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(most as usize));
}
