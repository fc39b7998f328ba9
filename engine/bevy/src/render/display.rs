//! Draws on the 8-bit picture of a camera with no `Hdr`, which Bevy has tone mapped already.
//!
//! The picture is expanded through the inverse of Reinhard's curve, and compressed again once the weather is on it. So
//! a pixel with no weather comes back as it was, and a bright streak or a flame rolls off and does not clip.

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::view::ViewTarget;
use pluvia::Viewport;
use wgpu::{BindingResource::TextureView, TextureFormat, TextureUsages};

use super::compute::{Constants, Kernel, PixelBuffer, Scratch};

/// The curve's strength. At 1, white would expand to infinity.
const SHOULDER: f32 = 0.96;

#[derive(Resource)]
pub struct DisplayKernels {
    expand: Kernel,
    compress: Kernel,
}

impl DisplayKernels {
    pub fn new(device: &RenderDevice) -> Self {
        let kernel = |name, own| Kernel::new(device, name, &[include_str!("display.wgsl"), own].concat());
        Self {
            expand: kernel("pluvia/expand", include_str!("display_expand.wgsl")),
            compress: kernel("pluvia/compress", include_str!("display_compress.wgsl")),
        }
    }
}

/// One camera's viewport, in linear light.
#[derive(Default)]
pub struct Canvas {
    light: Scratch,
    encoded: PixelBuffer,
    constants: Constants,
}

/// A canvas that holds the picture.
pub struct Expanded<'a> {
    pub light: &'a wgpu::TextureView,
    encoded: &'a mut PixelBuffer,
    constants: &'a wgpu::Buffer,
    area: Viewport,
}

pub fn needs_canvas(format: TextureFormat) -> bool {
    matches!(format.remove_srgb_suffix(), TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm)
}

impl Canvas {
    pub fn expand(
        &mut self,
        (device, encoder, kernels): (&RenderDevice, &mut wgpu::CommandEncoder, &DisplayKernels),
        (target, area): (&ViewTarget, Viewport),
        is_tone_mapped: bool,
    ) -> Expanded<'_> {
        let (format, size) = (target.main_texture_format(), area.size.extend(1).into());
        let shoulder = if is_tone_mapped { SHOULDER } else { 0.0 };
        let is_bgra = format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm;
        let words = [area.corner.x, area.corner.y, shoulder.to_bits(), format.is_srgb().into(), is_bgra.into(), 0];
        let constants = self.constants.holding(device, &words);
        let light = self.light.sized(
            device,
            ("pluvia/canvas", TextureFormat::Rgba16Float, TextureUsages::STORAGE_BINDING),
            size,
        );
        let resources = [constants.as_entire_binding(), TextureView(target.main_texture_view()), TextureView(light)];
        kernels.expand.run(encoder, &resources, size);
        Expanded { light, encoded: &mut self.encoded, constants, area }
    }
}

impl Expanded<'_> {
    pub fn compress(
        self,
        (device, encoder, kernels): (&RenderDevice, &mut wgpu::CommandEncoder, &DisplayKernels),
        target: &ViewTarget,
    ) {
        let encoded = self.encoded.sized(device, "pluvia/encoded", self.area.size.into());
        let resources = [self.constants.as_entire_binding(), TextureView(self.light), encoded.as_entire_binding()];
        kernels.compress.run(encoder, &resources, self.area.size.extend(1).into());
        self.encoded.copy_to(encoder, target.main_texture(), self.area);
    }
}
