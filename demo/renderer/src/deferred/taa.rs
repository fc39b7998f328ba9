//! Temporal anti-aliasing (TAA), which also averages the noise of shadows, reflections and soft-edged cut-outs.

use pluvia::AirInputs;
use pluvia_gpu::{Commands, Device, Image, Result};
use pluvia_shaders::demo::{antialias, view};

use super::gbuffer::GBuffer;
use super::{bind, half_float_image};

pub struct Taa {
    past: Image,
    /// The last resolved frame, tone-mapped.
    next: Image,
    /// The last resolved frame. It is a copy of the history, so what is drawn over it does not enter later frames.
    pub colour: Image,
}

impl Taa {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let image = |name| half_float_image(device, name, size);
        Ok(Self { past: image("demo/history")?, next: image("demo/history")?, colour: image("demo/colour")? })
    }

    pub fn resolve(&mut self, commands: &mut Commands<'_>, gbuffer: &GBuffer, view: &view::View, air: &AirInputs) {
        let (view, weather) = (view::Resources { view: &commands.uniform(view) }, commands.uniform(&air.constants));
        let (sky, air) = bind(air, &weather);
        std::mem::swap(&mut self.past, &mut self.next);
        let (GBuffer { light, depth, motion, water, .. }, Self { past: history, next: next_history, colour }) =
            (gbuffer, &*self);
        commands
            .pass(antialias::Bindings { light, depth, motion, water, history, next_history, colour, view, air, sky })
            .dispatch(colour.size());
    }
}
