//! Reads impacts and drops' paths back to the CPU.

use std::collections::VecDeque;

use bytemuck::Pod;
use glam::{DVec3, Vec3};
use pluvia_gpu::{Buffer, Commands, Readback};
use pluvia_shaders::sim::precipitation::publish::Report;
use pluvia_shaders::sim::precipitation::{lists, tally};

use super::DropKind;
use crate::frame::SourceId;

/// What a view sends back to the CPU.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Taps {
    /// Every impact, for [`World::take_impacts`](crate::World::take_impacts). A step has room for every drop that
    /// lands, plus 2% of all drops, up to `drops.max_count`. If a moving source sweeps up more than that, the rest stop
    /// with no splash and are not listed.
    pub impacts: bool,
    /// Every step of every drop, for [`World::take_paths`](crate::World::take_paths). This is slow, and piles up until taken.
    pub paths: bool,
}

impl Taps {
    /// If the host does not take the impacts, only the latest this many are kept.
    pub const MOST_IMPACTS: usize = 1 << 20;
}

/// A drop's impact on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The point that was hit, where the surface is at the end of the step.
    pub position: DVec3,
    /// The surface's normal, on the drop's side.
    pub normal: Vec3,
    /// The drop's velocity, in the host's units a second.
    pub velocity: Vec3,
    /// The drop's diameter, in the host's units.
    pub diameter: f32,
    /// Simulated seconds since the world began.
    pub time: f64,
    /// The source that was hit. `None` if the hit came from the depth buffer, a mask or a field.
    pub source: Option<SourceId>,
    /// Whether the surface is water.
    pub water: bool,
    /// The drop's number.
    pub drop: u32,
    /// What the drop is made of. A hailstone has one impact, its first.
    pub kind: DropKind,
}

/// A vertex of a drop's path: where it spawned, or where it ended a step. The drop moves straight between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathPoint {
    /// The drop's number. Numbers wrap round after 2²⁹.
    pub drop: u32,
    /// What the drop is made of.
    pub kind: DropKind,
    /// Simulated seconds since the world began.
    pub time: f64,
    /// Where the drop is.
    pub position: DVec3,
    /// Whether the path ends here, on a surface.
    pub hit: bool,
}

/// The time at which a step ends, and the origin of its positions.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub time: f64,
    pub origin: DVec3,
}

/// A buffer, and how many items a step may write to it. The GPU's counter may exceed that.
type List<'a, T> = (&'a Buffer<T>, usize);

/// Reads back a list together with the step's report, which has its length.
struct Tap<T> {
    items: Readback<T, Stamp>,
    reports: Readback<Report>,
    lengths: VecDeque<u32>,
    length: fn(&Report) -> u32,
}

impl<T: Pod> Tap<T> {
    fn new(name: &'static str, length: fn(&Report) -> u32) -> Self {
        Self { items: Readback::new(name), reports: Readback::new(name), lengths: VecDeque::new(), length }
    }

    fn request(
        &mut self,
        commands: &mut Commands<'_>,
        (list, room): List<'_, T>,
        report: &Buffer<Report>,
        stamp: Stamp,
    ) {
        self.items.request(commands, list, room, stamp);
        self.reports.request(commands, report, 1, ());
    }

    fn receive(&mut self, mut receive: impl FnMut(Stamp, &[T])) {
        self.items.receive(|stamp, items| {
            self.reports.receive(|(), report| self.lengths.push_back((self.length)(&report[0])));
            receive(stamp, &items[..items.len().min(self.lengths.pop_front().unwrap_or(0) as usize)]);
        });
    }
}

pub struct OpenTaps {
    pub wanted: Taps,
    impact_tap: Tap<tally::Impact>,
    path_tap: Tap<lists::PathPoint>,
    impacts: VecDeque<Impact>,
    paths: Vec<PathPoint>,
}

impl Default for OpenTaps {
    fn default() -> Self {
        Self {
            wanted: Taps::default(),
            impact_tap: Tap::new("precipitation/impact stream", |report| report.list_counts.impacts),
            path_tap: Tap::new("precipitation/path stream", |report| report.list_counts.path_points),
            impacts: VecDeque::new(),
            paths: vec![],
        }
    }
}

impl OpenTaps {
    pub(super) fn request(
        &mut self,
        commands: &mut Commands<'_>,
        impacts: List<'_, tally::Impact>,
        paths: List<'_, lists::PathPoint>,
        report: &Buffer<Report>,
        stamp: Stamp,
    ) {
        self.receive();
        if self.wanted.impacts {
            self.impact_tap.request(commands, impacts, report, stamp);
        }
        if self.wanted.paths {
            self.path_tap.request(commands, paths, report, stamp);
        }
    }

    pub fn take_impacts(&mut self) -> Vec<Impact> {
        self.receive();
        std::mem::take(&mut self.impacts).into()
    }

    pub fn take_paths(&mut self) -> Vec<PathPoint> {
        self.receive();
        std::mem::take(&mut self.paths)
    }

    /// GPU threads append in any order, so each step's items are sorted by drop to be deterministic.
    fn receive(&mut self) {
        self.impact_tap.receive(|stamp, impacts| {
            let mut sorted = impacts.to_vec();
            sorted.sort_unstable_by_key(|impact| impact.drop);
            self.impacts.extend(sorted.iter().map(|impact| {
                Impact {
                    position: stamp.origin + impact.position.as_dvec3(),
                    normal: impact.normal,
                    velocity: impact.velocity,
                    diameter: impact.diameter,
                    time: stamp.time - f64::from(impact.age),
                    source: Some(u64::from(impact.source.y) << 32 | u64::from(impact.source.x))
                        .filter(|&bits| bits != 0)
                        .map(SourceId::from_bits),
                    water: impact.water != 0,
                    drop: impact.drop,
                    kind: DropKind::of(impact.drop),
                }
            }));
            self.impacts.drain(..self.impacts.len().saturating_sub(Taps::MOST_IMPACTS));
        });
        self.path_tap.receive(|stamp, points| {
            let first = self.paths.len();
            self.paths.extend(points.iter().map(|point| PathPoint {
                drop: point.drop,
                kind: DropKind::of(point.drop),
                time: stamp.time - f64::from(point.time_left),
                position: stamp.origin + point.position.as_dvec3(),
                hit: point.hit != 0,
            }));
            self.paths[first..].sort_by_key(|point| point.drop);
        });
    }
}
