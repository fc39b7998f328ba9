//! Treats a scene as a length of street, so that copies of it can be laid end to end along the view.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3};
use pluvia::Source;
use pluvia_assets::{Mesh, Surface};

use crate::scenario::Scenario;

/// A source wider than this many metres is terrain or sea, and is not repeated with the street.
const LONGEST_PIECE: f32 = 400.0;
const SHORTEST_STREET: f64 = 32.0;

pub struct PlacedMesh {
    pub mesh: Arc<Mesh>,
    pub pose: DAffine3,
    pub surface: Surface,
    /// Metres from the eye to its middle, along the street.
    pub along: f64,
}

impl PlacedMesh {
    pub fn source(&self, shift: DAffine3) -> Source {
        Source::new(self.mesh.clone(), shift * self.pose).surface(self.surface)
    }
}

pub struct Street {
    pub pieces: Vec<PlacedMesh>,
    pub surroundings: Vec<PlacedMesh>,
    /// The horizontal axis that is nearest to the view's direction.
    pub heading: DVec3,
    pub length: f64,
}

impl Street {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let towards = scenario.direction.as_dvec3().with_y(0.0);
        let heading = DVec3::AXES[towards.abs().max_position()] * towards.signum();
        let (mut pieces, mut surroundings, mut ends) = (vec![], vec![], (0.0, 0.0));
        for plan in scenario.scene.plan_sources()? {
            let pose = plan.world_from_mesh(&scenario.scene).context("a source has no node")?;
            let bounds = plan.mesh.bounds().transformed(pose.as_affine3a());
            let along = (bounds.centre().as_dvec3() - scenario.eye).dot(heading);
            let is_piece = bounds.size().max_element() <= LONGEST_PIECE;
            if is_piece {
                ends = (along.min(ends.0), along.max(ends.1));
            }
            let piece = PlacedMesh { mesh: plan.mesh, pose, surface: plan.surface, along };
            if is_piece { &mut pieces } else { &mut surroundings }.push(piece);
        }
        Ok(Self { pieces, surroundings, heading, length: SHORTEST_STREET.max(ends.1 - ends.0) })
    }
}
