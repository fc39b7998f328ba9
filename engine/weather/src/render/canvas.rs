//! The canvas: a host's target converted to one format, one sample and no viewport, so that passes handle one case.

use glam::{DVec3, UVec2};
use pluvia_gpu::vk::{self, ImageUsageFlags as Usage};
use pluvia_gpu::{Commands, Image, ImageDesc, Region};
use pluvia_shaders::render::target::depth::DepthMap;
use pluvia_shaders::render::target::glass::{self, GlassLayout};
use pluvia_shaders::render::target::{colour_in, colour_out, depth_enlarge, depth_in, depth_resolve, layer_out};

use super::target::{Glass, Output, Target, Viewport, whole};
use crate::frame::{Camera, HDR_FORMAT, Result, Space, sized};

/// A target as passes see it.
#[derive(Clone)]
pub struct Canvas {
    /// `R16G16B16A16_SFLOAT`, for storage and sampling. Passes draw on it with `composite_over`, from `render/blend.glsl`.
    pub colour: Image,
    /// Single-sampled depth, of the same size.
    pub depth: Image,
    /// In metres, with Y up.
    pub camera: Camera,
    pub size: UVec2,
    /// Whether `colour` is a separate layer, which starts black and has the weather's transmittance in its alpha.
    pub layered: bool,
    /// The host's reactive mask, and where the canvas starts in it.
    pub reactive: Option<(Image, UVec2)>,
    /// The depth of each pane of the host's glass, converted as `depth` is.
    pub glass_depths: [Option<Image>; 2],
    /// Their colour layers.
    pub glass_layers: [Option<Image>; 2],
    /// Where the canvas starts in those.
    pub corner: UVec2,
    /// The depth of the host's water, converted too, and whether the camera is under it.
    pub host_water: Option<(Image, bool)>,
}

impl Canvas {
    pub fn glass(&self) -> (glass::Resources<'_>, GlassLayout) {
        let ([glass_depth, second_depth], [glass_layer, second_layer]) = (
            self.glass_depths.each_ref().map(|image| image.as_ref().unwrap_or(&self.depth)),
            self.glass_layers.each_ref().map(|image| image.as_ref().unwrap_or(&self.depth)),
        );
        let (panes, has_layer) =
            (self.glass_depths.iter().flatten().count() as u32, self.glass_layers[0].is_some().into());
        (
            glass::Resources { glass_depth, glass_layer, second_depth, second_layer },
            GlassLayout { corner: self.corner.as_ivec2(), panes, has_layer },
        )
    }
}

/// The intermediate images for targets that cannot be drawn on in place.
#[derive(Default)]
pub struct CanvasCopies {
    colour: Option<Image>,
    depth: Option<Image>,
    /// The depth at the size of an upscaled colour image.
    enlarged: Option<Image>,
    /// Those for the two panes of glass, and for the host's water.
    surfaces: [Option<Box<Self>>; 3],
}

impl CanvasCopies {
    pub fn open(&mut self, commands: &mut Commands<'_>, target: &Target<'_>, space: &Space) -> Result<Canvas> {
        let (Viewport { corner, size }, camera) = (target.area(), target.colour_camera(space));
        let [first, second] = target.glass.map(Glass::panes).unwrap_or_default();
        let mut fitted = |index: usize, depth: Option<&Image>| {
            depth
                .map(|depth| self.surfaces[index].get_or_insert_default().fitted_depth(commands, depth, target, space))
                .transpose()
        };
        Ok(Canvas {
            glass_depths: [fitted(0, first.map(|pane| pane.depth))?, fitted(1, second.map(|pane| pane.depth))?],
            glass_layers: [first, second].map(|pane| pane?.layer.cloned()),
            corner,
            host_water: fitted(2, target.water.map(|water| water.depth))?
                .zip(target.water.map(|water| water.is_submerged)),
            colour: self.colour(commands, target)?,
            depth: self.fitted_depth(commands, target.depth, target, space)?,
            camera,
            size,
            layered: target.output == Output::Layer,
            reactive: target.reactive.map(|image| (image.clone(), corner)),
        })
    }

    /// One of a target's depth buffers, with a texel for each pixel of its colour.
    fn fitted_depth(
        &mut self,
        commands: &mut Commands<'_>,
        host: &Image,
        target: &Target<'_>,
        space: &Space,
    ) -> Result<Image> {
        let (size, camera) = (target.area().size, target.camera.in_world(space));
        let small = self.depth(commands, host, target.depth_area(), &camera)?;
        if size == target.depth_area().size {
            self.enlarged = None;
            return Ok(small);
        }
        let desc = ImageDesc::flat("target/enlarged depth", vk::Format::R32_SFLOAT, size.into());
        let canvas = sized(&mut self.enlarged, commands.device(), desc)?;
        let (lens, jitter) = (camera.lens(DVec3::ZERO, size), camera.jitter);
        commands
            .pass(depth_enlarge::Bindings { small: &small, canvas: &canvas })
            .constants(depth_enlarge::Constants { lens, jitter, ..Default::default() })
            .dispatch(canvas.size());
        Ok(canvas)
    }

    /// The part `area` of a host's depth buffer, single-sampled and remapped to an upright near plane.
    pub fn depth(
        &mut self,
        commands: &mut Commands<'_>,
        host: &Image,
        area: Viewport,
        camera: &Camera,
    ) -> Result<Image> {
        let (Viewport { corner, size }, samples) = (area, host.desc().samples.as_raw());
        if samples == 1 && area == whole(host) && !camera.is_oblique() {
            self.depth = None;
            return Ok(host.clone());
        }
        let desc = ImageDesc::flat("target/depth", vk::Format::R32_SFLOAT, size.into());
        let canvas = &sized(&mut self.depth, commands.device(), desc)?;
        let [dividend, divisor] = camera.depth_rows(size);
        let map = DepthMap { dividend, divisor, is_oblique: camera.is_oblique().into(), ..DepthMap::default() };
        if samples == 1 {
            let pass = commands.pass(depth_in::Bindings { host, canvas });
            pass.constants(depth_in::Constants { map, corner, ..Default::default() }).dispatch(canvas.size());
        } else {
            // Depth is reversed if the determinant of the map from depth to distance is negative.
            let c = camera.lens(DVec3::ZERO, size).distance_from_depth;
            let constants =
                depth_resolve::Constants { map, corner, samples, is_reversed: (c.x * c.w < c.y * c.z).into() };
            commands.pass(depth_resolve::Bindings { host, canvas }).constants(constants).dispatch(canvas.size());
        }
        Ok(canvas.clone())
    }

    fn colour(&mut self, commands: &mut Commands<'_>, target: &Target<'_>) -> Result<Image> {
        let (Viewport { corner, size }, host) = (target.area(), target.colour);
        if target.is_canvas() {
            self.colour = None;
            return Ok(host.clone());
        }
        let canvas =
            &sized(&mut self.colour, commands.device(), ImageDesc::flat("target/colour", HDR_FORMAT, size.into()))?;
        match target.output {
            Output::Layer => commands.clear_image(canvas, [0.0, 0.0, 0.0, 1.0]),
            Output::Blend if !host.allows(Usage::SAMPLED) => {
                commands.blit(host, Region::new(corner.extend(0).into(), canvas.size()), canvas, [0; 3]);
            }
            Output::Blend => {
                let pass = commands.pass(colour_in::Bindings { host, canvas });
                pass.constants(colour_in::Constants { corner }).dispatch(canvas.size());
            }
        }
        Ok(canvas.clone())
    }

    /// Draws no weather, but still clears the target's layer and reactive mask.
    pub fn pass_through(&mut self, commands: &mut Commands<'_>, target: &Target<'_>, space: &Space) -> Result<()> {
        let masks = target.reactive.map(|colour| Target { colour, output: Output::Layer, ..target.clone() });
        for layer in masks.iter().chain([target]).filter(|target| target.output == Output::Layer) {
            self.open(commands, layer, space)?;
            self.close(commands, layer);
        }
        Ok(commands.status()?)
    }

    /// Copies the canvas back to the host's image, unless it was drawn on in place.
    pub fn close(&self, commands: &mut Commands<'_>, target: &Target<'_>) {
        let (Some(canvas), host, corner) = (&self.colour, target.colour, target.area().corner) else { return };
        match target.output {
            Output::Layer => {
                let pass = commands.pass(layer_out::Bindings { canvas, host });
                pass.constants(layer_out::Constants { corner }).dispatch(canvas.size());
            }
            Output::Blend if !host.allows(Usage::STORAGE | Usage::SAMPLED) => {
                commands.blit(canvas, Region::whole(canvas), host, corner.extend(0).into());
            }
            Output::Blend => {
                let pass = commands.pass(colour_out::Bindings { canvas, before: host, host });
                pass.constants(colour_out::Constants { corner }).dispatch(canvas.size());
            }
        }
    }
}
