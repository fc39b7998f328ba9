//! What the small things that a host places have in common: drains, fans and heat.

use glam::DVec3;

use super::{Error, WORLD_RADIUS, require};

/// An error, with the key of a scene's table that is at fault.
pub type Fault = (&'static str, Error);

/// [`require`], for the value of a key.
pub fn check_key(key: &'static str, holds: bool, what: &'static str, fault: &'static str) -> Result<(), Fault> {
    require(holds, what, fault).map_err(|error| (key, error))
}

pub fn is_in_world(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(WORLD_RADIUS)).all()
}

/// Up to `N` of the items with the least `distance`, and how many they are.
pub fn nearest<T: Copy + Default, const N: usize>(
    items: impl Iterator<Item = T>,
    distance: impl Fn(&T) -> f32,
) -> ([T; N], u32) {
    let (mut kept, mut count) = ([T::default(); N], 0);
    for item in items {
        let place = kept[..count].partition_point(|other| distance(other) <= distance(&item));
        count = (count + 1).min(N);
        if place < N {
            kept[place..count].rotate_right(1);
            kept[place] = item;
        }
    }
    (kept, count as u32)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_nearest_are_the_first_in_order(mut items in prop::collection::vec(0.0..9.0f32, 0..9)) {
            let (kept, count) = super::nearest::<_, 4>(items.iter().copied(), |&item| item);
            items.sort_by(f32::total_cmp);
            prop_assert_eq!(&kept[..count as usize], &items[..items.len().min(4)]);
        }
    }
}
