//! Glass. The nearest few panes in each pixel are found by depth peeling, and drawn from back to front between the parts
//! of Pluvia's weather. That is after the anti-aliasing, which would smear the rain and the beads.

use glam::{Mat4, Vec2};
use pluvia::{AirInputs, Glass, WetInputs};
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Region, RenderTarget, Result, vk};
use pluvia_shaders::demo::{cutout_vert, gbuffer, glass_beads, glass_blend, glass_shade, peel_frag, view};
use pluvia_shaders::include::wet_inputs;

use super::gpu_scene::Viewer;
use super::{FrameInputs, GBuffer, GpuScene, Renderer, bind, half_float_image};

/// The panes that have beads.
const WET_PANES: usize = 2;

/// A visibility buffer for each layer of glass, the nearest first. A level with no glass has none.
pub struct Panes {
    layers: Vec<(Image, Image)>,
    /// Stands for the pane before the first.
    eye: Image,
    /// How the beads of the present pane bend the view.
    bend: Image,
    is_in_view: bool,
}

impl Panes {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self> {
        let eye = Image::new(device, ImageDesc::flat("demo/glass depth", vk::Format::R32_SFLOAT, [1; 2]))?;
        Ok(Self { layers: Vec::new(), eye, bend: half_float_image(device, "demo/beads", size)?, is_in_view: false })
    }

    /// Finds `count` layers in front of the opaque `depth`.
    pub fn peel(
        &mut self,
        commands: &mut Commands<'_>,
        (gpu_scene, depth): (&GpuScene, &Image),
        (view, clip_from_eye): (&view::View, Mat4),
        count: usize,
    ) -> Result<()> {
        let (draws, size) = (gpu_scene.cull(clip_from_eye, Viewer::Glass).cutout, [depth.size()[0], depth.size()[1]]);
        self.is_in_view = !draws.is_empty();
        if !self.is_in_view {
            return Ok(());
        }
        while self.layers.len() < count {
            let depth = Image::new(commands.device(), ImageDesc::depth("demo/glass depth", size))?;
            self.layers.push((depth, Image::new(commands.device(), ImageDesc::ids("demo/glass ids", size))?));
        }
        commands.clear_image(&self.eye, [f32::MAX; 4]);
        let (view, mut pane_before) = (view::Resources { view: &commands.uniform(view) }, &self.eye);
        let (geometry, materials) = (gpu_scene.geometry(), gpu_scene.materials());
        for (pane, ids) in &self.layers {
            let fragment = peel_frag::Bindings { depth, pane_before, geometry, materials, view };
            commands
                .raster(
                    "demo/glass",
                    RenderTarget { depth: pane, ids: Some(ids), offset: [0; 2], size },
                    &gpu_scene.corners,
                )
                .shaded(
                    (cutout_vert::Bindings { geometry, materials }, fragment),
                    cutout_vert::Constants { clip_from_eye },
                    &draws,
                )
                .finish();
            pane_before = pane;
        }
        Ok(())
    }

    /// The depth of each layer in this frame.
    pub fn depths(&self) -> Vec<Image> {
        self.layers.iter().filter(|_| self.is_in_view).map(|(depth, _)| depth.clone()).collect()
    }
}

/// Describes some [`Panes::depths`] to Pluvia.
pub fn for_weather(depths: &[Image]) -> Option<Glass<'_>> {
    let mut glass = Glass::new(depths.first()?);
    glass.second = depths.get(1).map(pluvia::Pane::new);
    Some(glass)
}

impl Renderer {
    /// Draws one layer of glass over the result of [`antialias`](Self::antialias). The G-buffer has been used by then, so
    /// all of it but the depth holds the pane.
    pub fn draw_pane(
        &self,
        commands: &mut Commands<'_>,
        (gpu_scene, frame): (&GpuScene, &FrameInputs<'_>),
        (air, wet): (&AirInputs, Option<WetInputs<'_>>),
        layer: usize,
    ) {
        let ((pane, ids), bend, colour) = (&self.panes.layers[layer], &self.panes.bend, &self.taa.colour);
        let GBuffer {
            depth, albedo, normal, finish, facet, motion, light, puddles: transmittance, water: dimming, ..
        } = &self.gbuffer;
        let steady = commands.uniform(&view::View { jitter: Vec2::ZERO, ..self.view });
        let (weather, tiles) = (commands.uniform(&air.constants), commands.uniform(&self.shadows.tiles(frame.eye)));
        let (view, (sky, air)) = (view::Resources { view: &steady }, bind(air, &weather));
        self.gbuffer.resolve(commands, gpu_scene, view, Some((pane, ids)));

        if let Some(wet) = wet.filter(|_| layer < WET_PANES) {
            let pluvia_wet = &wet.weather.as_uniform();
            let wet_inputs =
                wet_inputs::Resources { pluvia_wet, pluvia_state: wet.state, pluvia_patterns: wet.patterns };
            let (corners, geometry) = (&gpu_scene.corners, gpu_scene.geometry());
            let eye = wet.scene_from_world.transform_point3(frame.eye.position).as_vec3();
            commands
                .pass(glass_beads::Bindings {
                    depth: pane,
                    ids,
                    corners,
                    normal,
                    bend,
                    dimming,
                    geometry,
                    view,
                    wet_inputs,
                })
                .constants(glass_beads::Constants { eye, seconds: frame.step })
                .dispatch(colour.size());
        } else {
            commands.clear_image(bend, [0.0; 4]);
        }

        let gbuffer = gbuffer::Resources { depth: pane, albedo, normal, finish, openness: bend };
        let ((lamps, direct_light), shadow_maps) = (self.lighting.lamps.resources(), self.shadows.resources(&tiles));
        commands
            .pass(glass_shade::Bindings {
                facet,
                light,
                transmittance,
                gbuffer,
                lamps,
                direct_light,
                shadow_maps,
                sky,
                view,
            })
            .constants(glass_shade::Constants { sun_tint: frame.sun_tint })
            .dispatch(colour.size());

        let (picture, inside) = (albedo, motion);
        commands.copy_image(colour, picture, [(Region::whole(colour), [0; 3])]);
        commands
            .pass(glass_blend::Bindings {
                depth,
                pane,
                picture,
                normal,
                inside,
                light,
                transmittance,
                bend,
                dimming,
                colour,
                view,
                air,
                sky,
            })
            .constants(glass_blend::Constants { jitter: self.view.jitter })
            .dispatch(colour.size());
    }
}
