//! Probes: queries of the aquarium and the masks at given points, answered on the GPU with no stall.

use glam::{DVec3, Vec4};
use pluvia_gpu::Commands;
use pluvia_shaders::collision::masks::layout::{MASK_FAR_ROOF, MASK_GROUND, MASK_ROOF, MASK_WATER, NO_HEIGHT};
use pluvia_shaders::collision::probe::{self, Answer};

use super::CollisionScene;
use crate::frame::{GpuQueries, Result, require};

/// How many points may wait for an answer.
const MOST_POINTS: usize = 1 << 21;

/// What a view's aquarium and masks hold at a point. A height is `None` where its mask is empty or does not reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// The point that was asked about.
    pub position: DVec3,
    /// The aquarium's signed distance, clamped at four voxels. `None` outside the aquarium, and in a brick that is
    /// culled or lacks a field.
    pub distance: Option<f32>,
    /// The top of all sources.
    pub roof: Option<f64>,
    /// The top of the sources that are not moving, from the wider and coarser mask.
    pub far_roof: Option<f64>,
    /// The top of the water.
    pub water: Option<f64>,
    /// The top of the ground.
    pub ground: Option<f64>,
}

/// Answers are tagged with the height of the view's origin, which their heights are measured from.
pub type Probes = GpuQueries<DVec3, Vec4, Answer, f64>;

impl Probes {
    pub fn ask_about(&mut self, points: &[DVec3]) -> Result<()> {
        require(points.iter().all(|point| point.is_finite()), "a probed point", "is not finite")?;
        let fits = self.waiting() + points.len() <= MOST_POINTS;
        require(fits, "the probed points", "are over 2,097,152 with no answer taken")?;
        self.ask(points.iter().copied());
        Ok(())
    }

    pub fn sample(&mut self, commands: &mut Commands<'_>, scene: CollisionScene<'_>, origin: DVec3) -> Result<()> {
        let in_scene = |&point: &DVec3| (point - origin).as_vec3().extend(1.0);
        self.answer(commands, origin.y, in_scene, |commands, points, answers, count| {
            commands
                .pass(probe::Bindings { points, answers, scene })
                .constants(probe::Constants { count })
                .dispatch([count, 1, 1]);
        })
    }

    pub fn take_probes(&mut self) -> Vec<Probe> {
        self.take(|position, answer, level| {
            let height = |mask: u32| {
                Some(answer.heights[mask as usize]).filter(|&y| y > NO_HEIGHT).map(|y| level + f64::from(y))
            };
            Probe {
                position,
                distance: (answer.known != 0).then_some(answer.distance),
                roof: height(MASK_ROOF),
                far_roof: height(MASK_FAR_ROOF),
                water: height(MASK_WATER),
                ground: height(MASK_GROUND),
            }
        })
    }
}
