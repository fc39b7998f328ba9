//! Beads of rain on the camera's lens.

use pluvia_gpu::{Commands, Image};
use pluvia_shaders::render::lens::{beads, blend};

use super::PassInputs;
use super::canvas::Canvas;
use crate::frame::{Result, downwards, filtered, sized};

#[derive(Default)]
pub struct LensBeads {
    refracted: Option<Image>,
}

impl LensBeads {
    /// They refract the host's picture, so a separate layer of weather has none.
    pub fn draw(&mut self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas) -> Result<()> {
        let (&PassInputs { context, sim, bindings, .. }, Canvas { colour, size, camera, layered, .. }) =
            (inputs, canvas);
        let Some(lens_water) = sim.surfaces.and_then(|surfaces| surfaces.lens_water).filter(|_| !layered) else {
            self.refracted = None;
            return Ok(());
        };
        let refracted =
            &sized(&mut self.refracted, commands.device(), filtered("lens/refracted", ((size + 1) / 2).into()))?;
        let downwards = downwards(&camera.lens(context.origin, *size));
        commands
            .pass(beads::Bindings { colour, refracted, lens_water, wet_inputs: bindings.wet_inputs })
            .constants(beads::Constants { downwards })
            .dispatch(refracted.size());
        commands.pass(blend::Bindings { refracted, colour }).dispatch(size.extend(1).into());
        Ok(())
    }
}
