//! The message for a drop that lands.

use bevy::prelude::*;
use pluvia::DropKind;

/// A drop, a flake or a hailstone landed within [`Weather::impact_range`](crate::Weather::impact_range) of a camera's
/// focus, a few frames ago. The simulated drops are a sample of the real ones.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// The point that it hit.
    pub position: Vec3,
    /// The surface's normal, on its side.
    pub normal: Vec3,
    /// Its velocity, in m/s.
    pub velocity: Vec3,
    /// Its diameter, in metres.
    pub diameter: f32,
    /// What it is made of.
    pub kind: DropKind,
    /// Whether the surface is water.
    pub on_water: bool,
    /// The entity whose mesh it hit. `None` if that is gone, or was only in the depth buffer.
    pub entity: Option<Entity>,
    /// The camera whose rain it is. Each has drops of its own.
    pub camera: Entity,
}
