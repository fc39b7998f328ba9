//! Textures that are computed from a file's images, to convert other material models to metallic-roughness.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::Fault;
use super::images::ImageBudget;
use crate::Texture;

/// A dielectric's reflectance at normal incidence (F0).
const DIELECTRIC: f32 = 0.04;
/// The height of white in a bump map, as a share of the map's width. MTL leaves it to the renderer.
const BUMP_HEIGHT: f32 = 1.0 / 64.0;

/// How to make a texture. Images are indices into the draft's.
#[derive(Clone, Copy, Debug)]
pub(super) enum Recipe {
    /// A colour map with its levels changed.
    Colour(Levels),
    /// An alpha map. With no channel named, it uses the image's alpha if that varies or the image is also the `colour`
    /// map, and otherwise its luminance.
    Opacity { map: Levels, colour: bool },
    /// A normal map from a height map. With no channel named, an image that is already a normal map is used as it is.
    Bump(Levels),
    /// Roughness and metalness. With an `exponent`, the first map scales that Phong exponent instead.
    Roughness { roughness: Option<Levels>, exponent: Option<f32>, metallic: Option<Levels> },
    /// The base colour of a specular-glossiness material.
    GlossyColour(SpecularGlossiness),
    /// The roughness and metalness of a specular-glossiness material.
    GlossyRoughness(SpecularGlossiness),
}

/// An image whose values are taken to `base + gain * value`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Levels {
    pub image: usize,
    /// The weights of red, green, blue and alpha in a single value. Luminance by default.
    pub channel: Option<Vec4>,
    pub base: f32,
    pub gain: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SpecularGlossiness {
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub glossiness: f32,
    pub diffuse_image: Option<usize>,
    /// With glossiness in its alpha.
    pub specular_image: Option<usize>,
}

impl Recipe {
    pub fn inputs(&self) -> [Option<usize>; 2] {
        match *self {
            Self::Colour(map) | Self::Opacity { map, .. } | Self::Bump(map) => [Some(map.image), None],
            Self::Roughness { roughness, metallic, .. } => [roughness, metallic].map(|map| Some(map?.image)),
            Self::GlossyColour(source) | Self::GlossyRoughness(source) => [source.diffuse_image, source.specular_image],
        }
    }

    /// Computes the texture. `None` if all of its inputs are missing.
    pub fn make(&self, images: &[Option<Texture>], budget: &ImageBudget) -> Result<Option<Texture>, Fault> {
        let inputs = self.inputs().map(|image| images[image?].as_ref());
        let Some(first) = inputs[0].or(inputs[1]) else { return Ok(None) };
        let last = inputs[1].unwrap_or(first);
        let (width, height) = (first.width.max(last.width), first.height.max(last.height));
        budget.spend((width, height))?;

        let texels = |x: u32, y: u32| {
            inputs.map(|input| input.map(|input| input.texel(x * input.width / width, y * input.height / height)))
        };
        let paint = |texel: &(dyn Fn(u32, u32) -> Vec4 + Sync)| {
            let mut rgba = vec![0; 4 * width as usize * height as usize];
            rgba.par_chunks_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
                for (x, bytes) in (0..).zip(row.as_chunks_mut().0) {
                    *bytes = (texel(x, y as u32) * 255.0 + 0.5).to_array().map(|value| value as u8);
                }
            });
            Some(Texture::new(width, height, rgba))
        };
        Ok(match *self {
            Self::Colour(map) => paint(&|x, y| {
                let texel = first.texel(x, y);
                to_srgb(map.base + map.gain * from_srgb(texel)).extend(unorm(texel).w)
            }),
            Self::Opacity { mut map, colour } => {
                let has_alpha = || first.texels().iter().any(|texel| texel[3] < u8::MAX);
                map.channel = map.channel.or_else(|| (colour || has_alpha()).then_some(Vec4::W));
                paint(&|x, y| Vec3::ONE.extend(map.value(first.texel(x, y))))
            }
            Self::Bump(map) if map.channel.is_none() && holds_normals(first) => Some(first.clone()),
            Self::Bump(map) => paint(&|x, y| {
                let at = |x: u32, y: u32| map.value(first.texel(x % width, y % height));
                let fall = Vec2::new(at(x + width - 1, y) - at(x + 1, y), at(x, y + 1) - at(x, y + height - 1));
                ((fall * BUMP_HEIGHT * width as f32 / 2.0).extend(1.0).normalize() / 2.0 + 0.5).extend(1.0)
            }),
            Self::Roughness { roughness, exponent, metallic } => paint(&|x, y| {
                let [rough, metal] = texels(x, y);
                let rough = roughness.zip(rough).map(|(map, texel)| map.value(texel));
                let rough = rough.map_or(1.0, |value| exponent.map_or(value, |whole| phong_roughness(whole * value)));
                Vec4::new(1.0, rough, metallic.map_or(1.0, |map| metal.map_or(0.0, |texel| map.value(texel))), 1.0)
            }),
            Self::GlossyColour(source) => paint(&|x, y| {
                let texels = texels(x, y);
                to_srgb(source.at(texels).solve().0).extend(texels[0].map_or(1.0, |texel| unorm(texel).w))
            }),
            Self::GlossyRoughness(source) => paint(&|x, y| {
                let here = source.at(texels(x, y));
                Vec4::new(1.0, 1.0 - here.glossiness, here.solve().1, 1.0)
            }),
        })
    }
}

impl Levels {
    pub const LUMINANCE: Vec4 = Vec4::new(0.2126, 0.7152, 0.0722, 0.0);

    fn value(&self, texel: [u8; 4]) -> f32 {
        self.base + self.gain * unorm(texel).dot(self.channel.unwrap_or(Self::LUMINANCE))
    }
}

impl SpecularGlossiness {
    /// Whether it is no metal anywhere, whatever its images hold.
    pub fn is_dielectric(&self) -> bool {
        self.specular.max_element() <= DIELECTRIC
    }

    /// The base colour and the metalness at which the two models reflect alike, by its factors alone.
    pub fn solve(&self) -> (Vec3, f32) {
        if self.is_dielectric() {
            return (self.diffuse, 0.0);
        }
        // With m for metalness, scattered = base (1 - 0.04) (1 - m), and specular = 0.04 (1 - m) + base m. Without the
        // base, their brightnesses leave a quadratic in m.
        let scattered = self.diffuse * (1.0 - self.specular.max_element()).max(0.0) / (1.0 - DIELECTRIC);
        let [diffuse, specular] = [scattered, self.specular].map(|colour| colour.dot(Levels::LUMINANCE.truncate()));
        let (b, c) = (diffuse + specular - 2.0 * DIELECTRIC, (DIELECTRIC - specular).min(0.0));
        let metallic = (((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0);
        let metallic = if specular > DIELECTRIC { metallic } else { 0.0 };
        // The sum of base (1 - m) and base m.
        let base = scattered + (self.specular - DIELECTRIC * (1.0 - metallic)).max(Vec3::ZERO);
        (base.clamp(Vec3::ZERO, Vec3::ONE), metallic)
    }

    /// Its factors multiplied by a texel of each image. If the specular image failed to load, it is matt.
    fn at(mut self, [diffuse, specular]: [Option<[u8; 4]>; 2]) -> Self {
        self.diffuse *= diffuse.map_or(Vec3::ONE, from_srgb);
        if self.specular_image.is_some() {
            let texel = specular.unwrap_or_default();
            (self.specular, self.glossiness) = (self.specular * from_srgb(texel), self.glossiness * unorm(texel).w);
        }
        self
    }
}

/// The Beckmann width that matches a Phong exponent (Walter et al. 2007), made perceptual.
pub(super) fn phong_roughness(exponent: f32) -> f32 {
    (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25)
}

/// Whether most texels, read as vectors, have unit length and point outwards. Those of a grey or a brown image do not.
fn holds_normals(image: &Texture) -> bool {
    let is_normal = |texel: &&[u8; 4]| {
        let normal = unorm(**texel).truncate() * 2.0 - 1.0;
        (normal.length() - 1.0).abs() < 0.25 && normal.z > normal.x.min(normal.y).max(0.0) + 0.3
    };
    2 * image.texels().iter().filter(is_normal).count() > image.texels().len()
}

fn unorm(texel: [u8; 4]) -> Vec4 {
    Vec4::from_array(texel.map(f32::from)) / 255.0
}

/// Decodes an sRGB texel to linear RGB.
fn from_srgb(texel: [u8; 4]) -> Vec3 {
    static LIGHT: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            code @ ..0.04045 => code / 12.92,
            code => ((code + 0.055) / 1.055).powf(2.4),
        })
    });
    Vec4::from_array(texel.map(|byte| LIGHT[usize::from(byte)])).truncate()
}

/// Encodes linear RGB as sRGB, from 0 to 1.
fn to_srgb(light: Vec3) -> Vec3 {
    light.map(|light| if light < 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 })
}
