//! Game code's questions about wetness, answered on the GPU with no stall.

use glam::{DVec3, Vec3};
use pluvia_gpu::Commands;
use pluvia_shaders::sim::surface::query::{self, Answer, Question};
use pluvia_shaders::sim::surface::shower;

use super::Surfaces;
use crate::collision::CollisionScene;
use crate::frame::{Error, GpuQueries, Result, require};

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

pub type WetQueries = GpuQueries<WetQuery, Question, Answer>;

impl WetQueries {
    pub fn ask_about(&mut self, queries: Vec<WetQuery>) -> Result<()> {
        let fits = self.waiting() + queries.len() <= WetQuery::MOST;
        require(fits, "the queries", "are over 65,535 with no answer taken")?;
        for (index, query) in queries.iter().enumerate() {
            let shares = [query.porosity, query.height].iter().all(|share| (0.0..=1.0).contains(share));
            require(query.position.is_finite() && query.normal.is_finite(), "a query", "is not finite")
                .and(require(shares, "a query", "has a porosity or a height that is not from 0 to 1"))
                .map_err(|cause| Error::InList { index, cause: cause.into() })?;
        }
        self.ask(queries);
        Ok(())
    }

    pub fn sample(
        &mut self,
        commands: &mut Commands<'_>,
        scene: CollisionScene<'_>,
        surfaces: &Surfaces,
    ) -> Result<()> {
        if !surfaces.is_wet {
            return Ok(());
        }
        let question = |&WetQuery { position, normal, porosity, height }: &WetQuery| Question {
            position: (position - surfaces.origin).as_vec3(),
            porosity,
            normal: normal.normalize_or(Vec3::Y),
            height,
        };
        self.answer(commands, (), question, |commands, questions, answers, count| {
            let wet_inputs = surfaces.snapshot().inputs;
            let shower = shower::Resources { shower: &commands.uniform(&surfaces.cover.present) };
            commands
                .pass(query::Bindings { questions, answers, shower, wet_inputs, scene })
                .dispatch_groups([count, 1, 1]);
        })
    }

    pub fn take_answers(&mut self) -> Vec<WetAnswer> {
        self.take(|query, &Answer { exposure, soak, film, puddle_depth, enclosure }, ()| WetAnswer {
            position: query.position,
            exposure,
            soak,
            film,
            puddle_depth,
            shelter: enclosure,
        })
    }
}
