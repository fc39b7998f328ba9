//! Packs textures into the layers of a few mipmapped arrays, one for each size.
//!
//! If there are more sizes than arrays, some textures are enlarged to share one. None is reduced unless memory is short.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::{UVec2, Vec4, uvec2};
use image::ImageBuffer;
use image::imageops::{FilterType, resize};
use pluvia_assets::{Sampler, Texture, Wrap};
use pluvia_gpu::{Commands, Image, ImageDesc, Region, Result, Sampling, vk};
use pluvia_shaders::demo::materials::{CLAMP, MAP_ARRAYS, MIRROR, Map, NO_LAYER, REPEAT};
use rayon::prelude::*;

const ARRAYS: usize = MAP_ARRAYS as usize;
/// In texels. Every desktop GPU supports images this large.
const LONGEST_SIDE: u32 = 16384;

type Texel = [u8; 4];

/// What a texture's bytes mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// sRGB colour, and opacity.
    Colour,
    /// Four plain numbers.
    Data,
}

/// The textures of one encoding, each with its place in an array.
pub struct TextureArrays<'a> {
    textures: &'a [Texture],
    encoding: Encoding,
    sizes: Vec<UVec2>,
    /// The array and the layer of each texture, by its index and whether it asks for nearest filtering.
    places: BTreeMap<(usize, bool), (usize, usize)>,
}

impl<'a> TextureArrays<'a> {
    /// Lays out the `used` textures, whose first levels may take `most_bytes`.
    pub fn new(
        textures: &'a [Texture],
        encoding: Encoding,
        used: impl Iterator<Item = (usize, Sampler)>,
        most_bytes: u64,
    ) -> Self {
        let mut places: BTreeMap<_, _> = used.map(|(texture, sampler)| ((texture, sampler.nearest), (0, 0))).collect();
        let own: Vec<_> =
            places.keys().map(|&(index, _)| uvec2(textures[index].width, textures[index].height)).collect();
        let ((sizes, arrays), mut layers) = (lay_out(&own, most_bytes), [0; ARRAYS]);
        for (place, array) in places.values_mut().zip(arrays) {
            *place = (array, layers[array]);
            layers[array] += 1;
        }
        Self { textures, encoding, sizes, places }
    }

    /// How the shader samples one of the used textures.
    pub fn map(&self, texture: Option<(usize, Sampler)>) -> Map {
        let Some((texture, Sampler { uv_set, wrap, nearest, .. })) = texture else {
            return Map { layer: NO_LAYER, ..Map::default() };
        };
        let [along_u, along_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Clamp => CLAMP,
            Wrap::Mirror => MIRROR,
        });
        let ((array, layer), Texture { width, height, .. }) =
            (self.places[&(texture, nearest)], &self.textures[texture]);
        Map {
            layer: layer as i32,
            uv_set: uv_set as u32,
            wrap: along_u | along_v << 8,
            sharp_size: if nearest { width | height << 16 } else { 0 },
            array: array as u32,
            size: self.sizes[array].x | self.sizes[array].y << 16,
        }
    }

    pub fn upload(&self, commands: &mut Commands<'_>, sampling: Sampling) -> Result<Vec<Image>> {
        let (name, format) = match self.encoding {
            Encoding::Colour => ("demo/colour maps", vk::Format::R8G8B8A8_SRGB),
            Encoding::Data => ("demo/data maps", vk::Format::R8G8B8A8_UNORM),
        };
        let upload = |array: usize| {
            let members: Vec<_> =
                self.places.iter().filter(|(_, place)| place.0 == array).map(|(key, _)| *key).collect();
            let mut size = self.sizes.get(array).copied().unwrap_or(UVec2::ONE);
            let (layers, levels) = (members.len() as u32, size.max_element().ilog2() + 1);
            let desc = ImageDesc::layers(name, format, [size.x, size.y, layers]).levels(levels);
            let image = Image::new(commands.device(), desc.usage(vk::ImageUsageFlags::empty()).sampling(sampling))?;
            if members.is_empty() {
                commands.clear_image(&image, [1.0; 4]);
                return Ok(image);
            }
            let fit = |&(texture, sharp): &(usize, bool)| fitted(&self.textures[texture], sharp, size);
            let mut texels: Vec<_> = members.par_iter().map(fit).collect();
            for level in 0..levels {
                let region = Region { offset: [0; 3], size: [size.x, size.y, layers], level };
                commands.write_image(&image, region, &texels.concat());
                texels = texels.par_iter().map(|layer| halved(layer, size, self.encoding)).collect();
                size = (size / 2).max(UVec2::ONE);
            }
            Ok(image)
        };
        (0..ARRAYS).map(upload).collect()
    }
}

/// The size of each array, and the array of each texture. The largest textures are halved until all fit.
fn lay_out(own: &[UVec2], most_bytes: u64) -> (Vec<UVec2>, Vec<usize>) {
    let mut longest = LONGEST_SIDE;
    loop {
        let reduced = |size: &UVec2| (size / size.max_element().div_ceil(longest).next_power_of_two()).max(UVec2::ONE);
        let (sizes, arrays) = share_arrays(&Vec::from_iter(own.iter().map(reduced)));
        if longest == 1 || arrays.iter().map(|&array| 4 * area(sizes[array])).sum::<u64>() <= most_bytes {
            return (sizes, arrays);
        }
        longest /= 2;
    }
}

/// Groups textures by size, and merges the two groups that waste the least until there is an array for each.
fn share_arrays(own: &[UVec2]) -> (Vec<UVec2>, Vec<usize>) {
    /// With more sizes than this, they are first rounded up to powers of two, which keeps the search short.
    const MOST_SIZES: usize = 64;
    let group = |round: fn(u32) -> u32| {
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        own.iter()
            .enumerate()
            .for_each(|(index, size)| groups.entry(size.to_array().map(round)).or_default().push(index));
        Vec::from_iter(groups.into_iter().map(|(size, members)| (UVec2::from(size), members)))
    };
    let exact = Some(group(|side| side)).filter(|groups| groups.len() <= MOST_SIZES);
    let mut groups = exact.unwrap_or_else(|| group(u32::next_power_of_two));
    while groups.len() > ARRAYS {
        let waste = |&pair: &[usize; 2]| {
            let merged = area(groups[pair[0]].0.max(groups[pair[1]].0));
            pair.map(|index| (merged - area(groups[index].0)) * groups[index].1.len() as u64).iter().sum::<u64>()
        };
        let pairs = (0..groups.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let [first, second] = pairs.min_by_key(waste).unwrap_or([0, 1]);
        let (size, members) = groups.remove(second);
        groups[first].0 = groups[first].0.max(size);
        groups[first].1.extend(members);
    }
    let mut arrays = vec![0; own.len()];
    for (array, (_, members)) in groups.iter().enumerate() {
        members.iter().for_each(|&member| arrays[member] = array);
    }
    (groups.into_iter().map(|group| group.0).collect(), arrays)
}

fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

fn fitted(texture: &Texture, sharp: bool, size: UVec2) -> Vec<Texel> {
    let grows = uvec2(texture.width, texture.height).cmple(size).all();
    let filter = if sharp && grows { FilterType::Nearest } else { FilterType::Triangle };
    match ImageBuffer::<image::Rgba<u8>, _>::from_raw(texture.width, texture.height, &texture.rgba[..]) {
        Some(image) if image.dimensions() == size.into() => bytemuck::pod_collect_to_vec(image.as_raw()),
        Some(image) => bytemuck::pod_collect_to_vec(&resize(&image, size.x, size.y, filter)),
        None => vec![[u8::MAX; 4]; area(size) as usize],
    }
}

/// The next mip level.
fn halved(texels: &[Texel], size: UVec2, encoding: Encoding) -> Vec<Texel> {
    let [width, height] = size.to_array().map(|side| side as usize);
    let pairs = |side: usize| {
        let half = (side / 2).max(1);
        (0..half).map(move |at| at * side / half).map(move |first| [first, (first + 1).min(side - 1)])
    };
    let rows = Vec::from_iter(pairs(height)).into_par_iter().flat_map_iter(|rows| {
        let [above, below] = rows.map(|row| &texels[row * width..]);
        pairs(width).map(move |[left, right]| encoding.mean([above[left], above[right], below[left], below[right]]))
    });
    rows.collect()
}

impl Encoding {
    fn mean(self, texels: [Texel; 4]) -> Texel {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|byte| (byte as f32 / 255.0).powf(2.2)));
        let mut mean =
            [0, 1, 2, 3].map(|at| ((texels.iter().map(|texel| u32::from(texel[at])).sum::<u32>() + 2) / 4) as u8);
        if self == Self::Colour {
            // Average in linear light, weighted by alpha, so that transparent texels do not fringe an edge.
            let weighted = texels.map(|texel| {
                let [red, green, blue, _] = texel.map(|byte| LINEAR[usize::from(byte)]);
                Vec4::new(red, green, blue, 1.0) * (f32::from(texel[3]) + 1.0)
            });
            let sum: Vec4 = weighted.iter().sum();
            for (byte, light) in mean.iter_mut().zip((sum.truncate() / sum.w).to_array()) {
                *byte = (light.powf(1.0 / 2.2) * 255.0).round() as u8;
            }
        }
        mean
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_texture_is_reduced_while_there_is_memory() {
        let own = [uvec2(4096, 4096), uvec2(16, 16), uvec2(300, 200), uvec2(16, 16), uvec2(2048, 512)];
        let (sizes, arrays) = lay_out(&own, 1 << 30);
        assert!(arrays.iter().map(|&array| sizes[array]).eq(own));

        let mut random = fastrand::Rng::with_seed(1);
        for count in [5, 40, 300] {
            let own: Vec<_> = (0..count).map(|_| uvec2(random.u32(1..900), random.u32(1..900))).collect();
            let (sizes, arrays) = lay_out(&own, 1 << 31);
            assert!(sizes.len() == ARRAYS && arrays.iter().zip(own).all(|(&array, own)| sizes[array].cmpge(own).all()));
        }
    }

    #[test]
    fn when_memory_is_short_the_largest_give_way() {
        let (sizes, arrays) = lay_out(&[uvec2(4096, 2048), uvec2(512, 512)], 12 << 20);
        assert_eq!([sizes[arrays[0]], sizes[arrays[1]]], [uvec2(2048, 1024), uvec2(512, 512)]);
    }
}
