//! Textures that tile, from arithmetic.

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4};
use pluvia::assets::Texture;
use rayon::prelude::*;

const SIDE: usize = 512;

/// A point of a surface.
#[derive(Clone, Copy)]
pub struct Grain {
    pub colour: Vec3,
    /// From 0 in the deepest crack to 1 on top.
    pub relief: f32,
    pub roughness: f32,
}

/// Rows of blocks with joints between them.
pub struct Courses {
    /// Blocks in a row, and rows in a tile.
    pub count: IVec2,
    /// How far each joint may stray from where a tidy mason would put it, in blocks.
    pub untidiness: f32,
    /// Half a joint's width, then the width of the rounded edge beside it, in rows.
    pub joint: [f32; 2],
    /// Each block's colour lies between these.
    pub colours: [Vec3; 2],
    pub mortar: Vec3,
    /// The share of the relief by which each row's foot stands proud of its head, as slates do.
    pub lap: f32,
}

impl Courses {
    pub fn grain(&self, uv: Vec2) -> Grain {
        let count = self.count.as_vec2();
        let wobble = Vec2::new(fractal(uv, 16, 2), fractal(uv + 0.37, 16, 2)) - 0.5;
        let point = (uv + wobble * self.untidiness * 0.5 / count.y) * count;
        let row = (point.y.floor() as i32).rem_euclid(self.count.y);
        let cell = |column: i32| IVec2::new(column.rem_euclid(self.count.x), row);
        let joint = |column: i32| column as f32 + self.untidiness * (random(cell(column)).w - 0.5);
        let along = point.x + 0.5 * row as f32 + 2.0 * self.untidiness * random(IVec2::new(-1, row)).x;
        let near = along.floor() as i32;
        let column = near + i32::from(along >= joint(near + 1)) - i32::from(along < joint(near));

        // Measured in rows, from the block's middle.
        let aspect = count.y / count.x;
        let half = Vec2::new(0.5 * (joint(column + 1) - joint(column)) * aspect, 0.5);
        let offset = Vec2::new((along - joint(column)) * aspect, point.y.rem_euclid(1.0)) - half;
        let [gap, rounding] = self.joint;
        let outside = (offset.abs() - half + gap + rounding).max(Vec2::ZERO).length() / rounding;
        let dome = (1.0 - outside * outside).max(0.0);

        let (block, mottle, grit) = (random(cell(column)), fractal(uv, 8, 4), fractal(uv, 128, 2));
        let tilt = (Vec2::new(block.y, block.z) - 0.5).dot(offset / half) * self.untidiness;
        let top = 0.72 + 0.25 * tilt + 0.2 * (mottle - 0.5) + 0.1 * block.z + self.lap * (offset.y - 0.3);
        let colour = self.colours[0].lerp(self.colours[1], block.x) * (0.7 + 0.6 * block.y);
        Grain {
            colour: self.mortar.lerp(colour, (3.0 * dome).min(1.0)) * (0.55 + 0.9 * mottle) * (0.75 + 0.5 * grit),
            relief: dome * top + 0.07 * grit,
            roughness: 0.95.lerp(0.6 + 0.25 * block.z, dome),
        }
    }
}

/// Lime render, streaked by old rain.
pub fn plaster(uv: Vec2) -> Grain {
    let (blotch, grit) = (fractal(uv, 4, 5), fractal(uv, 64, 3));
    let streak = noise(uv, IVec2::new(40, 2)) * noise(uv, IVec2::new(9, 3));
    let shade = 0.5 + 0.42 * blotch - 0.22 * streak + 0.1 * grit;
    Grain { colour: Vec3::splat(shade), relief: 0.7 + 0.15 * grit + 0.15 * blotch, roughness: 0.9 }
}

/// A pattern's base colour, normal and metallic-roughness textures. `depth` is its relief as a share of its width.
pub fn bake(depth: f32, pattern: impl Fn(Vec2) -> Grain + Sync) -> [Texture; 3] {
    let grains: Vec<_> = (0..SIDE * SIDE).into_par_iter().map(|index| pattern(uv_of(index))).collect();
    let normal = |index: usize| {
        let relief =
            |right: usize, down: usize| grains[(index / SIDE + down) % SIDE * SIDE + (index + right) % SIDE].relief;
        let fall = Vec2::new(relief(SIDE - 1, 0) - relief(1, 0), relief(0, 1) - relief(0, SIDE - 1));
        ((fall * 0.5 * depth * SIDE as f32).extend(1.0).normalize() * 0.5 + 0.5).extend(grains[index].relief)
    };
    [
        texture(|index| encode(grains[index].colour.extend(1.0))),
        texture(normal),
        texture(|index| Vec4::new(1.0, grains[index].roughness, 1.0, 1.0)),
    ]
}

/// A spray of leaves, with holes between them.
pub fn leaves() -> Texture {
    let leaves: Vec<_> = (0..70)
        .map(|index| {
            let leaf = random(IVec2::new(index, 3));
            let outward = Vec2::from_angle(2.4 * index as f32);
            (0.5 + outward * 0.41 * leaf.x.sqrt(), outward.rotate(Vec2::from_angle(leaf.y - 0.5)), leaf.z)
        })
        .collect();
    texture(|index| {
        let shade = leaves.iter().find_map(|&(centre, axis, shade)| {
            let offset = (uv_of(index) - centre) / 0.08;
            (offset.perp_dot(axis).abs() < 0.5 * (1.0 - offset.dot(axis).powi(2))).then_some(shade)
        });
        let colour = Vec3::new(0.05, 0.11, 0.03).lerp(Vec3::new(0.24, 0.27, 0.05), shade.unwrap_or(0.5));
        encode(colour.extend(f32::from(shade.is_some())))
    })
}

/// The glow of sixteen rooms seen through their curtains, four to a row.
pub fn rooms() -> Texture {
    texture(|index| {
        let uv = uv_of(index);
        let (room, point) = (random((4.0 * uv).as_ivec2() + 5), (4.0 * uv).fract());
        let lamp = Vec2::new(0.3 + 0.4 * room.x, 0.15 + 0.35 * room.y);
        let wall = (0.2 + 0.8 / (1.0 + 14.0 * point.distance_squared(lamp))) * (0.6 + 0.6 * fractal(uv, 16, 2));
        let drawn = (point.x - 0.5).abs() > 0.12 + 0.25 * room.z + 0.12 * point.y * point.y;
        let folds = 0.25 + 0.35 * noise(uv, IVec2::new(96, 4));
        let curtain = Vec3::new(1.0, 0.45 + 0.35 * room.w, 0.25 + 0.3 * room.w) * folds;
        let colour = Vec3::new(1.0, 0.5 + 0.14 * room.y, 0.17 + 0.14 * room.y) * wall;
        encode((if drawn { colour * curtain } else { colour }).extend(1.0))
    })
}

fn uv_of(index: usize) -> Vec2 {
    (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32
}

fn encode(linear: Vec4) -> Vec4 {
    linear.truncate().max(Vec3::ZERO).powf(1.0 / 2.2).extend(linear.w)
}

fn texture(texel: impl Fn(usize) -> Vec4 + Sync) -> Texture {
    let bytes = |index| (texel(index) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
    Texture::new(
        SIDE as u32,
        SIDE as u32,
        (0..SIDE * SIDE).into_par_iter().map(bytes).collect::<Vec<_>>().into_flattened(),
    )
}

/// Four unrelated numbers from 0 to 1.
fn random(cell: IVec2) -> Vec4 {
    let seed = u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.y.cast_unsigned());
    let bits = fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u32(..);
    Vec4::from_array(bits.to_le_bytes().map(f32::from)) / 255.0
}

/// Smooth noise from 0 to 1, with this many cells in a tile.
fn noise(uv: Vec2, cells: IVec2) -> f32 {
    let point = uv * cells.as_vec2();
    let (low, within) = (point.floor().as_ivec2(), point - point.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let corner = |x, y| random((low + IVec2::new(x, y)).rem_euclid(cells) + cells).x;
    corner(0, 0).lerp(corner(1, 0), blend.x).lerp(corner(0, 1).lerp(corner(1, 1), blend.x), blend.y)
}

fn fractal(uv: Vec2, cells: i32, octaves: i32) -> f32 {
    let octave = |octave| (noise(uv, IVec2::splat(cells << octave)) - 0.5) * 0.6f32.powi(octave + 1);
    0.5 + (0..octaves).map(octave).sum::<f32>()
}
