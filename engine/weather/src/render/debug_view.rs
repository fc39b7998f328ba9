//! Blends the simulation's debug overlay into the picture.

use glam::DVec3;
use pluvia_gpu::Commands;
use pluvia_shaders::render::debug_view;

use super::air::AirBindings;
use super::canvas::Canvas;
use crate::sim::SimSnapshot;

pub fn draw(commands: &mut Commands<'_>, sim: &SimSnapshot<'_>, bindings: AirBindings<'_>, canvas: &Canvas) {
    let Canvas { colour, depth, .. } = canvas;
    let Some(overlay) = sim.debug_overlay else { return };
    let (lens, layered) = (canvas.camera.lens(DVec3::ZERO, canvas.size), canvas.layered.into());
    commands
        .pass(debug_view::Bindings { overlay, depth, colour, daylight: bindings.lights.daylight })
        .constants(debug_view::Constants { lens, layered, ..Default::default() })
        .dispatch(colour.size());
}
