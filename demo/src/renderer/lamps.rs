//! Local lights, sorted into tiles of the picture.

use glam::{DAffine3, DVec3, Vec3, Vec4};
use pluvia::gpu::{Buffer, Commands, Device, Result, Uniform};
use pluvia_shaders::demo::lamps::{self, LAMP_TILE, LAMP_WORDS};
use pluvia_shaders::demo::{bin_lamps, view};

use super::Shot;
use super::quality::Budget;

const MOST_LAMPS: usize = (u32::BITS * LAMP_WORDS) as usize;

/// A small sphere of light. It casts no shadow, so only its range and its aim keep it out of the next room.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub position: DVec3,
    /// Irradiance at one metre.
    pub intensity: Vec3,
    /// Metres.
    pub radius: f32,
    /// Metres at which it has faded out.
    pub range: f32,
    /// The axis and the half angle, in radians, of a lamp that does not shine all round.
    pub cone: Option<(Vec3, f32)>,
}

impl Lamp {
    /// A range that suits a lamp's strength.
    pub fn range_for(intensity: Vec3) -> f32 {
        3.5 + 4.0 * intensity.max_element().sqrt()
    }

    /// The lamp, carried by a rigid transform.
    pub fn moved(self, transform: DAffine3) -> Self {
        let turn = |(axis, angle): (Vec3, f32)| (transform.transform_vector3(axis.as_dvec3()).as_vec3(), angle);
        Self { position: transform.transform_point3(self.position), cone: self.cone.map(turn), ..self }
    }

    fn seen_from(&self, eye: DVec3) -> lamps::Lamp {
        // Full strength over the inner half of the cone's cosines.
        let ramp = |(axis, angle): (Vec3, f32)| axis.extend(-angle.cos()) * 2.0 / (1.0 - angle.cos());
        lamps::Lamp {
            position: (self.position - eye).as_vec3(),
            range: self.range,
            intensity: self.intensity,
            radius: self.radius,
            cone: self.cone.map_or(Vec4::W, ramp),
        }
    }
}

/// The lamps that a frame uses, in eye space.
pub struct Chosen<'frame> {
    lamps: Uniform<'frame, [lamps::Lamp; MOST_LAMPS]>,
    count: usize,
}

/// Where there are more lamps than the budget allows, those that look brightest from the eye are kept.
pub fn choose<'frame>(commands: &mut Commands<'frame>, shot: &Shot<'_>, budget: &Budget) -> Chosen<'frame> {
    let mut lamps: Vec<_> = shot.lamps.iter().map(|lamp| lamp.seen_from(shot.eye.position)).collect();
    let forward = shot.eye.forward();
    lamps.retain(|lamp| lamp.position.dot(forward) > -lamp.range);
    // A lamp lights what is round it, so it matters little more at one metre than at ten.
    let faintness = |lamp: &lamps::Lamp| (lamp.position.length_squared() + 100.0) / lamp.intensity.max_element();
    lamps.sort_by(|a, b| faintness(a).total_cmp(&faintness(b)));
    lamps.truncate(budget.lamps.min(MOST_LAMPS));
    let padded = std::array::from_fn(|index| lamps.get(index).copied().unwrap_or_default());
    Chosen { lamps: commands.uniform(&padded), count: lamps.len() }
}

/// The chosen lamps, and which of them reach each tile.
#[derive(Clone, Copy)]
pub struct Binned<'a> {
    pub lamps: lamps::Resources<'a>,
    pub lamp_bits: &'a Buffer<u32>,
}

pub struct LampBins {
    bits: Buffer<u32>,
    tiles: [u32; 2],
}

impl LampBins {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let tiles = size.map(|side| side.div_ceil(LAMP_TILE));
        Ok(Self { bits: Buffer::new(device, "demo/lamp bits", (tiles[0] * tiles[1] * LAMP_WORDS) as usize)?, tiles })
    }

    pub fn fill<'a>(
        &'a self,
        commands: &mut Commands<'_>,
        chosen: &'a Chosen<'_>,
        view: view::Resources<'_>,
    ) -> Binned<'a> {
        let (lamps, lamp_bits) = (lamps::Resources { lamps: &chosen.lamps }, &self.bits);
        commands
            .pass(bin_lamps::Bindings { lamp_bits, lamps, view })
            .constants(bin_lamps::Constants { lamp_count: chosen.count as u32 })
            .dispatch([self.tiles[0], self.tiles[1], 1]);
        Binned { lamps, lamp_bits }
    }
}
