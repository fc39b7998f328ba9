//! Finds the depth of the nearest transparent surface in each pixel, so that rain sorts with it.
//!
//! Bevy's transparent surfaces write no depth, so their shader notes it in a buffer. The rain behind them must be drawn
//! before they are, so it goes by the previous frame's.

use bevy::core_pipeline::blit::{BlitPipeline, BlitPipelineKey};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, SpecializedRenderPipelines};
use bevy::render::renderer::{RenderContext, RenderDevice};
use bevy::render::view::ViewTarget;
use pluvia::Viewport;
use wgpu::{TextureFormat, TextureUsages};

use super::compute::{PixelBuffer, Scratch};

#[derive(Default)]
pub struct Glass {
    noted: PixelBuffer,
    depth: Scratch,
}

impl Glass {
    /// Makes what the last frame noted the depth, and returns the buffer for this frame's, cleared.
    pub fn begin(&mut self, context: &mut RenderContext, size: wgpu::Extent3d, area: Viewport) -> wgpu::Buffer {
        let (device, kind) =
            (context.render_device(), ("pluvia/glass", TextureFormat::R32Float, TextureUsages::COPY_DST));
        let depth = self.depth.sized(device, kind, [size.width, size.height, 1]).texture();
        let noted = self.noted.sized(device, "pluvia/glass", area.size.into()).clone();
        self.noted.copy_to(context.command_encoder(), depth, area);
        context.command_encoder().clear_buffer(&noted, 0, None);
        noted
    }

    pub fn depth(&self) -> Option<&wgpu::Texture> {
        self.depth.texture()
    }
}

/// Copies the resolved picture back to its samples. Otherwise the transparent pass would resolve over the weather.
#[derive(SystemParam)]
pub struct Writeback<'w> {
    cache: Res<'w, PipelineCache>,
    blit: Res<'w, BlitPipeline>,
    pipelines: ResMut<'w, SpecializedRenderPipelines<BlitPipeline>>,
    device: Res<'w, RenderDevice>,
}

impl Writeback<'_> {
    pub fn run(&mut self, context: &mut RenderContext, target: &ViewTarget) {
        let Some((samples, view)) = target.sampled_main_texture().zip(target.sampled_main_texture_view()) else {
            return;
        };
        let (target_format, samples) = (target.main_texture_format(), samples.sample_count());
        let key = BlitPipelineKey { target_format, blend_state: None, samples, source_space: None };
        let id = self.pipelines.specialize(&self.cache, &self.blit, key);
        let Some(pipeline) = self.cache.get_render_pipeline(id) else { return };
        let group = self.blit.create_bind_group(&self.device, target.main_texture_view(), &self.cache);
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: default() };
        let mut pass = context.command_encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("pluvia/writeback"),
            color_attachments: &[Some(attachment)],
            ..default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}
