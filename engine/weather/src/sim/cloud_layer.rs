//! How much cloud there is, and how high, for a given rain.

use glam::Vec2;

use crate::frame::Settings;

#[derive(Clone, Copy)]
pub struct CloudLayer {
    pub coverage: f32,
    /// The altitudes of the layer's base and top.
    pub span: Vec2,
    /// The share of the light that diffuses through the layer.
    pub diffused: f32,
}

impl CloudLayer {
    pub fn of(settings @ Settings { clouds, .. }: &Settings) -> Self {
        let or = |given: f32, followed: f32| if given < 0.0 { followed } else { given };
        let coverage = or(clouds.coverage, settings.coverage_for_rain());
        let storminess = or(clouds.storminess, settings.storminess_for_rain());
        let (base, thickness) = (clouds.base * (1.0 - 0.5 * storminess), clouds.thickness * (1.0 + 2.0 * storminess));
        // The same formula as in render/clouds/march.glsl, for a cloud of average height.
        let diffused = (1.0 + 0.11 * 0.35 * clouds.density * thickness).recip();
        Self {
            coverage: if clouds.enabled { coverage } else { 0.0 },
            span: Vec2::new(base, base + thickness),
            diffused,
        }
    }
}
