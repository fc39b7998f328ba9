//! An artist's own wave and caustic maps, resampled to the layers of the patterns' image.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use half::f16;
use pluvia_assets::Texture;
use pluvia_shaders::include::wet_inputs::PLUVIA_PATTERN_SIDE as SIDE;

use crate::frame::{Result, Settings, load_texture, require};

/// The most frames in a caustic map.
const MOST_FRAMES: u32 = 64;

/// The mip levels of one layer, from the finest.
pub struct Layer(pub Vec<Vec<[f16; 4]>>);

impl Layer {
    pub fn new(finest: Vec<Vec4>) -> Self {
        let levels = std::iter::successors(Some((SIDE as usize, finest)), |(side, level)| {
            let mean = |index: usize| {
                let first = index / (side / 2) * 2 * side + index % (side / 2) * 2;
                (level[first] + level[first + 1] + level[first + side] + level[first + side + 1]) / 4.0
            };
            (*side > 1).then(|| (side / 2, (0..level.len() / 4).map(mean).collect()))
        });
        Self(levels.map(|(_, level)| level.iter().map(|texel| texel.to_array().map(f16::from_f32)).collect()).collect())
    }
}

/// A file, as layers. A caustic map has four frames in each.
struct Map {
    path: PathBuf,
    layers: Vec<Layer>,
    frames: u32,
}

/// The maps that the settings name: two of waves, and one of caustics.
#[derive(Clone, Default)]
pub struct WaterMaps([Option<Arc<Map>>; 3]);

impl WaterMaps {
    /// Loads the maps that `earlier` does not already have.
    pub fn load(Settings { puddles, .. }: &Settings, earlier: &Self) -> Result<Self> {
        let (paths, mut maps) = ([&puddles.wave_map, &puddles.second_wave_map, &puddles.caustic_map], Self::default());
        for (index, path) in paths.into_iter().enumerate().filter_map(|(index, path)| Some((index, path.as_ref()?))) {
            let read = || {
                let texture = load_texture(path)?;
                let (layers, frames) = if index < 2 { (vec![waves(&texture)], 1) } else { caustics(&texture)? };
                Result::<_>::Ok(Arc::new(Map { path: path.clone(), layers, frames }))
            };
            maps.0[index] = Some(earlier.0[index].clone().filter(|map| map.path == *path).map_or_else(read, Ok)?);
        }
        Ok(maps)
    }

    pub fn are_same(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr))
    }

    /// The layers after the first. `generated` serves for the waves if there is no map of them.
    pub fn layers<'a>(&'a self, generated: &'a Layer) -> impl Iterator<Item = &'a Layer> {
        let maps = self.0.iter().flatten().flat_map(|map| &map.layers);
        self.0[0].is_none().then_some(generated).into_iter().chain(maps)
    }

    pub fn second_wave_layer(&self) -> u32 {
        1 + u32::from(self.0[1].is_some())
    }

    pub fn caustic_frames(&self) -> u32 {
        self.0[2].as_ref().map_or(0, |map| map.frames)
    }
}

/// Resamples a part of a texture to a layer's size, from 0 to 1. Each texel averages bilinear taps that tile its area.
fn resample(texture: &Texture, corner: UVec2, size: UVec2) -> Vec<Vec3> {
    let texel = |at: Vec2| {
        let UVec2 { x, y } = corner + at.as_ivec2().rem_euclid(size.as_ivec2()).as_uvec2();
        Vec3::from_array(std::array::from_fn(|channel| {
            texture.rgba[4 * (y * texture.width + x) as usize + channel].into()
        }))
    };
    let bilinear = |at: Vec2| {
        let (first, share) = (at.floor(), at - at.floor());
        let row = |y: f32| texel(first + Vec2::new(0.0, y)).lerp(texel(first + Vec2::new(1.0, y)), share.x);
        row(0.0).lerp(row(1.0), share.y) / 255.0
    };
    let taps = size.max_element().div_ceil(2 * SIDE);
    let mean = |index: u32| {
        let first = UVec2::new(index % SIDE, index / SIDE) * taps;
        let places = (0..taps * taps).map(|tap| (first + UVec2::new(tap % taps, tap / taps)).as_vec2() + 0.5);
        places.map(|place| bilinear(place * size.as_vec2() / (SIDE * taps) as f32 - 0.5)).sum::<Vec3>()
            / (taps * taps) as f32
    };
    (0..SIDE * SIDE).map(mean).collect()
}

/// Turns a normal map into slopes and curvature. Each is scaled to about one, as in the generated waves, so that
/// `puddles.waves` means the same for any map.
fn waves(texture: &Texture) -> Layer {
    let normals = resample(texture, UVec2::ZERO, UVec2::new(texture.width, texture.height));
    // Green points up the image, which is towards −z.
    let slope = |stored: &Vec3| (2.0 * stored.xy() - 1.0) * Vec2::new(-1.0, 1.0) / (2.0 * stored.z - 1.0).max(0.2);
    let lean = normals.iter().map(slope).sum::<Vec2>() / normals.len() as f32;
    let slopes: Vec<_> = normals.iter().map(|normal| slope(normal) - lean).collect();
    let at = |x: u32, y: u32| slopes[(y % SIDE * SIDE + x % SIDE) as usize];
    let curvature = |index: u32| {
        let (x, y) = (index % SIDE + SIDE, index / SIDE + SIDE);
        at(x + 1, y).x - at(x - 1, y).x + at(x, y + 1).y - at(x, y - 1).y
    };
    let texels: Vec<_> = (0..).zip(&slopes).map(|(index, slope)| slope.extend(curvature(index))).collect();
    let squares = texels.iter().map(|texel| texel * texel).sum::<Vec3>() / texels.len() as f32;
    let spread = Vec3::new(squares.x + squares.y, squares.x + squares.y, 2.0 * squares.z).map(f32::sqrt);
    Layer::new(texels.iter().map(|texel| (texel / spread.max(Vec3::splat(1e-3))).extend(0.0)).collect())
}

/// Splits a row or a column of square frames, and takes the brightness of each.
fn caustics(texture: &Texture) -> Result<(Vec<Layer>, u32)> {
    let size = UVec2::new(texture.width, texture.height);
    let (side, count) = (size.min_element(), size.max_element() / size.min_element());
    let is_strip = side * count == size.max_element() && count <= MOST_FRAMES;
    require(is_strip, "puddles.caustic_map", "is not one row or column of up to 64 square frames")?;
    let stride = if size.x > size.y { UVec2::X } else { UVec2::Y } * side;
    let layer = |first: u32| {
        let frames = [0, 1, 2, 3].map(|next| resample(texture, stride * ((first + next) % count), UVec2::splat(side)));
        let texel = |index: usize| Vec4::from(frames.each_ref().map(|frame| frame[index].element_sum() / 3.0));
        Layer::new((0..frames[0].len()).map(texel).collect())
    };
    Ok(((0..count).step_by(4).map(layer).collect(), count))
}
