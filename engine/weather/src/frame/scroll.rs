//! Windows on the world that scroll with a view.

use std::array::from_fn;

use glam::{DVec2, I64Vec2, Vec2};
use pluvia_assets::Aabb;

/// A square or a cube of cells that follows the eye, stored with wrap-around (toroidal addressing): a cell keeps its
/// slot while the window moves, so only the cells that scroll in need filling. Cells are counted from the world's origin.
#[derive(Clone, Copy)]
pub struct ScrollWindow<const N: usize> {
    /// Cells along a side.
    pub side: i64,
    /// The side of a cell, in metres.
    pub cell_size: f64,
    /// The cell at the window's low corner.
    pub first: [i64; N],
}

impl<const N: usize> ScrollWindow<N> {
    /// A window that starts far from any eye, so that all its cells scroll in on the first [`follow`](Self::follow).
    pub fn new(side: u32, cell_size: f64) -> Self {
        Self { side: side.into(), cell_size, first: [i64::MAX / 2; N] }
    }

    /// Recentres the window along each axis on which the eye is over `leash` cells from its centre. A leash over 0.5
    /// gives hysteresis, so that the window does not flip between two places. Returns whether it moved.
    pub fn follow(&mut self, eye: [f64; N], leash: f64) -> bool {
        let old = self.first;
        for (first, eye) in self.first.iter_mut().zip(eye) {
            let wanted = eye / self.cell_size - self.side as f64 / 2.0;
            if (wanted - *first as f64).abs() > leash {
                *first = wanted.round() as i64;
            }
        }
        self.first != old
    }

    /// The slot that stores the cell `first`, along each axis.
    pub fn wrap(&self) -> [u32; N] {
        from_fn(|axis| self.first[axis].rem_euclid(self.side) as u32)
    }
}

/// The two axes are the world's x and z. Slots are in rows along x.
impl ScrollWindow<2> {
    pub fn first_cell(&self) -> I64Vec2 {
        self.first.into()
    }

    pub fn contains(&self, cell: I64Vec2) -> bool {
        let within = cell - self.first_cell();
        within.min_element() >= 0 && within.max_element() < self.side
    }

    pub fn slot_of(&self, cell: I64Vec2) -> usize {
        let stored = cell.rem_euclid(I64Vec2::splat(self.side));
        (stored.y * self.side + stored.x) as usize
    }

    pub fn cell_in(&self, slot: usize) -> I64Vec2 {
        let stored = I64Vec2::new(slot as i64 % self.side, slot as i64 / self.side);
        self.first_cell() + (stored - self.first_cell()).rem_euclid(I64Vec2::splat(self.side))
    }

    pub fn cell_at(&self, point: DVec2) -> I64Vec2 {
        (point / self.cell_size).floor().as_i64vec2()
    }

    /// The window's cells that overlap a rectangle in world space.
    pub fn cells_under(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = I64Vec2> + use<> {
        let first = self.cell_at(low).max(self.first_cell());
        let last = self.cell_at(high).min(self.first_cell() + self.side - 1);
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| I64Vec2::new(x, z)))
    }

    /// A cell's lowest corner, measured from `origin`.
    pub fn corner(&self, cell: I64Vec2, origin: DVec2) -> Vec2 {
        (cell.as_dvec2() * self.cell_size - origin).as_vec2()
    }
}

/// Up to six disjoint boxes that cover the part of `new` that is outside `old`.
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

    use super::*;

    proptest! {
        #[test]
        fn a_cell_keeps_its_slot_while_it_is_in_the_window(path in prop::collection::vec([-30.0..30.0, -30.0..30.0], 2..6)) {
            let mut window = ScrollWindow::<2>::new(8, 2.0);
            for eye in path {
                let old = window;
                window.follow(eye, 0.6);
                prop_assert!(window.contains(window.cell_at(eye.into())));
                for (slot, cell) in (0..64).map(|slot| (slot, window.cell_in(slot))) {
                    prop_assert!(window.contains(cell) && window.slot_of(cell) == slot);
                    prop_assert_eq!(old.contains(cell), old.cell_in(slot) == cell);
                }
            }
        }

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
