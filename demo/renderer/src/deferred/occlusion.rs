//! Ambient occlusion and sun shadows for each pixel, denoised by a separable blur.

use glam::IVec2;
use pluvia_gpu::{Buffer, Commands, Device, Image, Result};
use pluvia_shaders::demo::{bounce, denoise, occlusion};

use super::shadows::SKY_REACH;
use super::{LightingInputs, half_float_image};

/// Seconds that the bounced daylight takes to follow most of a change.
const ADAPTATION_TIME: f32 = 0.5;

pub struct Occlusion {
    openness: Image,
    half_smoothed: Image,
    /// How much daylight is about, from 0 in a sealed room to 1.
    bounce: Buffer<f32>,
}

impl Occlusion {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            bounce: Buffer::new(device, "demo/bounce", 1)?,
            openness: half_float_image(device, "demo/openness", size)?,
            half_smoothed: half_float_image(device, "demo/openness, half smoothed", size)?,
        })
    }

    pub fn estimate(&self, commands: &mut Commands<'_>, inputs: &LightingInputs<'_>) -> &Image {
        let &LightingInputs { frame, is_cut, gbuffer, view, shadow_maps, budget, .. } = inputs;
        let (Self { openness, half_smoothed, bounce }, depth) = (self, &gbuffer.depth);
        let adaptation = if is_cut { 1.0 } else { 1.0 - f32::exp(-frame.step / ADAPTATION_TIME) };
        commands
            .pass(bounce::Bindings { depth, bounce, shadow_maps, view })
            .constants(bounce::Constants { adaptation, reach: 0.5 * frame.scale * SKY_REACH })
            .dispatch_groups([1; 3]);
        let (crease_samples, sky_stride) = (budget.crease_samples, budget.sky_stride);
        commands
            .pass(occlusion::Bindings { depth, facet: &gbuffer.facet, openness, bounce, shadow_maps, view })
            .constants(occlusion::Constants { crease_samples, sky_stride, scale: frame.scale })
            .dispatch(openness.size());
        for (noisy, smoothed, axis) in [(openness, half_smoothed, IVec2::X), (half_smoothed, openness, IVec2::Y)] {
            commands
                .pass(denoise::Bindings { noisy, smoothed, view })
                .constants(denoise::Constants { axis })
                .dispatch(openness.size());
        }
        openness
    }
}
