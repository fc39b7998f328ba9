//! The kinds of drop, and how large and fast each is.

use pluvia_shaders::sim::precipitation::particle::{
    DRIP_ID, KIND_BITS, KINDS, LARGEST_DROP, LARGEST_HAILSTONE, SMALLEST_DROP,
};

/// What a drop is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropKind {
    /// A raindrop or a drip.
    Rain,
    /// A snowflake.
    Snow,
    /// A hailstone.
    Hail,
}

impl DropKind {
    /// In the order of the shaders' numbers.
    pub(super) const ALL: [Self; KINDS as usize] = [Self::Rain, Self::Snow, Self::Hail];

    /// The kind of the drop with this number.
    pub(super) fn of(id: u32) -> Self {
        Self::ALL[if id & DRIP_ID != 0 { 0 } else { (id >> KIND_BITS) as usize % Self::ALL.len() }]
    }

    /// The slope Λ of its exponential distribution of sizes in `intensity` mm/h, for each millimetre of a raindrop of the
    /// same size: Marshall and Palmer's of 1948; Gunn and Marshall's of 1958, for melted flakes; and for hail the middle
    /// of the range that Cheng and English found in 1983.
    pub(super) fn slope(self, intensity: f32) -> f32 {
        match self {
            Self::Rain => 4.1 * intensity.powf(-0.21),
            Self::Snow => 2.55 * intensity.powf(-0.48),
            Self::Hail => 0.4 * LARGEST_HAILSTONE / LARGEST_DROP,
        }
    }

    /// The smallest and the largest that fall, as the millimetres of such a raindrop. No flake is over 25 mm wide, and a
    /// stone under 5 mm is not hail.
    pub(super) fn range(self, min_diameter: f32) -> [f32; 2] {
        match self {
            Self::Rain => [min_diameter, LARGEST_DROP],
            Self::Snow => [min_diameter.clamp(SMALLEST_DROP, 2.0), 2.33],
            Self::Hail => [min_diameter.max(5.0 * LARGEST_DROP / LARGEST_HAILSTONE), LARGEST_DROP],
        }
    }

    /// Its width in millimetres, from those of such a raindrop. It must match `width_of`.
    pub(super) fn width(self, millimetres: f32) -> f32 {
        match self {
            Self::Rain => millimetres,
            Self::Snow => 4.085 * millimetres.powf(3.0 / 1.4),
            Self::Hail => millimetres * LARGEST_HAILSTONE / LARGEST_DROP,
        }
    }

    /// In metres a second: the fit of Atlas, Srivastava and Sekhon to the measurements of Gunn and Kinzer; that of
    /// Locatelli and Hobbs for aggregates of dendrites; and that of a rough ball of ice.
    pub(super) fn terminal_speed(self, millimetres: f32) -> f32 {
        let width = self.width(millimetres);
        match self {
            Self::Rain => 9.65 - 10.3 * (-0.6 * width).exp(),
            Self::Snow => 0.8 * width.powf(0.16),
            Self::Hail => 4.025 * width.sqrt(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raindrops_fall_as_gunn_and_kinzer_measured() {
        for (diameter, speed) in [(0.5, 2.06), (1.0, 4.03), (2.0, 6.49), (3.0, 8.06), (4.0, 8.83), (5.0, 9.09)] {
            assert!((DropKind::Rain.terminal_speed(diameter) - speed).abs() < 0.12, "{diameter} mm");
        }
    }

    #[test]
    fn a_flake_weighs_what_the_drop_that_it_melts_to_does() {
        for melted in [0.5f32, 1.0, 2.0] {
            let milligrams = 0.073 * DropKind::Snow.width(melted).powf(1.4);
            assert!((milligrams / (std::f32::consts::FRAC_PI_6 * melted.powi(3)) - 1.0).abs() < 0.002, "{melted} mm");
        }
    }
}
