//! Lights that a model carries, for the host's renderer.

use glam::{DAffine3, Vec3};

use crate::Scene;

/// A punctual light, as in glTF's `KHR_lights_punctual`. Spot and directional lights shine along their own -Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// For messages; not necessarily unique.
    pub name: String,
    /// Point, spot or directional.
    pub shape: LightShape,
    /// Linear RGB.
    pub colour: Vec3,
    /// Candela, or lux for a [`LightShape::Directional`] light.
    pub intensity: f32,
    /// Metres beyond which it may be left out.
    pub range: Option<f32>,
    /// An index into [`Scene::tree`].
    pub branch: usize,
}

/// The kind of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightShape {
    /// In all directions.
    Point,
    /// In a cone.
    Spot {
        /// Radians from the axis at which it starts to fade.
        inner: f32,
        /// Radians from the axis at which it ends.
        outer: f32,
    },
    /// In one direction, from far away.
    Directional,
}

impl Light {
    /// Where it is in the present pose of its scene.
    pub fn world_from_light(&self, scene: &Scene) -> DAffine3 {
        scene.tree.get(self.branch).map_or(DAffine3::IDENTITY, |branch| branch.world_from_branch)
    }

    /// Whether it shines in that pose: an animation may hide its branch.
    pub fn is_on(&self, scene: &Scene) -> bool {
        !scene.tree.get(self.branch).is_some_and(|branch| branch.concealed)
    }
}
