//! Procedural tiling textures.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4, vec2, vec3};
use pluvia_assets::Texture;
use rayon::prelude::*;

use crate::noise::{Noise, random, smooth, smoothstep, uv_of};

/// A material's properties at one point.
#[derive(Clone, Copy)]
pub struct Texel {
    pub colour: Vec3,
    /// The height, from 0 in the deepest crack to 1 on top.
    pub relief: f32,
    pub roughness: f32,
}

/// Rows of blocks with joints between them.
#[derive(Clone, Copy)]
pub struct Masonry {
    /// Blocks in a row, and rows in a tile.
    pub count: [i32; 2],
    /// The random offset of each joint, in blocks.
    pub untidiness: f32,
    /// Half a joint's width, then the width of the rounded edge beside it, in rows.
    pub joint: [f32; 2],
    /// Each block's colour lies between these.
    pub colours: [[f32; 3]; 2],
    pub mortar: [f32; 3],
    /// The fraction of the height by which each row overlaps the next, as slates do.
    pub lap: f32,
    /// The fraction of the height by which a block is domed, as a worn cobble is.
    pub crown: f32,
    /// How much the blocks are streaked along their rows, as boards are.
    pub fibre: f32,
}

impl Masonry {
    pub fn grain(&self, noise: &Noise, uv: Vec2) -> Texel {
        let ([columns, rows], count) = (self.count, IVec2::from(self.count).as_vec2());
        let ([blotch, ragged_x, grit], [sway, ragged_y, _]) = (noise.at(uv), noise.at(uv + 0.37));
        let wobble = 0.3 * (vec2(ragged_x, ragged_y) - 0.5) + vec2(0.0, smooth(uv, [4, 4]) - 0.5);
        let point = (uv + wobble * self.untidiness / count.y) * count;
        let row = (point.y.floor() as i32).rem_euclid(rows);
        let joint = |column: i32| column as f32 + self.untidiness * (random(column.rem_euclid(columns), row).w - 0.5);
        let along = point.x + 0.5 * row as f32 + 2.0 * (self.untidiness + self.fibre) * random(-1, row).x;
        let near = along.floor() as i32;
        let column = near + i32::from(along >= joint(near + 1)) - i32::from(along < joint(near));
        let block = random(column.rem_euclid(columns), row);

        // Measured in rows, from the block's middle. No block sits quite square in its place.
        let aspect = count.y / count.x;
        let half = vec2(0.5 * (joint(column + 1) - joint(column)) * aspect, 0.5);
        let offset = vec2((along - joint(column)) * aspect, point.y - point.y.floor()) - half;
        let offset = offset + offset.perp() * (block.z - 0.5) * 0.25 * self.untidiness / aspect;
        let [gap, rounding] = self.joint;
        let inset = gap * (0.6 + 0.9 * block.x) + rounding;
        let outside = (offset.abs() - half + inset).max(Vec2::ZERO).length() / rounding;
        let shoulder = (1.0 - outside * outside).max(0.0);

        let [patch, mottle, _] = noise.at(uv + vec2(block.y, block.z));
        let fibre = if self.fibre > 0.0 { self.fibre * (wood(uv + block.x) - 0.5) } else { 0.0 };
        let tilt = (vec2(block.y, block.x) - 0.5).dot(offset / half) * self.untidiness;
        let top =
            0.7 + 0.24 * tilt + 0.16 * (mottle - 0.5) + 0.16 * block.z + 0.25 * fibre + self.lap * (offset.y - 0.3)
                - self.crown * ((offset / half).length_squared() - 0.3);
        let stone = Vec3::from(self.colours[0]).lerp(self.colours[1].into(), block.x)
            * (0.62 + 0.7 * block.y)
            * (0.45 + 0.5 * patch + 0.6 * mottle + fibre);
        let mortar = Vec3::from(self.mortar).lerp(vec3(0.035, 0.05, 0.02), smoothstep(0.55, 0.7, sway));
        Texel {
            colour: mortar.lerp(stone, smoothstep(0.1, 0.55, shoulder)) * (0.7 + 0.6 * blotch) * (0.65 + 0.7 * grit),
            relief: (0.12 + 0.2 * ragged_x * grit).max(shoulder * top + 0.03 * grit),
            roughness: 0.95.lerp(0.5 + 0.2 * block.z + 0.3 * mottle, shoulder),
        }
    }
}

fn wood(uv: Vec2) -> f32 {
    let bent = uv + vec2(0.0, 0.02 * smooth(uv, [8, 16]));
    0.55 * smooth(bent, [4, 256]) + 0.45 * smooth(bent, [2, 64])
}

/// Lime render, streaked by old rain, and flaking here and there.
pub fn plaster(noise: &Noise, uv: Vec2) -> Texel {
    let ([blotch, trowel, grit], [flake, edge, _]) = (noise.at(uv), noise.at(uv.perp() + 0.3));
    let streak = smooth(uv, [64, 2]) * smooth(uv, [8, 4]);
    let fallen = smoothstep(0.8, 0.81, flake + 0.12 * edge);
    let shade = 0.5 + 0.36 * blotch - 0.2 * streak + 0.14 * trowel + 0.08 * grit;
    Texel {
        colour: Vec3::splat(shade).lerp(vec3(0.45, 0.42, 0.4) * (0.5 + trowel), fallen),
        relief: 0.65 + 0.08 * grit + 0.2 * trowel + 0.15 * blotch - 0.25 * fallen,
        roughness: 0.75 + 0.25 * trowel,
    }
}

/// Clay tiles with an S in section.
pub fn pantiles(noise: &Noise, uv: Vec2) -> Texel {
    let point = uv * vec2(10.0, 7.0);
    let (tile, within, [blotch, mottle, grit]) = (random(point.x as i32, point.y as i32), point.fract(), noise.at(uv));
    let roll = 0.5 - 0.5 * (TAU * within.x.powf(1.5)).cos();
    let clay = vec3(0.3, 0.085, 0.04).lerp(vec3(0.42, 0.19, 0.09), tile.x) * (0.5 + 0.7 * tile.y);
    let colour = clay.lerp(vec3(0.07, 0.075, 0.05), smoothstep(0.5, 0.75, 0.6 * blotch + 0.4 * mottle));
    Texel {
        colour: colour * (0.7 + 0.6 * grit) * (0.5 + 0.5 * roll) * (0.25 + 0.75 * smoothstep(0.0, 0.2, within.y)),
        relief: 0.55 * roll + (0.3 + 0.15 * tile.z) * within.y,
        roughness: 0.55 + 0.3 * mottle,
    }
}

/// Many coats of gloss paint, dulled and chipped.
pub fn enamel(noise: &Noise, uv: Vec2) -> Texel {
    let [blotch, mottle, grit] = noise.at(uv);
    let chip = smoothstep(0.72, 0.75, 0.5 * blotch + 0.5 * mottle + 0.1 * (grit - 0.5));
    Texel {
        colour: Vec3::splat(0.65 + 0.45 * blotch).lerp(vec3(0.35, 0.22, 0.15), chip),
        relief: 0.8 + 0.12 * mottle - 0.1 * chip,
        roughness: 0.2 + 0.3 * blotch + 0.4 * chip,
    }
}

/// Stained and creased cloth, or paper.
pub fn cloth(noise: &Noise, uv: Vec2) -> Texel {
    let [blotch, mottle, grit] = noise.at(uv);
    Texel {
        colour: Vec3::splat(0.5 + 0.4 * blotch + 0.15 * mottle + 0.15 * grit),
        relief: 0.4 + 0.4 * smooth(uv, [16, 4]) + 0.2 * blotch + 0.03 * grit,
        roughness: 0.9,
    }
}

/// A pattern's base colour, normal and metallic-roughness textures; the normal's alpha is the height. `depth` is the
/// relief as a share of the tile's width.
pub fn bake(side: usize, depth: f32, pattern: impl Fn(Vec2) -> Texel + Sync) -> [Texture; 3] {
    let grains: Vec<_> = (0..side * side).into_par_iter().map(|index| pattern(uv_of(index, side))).collect();
    let normal = |index: usize| {
        let (x, y) = (index & (side - 1), index / side);
        let relief =
            |right: usize, down: usize| grains[((y + down) & (side - 1)) * side + ((x + right) & (side - 1))].relief;
        let fall = vec2(relief(side - 1, 0) - relief(1, 0), relief(0, 1) - relief(0, side - 1));
        ((fall * 0.5 * depth * side as f32).extend(1.0).normalize() * 0.5 + 0.5).extend(grains[index].relief)
    };
    [
        texture(side, |index| encode(grains[index].colour.extend(1.0))),
        texture(side, normal),
        texture(side, |index| Vec4::new(1.0, grains[index].roughness, 1.0, 1.0)),
    ]
}

/// A spray of leaves, with holes between them.
pub fn leaves(side: usize) -> Texture {
    const CELLS: f32 = 9.0;
    texture(side, |index| {
        let point = uv_of(index, side) * CELLS;
        let shade = (0..8).find_map(|near| {
            let cell = (point - 0.5).floor() + vec2((near & 1) as f32, (near >> 1 & 1) as f32);
            let leaf = random(cell.x as i32 + 20 * (near >> 2), cell.y as i32);
            let centre = cell + 0.25 + 0.5 * vec2(leaf.x, leaf.y);
            let outward = centre / CELLS - 0.5;
            let axis = (outward + 0.5 * (vec2(leaf.w, leaf.x) - 0.5)).normalize_or(Vec2::X);
            let (along, across) = ((point - centre).dot(axis) / 0.62, (point - centre).perp_dot(axis).abs());
            let inside = outward.length() < 0.25 + 0.18 * leaf.z && across < 0.3 * (1.0 - along * along);
            inside.then_some(leaf.z * (0.6 + 1.5 * across))
        });
        let colour = vec3(0.04, 0.09, 0.025).lerp(vec3(0.24, 0.27, 0.05), shade.unwrap_or(0.5));
        encode(colour.extend(f32::from(shade.is_some())))
    })
}

/// The glow of four kinds of room, one to a column. The rows are a back wall, a side wall, a curtain and a blind.
pub fn rooms(noise: &Noise) -> Texture {
    texture(noise.side, |index| {
        let uv = uv_of(index, noise.side);
        let (cell, point) = ((4.0 * uv).as_ivec2(), (4.0 * uv).fract());
        let room = random(cell.x, 9);
        let paper = [vec3(1.0, 0.52, 0.18), vec3(1.0, 0.66, 0.32), vec3(0.8, 0.32, 0.1), vec3(0.62, 0.56, 0.3)];
        let lamp = 0.12 + 0.88 / (1.0 + 16.0 * point.distance_squared(vec2(0.25 + 0.5 * room.x, 0.35)));
        let within = |centre: Vec2, half: Vec2| (point - centre).abs().cmplt(half).all();
        let picture = vec2(0.7 - 0.4 * room.x, 0.38);
        let shade = match cell.y {
            0 if within(picture, vec2(0.1, 0.09)) => lamp * noise.at(2.0 * uv)[0] * 0.7,
            0 if within(picture, vec2(0.125, 0.115)) || within(vec2(room.y, 0.9), vec2(0.3, 0.25)) => 0.12 * lamp,
            0 => lamp * (0.9 + 0.1 * (90.0 * point.x).sin()),
            1 => 0.75 * lamp,
            2 => (0.1 + 0.5 * smooth(uv, [64, 2]).powi(2)) * (1.1 - 0.6 * point.y),
            _ => (0.25 + 0.55 * lamp) * (0.8 + 0.2 * (110.0 * point.y).sin()),
        };
        encode((paper[cell.x as usize] * shade).extend(1.0))
    })
}

/// A fast approximation of the sRGB encoding, good to a few 8-bit steps.
fn encode(linear: Vec4) -> Vec4 {
    let root = linear.truncate().max(Vec3::ZERO).map(f32::sqrt);
    (root * (1.14 - 0.14 * root)).extend(linear.w)
}

fn texture(side: usize, texel: impl Fn(usize) -> Vec4 + Sync) -> Texture {
    let bytes = |index| {
        let code = texel(index) * 255.0 + 0.5;
        [code.x as u8, code.y as u8, code.z as u8, code.w as u8]
    };
    let texels: Vec<_> = (0..side * side).into_par_iter().map(bytes).collect();
    Texture::new(side as u32, side as u32, texels.into_flattened())
}
