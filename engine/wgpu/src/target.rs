//! The host's textures, and how Pluvia borrows them.

use std::ops::Range;

use pluvia::gpu::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use pluvia::gpu::{Commands, HostImage, Image, ImageState};
use pluvia::{Camera, Eye, Glass, Light, Lighting, Output, Part, ShadowView, Viewport};
use wgpu::hal::api::Vulkan;
use wgpu::{Texture, TextureUsages as Usages, TextureUses};

use crate::error::{Error, Result, require};
use crate::recorder::Uses;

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

/// What Pluvia does with a texture.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    ReadLayers,
    Blend,
    Overwrite,
}

/// A target's textures as Vulkan images, in the order of [`Target::textures`].
pub(crate) struct HostImages([Option<HostImage>; 6]);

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
    pub(crate) fn declare(&self, adapter: &wgpu::Adapter) -> Result<(Uses, HostImages)> {
        require(self.glass.is_some() || self.glass_layer.is_none(), "the glass's layer", "has no depth")?;
        let (mut uses, mut images) = (Uses::default(), [None; 6]);
        for ((what, texture, access), image) in self.textures().into_iter().zip(&mut images) {
            *image = texture.map(|texture| declare(adapter, &mut uses, what, texture, access)).transpose()?;
        }
        Ok((uses, HostImages(images)))
    }

    /// Lets `passes` record with this target as Pluvia takes it.
    ///
    /// # Safety
    /// `images` came from [`declare`](Self::declare), with the uses that the recording of `commands` was given.
    pub(crate) unsafe fn borrow<R>(
        &self,
        commands: &mut Commands<'_>,
        images: HostImages,
        passes: impl FnOnce(&mut Commands<'_>, &pluvia::Target<'_>) -> Result<R>,
    ) -> Result<R> {
        let mut borrowed: [Option<Image>; 6] = Default::default();
        for (host, image) in images.0.iter().zip(&mut borrowed) {
            // SAFETY: by the caller's promise, each is a different image of this device, in the state that it names.
            *image = host.as_ref().map(|host| unsafe { commands.borrow(host) }).transpose()?;
        }
        let [Some(colour), Some(depth), map, reactive, glass, glass_layer] = borrowed.each_ref().map(Option::as_ref)
        else {
            unreachable!("every target has a colour and a depth texture")
        };
        // wgpu draws through a viewport of negative height, to turn its y axis over.
        let mut camera = self.camera;
        camera.flipped_viewport = !camera.flipped_viewport;
        let mut views = self.shadows.as_ref().map_or(vec![], |shadows| shadows.views.to_vec());
        for ShadowView { area: [_, top, _, height], .. } in &mut views {
            (*top, *height) = (*top + *height, -*height);
        }

        let mut target = pluvia::Target::new(colour, depth, camera, self.lighting);
        (target.lights, target.output, target.reactive) = (self.lights, self.output, reactive);
        (target.viewport, target.depth_viewport) = (self.viewport, self.depth_viewport);
        (target.part, target.eye, target.glass) = (self.part, self.eye, glass.map(Glass::new));
        target.glass.iter_mut().for_each(|glass| glass.layer = glass_layer);
        let shadows = map.zip(self.shadows.as_ref());
        target.shadows = shadows.map(|(map, shadows)| pluvia::Shadows::new(map, &views, shadows.sun.clone()));
        passes(commands, &target)
    }
}

fn declare(
    adapter: &wgpu::Adapter,
    uses: &mut Uses,
    what: &'static str,
    texture: &Texture,
    access: Access,
) -> Result<HostImage> {
    require(texture.dimension() == wgpu::TextureDimension::D2, what, "is not a 2D texture")?;
    require(uses.textures.iter().all(|(other, _)| other != texture), what, "is given twice")?;
    let has = |usages| texture.usage().contains(usages);
    let (state, layout, usage) = match access {
        Access::Read | Access::ReadLayers => {
            require(has(Usages::TEXTURE_BINDING), what, "lacks TEXTURE_BINDING usage")?;
            let is_depth = texture.format().is_depth_stencil_format();
            let layout =
                if is_depth { Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL } else { Layout::SHADER_READ_ONLY_OPTIMAL };
            (TextureUses::RESOURCE, layout, Usage::SAMPLED)
        }
        Access::Overwrite => {
            let lack = "lacks STORAGE_BINDING or RENDER_ATTACHMENT usage";
            require(has(Usages::STORAGE_BINDING | Usages::RENDER_ATTACHMENT), what, lack)?;
            uses.outputs.push(texture.clone());
            (TextureUses::STORAGE_READ_WRITE, Layout::GENERAL, Usage::STORAGE)
        }
        Access::Blend if has(Usages::STORAGE_BINDING | Usages::TEXTURE_BINDING) => {
            (TextureUses::STORAGE_READ_WRITE, Layout::GENERAL, Usage::STORAGE | Usage::SAMPLED)
        }
        Access::Blend => {
            let lack = "lacks TEXTURE_BINDING with STORAGE_BINDING, or else COPY_DST with TEXTURE_BINDING or COPY_SRC";
            require(has(Usages::COPY_DST) && (has(Usages::TEXTURE_BINDING) || has(Usages::COPY_SRC)), what, lack)?;
            let read = if has(Usages::TEXTURE_BINDING) { Usage::SAMPLED } else { Usage::TRANSFER_SRC };
            (TextureUses::COPY_DST, Layout::TRANSFER_DST_OPTIMAL, Usage::TRANSFER_DST | read)
        }
    };
    uses.textures.push((texture.clone(), state));

    // SAFETY: the handle is only read here. It is used once wgpu has accepted the texture as this device's.
    let raw = unsafe {
        let format = adapter.as_hal::<Vulkan>().map(|hal| hal.texture_format_as_raw(texture.format()));
        texture.as_hal::<Vulkan>().map(|hal| hal.raw_handle()).zip(format)
    };
    let (image, format) = raw.ok_or(Error::Resource { what, fault: "has been destroyed, or is not on Vulkan" })?;
    let mut host =
        HostImage::new(image, format, [texture.width(), texture.height()], usage, ImageState::any_use(layout));
    host.samples = vk::SampleCountFlags::from_raw(texture.sample_count());
    host.layers = if access == Access::ReadLayers { texture.depth_or_array_layers() } else { 1 };
    Ok(host)
}
