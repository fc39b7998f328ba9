//! Reads back how bright a camera's environment map is above and below. A generated one exists only on the GPU.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, RenderDevice};
use bevy::render::texture::GpuImage;
use wgpu::{BindingResource, BufferUsages};

use super::compute::Kernel;

const FRAMES_BETWEEN_READINGS: u32 = 8;

#[derive(Resource)]
pub struct AmbientKernel(Kernel);

impl AmbientKernel {
    pub fn new(device: &RenderDevice) -> Self {
        Self(Kernel::new(device, "pluvia/ambient", include_str!("ambient.wgsl")))
    }
}

#[derive(Default)]
pub struct AmbientMeter {
    latest: Arc<Mutex<[[f32; 4]; 2]>>,
    frame: u32,
}

impl AmbientMeter {
    /// The latest reading of a diffuse map, upwards and downwards.
    pub fn read(&mut self, context: &mut RenderContext, kernel: &AmbientKernel, map: &GpuImage) -> [LinearRgba; 2] {
        if self.frame.is_multiple_of(FRAMES_BETWEEN_READINGS) {
            let usages =
                [BufferUsages::STORAGE | BufferUsages::COPY_SRC, BufferUsages::COPY_DST | BufferUsages::MAP_READ];
            let [found, readback] = usages.map(|usage| {
                let descriptor = wgpu::BufferDescriptor {
                    label: Some("pluvia/ambient"),
                    size: 32,
                    usage,
                    mapped_at_creation: false,
                };
                context.render_device().wgpu_device().create_buffer(&descriptor)
            });
            let (encoder, latest, mapped) = (context.command_encoder(), self.latest.clone(), readback.clone());
            let (view, sampler) =
                (BindingResource::TextureView(&map.texture_view), BindingResource::Sampler(&map.sampler));
            kernel.0.run(encoder, &[view, sampler, found.as_entire_binding()], [1; 3]);
            encoder.copy_buffer_to_buffer(&found, 0, &readback, 0, None);
            encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., move |outcome| {
                let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
                *latest = outcome.map_or(*latest, |()| bytemuck::pod_read_unaligned(&mapped.get_mapped_range(..)));
            });
        }
        self.frame = self.frame.wrapping_add(1);
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).map(LinearRgba::from_f32_array)
    }
}
