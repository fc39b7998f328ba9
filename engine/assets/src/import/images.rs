//! Decodes a model's images, and finds the triangles that their alpha mostly cuts away.

use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec2;
use image::ImageDecoder;
use rayon::prelude::*;

use super::{Draft, Fault, Image, Images, read, renumber_textures};
use crate::{Error, Material, Primitive, Result, Scene, Texture, limits};

/// A triangle's alpha is sampled once in each of this many parts squared.
const DIVISIONS: usize = 6;

impl Texture {
    /// Reads a PNG, JPEG or WebP file.
    ///
    /// # Errors
    ///
    /// If the file is unreadable, damaged or past the [`limits`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        decode(&read(path)?, &AtomicU64::new(0)).map_err(|cause| Error::content(path, cause))
    }

    /// The alpha of the texel at some coordinates, which repeat.
    fn alpha(&self, uv: Vec2) -> f32 {
        let texel = |share: f32, size: u32| ((share.rem_euclid(1.0) * size as f32) as u32).min(size - 1) as usize;
        f32::from(self.rgba[4 * (texel(uv.y, self.height) * self.width as usize + texel(uv.x, self.width)) + 3]) / 255.0
    }
}

/// `spent` counts the bytes that a model's images take.
fn decode(bytes: &[u8], spent: &AtomicU64) -> Result<Texture, Fault> {
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut allowance = image::Limits::default();
    allowance.max_alloc = Some(8 * u64::from(limits::IMAGE_SIDE).pow(2));
    reader.limits(allowance);
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    limits::check(width.max(height), limits::IMAGE_SIDE, "texels along a side")?;
    let size = 4 * u64::from(width) * u64::from(height);
    if size == 0 {
        return Err("it has no texels".into());
    }
    limits::check(spent.fetch_add(size, Ordering::Relaxed) + size, limits::IMAGE_BYTES, "bytes of images")?;
    Ok(Texture::new(width, height, image::DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw()))
}

/// The draft's scene, with the textures that were asked for.
pub(super) fn finish(Draft { mut scene, images, .. }: Draft, asked: Images) -> Scene {
    let mut wanted = vec![asked == Images::All; images.len()];
    let see_through = scene.materials.iter().filter(|material| material.alpha_cutoff.is_some() || material.blended);
    see_through.filter_map(|material| material.base_colour_texture).for_each(|image| wanted[image] = true);

    let spent = AtomicU64::new(0);
    let open = |(Image { name, read }, wanted): (Image, bool)| {
        let texture = wanted.then(|| read().and_then(|bytes| decode(&bytes, &spent)))?;
        Some(texture.map_err(|cause| format!("the texture {name} is left out: {cause}")))
    };
    let decoded: Vec<_> = images.into_par_iter().zip(wanted).map(open).collect();
    let mut numbers = Vec::new();
    for texture in decoded {
        numbers.push(matches!(texture, Some(Ok(_))).then_some(scene.textures.len()));
        match texture {
            Some(Ok(texture)) => scene.textures.push(texture),
            Some(Err(warning)) => scene.warnings.push(warning),
            None => {}
        }
    }
    scene.materials.iter_mut().for_each(|material| renumber_textures(material, |image| numbers[image]));

    let Scene { models, materials, textures, .. } = &mut scene;
    for primitive in models.iter_mut().flat_map(|model| &mut model.primitives) {
        let material = &materials[primitive.material];
        primitive.open = open_triangles(primitive, material, material.base_colour_texture.map(|n| &textures[n]));
    }
    if asked == Images::None {
        textures.clear();
        materials.iter_mut().for_each(|material| renumber_textures(material, |_| None));
    }
    scene
}

fn open_triangles(primitive: &Primitive, material: &Material, texture: Option<&Texture>) -> Vec<bool> {
    let Some(cutoff) = material.alpha_cutoff.or(material.blended.then_some(0.5)) else { return Vec::new() };
    let is_open = |corners: &[u32; 3]| {
        let uvs = corners.map(|vertex| primitive.uvs.get(vertex as usize).copied().unwrap_or_default());
        let alphas = corners.map(|vertex| primitive.colours.get(vertex as usize).map_or(1.0, |colour| colour.w));
        let is_cut = |&sample: &usize| {
            // The centres of the parts that point up, and mirrored into the triangle, of those that point down.
            let (u, v) = ((sample % DIVISIONS) as f32, (sample / DIVISIONS) as f32);
            let point = (Vec2::new(u, v) + 1.0 / 3.0) / DIVISIONS as f32;
            let point = if point.x + point.y > 1.0 { 1.0 - point } else { point };
            let shares = [1.0 - point.x - point.y, point.x, point.y];
            let (uv, alpha) = (0..3)
                .fold((Vec2::ZERO, 0.0), |(uv, alpha), n| (uv + uvs[n] * shares[n], alpha + alphas[n] * shares[n]));
            material.base_colour.w * alpha * texture.map_or(1.0, |texture| texture.alpha(uv)) < cutoff
        };
        2 * (0..DIVISIONS * DIVISIONS).filter(is_cut).count() > DIVISIONS * DIVISIONS
    };
    primitive.indices.par_iter().map(is_open).collect()
}
