//! Deferred lighting, and screen-space reflections.

use glam::Vec3;
use pluvia_gpu::{Commands, Device, Image, Result};
use pluvia_shaders::demo::{gbuffer, reflect, shade, trace, view};
use pluvia_shaders::include::sky;

use super::gbuffer::GBuffer;
use super::half_float_image;
use super::lamps::Binned;
use super::quality::Budget;

/// What every lighting pass reads.
pub struct Inputs<'a> {
    pub gbuffer: &'a GBuffer,
    pub openness: &'a Image,
    pub view: view::Resources<'a>,
    pub sky: sky::Resources<'a>,
}

impl Inputs<'_> {
    fn surfaces(&self) -> gbuffer::Resources<'_> {
        let GBuffer { depth, albedo, normal, finish, .. } = self.gbuffer;
        gbuffer::Resources { depth, albedo, normal, finish, openness: self.openness }
    }
}

/// Adds the sun, the lamps and diffuse skylight.
pub fn shade(commands: &mut Commands<'_>, inputs: &Inputs<'_>, lamps: Binned<'_>, plain_sky: Vec3) {
    let (&Inputs { gbuffer: GBuffer { light, .. }, view, sky, .. }, Binned { lamps, lamp_bits }) = (inputs, lamps);
    commands
        .pass(shade::Bindings { lamp_bits, light, sky, gbuffer: inputs.surfaces(), lamps, view })
        .constants(shade::Constants { plain_sky })
        .dispatch(light.size());
}

pub struct Reflections {
    rays: Image,
}

impl Reflections {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        Ok(Self { rays: half_float_image(device, "demo/reflected rays", size)? })
    }

    /// Adds screen-space reflections of the lit picture, with the sky where a ray misses.
    pub fn add(&self, commands: &mut Commands<'_>, inputs: &Inputs<'_>, budget: &Budget) {
        let &Inputs { gbuffer: GBuffer { light, facet, .. }, view, sky, .. } = inputs;
        let (reflection, gbuffer) = (&self.rays, inputs.surfaces());
        commands
            .pass(trace::Bindings { light, facet, reflection, sky, gbuffer, view })
            .constants(trace::Constants { steps: budget.reflection_steps })
            .dispatch(light.size());
        commands
            .pass(reflect::Bindings { reflection, light, gbuffer, view })
            .constants(reflect::Constants { neighbours: budget.reflection_neighbours })
            .dispatch(light.size());
    }
}
