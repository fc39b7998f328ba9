//! Deferred lighting, with screen-space reflections.

use pluvia_gpu::{Commands, Device, Image, Result};
use pluvia_shaders::demo::{gbuffer, reflect, shade, trace};

use super::gbuffer::GBuffer;
use super::lamps::LampTiles;
use super::occlusion::Occlusion;
use super::{LightingInputs, half_float_image};

pub struct DeferredLighting {
    pub lamps: LampTiles,
    occlusion: Occlusion,
    reflection: Image,
}

impl DeferredLighting {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            lamps: LampTiles::new(device, size)?,
            occlusion: Occlusion::new(device, size)?,
            reflection: half_float_image(device, "demo/reflected rays", size)?,
        })
    }

    /// Adds the sun, the lamps and diffuse skylight to the G-buffer's `light`. Then it adds screen-space reflections of
    /// that lit picture, with the sky where a ray misses.
    pub fn add(&self, commands: &mut Commands<'_>, inputs: &LightingInputs<'_>) {
        let Self { lamps, occlusion, reflection } = self;
        let &LightingInputs { frame, budget, view, sky, shadow_maps, .. } = inputs;
        let (lamps, direct_light) = lamps.resources();
        let GBuffer { depth, albedo, normal, finish, facet, light, .. } = inputs.gbuffer;
        let gbuffer =
            gbuffer::Resources { depth, albedo, normal, finish, openness: occlusion.estimate(commands, inputs) };
        commands
            .pass(shade::Bindings { facet, light, sky, gbuffer, lamps, direct_light, shadow_maps, view })
            .constants(shade::Constants { plain_sky: frame.lighting.sky, sun_tint: frame.sun_tint, scale: frame.scale })
            .dispatch(light.size());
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
