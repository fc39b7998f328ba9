//! Lists the point and spot lights that reach each tile of the picture.

use glam::{Vec3, Vec4};
use pluvia_gpu::{Buffer, Commands, Device, Result};
use pluvia_shaders::demo::lamps::{self, LAMP_TILE, LAMP_WORDS};
use pluvia_shaders::demo::{bin_lamps, direct_light, view};
use pluvia_town::Lamp;

use super::shadows::ShadowMaps;
use crate::camera::CameraPose;

const MAX_LAMPS: usize = (u32::BITS * LAMP_WORDS) as usize;

pub struct LampTiles {
    /// In eye space.
    lamps: Buffer<lamps::Lamp>,
    /// For each tile, which of them reach it.
    lamp_bits: Buffer<u32>,
    tiles: [u32; 2],
}

impl LampTiles {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let tiles = size.map(|side| side.div_ceil(LAMP_TILE));
        let lamp_bits = Buffer::new(device, "demo/lamp bits", (tiles[0] * tiles[1] * LAMP_WORDS) as usize)?;
        Ok(Self { lamps: Buffer::new(device, "demo/lamps", MAX_LAMPS)?, lamp_bits, tiles })
    }

    pub fn fill(&self, commands: &mut Commands<'_>, shadows: &ShadowMaps, eye: CameraPose, view: view::Resources<'_>) {
        // Full strength over the inner half of the cone's cosines.
        let ramp = |(axis, angle): (Vec3, f32)| axis.extend(-angle.cos()) * 2.0 / (1.0 - angle.cos());
        let lamps = shadows.lamps().take(MAX_LAMPS).map(|shadowed| {
            let Lamp { position, range, intensity, radius, cone } = shadowed.lamp;
            let (position, cone) = ((position - eye.position).as_vec3(), cone.map_or(Vec4::W, ramp));
            lamps::Lamp { position, range, intensity, radius, cone, shadow: shadows.area_of(&shadowed) }
        });
        let lamps: Vec<_> = lamps.collect();
        commands.write(&self.lamps, 0, &lamps);
        commands
            .pass(bin_lamps::Bindings { lamp_bits: &self.lamp_bits, lamps: self.resources().0, view })
            .constants(bin_lamps::Constants { lamp_count: lamps.len() as u32 })
            .dispatch([self.tiles[0], self.tiles[1], 1]);
    }

    pub fn resources(&self) -> (lamps::Resources<'_>, direct_light::Resources<'_>) {
        (lamps::Resources { lamps: &self.lamps }, direct_light::Resources { lamp_bits: &self.lamp_bits })
    }
}
