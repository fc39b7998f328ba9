//! A host's particle texture, resampled to the one size that the GPU's texture array has.

use glam::Vec4;
use pluvia_assets::Texture;

/// Texels along each side of the largest level.
pub const SIDE: u32 = 128;
/// Levels, down to one texel.
pub const LEVELS: u32 = SIDE.ilog2() + 1;

/// sRGB texels with straight alpha, from the largest level.
pub struct Mipmaps(pub Vec<Vec<[u8; 4]>>);

impl Mipmaps {
    pub fn new(texture: &Texture) -> Self {
        Self((0..LEVELS).map(|level| resample(texture, SIDE >> level)).collect())
    }
}

/// A box filter in which colour is weighted by alpha, so that a clear texel's colour does not bleed.
fn resample(texture: &Texture, side: u32) -> Vec<[u8; 4]> {
    let texels: &[[u8; 4]] = bytemuck::cast_slice(&texture.rgba);
    let span = |index: u32, size: u32| index * size / side..((index + 1) * size).div_ceil(side);
    let texel = |index: u32| {
        let (columns, rows) = (span(index % side, texture.width), span(index / side, texture.height));
        let count = (columns.len() * rows.len()) as f32;
        let sources = rows.flat_map(|y| {
            columns.clone().map(move |x| Vec4::from(texels[(y * texture.width + x) as usize].map(f32::from)))
        });
        let sum =
            sources.map(|texel| (texel.truncate() * texel.w).extend(texel.w).as_dvec4()).sum::<glam::DVec4>().as_vec4();
        (sum.truncate() / sum.w.max(1e-6)).extend(sum.w / count).round().to_array().map(|channel| channel as u8)
    };
    (0..side * side).map(texel).collect()
}
