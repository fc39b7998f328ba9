//! Alpha testing for collision: finds the triangles that alpha mostly cuts away, and the opaque parts of large ones.

use std::ops::Range;

use glam::{Mat3, Vec2, Vec3};
use rayon::prelude::*;

use crate::{Material, Primitive, Texture, Wrap};

/// The number of alpha samples on a triangle: first the few, and if those disagree, the many.
const SAMPLES: [usize; 2] = [32, 255];
/// Square metres. A triangle of the first size is subdivided round broad holes, into parts as small as the second.
const SPLIT_AREAS: [f32; 2] = [2.0, 0.01];
/// A triangle has broad holes if its fully clear parts, and its fully opaque ones, each make up this share of its area.
const BROAD: f32 = 0.03;
/// The most times that a triangle is halved, and then the most parts that are made at one time.
const MOST_HALVINGS: u32 = 12;
const MOST_PARTS: usize = 1 << 19;

/// The alpha test of one primitive.
pub(crate) struct AlphaTest<'a> {
    primitive: &'a Primitive,
    material: &'a Material,
    textures: &'a [Texture],
    cutoff: f32,
}

/// The result of subdividing a triangle. A part's columns are the barycentric coordinates of its corners.
#[derive(Default)]
struct Parts {
    /// The parts that are not fully cut away.
    kept: Vec<Mat3>,
    /// The shares of the triangle that are in parts with no hole, and in those with nothing left.
    whole: f32,
    gone: f32,
}

impl<'a> AlphaTest<'a> {
    pub fn new(primitive: &'a Primitive, material: &'a Material, textures: &'a [Texture]) -> Option<Self> {
        let cutoff = material.alpha_cutoff.or(material.blended.then_some(0.5))?;
        Some(Self { primitive, material, textures, cutoff })
    }

    /// How often a triangle may be halved, for all of these tests together to stay within their budget.
    pub fn halvings(tests: impl Iterator<Item = Self>) -> u32 {
        let large = |test: Self| test.primitive.indices.iter().filter(|&&corners| test.is_large(corners)).count();
        (MOST_PARTS / tests.map(large).sum::<usize>().max(1)).checked_ilog2().unwrap_or(0).min(MOST_HALVINGS)
    }

    /// The primitive's [`open`](Primitive::open) and [`remnants`](Primitive::remnants).
    pub fn run(&self, halvings: u32) -> (Vec<bool>, Vec<[Vec3; 3]>) {
        let (open, remnants): (_, Vec<_>) =
            self.primitive.indices.par_iter().map(|&corners| self.cut(corners, halvings)).unzip();
        (open, remnants.concat())
    }

    /// Whether the triangle as a whole lets rain through, and if so the parts of it that still stop rain.
    fn cut(&self, corners: [u32; 3], halvings: u32) -> (bool, Vec<[Vec3; 3]>) {
        let [few, many] = SAMPLES;
        let cut = self.count_cut(corners, Mat3::IDENTITY, 0..few);
        if self.is_large(corners) && halvings > 0 {
            let mut parts = Parts::default();
            self.halve(corners, Mat3::IDENTITY, many, halvings, &mut parts);
            if parts.whole.min(parts.gone) >= BROAD {
                let place = |part: Mat3| (self.positions(corners) * part).to_cols_array_2d().map(Vec3::from);
                return (true, parts.kept.into_iter().map(place).collect());
            }
        }
        let is_open = cut == few || cut > 0 && 2 * (cut + self.count_cut(corners, Mat3::IDENTITY, few..many)) > many;
        (is_open, vec![])
    }

    /// Whether a triangle is large enough to subdivide. A skinned or morphed one never is, since proxies replace it.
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

    /// Splits a part across its longest side, recursively, while it is partly cut away.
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
            let shares = part * Vec3::from(barycentrics(sample));
            let mapped = map.map_or(1.0, |(texture, sampler)| {
                let uvs = primitive.uv_set(sampler.uv_set);
                let uv = (0..3).filter_map(|n| Some(*uvs.get(corners[n] as usize)? * shares[n])).sum();
                alpha_at(&textures[texture], uv, sampler.wrap)
            });
            // Interpolated as differences, so that an alpha that is equal at all three corners is exact throughout.
            let alpha = alphas[0] + (alphas[1] - alphas[0]) * shares[1] + (alphas[2] - alphas[0]) * shares[2];
            material.base_colour.w * alpha * mapped < *cutoff
        };
        samples.filter(is_cut).count()
    }
}

fn area(corners: Mat3) -> f32 {
    (corners.y_axis - corners.x_axis).cross(corners.z_axis - corners.x_axis).length() / 2.0
}

/// A point of Roberts's R2 sequence, in barycentric coordinates. Unlike a grid, it cannot alias with a tiled texture.
fn barycentrics(sample: usize) -> [f32; 3] {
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
