//! Plans where drops spawn. Each inlet, a face or a newly covered slab of the rain box, offers a number of candidates,
//! which the GPU thins by rejection sampling. No Vulkan call is made here.

use glam::{Vec3, Vec3Swizzles};
use pluvia_assets::Aabb;
use pluvia_shaders::sim::precipitation::spawn::{MOST_REGIONS, SIZE_STEPS, SpawnRegion, Spawns};

use super::DropKind;
use super::forces::Forces;
use super::sizes::Sizes;
use crate::frame::{RainBounds, Settings};
use crate::sim::zones::Rainfall;

/// Rain is thinned to fill at most this share of its pool, which leaves room for random variation and gusts.
const TARGET_FILL: f64 = 0.9;
/// Rain is thinned, too, to offer no more candidates than this in a step.
const MOST_CANDIDATES: f64 = 32e6;

/// The drops that one step spawns.
pub struct SpawnPlan {
    pub spawns: Spawns,
    /// How many drops the rain box holds, if nothing stops them.
    pub population: f64,
    /// About how many drops enter the box in this step, and so how many land.
    pub throughput: f64,
    /// `throughput` as a share of `population`.
    pub turnover: f64,
    /// How many more drops would have spawned, but for the size of the pool.
    pub thinned: f64,
}

pub struct Spawner {
    sizes: [Sizes; DropKind::ALL.len()],
    next_id: u32,
    /// The fraction of a candidate that each inlet carries over, so that no frame rate rounds rain away.
    remainders: [f64; MOST_REGIONS as usize],
}

impl Default for Spawner {
    fn default() -> Self {
        let sizes = DropKind::ALL.map(|kind| Sizes::new(kind, 1.0, 1.0));
        Self { sizes, next_id: 0, remainders: [0.5; MOST_REGIONS as usize] }
    }
}

impl Spawner {
    /// Plans the spawns for a step of `seconds` in `bounds`. Rain already fills `old`.
    pub fn plan(
        &mut self,
        bounds: &RainBounds,
        old: Option<&RainBounds>,
        forces: &Forces,
        seconds: f32,
        (settings, Rainfall { intensity, density: asked, flakes, hail, .. }): (&Settings, Rainfall),
    ) -> SpawnPlan {
        let drops = &settings.drops;
        let kind_shares = [1.0 - flakes - hail, flakes, hail];
        let mut spawns = Spawns { first_id: self.next_id, flake_share: flakes, hail_share: hail, ..Spawns::default() };
        for ((kind, sizes), table) in
            DropKind::ALL.into_iter().zip(&mut self.sizes).zip(spawns.sizes.chunks_mut(SIZE_STEPS as usize))
        {
            if kind_shares[kind as usize] > 0.0 && !sizes.is_made_for(intensity, drops.min_diameter) {
                *sizes = Sizes::new(kind, intensity, drops.min_diameter);
            }
            table.copy_from_slice(&sizes.by_rarity);
        }
        let falling = self.sizes.iter().zip(kind_shares).filter(|&(_, share)| share > 0.0);
        let slowest = falling.clone().map(|(sizes, _)| sizes.slowest()).fold(f32::MAX, f32::min);
        let fastest = falling.clone().map(|(sizes, _)| sizes.fastest()).fold(0.0, f32::max);
        let size = 2.0 * bounds.half_size;
        // Each inlet's number of candidates, per unit of `drops.density`.
        let (mut shares, mut regions) = ([0.0; MOST_REGIONS as usize], 0);
        let mut open = |region: Aabb, inward: Vec3, bound: f32, extent: f32| {
            spawns.regions[regions] =
                SpawnRegion { low: region.min, size: region.size(), bound, inward, ..SpawnRegion::default() };
            shares[regions] = f64::from(bound) * f64::from(extent);
            regions += 1;
        };
        // A drop's flux through a face, for each one through level ground, is greatest at one end of the range of speeds.
        let fluxes = [slowest, fastest].map(|speed| forces.terminal(speed)).map(|fall| bounds.unturn(fall) / -fall.y);
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let (mut face, inward) = (bounds.local(), Vec3::AXES[axis] * sign);
            let side = -sign * bounds.half_size[axis];
            (face.min[axis], face.max[axis]) = (side, side);
            let bound = fluxes[0].dot(inward).max(fluxes[1].dot(inward)).max(0.0);
            open(face, inward, bound, size.element_product() / size[axis] * seconds);
        }
        let upright = bounds.unturn(Vec3::Y).y;
        let time_within = |speed: f32, depth: f32| forces.fall_time(speed, depth / upright) * upright;
        for slab in bounds.newly_covered(old) {
            open(slab, Vec3::ZERO, time_within(slowest, slab.size().y), slab.size().xz().element_product());
        }

        let area = f64::from(size.x * size.z);
        let asked = f64::from(asked);
        let falls = falling.map(|(sizes, share)| share * sizes.mean(|speed| time_within(speed, size.y)));
        let residence = area * f64::from(falls.sum::<f32>());
        let density = asked
            .min(TARGET_FILL * f64::from(drops.max_count) / residence)
            .min(MOST_CANDIDATES / shares.iter().sum::<f64>());
        for ((region, share), remainder) in spawns.regions.iter_mut().zip(shares).zip(&mut self.remainders) {
            let due = *remainder + share * density;
            *remainder = due.fract();
            spawns.candidates += due as u32;
            region.end = spawns.candidates;
        }
        (self.next_id, spawns.raindrops) = (self.next_id.wrapping_add(spawns.candidates), spawns.candidates);
        let thinned = (asked - density) * area * f64::from(seconds);
        let flux: f64 = shares[..6].iter().sum();
        SpawnPlan {
            spawns,
            population: density * residence,
            throughput: density * flux,
            turnover: flux / residence,
            thinned,
        }
    }
}

impl SpawnPlan {
    /// Adds the candidates for a list of drips, and room for `rate` of them in a second.
    pub fn add_drips(&mut self, capacity: u32, rate: f64) {
        /// For sizing buffers: the list is seldom fuller than this, and few drips fall for over a second.
        const FILL: f64 = 0.4;
        self.spawns.candidates += capacity;
        self.throughput += FILL * f64::from(capacity);
        self.population += FILL * rate;
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_newly_covered_point_is_in_one_slab(
            shift in prop::array::uniform3(-9.0..9.0f64),
            old_size in prop::array::uniform3(1.0..8.0f32),
            point in prop::array::uniform3(-4.0..4.0f32),
            turn in prop::array::uniform3(-3.0..3.0f32),
        ) {
            let rotation = glam::Quat::from_scaled_axis(turn.into());
            let new = RainBounds { centre: DVec3::splat(1e6), half_size: Vec3::splat(4.0), rotation };
            let old = RainBounds { centre: new.centre + DVec3::from(shift), half_size: old_size.into(), rotation };
            let holders = new.newly_covered(Some(&old)).filter(|slab| slab.contains(point.into())).count();
            let was_covered = old.local().contains(Vec3::from(point) - new.unturn(DVec3::from(shift).as_vec3()));
            prop_assert_eq!(holders, usize::from(!was_covered));
        }
    }
}
