//! Game code's questions about wetness, answered on the GPU with no stall.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};
use pluvia_gpu::{Buffer, Commands, Readback};
use pluvia_shaders::wet::query::{self, Answer, Question};
use pluvia_shaders::wet::shower;

use super::Wet;
use crate::error::require;
use crate::rain::Surroundings;
use crate::{Error, Result};

/// A surface, or a point in the air, to ask about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WetQuery {
    /// Where it is.
    pub position: DVec3,
    /// The way that it faces. Zero is up.
    pub normal: Vec3,
    /// From 0 for glass to 1 for brick.
    pub porosity: f32,
    /// Its place in its material's relief, from 0 in a crack to 1 on top.
    pub height: f32,
}

impl WetQuery {
    /// The most that may wait for an answer.
    pub const MOST: usize = 65_535;

    /// The top of a porous surface that faces up.
    pub fn new(position: DVec3) -> Self {
        Self { position, normal: Vec3::ZERO, porosity: 1.0, height: 1.0 }
    }
}

/// What is found there. All but the depth are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WetAnswer {
    /// The point that was asked about.
    pub position: DVec3,
    /// The share of drops that would get here in this wind, whether or not it rains.
    pub exposure: f32,
    /// The water that darkens it.
    pub soak: f32,
    /// The water that makes it shine.
    pub film: f32,
    /// The depth of standing water.
    pub puddle_depth: f32,
    /// How muffled rain should sound: the share of the sky hidden within 20 m, or a cover volume's muffling.
    pub shelter: f32,
}

pub struct Queries {
    /// Those on their way to the GPU and back, then those not yet sent.
    waiting: VecDeque<WetQuery>,
    sent: usize,
    buffers: Option<(Buffer<Question>, Buffer<Answer>)>,
    readback: Readback<Answer>,
}

impl Default for Queries {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), sent: 0, buffers: None, readback: Readback::new("wet/answers") }
    }
}

impl Queries {
    pub fn ask(&mut self, queries: Vec<WetQuery>) -> Result<()> {
        require(
            self.waiting.len() + queries.len() <= WetQuery::MOST,
            "the queries",
            "are over 65,535 with no answer taken",
        )?;
        for (index, query) in queries.iter().enumerate() {
            let shares = [query.porosity, query.height].iter().all(|share| (0.0..=1.0).contains(share));
            require(query.position.is_finite() && query.normal.is_finite(), "a query", "is not finite")
                .and(require(shares, "a query", "has a porosity or a height that is not from 0 to 1"))
                .map_err(|cause| Error::InList { index, cause: cause.into() })?;
        }
        self.waiting.extend(queries);
        Ok(())
    }

    /// After lost commands.
    pub fn ask_again(&mut self) {
        self.readback.forget();
        self.sent = 0;
    }

    pub fn answer(&mut self, commands: &mut Commands<'_>, wet: &Wet, surroundings: Surroundings<'_>) -> Result<()> {
        let question = |&WetQuery { position, normal, porosity, height }| Question {
            position: (position - wet.origin).as_vec3(),
            porosity,
            normal: normal.normalize_or(Vec3::Y),
            height,
        };
        let fresh: Vec<_> = self.waiting.range(self.sent..).map(question).collect();
        if fresh.is_empty() {
            return Ok(());
        }
        let device = commands.device();
        let (questions, answers) = match &mut self.buffers {
            Some(buffers) => buffers,
            none => none.insert((Buffer::new(device, "wet/questions", 0)?, Buffer::new(device, "wet/answers", 0)?)),
        };
        questions.reserve(fresh.len())?;
        answers.reserve(fresh.len())?;
        commands.write(questions, 0, &fresh);
        let (Surroundings { geometry, walk, rise, .. }, wet_inputs) = (surroundings, wet.inputs(wet.half()));
        let shower = shower::Resources { shower: &commands.uniform(&wet.cover.present) };
        commands
            .pass(query::Bindings { questions, answers, shower, wet_inputs, walk, geometry, rise })
            .dispatch_groups([fresh.len() as u32, 1, 1]);
        self.readback.request(commands, answers, fresh.len(), ());
        self.sent = self.waiting.len();
        Ok(())
    }

    pub fn take(&mut self) -> Vec<WetAnswer> {
        let mut taken = vec![];
        self.readback.receive(|(), answers| {
            self.sent -= answers.len();
            taken.extend(self.waiting.drain(..answers.len()).zip(answers).map(|(query, answer)| {
                let &Answer { exposure, soak, film, puddle_depth, enclosure } = answer;
                WetAnswer { position: query.position, exposure, soak, film, puddle_depth, shelter: enclosure }
            }));
        });
        taken
    }
}
