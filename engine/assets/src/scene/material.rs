//! Materials, textures and samplers.

use glam::{Vec3, Vec4};

/// A metallic-roughness material. The default is matt white on both sides.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// For messages; not necessarily unique.
    pub name: String,
    /// Linear RGBA.
    pub base_colour: Vec4,
    /// An index into [`Scene::textures`](crate::Scene::textures). The texture multiplies the base colour.
    pub base_colour_texture: Option<usize>,
    /// A texture whose alpha is used in place of that texture's.
    pub opacity_texture: Option<usize>,
    /// Perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// From 0 for a dielectric to 1 for a metal.
    pub metallic: f32,
    /// A linear texture whose green multiplies the roughness, and whose blue multiplies `metallic`.
    pub metallic_roughness_texture: Option<usize>,
    /// A linear texture of normals: red is to the right in the image, green is up it and blue is outwards.
    pub normal_texture: Option<usize>,
    /// Multiplies the red and green of those normals.
    pub normal_scale: f32,
    /// A linear texture whose red is the share of ambient light that reaches the surface.
    pub occlusion_texture: Option<usize>,
    /// How much that texture counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// Emitted light, in linear RGB.
    pub emissive: Vec3,
    /// A texture that multiplies the emitted light.
    pub emissive_texture: Option<usize>,
    /// The alpha below which the surface is cut away, if it is masked.
    pub alpha_cutoff: Option<f32>,
    /// Whether alpha is opacity. With neither this nor a cutoff, alpha means nothing.
    pub blended: bool,
    /// Whether light passes through it whatever its alpha, as through glass.
    pub transmissive: bool,
    /// For a transmissive material, the share of the unreflected light that passes through.
    pub transmission: f32,
    /// A linear texture whose red multiplies that share.
    pub transmission_texture: Option<usize>,
    /// The index of refraction of a transmissive material.
    pub refractive_index: f32,
    /// How far light travels inside it, in the model's frame. Zero for a thin pane.
    pub thickness: f32,
    /// Its absorption coefficient for red, green and blue, per metre of the world.
    pub absorption: Vec3,
    /// Whether it shows its base colour whatever light falls on it.
    pub unlit: bool,
    /// Whether its triangles are seen from behind too. They stop rain from both sides regardless.
    pub double_sided: bool,
    /// How much water it soaks up, from 0 for glass to 1 for brick. With none, renderers guess from its roughness.
    pub porosity: Option<f32>,
    /// The height in its relief, from 0 to 1, up to which it is flooded wherever it is level, whatever the weather.
    pub water_level: f32,
    /// The linear colour of the water that stands on it, if that is not the weather's.
    pub water_colour: Option<Vec3>,
    /// What `emissive` was before its texture was dropped, so that backdrop detection does not depend on images.
    pub(crate) lost_emission: Vec3,
    samplers: [Sampler; TextureSlot::ALL.len()],
}

/// One of the textures that a [`Material`] may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureSlot {
    /// [`Material::base_colour_texture`].
    BaseColour,
    /// [`Material::metallic_roughness_texture`].
    MetallicRoughness,
    /// [`Material::emissive_texture`].
    Emissive,
    /// [`Material::normal_texture`].
    Normal,
    /// [`Material::occlusion_texture`].
    Occlusion,
    /// [`Material::transmission_texture`].
    Transmission,
    /// [`Material::opacity_texture`].
    Opacity,
}

/// How a material reads one of its textures. By default it is filtered, and repeats over a primitive's `uvs`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampler {
    /// The set of texture coordinates, for [`Primitive::uv_set`](crate::Primitive::uv_set).
    pub uv_set: usize,
    /// The address mode along u and along v.
    pub wrap: [Wrap; 2],
    /// Whether magnification uses nearest filtering.
    pub nearest: bool,
}

/// A sampler's address mode: what lies beyond the edge of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its last texel.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// An image with straight, linear alpha. Its colour is sRGB, except where a [`Material`] calls it linear.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Texels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Four bytes a texel, top row first.
    pub rgba: Vec<u8>,
}

impl Material {
    /// The index and the sampler of the texture in a slot, if it has one.
    pub fn texture(&self, slot: TextureSlot) -> Option<(usize, Sampler)> {
        let texture = match slot {
            TextureSlot::BaseColour => self.base_colour_texture,
            TextureSlot::MetallicRoughness => self.metallic_roughness_texture,
            TextureSlot::Emissive => self.emissive_texture,
            TextureSlot::Normal => self.normal_texture,
            TextureSlot::Occlusion => self.occlusion_texture,
            TextureSlot::Transmission => self.transmission_texture,
            TextureSlot::Opacity => self.opacity_texture,
        };
        Some((texture?, self.samplers[slot as usize]))
    }

    /// The texture whose alpha multiplies the base colour's, if any does.
    pub fn alpha_texture(&self) -> Option<(usize, Sampler)> {
        let has_alpha = self.blended || self.alpha_cutoff.is_some();
        self.texture(TextureSlot::Opacity).or(self.texture(TextureSlot::BaseColour)).filter(|_| has_alpha)
    }

    /// Gives it a texture, or takes one away.
    pub fn set_texture(&mut self, slot: TextureSlot, texture: Option<(usize, Sampler)>) {
        let (index, sampler) = texture.unzip();
        self.samplers[slot as usize] = sampler.unwrap_or_default();
        *match slot {
            TextureSlot::BaseColour => &mut self.base_colour_texture,
            TextureSlot::MetallicRoughness => &mut self.metallic_roughness_texture,
            TextureSlot::Emissive => &mut self.emissive_texture,
            TextureSlot::Normal => &mut self.normal_texture,
            TextureSlot::Occlusion => &mut self.occlusion_texture,
            TextureSlot::Transmission => &mut self.transmission_texture,
            TextureSlot::Opacity => &mut self.opacity_texture,
        } = index;
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_colour: Vec4::ONE,
            base_colour_texture: None,
            opacity_texture: None,
            roughness: 1.0,
            metallic: 0.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            alpha_cutoff: None,
            blended: false,
            transmissive: false,
            transmission: 1.0,
            transmission_texture: None,
            refractive_index: 1.5,
            thickness: 0.0,
            absorption: Vec3::ZERO,
            unlit: false,
            double_sided: true,
            porosity: None,
            water_level: 0.0,
            water_colour: None,
            lost_emission: Vec3::ZERO,
            samplers: Default::default(),
        }
    }
}

impl TextureSlot {
    /// Every slot.
    pub const ALL: [Self; 7] = [
        Self::BaseColour,
        Self::MetallicRoughness,
        Self::Emissive,
        Self::Normal,
        Self::Occlusion,
        Self::Transmission,
        Self::Opacity,
    ];
}

impl Texture {
    /// A texture from `width * height * 4` bytes.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba }
    }

    pub(crate) fn texels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    pub(crate) fn texel(&self, x: u32, y: u32) -> [u8; 4] {
        self.texels()[y as usize * self.width as usize + x as usize]
    }
}
