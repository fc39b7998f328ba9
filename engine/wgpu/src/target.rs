//! The host's picture, in wgpu's terms.

use std::ops::Range;

use pluvia::gpu::Commands;
use pluvia::{Camera, Eye, Glass, Light, Lighting, Output, Part, ShadowView, Viewport};
use wgpu::Texture;

use crate::error::{Result, require};
use crate::recorder::Uses;
use crate::textures::{self, Access, HostImages, flipped};

/// The picture that a view is drawn over. It is [`pluvia::Target`], with wgpu's textures and clip space.
#[derive(Clone)]
#[non_exhaustive]
pub struct Target<'a> {
    /// Linear light. It has `TEXTURE_BINDING` and `STORAGE_BINDING`; or `COPY_DST`, with `TEXTURE_BINDING` or
    /// `COPY_SRC`. `Rgba16Float` with the first two is drawn on in place. A layer needs `STORAGE_BINDING` and
    /// `RENDER_ATTACHMENT`.
    pub colour: &'a Texture,
    /// The scene's depth, with `TEXTURE_BINDING`. It may be multisampled.
    pub depth: &'a Texture,
    /// The camera that both were drawn with. Its projection is wgpu's, in which y runs up.
    pub camera: Camera,
    /// The sun, the sky and the exposure.
    pub lighting: Lighting,
    /// Point and spot lights.
    pub lights: &'a [Light],
    /// The shadows of the sun and of those lights.
    pub shadows: Option<Shadows<'a>>,
    /// Whether to blend, or to make a layer.
    pub output: Output,
    /// Receives each pixel's coverage by particles. It has the usages of a layer.
    pub reactive: Option<&'a Texture>,
    /// The part of the textures that the camera fills.
    pub viewport: Option<Viewport>,
    /// The part of the depth textures that it fills, if that differs.
    pub depth_viewport: Option<Viewport>,
    /// The depth of the nearest transparent surface in each pixel, with `TEXTURE_BINDING`.
    pub glass: Option<&'a Texture>,
    /// Those surfaces' premultiplied colour, for Pluvia to blend in at that depth.
    pub glass_layer: Option<&'a Texture>,
    /// Which part to draw.
    pub part: Part,
    /// Which eye this is.
    pub eye: Eye,
}

/// The host's shadow maps. It is [`pluvia::Shadows`], with wgpu's texture and clip space.
#[derive(Clone)]
pub struct Shadows<'a> {
    /// An atlas, or an array of layers, with `TEXTURE_BINDING`.
    pub map: &'a Texture,
    /// The views of all lights. An `area` is a viewport as wgpu takes it, from the top left.
    pub views: &'a [ShadowView],
    /// The range of `views` that are the sun's cascades, the finest first.
    pub sun: Range<u32>,
}

impl<'a> Target<'a> {
    /// A target that blends the weather straight into `colour`.
    pub fn new(colour: &'a Texture, depth: &'a Texture, camera: Camera, lighting: Lighting) -> Self {
        let (lights, shadows, output, reactive, viewport, depth_viewport, glass, glass_layer, part, eye) =
            Default::default();
        Self {
            colour,
            depth,
            camera,
            lighting,
            lights,
            shadows,
            output,
            reactive,
            viewport,
            depth_viewport,
            glass,
            glass_layer,
            part,
            eye,
        }
    }

    fn textures(&self) -> [(&'static str, Option<&'a Texture>, Access); 6] {
        let colour = if self.output == Output::Blend { Access::Blend } else { Access::Overwrite };
        [
            ("the colour texture", Some(self.colour), colour),
            ("the depth texture", Some(self.depth), Access::Read),
            ("the shadow map", self.shadows.as_ref().map(|shadows| shadows.map), Access::ReadLayers),
            ("the reactive mask", self.reactive, Access::Overwrite),
            ("the glass's depth", self.glass, Access::Read),
            ("the glass's layer", self.glass_layer, Access::Read),
        ]
    }

    /// Checks the textures, and says which state wgpu must put each in.
    pub(crate) fn declare(&self, adapter: &wgpu::Adapter) -> Result<(Uses, HostImages<6>)> {
        require(self.glass.is_some() || self.glass_layer.is_none(), "the glass's layer", "has no depth")?;
        textures::declare_all(adapter, self.textures())
    }

    /// Lets `passes` record with this target as Pluvia takes it.
    ///
    /// # Safety
    /// `images` came from [`declare`](Self::declare), with the uses that the recording of `commands` was given.
    pub(crate) unsafe fn borrow<R>(
        &self,
        commands: &mut Commands<'_>,
        images: HostImages<6>,
        passes: impl FnOnce(&mut Commands<'_>, &pluvia::Target<'_>) -> Result<R>,
    ) -> Result<R> {
        // SAFETY: by the caller's promise.
        let borrowed = unsafe { images.borrow(commands) }?;
        let [Some(colour), Some(depth), map, reactive, glass, glass_layer] = borrowed.each_ref().map(Option::as_ref)
        else {
            unreachable!("every target has a colour and a depth texture")
        };
        let mut views = self.shadows.as_ref().map_or(vec![], |shadows| shadows.views.to_vec());
        for ShadowView { area: [_, top, _, height], .. } in &mut views {
            (*top, *height) = (*top + *height, -*height);
        }

        let mut target = pluvia::Target::new(colour, depth, flipped(self.camera), self.lighting);
        (target.lights, target.output, target.reactive) = (self.lights, self.output, reactive);
        (target.viewport, target.depth_viewport) = (self.viewport, self.depth_viewport);
        (target.part, target.eye, target.glass) = (self.part, self.eye, glass.map(Glass::new));
        target.glass.iter_mut().for_each(|glass| glass.layer = glass_layer);
        let shadows = map.zip(self.shadows.as_ref());
        target.shadows = shadows.map(|(map, shadows)| pluvia::Shadows::new(map, &views, shadows.sun.clone()));
        passes(commands, &target)
    }
}
