//! The answer to a probe.

use bevy::prelude::*;
use pluvia::{WetAnswer, WindAnswer};

use crate::convert::vector_out;

/// What a probe is of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Point([u32; 3]),
    Entity(Entity),
}

/// The weather at one point. What is said of a surface is of the upward one there, and is zero with no wetness.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The share of drops that would get here in this wind, whether or not it rains.
    pub exposure: f32,
    /// From 0 to 1, the water that has soaked in.
    pub soak: f32,
    /// From 0 to 1, the film that makes the surface shine.
    pub film: f32,
    /// The depth in metres of standing or running water.
    pub water_depth: f32,
    /// That water's velocity.
    pub flow: Vec3,
    /// The depth in metres of any snow.
    pub snow_depth: f32,
    /// From 0 to 1, how sodden the snow is.
    pub slush: f32,
    /// From 0 to 1, how far standing water has frozen.
    pub ice: f32,
    /// From 0 to 1, how muffled rain should sound.
    pub shelter: f32,
    /// The air's velocity, in m/s. There is none on a surface, so ask above it.
    pub wind: Vec3,
}

impl Conditions {
    pub(crate) fn new(wet: Option<WetAnswer>, wind: WindAnswer) -> Self {
        let dry = Self { wind: vector_out(wind.velocity), ..default() };
        wet.map_or(
            dry,
            |WetAnswer { exposure, soak, film, water_depth, flow, snow_depth, slush, ice, shelter, .. }| Self {
                exposure,
                soak,
                film,
                water_depth,
                flow: vector_out(flow),
                snow_depth,
                slush,
                ice,
                shelter,
                ..dry
            },
        )
    }
}
