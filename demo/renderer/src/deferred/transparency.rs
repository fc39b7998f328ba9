//! Decides which passes draw a material.

use pluvia_assets::{Material, Texture};
use pluvia_shaders::demo::materials::OPAQUE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transparency {
    Opaque,
    /// It has holes, such as those between leaves.
    CutOut,
    /// It is all see-through.
    Glass,
    /// Some of it may be see-through, and the rest is in the G-buffer.
    PartlyGlass,
}

impl Transparency {
    pub fn of(material: &Material, textures: &[Texture]) -> Self {
        let is_faded = material.blended && material.base_colour.w < OPAQUE;
        let is_clear =
            material.transmission_texture.is_none() && material.transmission * (1.0 - material.metallic) > 1.0 - OPAQUE;
        match material.alpha_texture() {
            _ if is_faded || (material.transmissive && is_clear) => Self::Glass,
            _ if material.transmissive => Self::PartlyGlass,
            Some((texture, _)) if material.blended && !has_panes(&textures[texture]) => Self::CutOut,
            _ if material.blended => Self::PartlyGlass,
            _ if material.alpha_cutoff.is_some() => Self::CutOut,
            _ => Self::Opaque,
        }
    }

    pub fn has_glass(self) -> bool {
        matches!(self, Self::Glass | Self::PartlyGlass)
    }
}

/// Whether most of a texture's half-clear texels are in areas. Otherwise they are the soft edges of holes, and foliage has
/// too many layers of those to sort.
fn has_panes(texture: &Texture) -> bool {
    let (width, height) = (texture.width as usize, texture.height as usize);
    let is_partial = |x: usize, y: usize| {
        let alpha = texture.rgba.get(4 * (y.min(height - 1) * width + x.min(width - 1)) + 3);
        alpha.is_some_and(|alpha| (4..247).contains(alpha))
    };
    let (reach, stride) = ((width.max(height) / 128).max(2), width.max(height) / 256 + 1);
    let texels = (0..height).step_by(stride).flat_map(|y| (0..width).step_by(stride).map(move |x| (x, y)));
    let vote = |(x, y): (usize, usize)| {
        let around = [(x + reach, y), (x.saturating_sub(reach), y), (x, y + reach), (x, y.saturating_sub(reach))];
        if around.into_iter().all(|(x, y)| is_partial(x, y)) { 1 } else { -1 }
    };
    texels.filter(|&(x, y)| is_partial(x, y)).map(vote).sum::<i64>() > 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_in_an_atlas_is_glass_and_a_leaf_is_not() {
        let of = |alpha: fn(u32, u32) -> u8| {
            let rgba = (0..64 * 64).flat_map(|index| [0, 0, 0, alpha(index % 64, index / 64)]).collect();
            let mut material = Material::default();
            (material.blended, material.base_colour_texture) = (true, Some(0));
            Transparency::of(&material, &[Texture::new(64, 64, rgba)])
        };
        assert_eq!(of(|x, y| if x < 16 && y < 16 { 80 } else { 255 }), Transparency::PartlyGlass);
        assert_eq!(of(|x, _| (x.saturating_sub(30) * 90).min(255) as u8), Transparency::CutOut);
    }
}
