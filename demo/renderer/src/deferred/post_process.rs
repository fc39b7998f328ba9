//! Post-processing: bloom, auto-exposure and tone mapping.

use pluvia_gpu::{Buffer, Commands, Device, Image, ImageDesc, Result, Sampling, vk};
use pluvia_shaders::demo::{bloom_down, bloom_up, meter, tonemap};

use super::gbuffer::GBuffer;
use super::half_float_image;

/// Bloom downsamples to about this many texels high, so that its radius is the same at any resolution.
const COARSEST_HEIGHT: u32 = 12;
/// Seconds that the exposure takes to follow most of a change.
const ADAPTATION_TIME: f32 = 0.8;

pub struct PostProcess {
    /// The bloom's mip chain, with at least one level.
    bloom: Vec<Image>,
    exposure: Buffer<f32>,
    display: Image,
}

impl PostProcess {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let levels = 1..=(size[1] / COARSEST_HEIGHT).max(2).ilog2();
        let bloom = levels.map(|level| half_float_image(device, "demo/bloom", size.map(|side| side >> level)));
        Ok(Self {
            bloom: bloom.collect::<Result<_>>()?,
            exposure: Buffer::new(device, "demo/exposure", 1)?,
            display: Image::new(
                device,
                ImageDesc::flat("demo/display", vk::Format::R8G8B8A8_UNORM, size).sampling(Sampling::Linear),
            )?,
        })
    }

    pub fn display(&self) -> &Image {
        &self.display
    }

    /// The exposure adapts for `step` seconds, or at once if `frame` is the first after a cut.
    pub fn post_process(
        &self,
        commands: &mut Commands<'_>,
        colour: &Image,
        gbuffer: &GBuffer,
        step: f32,
        frame: u32,
    ) -> &Image {
        let Self { bloom, exposure, display } = self;
        let adaptation = if frame == 0 { 1.0 } else { 1.0 - f32::exp(-step / ADAPTATION_TIME) };
        let coarsest = bloom.iter().fold(colour, |finer, coarser| {
            commands.pass(bloom_down::Bindings { finer, coarser }).dispatch(coarser.size());
            coarser
        });
        commands
            .pass(meter::Bindings { blurred: coarsest, exposure, albedo: &gbuffer.albedo, depth: &gbuffer.depth })
            .constants(meter::Constants { adaptation })
            .dispatch_groups([1; 3]);
        let bloom = bloom.iter().rev().skip(1).fold(coarsest, |coarser, finer| {
            commands.pass(bloom_up::Bindings { coarser, finer }).dispatch(finer.size());
            finer
        });
        commands.pass(tonemap::Bindings { colour, bloom, exposure, display }).dispatch(display.size());
        display
    }
}
