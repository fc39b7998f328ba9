//! Tiling value noise. Its octaves are summed once into tables, which every texture then reads at its own offset.

use glam::{FloatExt, IVec2, Vec2, Vec4};
use rayon::prelude::*;

/// Three fractal noise fields over one tile, each with a mean of 0.5.
pub struct Noise {
    /// Texels along a tile; a power of two.
    pub side: usize,
    texels: Vec<[f32; 3]>,
}

impl Noise {
    pub fn new(side: usize) -> Self {
        let texel = |index| {
            let uv = uv_of(index, side);
            [fractal(uv, 4, 6), fractal(uv, 32, 4), fractal(uv, 256, 2)]
        };
        Self { side, texels: (0..side * side).into_par_iter().map(texel).collect() }
    }

    /// Noise at three scales: a quarter of a tile, a thirtieth, and fine grit.
    pub fn at(&self, uv: Vec2) -> [f32; 3] {
        let texel = ((uv + 64.0) * self.side as f32).as_uvec2() & (self.side as u32 - 1);
        self.texels[texel.y as usize * self.side + texel.x as usize]
    }
}

pub fn uv_of(index: usize, side: usize) -> Vec2 {
    (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / side as f32
}

/// A hash to four independent numbers from 0 to 1.
pub fn random(x: i32, y: i32) -> Vec4 {
    let bits = hash(x, y);
    Vec4::new((bits & 255) as f32, (bits >> 8 & 255) as f32, (bits >> 16 & 255) as f32, (bits >> 24) as f32) / 255.0
}

fn hash(x: i32, y: i32) -> u32 {
    let bits =
        x.cast_unsigned().wrapping_mul(0x9e37_79b1) ^ y.cast_unsigned().wrapping_add(77).wrapping_mul(0x85eb_ca77);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    let bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    bits ^ bits >> 16
}

/// Smooth noise from 0 to 1, with this many cells in a tile; powers of two.
pub fn smooth(uv: Vec2, cells: [i32; 2]) -> f32 {
    let point = (uv + 64.0) * IVec2::from(cells).as_vec2();
    let (x, y) = (point.x as i32, point.y as i32);
    let corner =
        |x: i32, y: i32| (hash((x & (cells[0] - 1)) + cells[0], y & (cells[1] - 1)) >> 8) as f32 / 16_777_216.0;
    let (across, down) = (smoothstep(0.0, 1.0, point.x - x as f32), smoothstep(0.0, 1.0, point.y - y as f32));
    corner(x, y).lerp(corner(x + 1, y), across).lerp(corner(x, y + 1).lerp(corner(x + 1, y + 1), across), down)
}

pub fn fractal(uv: Vec2, cells: i32, octaves: i32) -> f32 {
    let (mut sum, mut amplitude) = (0.5, 0.6);
    for octave in 0..octaves {
        sum += amplitude * (smooth(uv + 0.137 * octave as f32, [cells << octave; 2]) - 0.5);
        amplitude *= 0.62;
    }
    sum
}

/// GLSL's `smoothstep`: 0 at `from` and 1 at `to`, either of which may be the greater.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
