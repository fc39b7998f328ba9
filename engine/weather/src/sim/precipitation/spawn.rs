//! How many drops each face and each newly covered part of the rain box offers in a step. No Vulkan call is made here.

use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use pluvia_assets::Aabb;
use pluvia_shaders::rain::birth::{Births, Inlet, MOST_INLETS};
use pluvia_shaders::rain::drips::DRIP_SIDE;
use pluvia_shaders::rain::particle::RainBox;

use super::air::Air;
use super::sizes::{Sizes, size_of_drop};
use crate::Settings;
use crate::scroll::strips;
use crate::view::Stance;

/// Rain is thinned to fill at most this share of its pool, which leaves room for chance and for gusts.
const TARGET_FILL: f64 = 0.9;
/// Rain is thinned, too, to offer no more candidates than this in a step.
const MOST_CANDIDATES: f64 = 32e6;

/// The box that rain fills.
#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub centre: DVec3,
    pub half_size: Vec3,
    yaw: f32,
}

impl Bounds {
    pub fn around(stance: &Stance, settings: &Settings) -> Self {
        let (drops, level) = (&settings.drops, stance.direction.xz());
        let heading = if settings.follow.yaw && level != glam::Vec2::ZERO { (-level.x).atan2(-level.y) } else { 0.0 };
        Self {
            centre: stance.eye + (Quat::from_rotation_y(heading) * drops.centre).as_dvec3(),
            half_size: Vec3::new(drops.area.x / 2.0, drops.height, drops.area.y / 2.0),
            yaw: heading + drops.yaw.to_radians(),
        }
    }

    pub fn in_scene(&self, origin: DVec3) -> RainBox {
        RainBox {
            centre: (self.centre - origin).as_vec3(),
            cos_yaw: self.yaw.cos(),
            half_size: self.half_size,
            sin_yaw: self.yaw.sin(),
        }
    }

    /// An upright box in scene space that holds this one.
    pub fn envelope(&self, origin: DVec3) -> Aabb {
        let scene_from_box = glam::Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.yaw),
            (self.centre - origin).as_vec3(),
        );
        self.local().transformed(scene_from_box)
    }

    fn local(&self) -> Aabb {
        Aabb::new(-self.half_size, self.half_size)
    }

    fn unturn(&self, vector: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.yaw) * vector
    }

    /// Slabs, in this box's frame, that do not overlap and that cover all of it that `old` did not.
    fn newly_covered(&self, old: Option<&Self>) -> impl Iterator<Item = Aabb> {
        let old = old.filter(|old| old.yaw == self.yaw).map_or(Aabb::EMPTY, |old| {
            let centre = self.unturn((old.centre - self.centre).as_vec3());
            Aabb::new(centre - old.half_size, centre + old.half_size)
        });
        strips(self.local(), old)
    }
}

/// One step's births.
pub struct Brood {
    pub births: Births,
    /// How many drops the box holds, if nothing is in it.
    pub population: f64,
    /// About how many enter it in this step, and so how many land.
    pub throughput: f64,
    /// The same, for each drop that it holds.
    pub turnover: f64,
    /// How many more would have, but for the size of the pool.
    pub thinned: f64,
}

pub struct Nursery {
    sizes: Sizes,
    next_id: u32,
    /// The fraction of a candidate that each inlet owes, so that no frame rate rounds rain away.
    owed: [f64; MOST_INLETS as usize],
}

impl Default for Nursery {
    fn default() -> Self {
        Self { sizes: Sizes::new(1.0, 1.0), next_id: 0, owed: [0.5; MOST_INLETS as usize] }
    }
}

impl Nursery {
    /// Plans the births of `seconds` in `bounds`. Rain already fills `old`.
    pub fn plan(
        &mut self,
        bounds: &Bounds,
        old: Option<&Bounds>,
        air: &Air,
        seconds: f32,
        settings: &Settings,
    ) -> Brood {
        let (drops, intensity) = (&settings.drops, settings.rain.intensity);
        if !self.sizes.is_made_for(intensity, drops.min_diameter) {
            self.sizes = Sizes::new(intensity, drops.min_diameter);
        }
        let (slowest, size) = (self.sizes.slowest(), 2.0 * bounds.half_size);
        let mut births = Births { sizes: self.sizes.by_rarity, first_id: self.next_id, ..Births::default() };
        // Each inlet's candidates for each drop that lands on a square metre in a second.
        let (mut shares, mut inlets) = ([0.0; MOST_INLETS as usize], 0);
        let mut open = |region: Aabb, inward: Vec3, bound: f32, extent: f32| {
            births.inlets[inlets] = Inlet { low: region.min, size: region.size(), bound, inward, ..Inlet::default() };
            shares[inlets] = f64::from(bound) * f64::from(extent);
            inlets += 1;
        };
        let velocity = bounds.unturn(air.terminal(slowest));
        for axis in 0..3 {
            let (mut face, inward) = (bounds.local(), Vec3::AXES[axis] * velocity[axis].signum());
            let side = -inward[axis] * bounds.half_size[axis];
            (face.min[axis], face.max[axis]) = (side, side);
            open(face, inward, velocity[axis].abs() / -velocity.y, size.element_product() / size[axis] * seconds);
        }
        for slab in bounds.newly_covered(old) {
            open(slab, Vec3::ZERO, air.fall_time(slowest, slab.size().y), slab.size().xz().element_product());
        }

        let area = f64::from(size.x * size.z);
        let asked = if drops.by_density { f64::from(drops.density) } else { f64::from(drops.rate) / area };
        let asked = if intensity > 0.0 { asked } else { 0.0 };
        let residence = area * f64::from(self.sizes.mean(|speed| air.fall_time(speed, size.y)));
        let density = asked
            .min(TARGET_FILL * f64::from(drops.max_count) / residence)
            .min(MOST_CANDIDATES / shares.iter().sum::<f64>());
        for ((inlet, share), owed) in births.inlets.iter_mut().zip(shares).zip(&mut self.owed) {
            let due = *owed + share * density;
            *owed = due.fract();
            births.candidates += due as u32;
            inlet.end = births.candidates;
        }
        self.next_id = self.next_id.wrapping_add(births.candidates);
        let thinned = (asked - density) * area * f64::from(seconds);
        let flux: f64 = shares[..3].iter().sum();
        Brood {
            births,
            population: density * residence,
            throughput: density * flux,
            turnover: flux / residence,
            thinned,
        }
    }

    /// Adds the candidates for `drips` from each site, in a step of `seconds`.
    pub fn add_drips(&mut self, brood: &mut Brood, drips: f32, seconds: f32, settings: &Settings) {
        /// Roofs seldom hold more than this share of the sites, nor drips fall for longer than a second.
        const ROOFED: f64 = 0.5;
        const MOST_TRIES: f32 = 64.0;
        let (births, sites, tries) = (&mut brood.births, DRIP_SIDE * DRIP_SIDE, drips.ceil().min(MOST_TRIES));
        (births.raindrops, births.drip_chance) = (births.candidates, drips / tries.max(1.0));
        births.drip_size = size_of_drop(settings.drips.diameter).clamp(0.0, 1.0);
        births.candidates += sites * tries as u32;
        self.next_id = self.next_id.wrapping_add(sites * tries as u32);
        let expected = ROOFED * f64::from(sites) * f64::from(drips.min(tries));
        brood.throughput += expected;
        brood.population += expected / f64::from(seconds.max(1e-4));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn each_newly_covered_point_is_in_one_slab(
            shift in prop::array::uniform3(-9.0..9.0f64),
            old_size in prop::array::uniform3(1.0..8.0f32),
            point in prop::array::uniform3(-4.0..4.0f32),
            yaw in -3.0..3.0f32,
        ) {
            let new = Bounds { centre: DVec3::splat(1e6), half_size: Vec3::splat(4.0), yaw };
            let old = Bounds { centre: new.centre + DVec3::from(shift), half_size: old_size.into(), yaw };
            let holders = new.newly_covered(Some(&old)).filter(|slab| slab.contains(point.into())).count();
            let was_covered = old.local().contains(Vec3::from(point) - new.unturn(DVec3::from(shift).as_vec3()));
            prop_assert_eq!(holders, usize::from(!was_covered));
        }
    }
}
