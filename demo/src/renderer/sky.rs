//! An overcast late afternoon. The rest of the renderer sees only its [`Daylight`] and its dome.

use glam::{DVec2, Vec3, Vec3Swizzles};
use pluvia::gpu::{Commands, Device, Image, Result};
use pluvia_shaders::demo::daylight::{self, Daylight};
use pluvia_shaders::demo::{haze, overcast, view};

use super::gbuffer::GBuffer;
use super::lamps::Binned;
use super::quality::Budget;
use super::{Shot, half_float_image};

/// Metres of wind that move the clouds by one noise cell.
const CLOUD_SIZE: f64 = 180.0;
/// Per metre, in air that is damp but has no rain in it.
const MIST: f32 = 0.0012;
/// The haze thins so that no more than this many metres' worth lies before the nearest thing. Otherwise a scene that
/// was authored in centimetres, and so is seen from kilometres away, would vanish.
const THICKEST_VEIL: f32 = 40.0;

/// The light under `rain` millimetres an hour, for an eye that is `clearance` metres from everything.
/// `twilight` is 1 at dusk, and less as night falls.
pub fn daylight(rain: f32, twilight: f32, clearance: f32) -> Daylight {
    Daylight {
        towards_sun: Vec3::new(-0.3, 0.27, -0.9).normalize(),
        // Extinction grows as about the 0.63 power of the rate (Atlas, 1953).
        extinction: (MIST + 3.3e-4 * rain.powf(0.63)) * (THICKEST_VEIL / clearance).min(1.0),
        sun: Vec3::new(0.3, 0.235, 0.16) * twilight * twilight,
        sky: Vec3::new(0.155, 0.2, 0.265) * twilight * Vec3::new(0.7, 0.85, 1.2).lerp(Vec3::ONE, twilight),
        ground: Vec3::new(0.04, 0.04, 0.042) * twilight.sqrt(),
        ..Daylight::default()
    }
}

pub struct Sky {
    dome: Image,
    octaves: u32,
}

impl Sky {
    pub fn new(device: &Device, budget: &Budget) -> Result<Self> {
        let dome = half_float_image(device, "demo/dome", [budget.dome_side; 2])?;
        Ok(Self { dome, octaves: budget.cloud_octaves })
    }

    /// The radiance of the upper hemisphere.
    pub fn dome(&self) -> &Image {
        &self.dome
    }

    pub fn paint(&self, commands: &mut Commands<'_>, daylight: daylight::Resources<'_>, shot: &Shot<'_>) {
        let drift = -shot.wind.xz().as_dvec2() * shot.time / CLOUD_SIZE;
        let drift = drift.rem_euclid(DVec2::splat(overcast::CLOUD_PERIOD.into())).as_vec2();
        commands
            .pass(overcast::Bindings { dome: &self.dome, daylight })
            .constants(overcast::Constants { drift, octaves: self.octaves })
            .dispatch(self.dome.size());
    }

    /// Puts the dome behind the lit scene, and the air in front.
    pub fn haze(
        &self,
        commands: &mut Commands<'_>,
        gbuffer: &GBuffer,
        lamps: Binned<'_>,
        view: view::Resources<'_>,
        daylight: daylight::Resources<'_>,
    ) {
        let (GBuffer { depth, light, .. }, Binned { lamp_bits, lamps }) = (gbuffer, lamps);
        commands
            .pass(haze::Bindings { depth, dome: &self.dome, lamp_bits, light, daylight, lamps, view })
            .dispatch(gbuffer.pixels());
    }
}
