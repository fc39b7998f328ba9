//! The light that sky and clouds give a scene: an octahedral environment map (the dome), and an ambient cube from it.

use glam::UVec2;
use pluvia_gpu::{Commands, ImageDesc};
use pluvia_shaders::render::clouds::shape;
use pluvia_shaders::render::skylight::{dome, gather};

use super::PassInputs;
use super::air::{AirBindings, AirMaps};
use crate::frame::filtered;

/// The dome's side is the picture's height divided by the first number, clamped to the range.
const DOME: (u32, [u32; 2]) = (4, [32, 256]);

pub fn dome_for(pixels: UVec2) -> ImageDesc {
    filtered("skylight/dome", [(pixels.y / DOME.0).clamp(DOME.1[0], DOME.1[1]); 2])
}

pub fn draw_dome(
    commands: &mut Commands<'_>,
    inputs: &PassInputs<'_>,
    AirMaps { dome, .. }: &AirMaps,
    shape: shape::Resources<'_>,
) {
    let AirBindings { sky, glow, .. } = inputs.bindings;
    commands.pass(dome::Bindings { dome, shape, glow, sky }).dispatch(dome.size());
}

pub fn gather(commands: &mut Commands<'_>, inputs: &PassInputs<'_>, AirMaps { skylight, .. }: &AirMaps) {
    let &PassInputs { context, sim, bindings: AirBindings { sky, lights, .. }, .. } = inputs;
    // Walls, trees and water show through the snow of any landscape.
    let ground_albedo = context.settings.sky.ground_colour.lerp(context.settings.snow.colour, 0.6 * sim.snow_cover);
    commands
        .pass(gather::Bindings { gathered: skylight, daylight: lights.daylight, sky })
        .constants(gather::Constants { ground_albedo })
        .dispatch_groups([1; 3]);
}
