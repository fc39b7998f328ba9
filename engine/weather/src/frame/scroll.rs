//! What a box gains as it follows a view.

use pluvia_assets::Aabb;

/// Up to six boxes that do not overlap, and that cover what `new` has and `old` has not.
pub fn strips(new: Aabb, old: Aabb) -> impl Iterator<Item = Aabb> {
    let (mut rest, kept) = (new, new.intersection(old));
    let sides = (0..3).filter(move |_| !kept.is_empty()).flat_map(move |axis| {
        let (mut below, mut above) = (rest, rest);
        (below.max[axis], above.min[axis]) = (kept.min[axis], kept.max[axis]);
        (rest.min[axis], rest.max[axis]) = (kept.min[axis], kept.max[axis]);
        [below, above].into_iter().filter(move |strip| strip.min[axis] < strip.max[axis])
    });
    sides.chain(kept.is_empty().then_some(new))
}

#[cfg(test)]
mod tests {
    use glam::{IVec3, Vec3};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn strips_cover_each_new_point_once_and_no_old_one(shift in prop::array::uniform3(-5..=5i8)) {
            let new = Aabb::new(Vec3::ZERO, Vec3::splat(4.0));
            let shift = Vec3::from(shift.map(f32::from));
            let old = Aabb::new(new.min + shift, new.max + shift);
            for index in 0..216 {
                let point = IVec3::new(index % 6, index / 6 % 6, index / 36).as_vec3() - 0.5;
                let covers = strips(new, old).filter(|strip| strip.contains(point)).count();
                prop_assert_eq!(covers, usize::from(new.contains(point) && !old.contains(point)));
            }
        }
    }
}
