//! Questions about points, answered on the GPU with no stall.

use std::collections::VecDeque;

use glam::{DVec3, Vec4};
use pluvia_gpu::{Buffer, Commands, Readback};
use pluvia_shaders::masks::layout::{MASK_FAR_ROOF, MASK_GROUND, MASK_ROOF, MASK_WATER, NO_HEIGHT};
use pluvia_shaders::probe::sample::{self, Answer};
use pluvia_shaders::{aquarium, masks};

use crate::Result;
use crate::error::require;

/// How many points may wait for an answer.
const MOST_POINTS: usize = 1 << 21;

/// What a view knows at a point. Heights are `None` where there is nothing, or the mask does not reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// The point that was asked about.
    pub position: DVec3,
    /// The aquarium's signed distance, clamped at four voxels. `None` outside it, and in a brick that is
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

pub(crate) struct Probes {
    /// Those on their way to the GPU and back, then those not yet sent.
    points: VecDeque<DVec3>,
    sent: usize,
    buffers: Option<(Buffer<Vec4>, Buffer<Answer>)>,
    /// Tagged with the origin's height.
    readback: Readback<Answer, f64>,
}

impl Default for Probes {
    fn default() -> Self {
        Self { points: VecDeque::new(), sent: 0, buffers: None, readback: Readback::new("probe/answers") }
    }
}

impl Probes {
    pub fn ask(&mut self, points: &[DVec3]) -> Result<()> {
        require(points.iter().all(|point| point.is_finite()), "a probed point", "is not finite")?;
        require(
            self.points.len() + points.len() <= MOST_POINTS,
            "the probed points",
            "are over 2,097,152 with no answer taken",
        )?;
        self.points.extend(points);
        Ok(())
    }

    /// After lost commands.
    pub fn ask_again(&mut self) {
        self.readback.forget();
        self.sent = 0;
    }

    pub fn answer(
        &mut self,
        commands: &mut Commands<'_>,
        field: aquarium::field::Resources<'_>,
        heights: masks::heights::Resources<'_>,
        origin: DVec3,
    ) -> Result<()> {
        let fresh: Vec<_> =
            self.points.range(self.sent..).map(|&point| (point - origin).as_vec3().extend(1.0)).collect();
        if fresh.is_empty() {
            return Ok(());
        }
        let device = commands.device();
        let (points, answers) = match &mut self.buffers {
            Some(buffers) => buffers,
            none => none.insert((
                Buffer::new(device, "probe/points", fresh.len())?,
                Buffer::new(device, "probe/answers", fresh.len())?,
            )),
        };
        points.reserve(fresh.len())?;
        answers.reserve(fresh.len())?;
        commands.write(points, 0, &fresh);
        let count = fresh.len() as u32;
        commands
            .pass(sample::Bindings { points, answers, field, heights })
            .constants(sample::Constants { count })
            .dispatch([count, 1, 1]);
        self.readback.request(commands, answers, fresh.len(), origin.y);
        self.sent = self.points.len();
        Ok(())
    }

    pub fn take(&mut self) -> Vec<Probe> {
        let mut probes = vec![];
        self.readback.receive(|level, answers| {
            self.sent -= answers.len();
            probes.extend(self.points.drain(..answers.len()).zip(answers).map(|(position, answer)| {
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
            }));
        });
        probes
    }
}
