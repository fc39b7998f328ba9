//! How far from the eye the open air starts. Fog and cloud begin there, so that none is in the room or the cabin.

use glam::UVec2;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, vk};
use pluvia_shaders::composite::{enclosed, open_air, outdoors};

use super::Bound;
use crate::Result;

/// Pixels along a texel, unless the fog's or the clouds' own cells are wider.
const CELL: u32 = 8;

pub struct OpenAir {
    reaches: Image,
    pub starts: Image,
}

impl OpenAir {
    pub fn size(pixels: UVec2, coarsest_cell: u32) -> [u32; 2] {
        pixels.to_array().map(|side| side.div_ceil(CELL.max(coarsest_cell)))
    }

    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let image = |name| Image::new(device, ImageDesc::flat(name, vk::Format::R32_SFLOAT, size));
        Ok(Self { reaches: image("composite/enclosed")?, starts: image("composite/open air")? })
    }

    pub fn find(&self, commands: &mut Commands<'_>, bound: Bound<'_>, has_cover: bool) -> open_air::Resources<'_> {
        let (Self { reaches, starts }, Bound { air, sky, wet_inputs, .. }) = (self, bound);
        if has_cover {
            commands.pass(enclosed::Bindings { reaches, air, sky, wet_inputs }).dispatch(reaches.size());
        }
        let pass = commands.pass(outdoors::Bindings { reaches, starts, air, sky });
        pass.constants(outdoors::Constants { has_reaches: has_cover.into() }).dispatch(starts.size());
        open_air::Resources { starts }
    }
}
