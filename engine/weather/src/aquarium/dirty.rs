//! Which bricks are out of date. No Vulkan call is made here.

use glam::{I64Vec3, IVec3, Vec3};

/// The bricks `b` for which `normal · b + offset` is within `half_width` of zero.
pub struct Slab {
    pub normal: Vec3,
    pub offset: f32,
    pub half_width: f32,
}

/// A bit for each brick of a cube up to 64 on a side, counted from its low corner.
pub struct DirtyBricks {
    side: i32,
    /// A row along x for each y and z.
    rows: Vec<u64>,
}

impl DirtyBricks {
    /// With every brick marked.
    pub fn new(side: u32) -> Self {
        Self { side: side as i32, rows: vec![u64::MAX; (side * side) as usize] }
    }

    pub fn rows(&self) -> &[u64] {
        &self.rows
    }

    pub fn clear(&mut self) {
        self.rows.fill(0);
    }

    pub fn mark_all(&mut self) {
        self.rows.fill(u64::MAX);
    }

    /// Marks the bricks from `first` to `last`, as far as they are in the cube.
    pub fn mark(&mut self, first: IVec3, last: IVec3) {
        let (first, last) = (first.max(IVec3::ZERO), last.min(IVec3::splat(self.side - 1)));
        if first.cmpgt(last).any() {
            return;
        }
        let bits = u64::MAX >> (63 - (last.x - first.x)) << first.x;
        for z in first.z..=last.z {
            let layer = &mut self.rows[(z * self.side) as usize..];
            layer[first.y as usize..=last.y as usize].iter_mut().for_each(|row| *row |= bits);
        }
    }

    /// As [`mark`](Self::mark), but only the bricks that are in every slab.
    pub fn mark_within(&mut self, first: IVec3, last: IVec3, slabs: &[Slab; 3]) {
        let (first, last) = (first.max(IVec3::ZERO), last.min(IVec3::splat(self.side - 1)));
        // One lane for each slab.
        let lanes = |of: fn(&Slab) -> f32| glam::Vec3A::from(slabs.each_ref().map(of));
        let per_x = lanes(|slab| 1.0 / slab.normal.x.abs().max(1e-6).copysign(slab.normal.x));
        let (per_y, per_z) = (lanes(|slab| slab.normal.y) * per_x, lanes(|slab| slab.normal.z) * per_x);
        let (offset, reach) = (lanes(|slab| slab.offset) * per_x, lanes(|slab| slab.half_width) * per_x.abs());
        let (least, most) = (first.x as f32, last.x as f32);
        for z in first.z..last.z + 1 {
            for y in first.y..last.y + 1 {
                let middle = -(offset + per_y * y as f32 + per_z * z as f32);
                let (from, to) = ((middle - reach).max_element().max(least), (middle + reach).min_element().min(most));
                if from <= to {
                    // A cast rounds these down, and far sooner than `floor` does on plain x86-64.
                    let (from, to) = (63 - (63.0 - from) as i32, to as i32);
                    self.rows[(z * self.side + y) as usize] |= u64::MAX << from & u64::MAX >> (63 - to);
                }
            }
        }
    }

    /// Marks the bricks that a move by `shift` brought into the cube.
    pub fn mark_scrolled_in(&mut self, shift: I64Vec3) {
        for axis in 0..3 {
            let moved = shift[axis].clamp((-self.side).into(), self.side.into()) as i32;
            let (mut first, mut last) = (IVec3::ZERO, IVec3::splat(self.side - 1));
            if moved > 0 {
                first[axis] = self.side - moved;
            } else {
                last[axis] = -moved - 1;
            }
            self.mark(first, last);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 48, ..Config::default() })]

        #[test]
        fn exactly_the_new_and_the_touched_bricks_are_marked(
            side in prop_oneof![Just(4), Just(12), Just(64)],
            shift in prop::array::uniform3(prop_oneof![3 => -2..=2i32, 1 => -99..99i32]),
            first in prop::array::uniform3(-5..20i32),
            size in prop::array::uniform3(-1..70i32),
        ) {
            let (shift, first, last) = (IVec3::from(shift), IVec3::from(first), IVec3::from(first) + IVec3::from(size));
            let mut dirty = DirtyBricks::new(side as u32);
            dirty.clear();
            dirty.mark_scrolled_in(shift.as_i64vec3());
            dirty.mark(first, last);
            for index in 0..side * side * side {
                let brick = IVec3::new(index % side, index / side % side, index / (side * side));
                let is_new = (brick + shift).min_element() < 0 || (brick + shift).max_element() >= side;
                let marked = dirty.rows()[(index / side) as usize] >> brick.x & 1 == 1;
                assert_eq!(marked, is_new || brick.cmpge(first).all() && brick.cmple(last).all());
            }
        }
    }
}
