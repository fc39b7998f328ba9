//! The G-buffer, resolved in compute from a visibility buffer. Any compute pass may edit it before it is lit.

use glam::Mat4;
use pluvia_gpu::vk::Format;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, RenderTarget, Result};
use pluvia_shaders::demo::{cutout_frag, cutout_vert, single_sided_frag, solid_frag, solid_vert, surfaces, view};

use super::gpu_scene::Viewer;
use super::{GpuScene, half_float_image};

pub struct GBuffer {
    /// Reversed: zero is the sky.
    pub depth: Image,
    /// Linear base colour, then the share of ambient light that reaches it, or -1 where it is unlit.
    pub albedo: Image,
    /// The shading normal, in world space.
    pub normal: Image,
    /// Roughness, metallic, porosity, and height from 0 in a crack to 1 on top.
    pub finish: Image,
    /// The geometric normal, then 1 on water and -1 on what stays dry.
    pub facet: Image,
    /// Motion vectors: pixels to where the surface was a frame ago.
    pub motion: Image,
    /// Radiance towards the eye: at first only what is emitted, and each lighting pass adds to it.
    pub light: Image,
    /// Soak, film, puddle and exposure.
    pub water: Image,
    /// Each material's own standing water.
    pub puddles: Image,
    /// The instance and the triangle in each pixel.
    pub(super) ids: Image,
}

impl GBuffer {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let image = |name, format| Image::new(device, ImageDesc::flat(name, format, size));
        Ok(Self {
            depth: Image::new(device, ImageDesc::depth("demo/depth", size))?,
            albedo: half_float_image(device, "demo/albedo", size)?,
            normal: half_float_image(device, "demo/normal", size)?,
            finish: image("demo/finish", Format::R8G8B8A8_UNORM)?,
            facet: image("demo/facet", Format::R8G8B8A8_SNORM)?,
            motion: image("demo/motion", Format::R16G16_SFLOAT)?,
            light: half_float_image(device, "demo/light", size)?,
            water: image("demo/water", Format::R8G8B8A8_UNORM)?,
            puddles: image("demo/puddles", Format::R8G8B8A8_UNORM)?,
            ids: Image::new(device, ImageDesc::ids("demo/ids", size))?,
        })
    }

    pub fn draw(&self, commands: &mut Commands<'_>, gpu_scene: &GpuScene, view: &view::View, clip_from_eye: Mat4) {
        let view = view::Resources { view: &commands.uniform(view) };
        let (Self { depth, ids, .. }, geometry, materials) = (self, gpu_scene.geometry(), gpu_scene.materials());
        let ([width, height, _], draws) = (depth.size(), gpu_scene.cull(clip_from_eye, Viewer::Camera));
        let solid = (solid_vert::Bindings { geometry }, solid_frag::Bindings { geometry });
        let single_sided = (solid_vert::Bindings { geometry }, single_sided_frag::Bindings { geometry });
        let cutout =
            (cutout_vert::Bindings { geometry, materials }, cutout_frag::Bindings { geometry, materials, view });
        let target = RenderTarget { depth, ids: Some(ids), offset: [0; 2], size: [width, height] };
        commands
            .raster("demo/visibility", target, &gpu_scene.corners)
            .shaded(solid, solid_vert::Constants { clip_from_eye }, &draws.solid)
            .shaded(single_sided, solid_vert::Constants { clip_from_eye }, &draws.single_sided)
            .shaded(cutout, cutout_vert::Constants { clip_from_eye }, &draws.cutout)
            .finish();
        self.resolve(commands, gpu_scene, view, None);
    }

    /// Fills the images from its own visibility buffer, or from the depth and the ids of a pane of glass.
    pub(super) fn resolve(
        &self,
        commands: &mut Commands<'_>,
        gpu_scene: &GpuScene,
        view: view::Resources<'_>,
        pane: Option<(&Image, &Image)>,
    ) {
        let Self { albedo, normal, finish, facet, motion, light: emitted, puddles, .. } = self;
        let (geometry, materials, corners) = (gpu_scene.geometry(), gpu_scene.materials(), &gpu_scene.corners);
        let (depth, ids) = pane.unwrap_or((&self.depth, &self.ids));
        commands
            .pass(surfaces::Bindings {
                depth,
                ids,
                corners,
                albedo,
                normal,
                finish,
                facet,
                motion,
                emitted,
                puddles,
                geometry,
                materials,
                view,
            })
            .constants(surfaces::Constants { is_glass: pane.is_some().into() })
            .dispatch(depth.size());
    }
}
