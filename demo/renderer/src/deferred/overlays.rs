//! What the editor draws over the finished picture: the selection's outline, and a source's distance field.

use glam::{DAffine3, DMat4, UVec3, Vec4};
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Region, Result, Sampling, vk};
use pluvia_shaders::demo::{field, outline, view};

use super::{GpuScene, Renderer};
use crate::camera::CameraPose;

/// Signed distances on a grid, in its voxels.
pub struct FieldOverlay {
    distances: Image,
    /// The distances, with x the fastest, until they are uploaded.
    pending: Vec<half::f16>,
    /// A unit of the grid is a voxel.
    pub world_from_grid: DAffine3,
    /// From 0 to 1.
    pub surface_opacity: f32,
    /// The axis that a slice is across, and its place on that from 0 to 1.
    pub slice: Option<(usize, f32)>,
}

impl FieldOverlay {
    pub fn new(device: &Device, size: UVec3, distances: &[f32], world_from_grid: DAffine3) -> Result<Self> {
        let desc = ImageDesc::volume("demo/field", vk::Format::R16_SFLOAT, size.into()).sampling(Sampling::Linear);
        let pending = distances.iter().copied().map(half::f16::from_f32).collect();
        Ok(Self { distances: Image::new(device, desc)?, pending, world_from_grid, surface_opacity: 0.0, slice: None })
    }
}

impl Renderer {
    /// Outlines what [`GpuScene::select`] chose.
    pub fn outline(&self, commands: &mut Commands<'_>, gpu_scene: &GpuScene) {
        let (view, display) = (view::Resources { view: &commands.uniform(&self.view) }, self.post_process.display());
        let (depth, ids) = (&self.gbuffer.depth, &self.gbuffer.ids);
        commands
            .pass(outline::Bindings { depth, ids, display, geometry: gpu_scene.geometry(), view })
            .dispatch(display.size());
    }

    pub fn draw_field(&self, commands: &mut Commands<'_>, overlay: &mut FieldOverlay, eye: CameraPose) {
        let FieldOverlay { distances, pending, world_from_grid, surface_opacity, slice } = overlay;
        if !pending.is_empty() {
            commands.write_image(distances, Region::whole(distances), &std::mem::take(pending));
        }
        let (view, display) = (view::Resources { view: &commands.uniform(&self.view) }, self.post_process.display());
        let grid_from_eye = DMat4::from(world_from_grid.inverse() * DAffine3::from_translation(eye.position)).as_mat4();
        let slice =
            slice.map_or(Vec4::ZERO, |(axis, share)| Vec4::AXES[axis].with_w(-share * distances.size()[axis] as f32));
        commands
            .pass(field::Bindings { depth: &self.gbuffer.depth, distances, display, view })
            .constants(field::Constants {
                grid_from_eye,
                slice,
                surface_opacity: *surface_opacity,
                ..Default::default()
            })
            .dispatch(display.size());
    }
}
