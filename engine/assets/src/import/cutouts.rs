//! Finds the triangles that alpha mostly cuts away, and what it leaves of large ones.

use std::ops::Range;

use glam::{Mat3, Vec2, Vec3};
use rayon::prelude::*;

use crate::{Material, Primitive, Scene, Texture, Wrap};

/// A triangle's alpha is sampled at the first number of points, and unless those all agree, at the second.
const SAMPLES: [usize; 2] = [32, 255];
/// Square metres. A triangle this large is split where alpha makes broad holes in it, into parts down to the second size.
const SPLIT_AREAS: [f32; 2] = [2.0, 0.01];
/// Its holes are broad if whole parts of it are cut away, and others whole, each to this share of its area.
const BROAD: f32 = 0.03;
/// The most times that a triangle is halved, and the most parts that all in a file may have between them.
const MOST_HALVINGS: u32 = 12;
const MOST_PARTS: usize = 1 << 19;

/// Fills in each primitive's `open` and `remnants`.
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
    let primitives = models.iter().flat_map(|model| &model.primitives);
    let stencils = primitives.filter_map(|primitive| Stencil::new(primitive, &materials[primitive.material], textures));
    let large =
        |stencil: Stencil<'_>| stencil.primitive.indices.iter().filter(|&&corners| stencil.is_large(corners)).count();
    let halvings =
        (MOST_PARTS / stencils.map(large).sum::<usize>().max(1)).checked_ilog2().unwrap_or(0).min(MOST_HALVINGS);
    for primitive in models.iter_mut().flat_map(|model| &mut model.primitives) {
        let Some(stencil) = Stencil::new(primitive, &materials[primitive.material], textures) else { continue };
        let (open, remnants): (_, Vec<_>) =
            primitive.indices.par_iter().map(|&corners| stencil.cut(corners, halvings)).unzip();
        (primitive.open, primitive.remnants) = (open, remnants.concat());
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

/// The alpha over one primitive.
struct Stencil<'a> {
    primitive: &'a Primitive,
    material: &'a Material,
    textures: &'a [Texture],
    cutoff: f32,
}

/// What halving a triangle has found. A part is the weights of the triangle's corners at each of its own.
#[derive(Default)]
struct Parts {
    /// Each that has anything left of it.
    kept: Vec<Mat3>,
    /// The shares of the triangle that are in parts with no hole, and in those with nothing left.
    whole: f32,
    gone: f32,
}

impl<'a> Stencil<'a> {
    fn new(primitive: &'a Primitive, material: &'a Material, textures: &'a [Texture]) -> Option<Self> {
        let cutoff = material.alpha_cutoff.or(material.blended.then_some(0.5))?;
        Some(Self { primitive, material, textures, cutoff })
    }

    /// Whether the triangle as a whole lets rain through, and the parts of it that stop rain all the same.
    fn cut(&self, corners: [u32; 3], halvings: u32) -> (bool, Vec<[Vec3; 3]>) {
        let [few, many] = SAMPLES;
        let cut = self.count_cut(corners, Mat3::IDENTITY, 0..few);
        if self.is_large(corners) && halvings > 0 {
            let mut parts = Parts::default();
            self.halve(corners, Mat3::IDENTITY, many, halvings, &mut parts);
            if parts.whole.min(parts.gone) >= BROAD {
                let place = |part: Mat3| self.positions(corners) * part;
                return (
                    true,
                    parts.kept.into_iter().map(|part| place(part).to_cols_array_2d().map(Vec3::from)).collect(),
                );
            }
        }
        let is_open = cut == few || cut > 0 && 2 * (cut + self.count_cut(corners, Mat3::IDENTITY, few..many)) > many;
        (is_open, vec![])
    }

    /// One that bends is left whole, since proxies stand in for it.
    fn is_large(&self, corners: [u32; 3]) -> bool {
        self.primitive.influences.is_empty()
            && self.primitive.targets.is_empty()
            && area(self.positions(corners)) >= SPLIT_AREAS[0]
    }

    fn positions(&self, corners: [u32; 3]) -> Mat3 {
        Mat3::from_cols_array_2d(
            &corners.map(|vertex| self.primitive.positions.get(vertex as usize).map_or([0.0; 3], Vec3::to_array)),
        )
    }

    /// Splits a part across its longest side, for as long as it is cut away only here and there.
    fn halve(&self, corners: [u32; 3], part: Mat3, samples: usize, halvings: u32, parts: &mut Parts) {
        let (cut, share, placed) =
            (self.count_cut(corners, part, 0..samples), part.determinant().abs(), self.positions(corners) * part);
        if cut == samples {
            parts.gone += share;
        } else if cut == 0 || halvings == 0 || area(placed) < SPLIT_AREAS[1] {
            parts.whole += if cut == 0 { share } else { 0.0 };
            parts.kept.push(part);
        } else {
            let length = |corner: &usize| placed.col(*corner).distance_squared(placed.col((corner + 1) % 3));
            let first = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
            let [a, b, c] = [0, 1, 2].map(|offset| part.col((first + offset) % 3));
            for half in [Mat3::from_cols(a, a.midpoint(b), c), Mat3::from_cols(a.midpoint(b), b, c)] {
                self.halve(corners, half, (samples * 3 / 4).max(SAMPLES[0]), halvings - 1, parts);
            }
        }
    }

    fn count_cut(&self, corners: [u32; 3], part: Mat3, samples: Range<usize>) -> usize {
        let (Self { primitive, material, textures, cutoff }, map) = (self, self.material.alpha_texture());
        let alphas = corners.map(|vertex| primitive.colours.get(vertex as usize).map_or(1.0, |colour| colour.w));
        let is_cut = |&sample: &usize| {
            let shares = part * Vec3::from(spread(sample));
            let mapped = map.map_or(1.0, |(texture, sampler)| {
                let uvs = primitive.uv_set(sampler.uv_set);
                let uv = (0..3).filter_map(|n| Some(*uvs.get(corners[n] as usize)? * shares[n])).sum();
                alpha_at(&textures[texture], uv, sampler.wrap)
            });
            // From one corner, so that an alpha that is the same at all three is exactly that throughout.
            let alpha = alphas[0] + (alphas[1] - alphas[0]) * shares[1] + (alphas[2] - alphas[0]) * shares[2];
            material.base_colour.w * alpha * mapped < *cutoff
        };
        samples.filter(is_cut).count()
    }
}

fn area(corners: Mat3) -> f32 {
    (corners.y_axis - corners.x_axis).cross(corners.z_axis - corners.x_axis).length() / 2.0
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
