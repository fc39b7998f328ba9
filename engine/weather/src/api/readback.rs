//! What a view tells the host about its steps: counts, impacts, paths and probes.

use glam::{DAffine3, DVec3};
use pluvia_gpu::Buffer;

use super::World;
use crate::collision::Probe;
use crate::frame::stats::{TierStats, ViewStats};
use crate::frame::{Result, ViewId};
use crate::sim::precipitation::{Impact, PathPoint, Taps};

/// The impacts of a view's latest step, for passes that are recorded where [`World::draw`] could be.
#[non_exhaustive]
pub struct ImpactBuffers<'a> {
    /// 64 bytes each: `vec3 position; float diameter; vec3 normal; float age; vec3 velocity; uint drop; uvec2 source;
    /// uint water; uint reserved`. The age is in seconds at the end of the step, and the source is zero or the bits of a
    /// [`SourceId`], low word first. `drop >> 29` is 1 for a flake and 2 for a hailstone.
    pub impacts: &'a Buffer<pluvia_shaders::sim::precipitation::tally::Impact>,
    /// Its last 16 bytes are a `VkDispatchIndirectCommand` with a thread for each impact in groups of 128, and then the
    /// number of impacts.
    pub work: &'a Buffer<pluvia_shaders::frame::work::Work>,
    /// Transforms the impacts' positions, which are in metres with Y up, to the host's space.
    pub host_from_scene: DAffine3,
}

// Hosts' shaders depend on these layouts.
const _: () = {
    use std::mem::offset_of;

    use pluvia_shaders::frame::work::{WORK_GROUP, Work};
    use pluvia_shaders::sim::precipitation::tally::Impact;
    assert!(WORK_GROUP == 128 && size_of::<Work>() == 16 && offset_of!(Work, count) == 12 && size_of::<Impact>() == 64);
    assert!(offset_of!(Impact, position) == 0 && offset_of!(Impact, diameter) == 12);
    assert!(offset_of!(Impact, normal) == 16 && offset_of!(Impact, age) == 28);
    assert!(offset_of!(Impact, velocity) == 32 && offset_of!(Impact, drop) == 44);
    assert!(offset_of!(Impact, source) == 48 && offset_of!(Impact, water) == 56);
};

impl World {
    /// A view's counts, as of the latest readback from the GPU.
    pub fn stats(&self, view: ViewId) -> Result<ViewStats> {
        Ok(self.view(view)?.stats())
    }

    /// The state of each tier, from the lowest resolution to the highest.
    pub fn tier_stats(&self) -> Vec<TierStats> {
        self.colliders.tier_stats()
    }

    /// How many triangles of new meshes are still to be uploaded; see `collision.upload_budget`.
    pub fn upload_backlog(&self) -> usize {
        self.colliders.upload_backlog()
    }

    /// Chooses whether a view reads its impacts and its drops' paths back to the CPU, from the next step on.
    pub fn set_taps(&mut self, view: ViewId, taps: Taps) -> Result<()> {
        self.view_mut(view)?.requests.taps = taps;
        Ok(())
    }

    /// Takes the impacts that have arrived, a few frames after they happened. It never waits.
    pub fn take_impacts(&mut self, view: ViewId) -> Result<Vec<Impact>> {
        let mut impacts = self
            .view_mut(view)?
            .simulation
            .as_mut()
            .map(|sim| sim.precipitation.taps.take_impacts())
            .unwrap_or_default();
        let space = &self.space;
        for impact in &mut impacts {
            (impact.position, impact.normal) = (space.point_out(impact.position), space.direction_out(impact.normal));
            impact.velocity = space.direction_out(impact.velocity) * space.length_out(1.0);
            impact.diameter = space.length_out(impact.diameter);
        }
        Ok(impacts)
    }

    /// Takes the points of drops' paths that have been read back, in the order of their steps. It never waits.
    pub fn take_paths(&mut self, view: ViewId) -> Result<Vec<PathPoint>> {
        let mut paths =
            self.view_mut(view)?.simulation.as_mut().map(|sim| sim.precipitation.taps.take_paths()).unwrap_or_default();
        paths.iter_mut().for_each(|point| point.position = self.space.point_out(point.position));
        Ok(paths)
    }

    /// The latest step's impacts on the GPU, once there has been a step.
    pub fn impact_buffers(&self, view: ViewId) -> Result<Option<ImpactBuffers<'_>>> {
        Ok(self.snapshot(view)?.map(|sim| ImpactBuffers {
            impacts: sim.particles.impacts,
            work: sim.particles.living,
            host_from_scene: self.space.host_from_world() * DAffine3::from_translation(sim.viewpoint.origin),
        }))
    }

    /// Asks what the aquarium and the masks hold at some points, after the next step.
    pub fn probe(&mut self, view: ViewId, points: &[DVec3]) -> Result<()> {
        let points: Vec<_> = points.iter().map(|&point| self.space.point_in(point)).collect();
        self.view_mut(view)?.requests.probes.ask_about(&points)
    }

    /// Takes the answers to [`probe`](Self::probe) that have been read back, in the order asked. It never waits.
    pub fn take_probes(&mut self, view: ViewId) -> Result<Vec<Probe>> {
        let (mut probes, space) = (self.view_mut(view)?.requests.probes.take_probes(), &self.space);
        for probe in &mut probes {
            probe.position = space.point_out(probe.position);
            probe.distance = probe.distance.map(|metres| space.length_out(metres));
            for height in [&mut probe.roof, &mut probe.far_roof, &mut probe.water, &mut probe.ground] {
                *height = height.map(|y| space.height_out(y));
            }
        }
        Ok(probes)
    }
}
