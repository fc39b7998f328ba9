//! The host's picture, as the host describes it.

use glam::{UVec2, UVec3, Vec2};
use pluvia_gpu::Image;
use pluvia_gpu::vk::{self, ImageUsageFlags as Usage};

use super::lighting::{Light, Lighting, Shadows};
use super::water_heights::WaterHeights;
use crate::frame::{Camera, Error, HDR_FORMAT, Result, Space, require};

/// How the weather is written to the colour image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The image holds the host's picture, and the weather is blended over that. Alpha is left alone.
    #[default]
    Blend,
    /// The image is overwritten with the weather alone. The host composites `layer.rgb + (1 − layer.a) × picture`.
    Layer,
}

/// Which part of the weather to draw. A host that draws it in several calls, in the order below, can draw its own water
/// and transparent surfaces, and resolve temporal anti-aliasing, between them. All calls must have the same camera, lights
/// and glass. After an upscaler, those that draw only particles may have a larger colour image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// Every part at once.
    #[default]
    All,
    /// The smoke and fire beyond the [`HostWater`], for that water to refract. If it is left out, `Media` draws them.
    BeyondWater,
    /// `Media` and `BehindGlass` at once; and `BetweenPanes` too, if the glass comes as layers.
    Behind,
    /// Sky, clouds, fog, smoke and water.
    Media,
    /// The particles behind all of the [`Glass`].
    BehindGlass,
    /// The particles between the nearest pane and the [second](Glass::second).
    BetweenPanes,
    /// The rest of the particles.
    InFront,
}

/// Which picture of a stereo pair to draw. Both show the same step of one view, and each keeps its own history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Eye {
    /// The only picture of a view that is not in stereo. Particles collide with its depth.
    #[default]
    Left,
    /// The second picture.
    Right,
}

/// The host's transparent surfaces.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Glass<'a> {
    /// The depth of the nearest one in each pixel, with the camera and size of the target's depth. Zero and one mean none.
    pub depth: &'a Image,
    /// Their premultiplied colour, with no fog on it, in a `SAMPLED` image. It is blended in at that depth, and so is
    /// refracted where it lies beyond water. Without it, the host draws them itself after [`Part::Behind`].
    pub layer: Option<&'a Image>,
    /// The next surface behind the nearest, so that rain and smoke sort between the two. `layer` then holds only the
    /// nearest, and this one's all the rest.
    pub second: Option<Pane<'a>>,
}

impl<'a> Glass<'a> {
    /// Glass that the host draws itself.
    pub fn new(depth: &'a Image) -> Self {
        Self { depth, layer: None, second: None }
    }

    pub(super) fn panes(self) -> [Option<Pane<'a>>; 2] {
        [Some(Pane { depth: self.depth, layer: self.layer }), self.second]
    }
}

/// The second transparent surface in each pixel, as one pass of depth peeling finds it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Pane<'a> {
    /// As [`Glass::depth`].
    pub depth: &'a Image,
    /// As [`Glass::layer`]. Either both have one, or neither.
    pub layer: Option<&'a Image>,
}

impl<'a> Pane<'a> {
    /// A pane that the host draws itself.
    pub fn new(depth: &'a Image) -> Self {
        Self { depth, layer: None }
    }
}

/// The surface of water that the host draws itself, at which smoke and fire are split.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct HostWater<'a> {
    /// The surface's depth, as [`Glass::depth`] has the glass's. Until [`Part::BeyondWater`] is drawn, the target's own
    /// depth must not include it.
    pub depth: &'a Image,
    /// Whether the camera is under water.
    pub is_submerged: bool,
}

impl<'a> HostWater<'a> {
    /// Water that is seen from above.
    pub fn new(depth: &'a Image) -> Self {
        Self { depth, is_submerged: false }
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// Its top left pixel.
    pub corner: UVec2,
    /// Its width and height.
    pub size: UVec2,
}

/// The host's picture that a view is drawn over, with its camera and lights.
#[derive(Clone)]
#[non_exhaustive]
pub struct Target<'a> {
    /// Linear light, in a storage image of any float or normalised format that the device can write without a declared
    /// format, which includes all that GLSL has a qualifier for. For [`Output::Blend`] it needs `SAMPLED` usage too.
    /// The whole of an `R16G16B16A16_SFLOAT` image is drawn on in place; anything else is copied in and out.
    ///
    /// To blend onto an sRGB image, or any other with no `STORAGE` usage, give it `TRANSFER_DST`, and `SAMPLED` or
    /// `TRANSFER_SRC`. The main queue must then be a graphics queue.
    pub colour: &'a Image,
    /// The scene's depth, which is `SAMPLED` and may be multisampled. It may be smaller than an upscaled `colour`; the
    /// camera's jitter is then in its pixels, and `colour` has none.
    pub depth: &'a Image,
    /// The camera that the colour and the depth were drawn with.
    pub camera: Camera,
    /// The sun, the sky and the exposure.
    pub lighting: Lighting,
    /// Local lights, at most [`Light::MOST`].
    pub lights: &'a [Light],
    /// The shadows of the sun and of those lights.
    pub shadows: Option<Shadows<'a>>,
    /// Whether to blend, or to make a layer.
    pub output: Output,
    /// A reactive mask: a storage image whose first channel receives each pixel's coverage by particles, from 0 to 1.
    /// They have no motion vectors, so temporal anti-aliasing should trust its history that much less.
    pub reactive: Option<&'a Image>,
    /// The part of its images that the camera fills. By default, all of the colour image.
    pub viewport: Option<Viewport>,
    /// The part of the depth images that the camera fills, if they are smaller than the colour image. By default it is
    /// `viewport`, or with none all of them.
    pub depth_viewport: Option<Viewport>,
    /// The host's waves. Drops land on them two steps later, within `masks.area`.
    pub water_heights: Option<WaterHeights<'a>>,
    /// The host's own water, in place of Pluvia's.
    pub water: Option<HostWater<'a>>,
    /// Transparent surfaces to sort with the weather.
    pub glass: Option<Glass<'a>>,
    /// Which part to draw.
    pub part: Part,
    /// Which eye this is.
    pub eye: Eye,
}

impl<'a> Target<'a> {
    /// A target that blends the weather straight into `colour`.
    pub fn new(colour: &'a Image, depth: &'a Image, camera: Camera, lighting: Lighting) -> Self {
        let (lights, shadows, output, reactive, viewport, depth_viewport, water_heights, water, glass, part, eye) =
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
            water_heights,
            water,
            glass,
            part,
            eye,
        }
    }

    pub(crate) fn area(&self) -> Viewport {
        self.viewport.unwrap_or(whole(self.colour))
    }

    pub(super) fn depth_area(&self) -> Viewport {
        self.depth_viewport.or(self.viewport).unwrap_or(whole(self.depth))
    }

    /// The camera of the colour image, in metres with Y up.
    pub(crate) fn colour_camera(&self, space: &Space) -> Camera {
        let is_upscaled = self.depth_area().size != self.area().size;
        Camera { jitter: if is_upscaled { Vec2::ZERO } else { self.camera.jitter }, ..self.camera.in_world(space) }
    }

    /// Whether passes can draw on the colour image itself.
    pub(super) fn is_canvas(&self) -> bool {
        let usable = self.colour.desc().format == HDR_FORMAT && self.area() == whole(self.colour);
        usable && self.output == Output::Blend && self.colour.allows(Usage::STORAGE | Usage::SAMPLED)
    }

    pub(crate) fn check(&self, space: &Space) -> Result<()> {
        let (area, depth_area) = (self.area(), self.depth_area());
        require(area.size.min(depth_area.size).min_element() > 0, "the viewport", "is empty")?;
        require(depth_area.size.cmple(area.size).all(), "the depth image", "is larger than the colour image")?;
        let check_in = |Viewport { corner, size }, image: &Image, what, usage, lack| {
            let desc = image.desc();
            require(desc.view == vk::ImageViewType::TYPE_2D, what, "is not a 2D image of one layer")?;
            require(corner.saturating_add(size).cmple(whole(image).size).all(), what, "does not hold the viewport")?;
            let single = desc.samples == vk::SampleCountFlags::TYPE_1;
            require(single || usage == Usage::SAMPLED, what, "is multisampled; resolve it first, or ask for a layer")?;
            require(image.allows(usage), what, lack)
        };
        let check = |image, what, usage, lack| check_in(area, image, what, usage, lack);
        match self.output {
            Output::Blend => {
                let read = if self.colour.allows(Usage::SAMPLED) { Usage::SAMPLED } else { Usage::TRANSFER_SRC };
                let is_stored = self.colour.allows(Usage::STORAGE | Usage::SAMPLED);
                let lack = "lacks STORAGE and SAMPLED usage, or else TRANSFER_DST with SAMPLED or TRANSFER_SRC";
                let written = if is_stored { Usage::STORAGE } else { Usage::TRANSFER_DST };
                check(self.colour, "the colour image", read | written, lack)?;
            }
            Output::Layer => check(self.colour, "the layer", Usage::STORAGE, "lacks STORAGE usage")?,
        }
        check_in(depth_area, self.depth, "the depth image", Usage::SAMPLED, "lacks SAMPLED usage")?;
        self.reactive
            .map_or(Ok(()), |image| check(image, "the reactive mask", Usage::STORAGE, "lacks STORAGE usage"))?;
        if let Some(HostWater { depth, .. }) = self.water {
            check_in(depth_area, depth, "the water's depth", Usage::SAMPLED, "lacks SAMPLED usage")?;
        }
        let has_layer = self.glass.is_some_and(|glass| glass.layer.is_some());
        for Pane { depth, layer } in self.glass.into_iter().flat_map(Glass::panes).flatten() {
            require(layer.is_some() == has_layer, "the glass", "has a layer for only one of its two panes")?;
            check_in(depth_area, depth, "the glass's depth", Usage::SAMPLED, "lacks SAMPLED usage")?;
            layer.map_or(Ok(()), |layer| check(layer, "the glass's layer", Usage::SAMPLED, "lacks SAMPLED usage"))?;
            let single = layer.is_none_or(|layer| layer.desc().samples == vk::SampleCountFlags::TYPE_1);
            require(single, "the glass's layer", "is multisampled; resolve it first")?;
        }

        require(self.lights.len() <= Light::MOST, "the lights", "are more than 1,024; pass those nearest the camera")?;
        let shadow_views = self.shadows.as_ref().map_or(0, |shadows| shadows.views.len());
        for (index, light) in self.lights.iter().enumerate() {
            light.check(shadow_views).map_err(|cause| Error::InList { index, cause: cause.into() })?;
        }
        self.shadows.as_ref().map_or(Ok(()), Shadows::check)?;
        self.water_heights.map_or(Ok(()), |heights| heights.check(space))?;
        self.lighting.check()?;
        self.camera.check()
    }
}

pub(crate) fn whole(image: &Image) -> Viewport {
    Viewport { corner: UVec2::ZERO, size: UVec3::from(image.size()).truncate() }
}
