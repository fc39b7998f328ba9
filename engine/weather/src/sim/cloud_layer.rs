//! How much cloud there is, and how high, for a given rain.

use glam::{FloatExt, Vec2};

use crate::frame::Settings;

/// The cloud coverage with no rain.
const FAIR: f32 = 0.42;
/// The cloud coverage in heavy rain. It closes the sky, but leaves thin places that show the clouds' shape.
const RAINY: f32 = 0.86;
/// The rain, in mm/h, under the stormiest cloud.
const STORM: f32 = 120.0;

#[derive(Clone, Copy)]
pub struct CloudLayer {
    pub coverage: f32,
    /// The altitudes of the layer's base and top.
    pub span: Vec2,
    /// The share of the light that diffuses through the layer.
    pub diffused: f32,
}

impl CloudLayer {
    pub fn of(Settings { clouds, rain, .. }: &Settings) -> Self {
        let or = |given: f32, followed: f32| if given < 0.0 { followed } else { given };
        let coverage =
            or(clouds.coverage, FAIR.lerp(RAINY, (1.08 - 1.08 * (-rain.intensity.sqrt() / 1.3).exp()).min(1.0)));
        let storminess = or(clouds.storminess, (rain.intensity / STORM).sqrt().min(1.0));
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
