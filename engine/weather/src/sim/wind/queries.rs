//! The host's queries about the wind, answered on the GPU with no stall.

use glam::{DVec3, Vec3, Vec4};
use pluvia_gpu::Commands;
use pluvia_shaders::collision::trace;
use pluvia_shaders::sim::wind::query;

use super::Wind;
use crate::frame::{GpuQueries, Result, groups_for, is_in_world, require};

/// The wind at a point that was asked about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindAnswer {
    /// The point.
    pub position: DVec3,
    /// The air's velocity, with its gusts, fans and blasts.
    pub velocity: Vec3,
}

impl WindAnswer {
    /// The most points that may be waiting for an answer in one view.
    pub const MOST: usize = 1 << 20;
}

pub type WindQueries = GpuQueries<DVec3, Vec4, Vec4>;

impl WindQueries {
    pub fn ask_wind(&mut self, points: Vec<DVec3>) -> Result<()> {
        require(points.iter().copied().all(is_in_world), "a point of the wind", "is not finite, or too far out")?;
        let fits = self.waiting() + points.len() <= WindAnswer::MOST;
        require(fits, "the points of the wind", "are over 1,048,576 with no answer taken")?;
        self.ask(points);
        Ok(())
    }

    pub fn sample_wind(&mut self, commands: &mut Commands<'_>, trace: trace::Resources<'_>, wind: &Wind) -> Result<()> {
        let in_scene = |&point: &DVec3| (point - wind.origin).as_vec3().extend(1.0);
        self.answer(commands, (), in_scene, |commands, points, answers, count| {
            commands
                .pass(query::Bindings { points, answers, trace, wind: wind.snapshot() })
                .constants(query::Constants { count, is_local: wind.is_local.into() })
                .dispatch_groups(groups_for(count));
        })
    }

    pub fn take_wind(&mut self) -> Vec<WindAnswer> {
        self.take(|position, answer, ()| WindAnswer { position, velocity: answer.truncate() })
    }
}
