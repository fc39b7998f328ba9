//! Gives the library Bevy's shadow maps, which it takes as the layers of one texture.

use std::ops::Range;

use bevy::pbr::ViewShadowBindings;
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, RenderDevice};
use bevy::render::view::ExtractedView;
use pluvia::ShadowView;
use wgpu::{BindingResource::TextureView, TextureFormat, TextureUsages};

use super::compute::{Constants, Kernel, Scratch};
use crate::convert::{affine_in, matrix_in};

/// The side of a gathered map. Rain needs far less than surfaces do.
const SIDE: u32 = 512;
/// The most views, which is four cascades and ten point lights.
const MOST_VIEWS: usize = 64;
/// Marks a layer as one of the point lights' texture, here and in the shader.
const POINT: u32 = 1 << 31;

/// Where Bevy has drawn a shadow view.
#[derive(Clone, Copy)]
pub enum Layer {
    Directional(usize),
    Point(usize),
}

#[derive(Resource)]
pub struct GatherKernel(Kernel);

impl GatherKernel {
    pub fn new(device: &RenderDevice) -> Self {
        Self(Kernel::new(device, "pluvia/shadows", include_str!("shadows.wgsl")))
    }
}

/// One camera's shadow views.
#[derive(Default)]
pub struct ShadowMaps {
    pub views: Vec<ShadowView>,
    pub map: Option<wgpu::Texture>,
    gathered: Scratch,
    layers: Constants,
}

impl ShadowMaps {
    /// Adds all of a light's views if there is room, and returns their range. `bias` is in metres, for a cascade.
    pub fn add<'a>(&mut self, views: impl Iterator<Item = (&'a ExtractedView, Layer)>, bias: f32) -> Range<u32> {
        let first = self.views.len();
        self.views.extend(views.map(|(view, layer)| {
            let from_parts = || {
                let view_from_world = affine_in(view.world_from_view.affine()).inverse();
                matrix_in(view.clip_from_view).as_dmat4() * view_from_world
            };
            let mut own =
                ShadowView::new(view.clip_from_world.map_or_else(from_parts, |it| matrix_in(it).as_dmat4()), true);
            own.bias = bias * view.clip_from_view.z_axis.z.abs();
            own.layer = match layer {
                Layer::Directional(layer) => layer as u32,
                Layer::Point(layer) => layer as u32 | POINT,
            };
            own
        }));
        if self.views.len() > MOST_VIEWS {
            self.views.truncate(first);
        }
        first as u32..self.views.len() as u32
    }

    /// Bevy keeps point lights' maps in a second texture. If any is used, every view is copied to one of ours.
    pub fn finish(&mut self, context: &mut RenderContext, kernel: &GatherKernel, bindings: &ViewShadowBindings) {
        if self.views.iter().all(|view| view.layer & POINT == 0) {
            self.map =
                (!self.views.is_empty()).then(|| wgpu::Texture::clone(&bindings.directional_light_depth_texture));
            return self.gathered = default();
        }
        let layers: Vec<_> =
            self.views.iter_mut().zip(0..).map(|(view, own)| std::mem::replace(&mut view.layer, own)).collect();
        let (device, count) = (context.render_device().clone(), layers.len() as u32);
        let kind = ("pluvia/shadows", TextureFormat::R32Float, TextureUsages::STORAGE_BINDING);
        let gathered = self.gathered.sized(&device, kind, [SIDE, SIDE, count.next_multiple_of(8)]);
        let as_layers =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..default() };
        let faces = bindings.point_light_depth_texture.create_view(&as_layers);
        let (layers, others) = (self.layers.holding(&device, &layers), &bindings.directional_light_depth_texture_view);
        let resources = [layers.as_entire_binding(), TextureView(others), TextureView(&faces), TextureView(gathered)];
        kernel.0.run(context.command_encoder(), &resources, [SIDE, SIDE, count]);
        self.map = Some(gathered.texture().clone());
    }
}
