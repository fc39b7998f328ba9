//! Wets a deferred camera's G-buffer, in compute: each pixel once, whatever material drew it.
//!
//! Bevy packs its G-buffer into integers, so this unpacks it for the library's pass, and packs the result.

use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, RenderDevice};
use bevy::render::sync_world::MainEntity;
use bevy::render::texture::TextureCache;
use pluvia::{ViewId, Viewport};
use pluvia_wgpu::GBuffer;
use wgpu::{BindingResource::TextureView, TextureFormat, TextureUsages};

use super::compute::{Constants, Kernel, Scratch};
use crate::simulation::Simulation;

#[derive(Resource)]
pub struct GBufferKernels {
    unpack: Kernel,
    pack: Kernel,
}

impl GBufferKernels {
    /// `None` on a device that cannot read and write one texture in a pass.
    pub fn new(device: &RenderDevice) -> Option<Self> {
        let kernel = |name, own| Kernel::new(device, name, &[include_str!("gbuffer.wgsl"), own].concat());
        device.features().contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES).then(|| Self {
            unpack: kernel("pluvia/unpack", include_str!("gbuffer_unpack.wgsl")),
            pack: kernel("pluvia/pack", include_str!("gbuffer_pack.wgsl")),
        })
    }
}

/// Gives each wet camera a G-buffer that a compute pass can write, in place of Bevy's.
pub fn allow_writes(
    (simulation, kernels): (Res<Simulation>, Option<Res<GBufferKernels>>),
    (device, mut cache, frame): (Res<RenderDevice>, ResMut<TextureCache>, Res<FrameCount>),
    mut cameras: Query<(&MainEntity, &mut ViewPrepassTextures)>,
) {
    let is_wet = |entity: Entity| simulation.cameras.iter().any(|it| it.entity == entity && it.effects.wetness);
    for (_, mut textures) in cameras.iter_mut().filter(|(entity, _)| is_wet(entity.id())) {
        let Some(gbuffer) = &mut textures.deferred else { continue };
        if kernels.is_none() {
            return warn_once!("Deferred materials stay dry, since TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES is off");
        }
        let theirs = &gbuffer.texture.texture;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("pluvia/deferred"),
            size: theirs.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: theirs.dimension(),
            format: theirs.format(),
            usage: theirs.usage() | TextureUsages::STORAGE_BINDING,
            view_formats: &[],
        };
        gbuffer.texture = cache.get(&device, descriptor.clone());
        if let Some(previous) = &mut gbuffer.previous_frame_texture {
            *previous = cache.get(&device, descriptor);
            if frame.0 % 2 == 1 {
                std::mem::swap(previous, &mut gbuffer.texture);
            }
        }
    }
}

/// One camera's G-buffer, as the library takes it.
#[derive(Default)]
pub struct Unpacked {
    textures: [Scratch; 3],
    area: Constants,
}

impl Unpacked {
    pub fn wet(
        &mut self,
        (context, kernels, simulation): (&mut RenderContext, &GBufferKernels, &mut Simulation),
        (packed, depth): (&wgpu::TextureView, &wgpu::Texture),
        (view, camera, area): (ViewId, pluvia::Camera, Viewport),
    ) {
        let (device, [albedo, normal, material]) = (context.render_device().clone(), &mut self.textures);
        let [albedo, normal, material] = [
            (albedo, TextureFormat::Rgba8Unorm),
            (normal, TextureFormat::Rgba16Float),
            (material, TextureFormat::Rgba8Unorm),
        ]
        .map(|(it, format)| {
            it.sized(
                &device,
                ("pluvia/unpacked", format, TextureUsages::STORAGE_BINDING),
                [depth.width(), depth.height(), 1],
            )
        });
        let words =
            self.area.holding(&device, &[area.corner.x, area.corner.y, area.size.x, area.size.y]).as_entire_binding();
        let resources = [words, TextureView(packed), TextureView(albedo), TextureView(normal), TextureView(material)];
        let mut gbuffer = GBuffer::new(depth, [albedo, normal, material].map(wgpu::TextureView::texture), camera);
        (gbuffer.srgb_albedo, gbuffer.metallic, gbuffer.viewport) = (true, Some(1), Some(area));

        kernels.unpack.run(context.command_encoder(), &resources, area.size.extend(1).into());
        let recorded = simulation.record(|weather| weather.wet_gbuffer(view, &gbuffer));
        recorded.into_iter().flatten().for_each(|buffer| context.add_command_buffer(buffer));
        kernels.pack.run(context.command_encoder(), &resources, area.size.extend(1).into());
    }
}
