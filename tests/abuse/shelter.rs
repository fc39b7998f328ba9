//! Sealed boxes, and the check that no drop is inside one. A drop that gets into one has to land there.

use std::collections::VecDeque;

use glam::{DAffine3, DVec3};
use pluvia::{Impact, PathPoint, SourceId};

/// A point must be this many metres inside a shelter to count, which allows for rounding.
const INSIDE: f64 = 0.002;
/// How far off the surface an impact is looked at, to tell which side it came from.
const PROBE: f64 = 0.005;
/// Seconds by which a reported time may be off.
const ROUNDING: f64 = 1e-6;
/// More steps than a readback ever lags by.
const STEPS_KEPT: usize = 8;

/// A shelter as one step left it.
pub struct Interior {
    pub walls: [SourceId; 6],
    pub box_from_world: DAffine3,
    pub half_size: DVec3,
}

impl Interior {
    fn holds(&self, point: DVec3) -> bool {
        self.box_from_world.transform_point3(point).abs().cmplt(self.half_size - INSIDE).all()
    }
}

/// A step's start and end, and the shelters that must be dry in it.
pub struct StepRecord {
    pub seconds: [f64; 2],
    pub dry: Vec<Interior>,
}

/// One view's latest steps.
#[derive(Default)]
pub struct LeakCheck(VecDeque<StepRecord>);

impl LeakCheck {
    pub fn add(&mut self, step: StepRecord) {
        self.0.push_front(step);
        self.0.truncate(STEPS_KEPT);
    }

    /// Whether an impact is on the inner side of a shelter's wall, or `None` if it is on no dry shelter.
    pub fn is_inside(&self, impact: &Impact) -> Option<bool> {
        let (source, point) = (impact.source?, impact.position + PROBE * impact.normal.as_dvec3());
        let mut verdicts = self.steps_at(impact.time).map(|step| {
            step.dry.iter().find(|shelter| shelter.walls.contains(&source)).map(|shelter| shelter.holds(point))
        });
        verdicts.try_fold(true, |so_far, verdict| Some(so_far & verdict?))
    }

    /// Whether a drop ends a step in flight inside a shelter. Poses within a step are not known.
    pub fn flies_inside(&self, point: &PathPoint) -> bool {
        let holds = |step: &StepRecord| step.dry.iter().any(|shelter| shelter.holds(point.position));
        let ends_a_step = self.0.iter().any(|step| (step.seconds[1] - point.time).abs() < ROUNDING);
        !point.hit && ends_a_step && self.steps_at(point.time).all(holds)
    }

    /// The steps that something may have happened in. There are several at a step's end, and in a pause.
    fn steps_at(&self, time: f64) -> impl Iterator<Item = &StepRecord> {
        let mut steps = self.0.iter().filter(move |StepRecord { seconds: [start, end], .. }| {
            (start - ROUNDING..=end + ROUNDING).contains(&time)
        });
        let first = steps.next().unwrap_or_else(|| panic!("no recent step holds second {time}"));
        std::iter::once(first).chain(steps)
    }
}
