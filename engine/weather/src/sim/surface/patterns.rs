//! The textures of wet surfaces, as the layers of one image: generated ones, and an artist's own. All of them tile.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{IVec2, Vec2, Vec3, vec4};
use pluvia_gpu::{Commands, Image, ImageDesc, Region, Sampling, vk};
use pluvia_shaders::include::wet_inputs::PLUVIA_PATTERN_SIDE as SIDE;

use super::water_maps::{Layer, WaterMaps};
use crate::frame::{Result, random4};

/// The mip levels of the first layer, and of the generated waves.
static GENERATED: LazyLock<[Layer; 2]> = LazyLock::new(|| {
    let (puddles, blotches) = (even_noise(1, 4, 0.5), even_noise(2, 8, 0.7));
    let ground = texels()
        .zip(puddles)
        .zip(blotches)
        .map(|((at, puddle), blotch)| (Vec2::new(puddle, blotch), rivulets(at)).into());
    [Layer::new(ground.collect()), Layer::new(texels().map(|at| waves(at).extend(0.0)).collect())]
});

pub struct Patterns {
    pub image: Image,
    maps: WaterMaps,
}

impl Patterns {
    pub fn upload(commands: &mut Commands<'_>, maps: &WaterMaps) -> Result<Self> {
        let [ground, waves] = &*GENERATED;
        let layers: Vec<_> = [ground].into_iter().chain(maps.layers(waves)).collect();
        let desc =
            ImageDesc::layers("surface/patterns", vk::Format::R16G16B16A16_SFLOAT, [SIDE, SIDE, layers.len() as u32]);
        let desc = desc.usage(vk::ImageUsageFlags::empty()).sampling(Sampling::Repeat).levels(SIDE.ilog2() + 1);
        let image = Image::new(commands.device(), desc)?;
        for level in 0..=SIDE.ilog2() {
            let texels: Vec<_> = layers.iter().flat_map(|layer| &layer.0[level as usize]).copied().collect();
            let size = [SIDE >> level, SIDE >> level, layers.len() as u32];
            commands.write_image(&image, Region { offset: [0; 3], size, level }, &texels);
        }
        Ok(Self { image, maps: maps.clone() })
    }

    /// Uploads them again if the artist's maps have changed.
    pub fn follow(&mut self, commands: &mut Commands<'_>, maps: &WaterMaps) -> Result<()> {
        if !self.maps.are_same(maps) {
            *self = Self::upload(commands, maps)?;
        }
        Ok(())
    }
}

fn texels() -> impl Iterator<Item = Vec2> {
    (0..SIDE * SIDE).map(|index| (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32)
}

/// Octaves of gradient noise, histogram-equalised so that a threshold of t passes exactly that share of the ground.
fn even_noise(seed: u64, cells: i32, roughness: f32) -> Vec<f32> {
    let octave = |at: Vec2, cells: i32| {
        let (cell, within) = ((at * cells as f32).as_ivec2(), (at * cells as f32).fract());
        let corner = |step: IVec2| {
            let IVec2 { x, y } = (cell + step) % cells;
            let gradient = random4(seed << 32 | (cells << 20 | x << 10 | y) as u64) - 0.5;
            let nearness = 1.0 - (within - step.as_vec2()).abs();
            (nearness * nearness * (3.0 - 2.0 * nearness)).element_product()
                * Vec2::new(gradient.x, gradient.y).dot(within - step.as_vec2())
        };
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(corner).iter().sum::<f32>()
    };
    let noise = |at| (0..5).map(|number| roughness.powi(number) * octave(at, cells << number)).sum::<f32>();
    let mut ranked: Vec<_> = texels().map(noise).enumerate().collect();
    ranked.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    let mut even = vec![0.0; ranked.len()];
    ranked.iter().enumerate().for_each(|(rank, (texel, _))| even[*texel] = rank as f32 / ranked.len() as f32);
    even
}

/// The strength and the sideways slope of rivulets that wander down the pattern, one in each lane.
fn rivulets(at: Vec2) -> Vec2 {
    const LANES: i32 = 16;
    let thread = |lane: i32| {
        let (shape, phases) =
            (random4(100 + lane.rem_euclid(LANES) as u64), TAU * random4(200 + lane.rem_euclid(LANES) as u64));
        let sway = vec4(2.0, 5.0, 13.0, 1.0 + (3.0 * shape.w).floor()) * TAU * at.y + phases;
        let middle = lane as f32 + shape.x + 0.2 * sway.x.sin() + 0.1 * sway.y.sin() + 0.04 * sway.z.sin();
        let across = (at.x * LANES as f32 - middle) / (0.07 + 0.09 * shape.y);
        let strength = (-across * across).exp() * (0.4 + 0.6 * shape.z) * (0.9 + sway.w.sin()).clamp(0.0, 1.0);
        Vec2::new(strength, -2.0 * across * strength)
    };
    (-1..=1).map(|beside| thread((at.x * LANES as f32) as i32 + beside)).sum()
}

/// The two slopes and the curvature of a sum of sine waves, each scaled to about one.
fn waves(at: Vec2) -> Vec3 {
    const COUNT: u64 = 14;
    let ripple = |number: u64| {
        let chance = random4(300 + number);
        let crests = (Vec2::from_angle(2.399_963 * number as f32) * (4.0 + 9.0 * chance.x)).round();
        let (sin, cos) = (TAU * (crests.dot(at) + chance.y)).sin_cos();
        (crests.normalize() * cos).extend(-0.7 * sin)
    };
    (0..COUNT).map(ripple).sum::<Vec3>() * (2.0 / COUNT as f32).sqrt()
}
