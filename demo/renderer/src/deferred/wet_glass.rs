//! Beads of rain on the nearest glass. Clear glass is drawn here too; any other is dithered into the G-buffer.

use glam::Mat4;
use pluvia::{AirInputs, WetInputs};
use pluvia_gpu::{Commands, Device, Image, ImageDesc, RenderTarget, Result};
use pluvia_shaders::demo::{solid_frag, solid_vert, view, wet_glass};
use pluvia_shaders::include::wet_inputs;

use super::gpu_scene::Viewer;
use super::{FrameInputs, GpuScene, Renderer, bind};

/// A visibility buffer of the glass alone.
pub struct GlassBuffer {
    depth: Image,
    ids: Image,
    is_empty: bool,
}

impl GlassBuffer {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let (depth, ids) = (ImageDesc::depth("demo/glass depth", size), ImageDesc::ids("demo/glass ids", size));
        Ok(Self { depth: Image::new(device, depth)?, ids: Image::new(device, ids)?, is_empty: true })
    }

    pub fn draw(&mut self, commands: &mut Commands<'_>, gpu_scene: &GpuScene, clip_from_eye: Mat4) {
        let (draws, geometry) = (gpu_scene.cull(clip_from_eye, Viewer::Beads).solid, gpu_scene.geometry());
        self.is_empty = draws.is_empty();
        if !self.is_empty {
            let [width, height, _] = self.depth.size();
            let target =
                RenderTarget { depth: &self.depth, ids: Some(&self.ids), offset: [0; 2], size: [width, height] };
            let shaders = (solid_vert::Bindings { geometry }, solid_frag::Bindings { geometry });
            let pass = commands.raster("demo/glass", target, &gpu_scene.corners);
            pass.shaded(shaders, solid_vert::Constants { clip_from_eye }, &draws).finish();
        }
    }
}

impl Renderer {
    /// Puts the beads over the result of [`antialias`](Self::antialias), which would smear them.
    pub fn wet_glass(
        &self,
        commands: &mut Commands<'_>,
        (gpu_scene, frame): (&GpuScene, &FrameInputs<'_>),
        air: &AirInputs,
        wet: &WetInputs<'_>,
    ) {
        let Self { glass: GlassBuffer { depth: glass_depth, ids: glass_ids, is_empty }, taa, gbuffer, .. } = self;
        if *is_empty {
            return;
        }
        let (view, weather) =
            (view::Resources { view: &commands.uniform(&self.view) }, commands.uniform(&air.constants));
        let ((sky, air), pluvia_wet) = (bind(air, &weather), &wet.weather.as_uniform());
        let wet_inputs = wet_inputs::Resources { pluvia_wet, pluvia_state: wet.state, pluvia_patterns: wet.patterns };
        let eye = wet.scene_from_world.transform_point3(frame.eye.position).as_vec3();
        commands
            .pass(wet_glass::Bindings {
                depth: &gbuffer.depth,
                glass_depth,
                glass_ids,
                corners: &gpu_scene.corners,
                history: &taa.next,
                colour: &taa.colour,
                geometry: gpu_scene.geometry(),
                materials: gpu_scene.materials(),
                view,
                air,
                sky,
                wet_inputs,
            })
            .constants(wet_glass::Constants { eye, seconds: frame.step })
            .dispatch(taa.colour.size());
    }
}
