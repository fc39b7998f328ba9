//! Finds the triangles that alpha mostly cuts away.

use glam::Vec2;
use rayon::prelude::*;

use crate::{Material, Primitive, Scene, Texture, Wrap};

/// A triangle's alpha is sampled at the first number of points, and unless those all agree, at the second.
const SAMPLES: [usize; 2] = [32, 255];

/// Fills in each primitive's `open`.
pub(super) fn find(Scene { models, materials, textures, .. }: &mut Scene) {
    let mut is_stencil = vec![None; textures.len()];
    for material in materials.iter_mut().filter(|material| !material.blended) {
        let Some(texture) = material.opacity_texture else { continue };
        // MTL has one kind of map for leaves, which let rain through, and for dirty glass, which does not.
        match *is_stencil[texture].get_or_insert_with(|| is_all_or_nothing(&textures[texture])) {
            true => material.alpha_cutoff = Some(0.5),
            false => material.blended = true,
        }
    }
    for primitive in models.iter_mut().flat_map(|model| &mut model.primitives) {
        primitive.open = open_triangles(primitive, &materials[primitive.material], textures);
    }
}

/// Whether alpha is in between only along the edges of holes, and not across whole areas.
fn is_all_or_nothing(texture: &Texture) -> bool {
    let (mut clear, mut between, mut level) = (0, 0, 0);
    for (x, y) in (0..texture.height).flat_map(|y| (0..texture.width).map(move |x| (x, y))) {
        let alpha = |x: u32, y: u32| texture.texel(x % texture.width, y % texture.height)[3];
        match alpha(x, y) {
            // With room for the noise of JPEG.
            ..16 => clear += 1,
            240.. => {}
            here => {
                between += 1;
                level += usize::from(here.abs_diff(alpha(x + 1, y)).max(here.abs_diff(alpha(x, y + 1))) <= 2);
            }
        }
    }
    between <= clear && 100 * level <= texture.texels().len()
}

fn open_triangles(primitive: &Primitive, material: &Material, textures: &[Texture]) -> Vec<bool> {
    let Some(cutoff) = material.alpha_cutoff.or(material.blended.then_some(0.5)) else { return Vec::new() };
    let map = material.alpha_texture();
    let is_open = |corners: &[u32; 3]| {
        let alphas = corners.map(|vertex| primitive.colours.get(vertex as usize).map_or(1.0, |colour| colour.w));
        let is_cut = |&sample: &usize| {
            let shares = spread(sample);
            let mapped = map.map_or(1.0, |(texture, sampler)| {
                let uvs = primitive.uv_set(sampler.uv_set);
                let uv = (0..3).filter_map(|n| Some(*uvs.get(corners[n] as usize)? * shares[n])).sum();
                alpha_at(&textures[texture], uv, sampler.wrap)
            });
            // From one corner, so that an alpha that is the same at all three is exactly that throughout.
            let alpha = alphas[0] + (alphas[1] - alphas[0]) * shares[1] + (alphas[2] - alphas[0]) * shares[2];
            material.base_colour.w * alpha * mapped < cutoff
        };
        let [few, many] = SAMPLES;
        match (0..few).filter(is_cut).count() {
            0 => false,
            cut if cut == few => true,
            cut => 2 * (cut + (few..many).filter(is_cut).count()) > many,
        }
    };
    primitive.indices.par_iter().map(is_open).collect()
}

/// The weights of a triangle's corners at a point of Roberts's R2 sequence. Unlike a grid, it cannot fall in step with a
/// repeating texture.
fn spread(sample: usize) -> [f32; 3] {
    let point = (0.5 + Vec2::new(0.754_877_7, 0.569_840_3) * (sample + 1) as f32).fract();
    let point = if point.x + point.y > 1.0 { 1.0 - point } else { point };
    [1.0 - point.x - point.y, point.x, point.y]
}

fn alpha_at(texture: &Texture, uv: Vec2, wrap: [Wrap; 2]) -> f32 {
    let texel = |axis: usize, size: u32| {
        let share = match wrap[axis] {
            Wrap::Repeat => uv[axis].rem_euclid(1.0),
            Wrap::Clamp => uv[axis].clamp(0.0, 1.0),
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
        };
        ((share * size as f32) as u32).min(size - 1)
    };
    f32::from(texture.texel(texel(0, texture.width), texel(1, texture.height))[3]) / 255.0
}
