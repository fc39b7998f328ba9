//! The host's queries about wetness, answered on the GPU with no stall.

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
    /// The point, in the host's space.
    pub position: DVec3,
    /// The surface's normal. Zero means up.
    pub normal: Vec3,
    /// How much water the surface soaks up, from 0 for glass to 1 for brick.
    pub porosity: f32,
    /// The point's height in its material's relief, from 0 in a crack to 1 on top.
    pub height: f32,
}

impl WetQuery {
    /// The most queries that may be waiting for an answer in one view.
    pub const MOST: usize = 65_535;

    /// A query for a fully porous surface that faces up, at the top of its relief.
    pub fn new(position: DVec3) -> Self {
        Self { position, normal: Vec3::ZERO, porosity: 1.0, height: 1.0 }
    }
}

/// The answer to a [`WetQuery`]. `exposure`, `soak`, `film` and `shelter` are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WetAnswer {
    /// The point that was asked about.
    pub position: DVec3,
    /// The share of drops that would get here in this wind, whether or not it rains.
    pub exposure: f32,
    /// The water that has soaked in, and darkens the surface.
    pub soak: f32,
    /// The film of water that makes the surface shine.
    pub film: f32,
    /// The depth of water that is deep enough to hide the surface.
    pub puddle_depth: f32,
    /// The depth of all the water, whether it stands or runs in a sheet.
    pub water_depth: f32,
    /// That water's velocity.
    pub flow: Vec3,
    /// How muffled rain should sound: the share of the sky hidden within 20 m, or a cover volume's muffling.
    pub shelter: f32,
    /// The depth of the snow, less that of any track in it: straight up from a floor, or out from a wall.
    pub snow_depth: f32,
    /// From 0 to 1, how sodden any snow here is.
    pub slush: f32,
    /// From 0 to 1, how far any standing water here has frozen.
    pub ice: f32,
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
                .pass(query::Bindings { questions, answers, shower, wet_inputs, trace: scene.trace })
                .dispatch_groups([count, 1, 1]);
        })
    }

    pub fn take_answers(&mut self) -> Vec<WetAnswer> {
        self.take(
            |query,
             &Answer { exposure, soak, film, puddle_depth, flow, liquid, enclosure, snow_depth, slush, ice },
             ()| WetAnswer {
                position: query.position,
                exposure,
                soak,
                film,
                puddle_depth,
                water_depth: liquid,
                flow,
                shelter: enclosure,
                snow_depth,
                slush,
                ice,
            },
        )
    }
}
