//! Which fields get a slot, and how large each atlas is. No Vulkan call is made here.

use pluvia_assets::TIERS;

use crate::frame::settings::TierSettings;

/// The most texels along an atlas's side. Every device that Pluvia accepts allows this many.
const LONGEST_SIDE: u32 = 1024;

/// A count of slots for each tier.
pub type Slots = [u32; TIERS.len()];

/// The slots along each axis of an atlas with room for `slots`. It grows in layers, which widen only when they must.
pub fn atlas_grid(tier: usize, slots: u32) -> [u32; 3] {
    let most_layers = LONGEST_SIDE / TIERS[tier];
    let side = slots.div_ceil(most_layers).isqrt().max(1);
    let side = if side * side * most_layers < slots { side + 1 } else { side };
    [side, side, slots.div_ceil(side * side)]
}

fn bytes(slots: &Slots) -> u64 {
    let atlas = |tier: usize| {
        u64::from(atlas_grid(tier, slots[tier]).iter().product::<u32>()) * u64::from(TIERS[tier]).pow(3) * 2
    };
    (0..TIERS.len()).map(atlas).sum()
}

fn most_slots(tier: usize, settings: &TierSettings) -> u32 {
    let room = (LONGEST_SIDE / TIERS[tier]).pow(3);
    Some(settings.max_slots[tier]).filter(|&limit| limit > 0).map_or(room, |limit| limit.min(room))
}

/// A field that a view wants.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub tier: usize,
    /// Whether the host chose the field or its tier, which exempts it from the budget.
    pub authored: bool,
}

/// Admits claims in order while they fit.
pub struct Admission<'a> {
    settings: &'a TierSettings,
    needed: Slots,
    full: [bool; TIERS.len()],
}

impl<'a> Admission<'a> {
    pub fn new(settings: &'a TierSettings) -> Self {
        Self { settings, needed: Slots::default(), full: [false; TIERS.len()] }
    }

    pub fn admits(&mut self, Claim { tier, authored }: Claim) -> bool {
        let mut with_it = self.needed;
        with_it[tier] += 1;
        let fits = with_it[tier] <= most_slots(tier, self.settings)
            && (authored || !self.full[tier] && self.is_within_budget(&with_it));
        if fits {
            self.needed = with_it;
        } else {
            self.full[tier] = true;
        }
        fits
    }

    /// The atlases' new sizes. Resizing copies an atlas, so one that is large enough stays as it is, and one that must
    /// grow gets room to spare.
    pub fn capacities(&self, current: Slots) -> Slots {
        let sized = |spare: u32| -> Slots {
            std::array::from_fn(|tier| {
                let needed = self.needed[tier];
                let size = if needed <= current[tier] { current[tier] } else { needed + needed * spare / 4 };
                size.min(most_slots(tier, self.settings))
            })
        };
        [sized(2), sized(1), sized(0)].into_iter().find(|slots| self.is_within_budget(slots)).unwrap_or(self.needed)
    }

    fn is_within_budget(&self, slots: &Slots) -> bool {
        bytes(slots) <= u64::from(self.settings.budget_mib) << 20
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn plan(claims: impl Iterator<Item = Claim>, current: Slots, settings: &TierSettings) -> (Vec<bool>, Slots) {
        let mut admission = Admission::new(settings);
        (claims.map(|claim| admission.admits(claim)).collect(), admission.capacities(current))
    }

    proptest! {
        #[test]
        fn the_nearest_win_within_budget_and_limits(
            tiers in prop::collection::vec(0..4usize, 0..300),
            current in prop::array::uniform5(0..40u32),
            max_slots in prop::array::uniform5(0..60u32),
            budget_mib in 1..64u32,
        ) {
            let settings = TierSettings { budget_mib, max_slots, ..TierSettings::default() };
            let claims = || tiers.iter().map(|&tier| Claim { tier, authored: false });
            let (admitted, slots) = plan(claims(), current, &settings);
            prop_assert!(bytes(&slots) <= u64::from(budget_mib) << 20);
            for tier in 0..TIERS.len() {
                let fates: Vec<_> = tiers.iter().zip(&admitted).filter(|claim| *claim.0 == tier).map(|claim| *claim.1).collect();
                prop_assert!(fates.is_sorted_by_key(|admitted| !admitted), "a farther field beat a nearer one");
                prop_assert!(fates.iter().filter(|&&admitted| admitted).count() <= slots[tier] as usize);
                prop_assert!(max_slots[tier] == 0 || slots[tier] <= max_slots[tier]);
            }
            prop_assert_eq!(plan(claims(), slots, &settings), (admitted, slots), "the same claims resized an atlas again");
        }

        #[test]
        fn a_grid_holds_its_slots_and_fits_the_device(tier in 0..5usize, share in 0.0..=1.0f64) {
            let slots = (share.powi(4) * f64::from(most_slots(tier, &TierSettings::default()))) as u32;
            let grid = atlas_grid(tier, slots);
            prop_assert!(grid.iter().product::<u32>() >= slots && grid.iter().all(|side| side * TIERS[tier] <= LONGEST_SIDE));
        }
    }

    #[test]
    fn authored_fields_pass_the_budget() {
        let claims = [Claim { tier: 4, authored: true }; 2].into_iter().chain([Claim { tier: 0, authored: false }]);
        assert_eq!(
            plan(claims, Slots::default(), &TierSettings::default()),
            (vec![true, true, false], [0, 0, 0, 0, 2])
        );
    }
}
