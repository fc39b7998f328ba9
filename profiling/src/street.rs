//! A scene taken as a length of street, to be laid end to end along the view.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3};
use pluvia_assets::{Mesh, Surface};

use crate::site::Site;

/// A source that is more metres across than this is no part of the street, but the land or the sea round it.
const LONGEST_PIECE: f32 = 400.0;
const SHORTEST_STREET: f64 = 32.0;

pub struct Piece {
    pub mesh: Arc<Mesh>,
    pub pose: DAffine3,
    pub surface: Surface,
    /// Metres from the eye to its middle, along the street.
    pub along: f64,
}

pub struct Street {
    pub pieces: Vec<Piece>,
    pub surroundings: Vec<Piece>,
    /// The level axis that is nearest to the view's direction.
    pub heading: DVec3,
    pub length: f64,
}

impl Street {
    pub fn of(site: &Site) -> Result<Self> {
        let towards = site.direction.as_dvec3().with_y(0.0);
        let heading = DVec3::AXES[towards.abs().max_position()] * towards.signum();
        let (mut pieces, mut surroundings, mut ends) = (vec![], vec![], (0.0, 0.0));
        for plan in site.scene.plan_sources()? {
            let pose = plan.world_from_mesh(&site.scene).context("a source has no node")?;
            let bounds = plan.mesh.bounds().transformed(pose.as_affine3a());
            let along = (bounds.centre().as_dvec3() - site.eye).dot(heading);
            let is_piece = bounds.size().max_element() <= LONGEST_PIECE;
            if is_piece {
                ends = (along.min(ends.0), along.max(ends.1));
            }
            let piece = Piece { mesh: plan.mesh, pose, surface: plan.surface, along };
            if is_piece { &mut pieces } else { &mut surroundings }.push(piece);
        }
        Ok(Self { pieces, surroundings, heading, length: SHORTEST_STREET.max(ends.1 - ends.0) })
    }
}
