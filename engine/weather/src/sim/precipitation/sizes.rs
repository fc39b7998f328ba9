//! The size distribution of the drops that land.
//!
//! Each [`DropKind`] has an exponential distribution in the air. That of the drops that land is the same, weighted by
//! terminal speed.

use pluvia_shaders::sim::precipitation::particle::{LARGEST_DROP, SMALLEST_DROP};
use pluvia_shaders::sim::precipitation::spawn::{SIZE_RARITY, SIZE_STEPS};

use super::DropKind;

/// A particle's size is stored in 8 bits, so this is the highest level.
const SIZE_LEVELS: f32 = 255.0;

fn millimetres(size: f32) -> f32 {
    SMALLEST_DROP * (LARGEST_DROP / SMALLEST_DROP).powf(size)
}

pub fn size_of_drop(millimetres: f32) -> f32 {
    (millimetres / SMALLEST_DROP).log(LARGEST_DROP / SMALLEST_DROP)
}

pub struct Sizes {
    made_for: (f32, f32),
    /// The inverse distribution: one drop in `exp(i * SIZE_RARITY / (SIZE_STEPS - 1))` is larger than entry `i`.
    pub by_rarity: [f32; SIZE_STEPS as usize],
    /// The terminal speed of each size that occurs, slowest first, and its share of the drops.
    speeds: Vec<(f32, f32)>,
}

impl Sizes {
    pub fn new(kind: DropKind, intensity: f32, min_diameter: f32) -> Self {
        let (slope, [least, most]) = (kind.slope(intensity.max(0.01)), kind.range(min_diameter));
        let [first, last] = [least, most].map(|diameter| (SIZE_LEVELS * size_of_drop(diameter)).round());
        let (first, terminal_speed) = (first.min(last - 1.0), |size| kind.terminal_speed(millimetres(size)));
        let levels = (first as u32..=last as u32).map(|level| level as f32 / SIZE_LEVELS);
        // Levels are evenly spaced in log(diameter), so a level's width is proportional to its diameter.
        let flux = |size| (-slope * (millimetres(size) - least)).exp() * terminal_speed(size) * millimetres(size);
        let total: f32 = levels.clone().map(flux).sum();
        let speeds: Vec<_> = levels.clone().map(|size| (terminal_speed(size), flux(size) / total)).collect();

        // The rarity, −ln P(larger), at which each level starts. Summing from the largest keeps the tail precise.
        let tails =
            speeds.iter().rev().scan(0.0, |tail, (_, share)| Some(std::mem::replace(tail, *tail + share) + share));
        let mut rarities: Vec<_> = tails.map(|tail: f32| -tail.ln()).collect();
        rarities.reverse();
        let by_rarity = std::array::from_fn(|entry| {
            let rarity = entry as f32 * SIZE_RARITY / (SIZE_STEPS - 1) as f32;
            let next = rarities.partition_point(|&start| start <= rarity).clamp(1, rarities.len() - 1);
            let within = ((rarity - rarities[next - 1]) / (rarities[next] - rarities[next - 1])).clamp(0.0, 1.0);
            (first + (next as f32 - 1.49 + within)) / SIZE_LEVELS
        });
        Self {
            made_for: (intensity, min_diameter),
            by_rarity: by_rarity.map(|size| size.max(-0.49 / SIZE_LEVELS)),
            speeds,
        }
    }

    pub fn is_made_for(&self, intensity: f32, min_diameter: f32) -> bool {
        self.made_for == (intensity, min_diameter)
    }

    /// The terminal speed of the smallest drop.
    pub fn slowest(&self) -> f32 {
        self.speeds[0].0
    }

    pub fn fastest(&self) -> f32 {
        self.speeds[self.speeds.len() - 1].0
    }

    /// The terminal speed that `share` of the drops that land are slower than.
    pub fn quantile(&self, share: f32) -> f32 {
        let mut sum = 0.0;
        let passes = |&&(_, part): &&(f32, f32)| {
            sum += part;
            sum >= share
        };
        self.speeds.iter().find(passes).or(self.speeds.last()).map_or(0.0, |found| found.0)
    }

    /// The mean, over the drops that land, of a function of their terminal speed.
    pub fn mean(&self, of_speed: impl Fn(f32) -> f32) -> f32 {
        self.speeds.iter().map(|&(speed, share)| of_speed(speed) * share).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_draws_the_flux_weighted_law() {
        for (intensity, least) in [(0.5, 0.5), (25.0, 0.5), (300.0, 0.5), (12.0, 1.5), (0.01, 5.0)] {
            let sizes = Sizes::new(DropKind::Rain, intensity, least);
            let drawn = (0..4000).map(|index| {
                let entry = -(1.0 - (index as f32 + 0.5) / 4000.0).ln() / SIZE_RARITY * (SIZE_STEPS - 1) as f32;
                let (before, after) = (sizes.by_rarity[entry as usize], sizes.by_rarity[entry as usize + 1]);
                millimetres(((before + (after - before) * entry.fract()) * SIZE_LEVELS).round() / SIZE_LEVELS)
            });
            let diameters = (0..5000).map(|step| least + (LARGEST_DROP - least) * (step as f32 + 0.5) / 5000.0);
            let flux = |d: f32| (-4.1 * intensity.powf(-0.21) * (d - least)).exp() * (9.65 - 10.3 * (-0.6 * d).exp());
            let expected = diameters.clone().map(|d| d * flux(d)).sum::<f32>() / diameters.map(flux).sum::<f32>();
            let mean = drawn.sum::<f32>() / 4000.0;
            assert!((mean / expected - 1.0).abs() < 0.015, "{intensity} mm/h: {mean} mm, not {expected}");
        }
    }
}
