//! A bit set of the aquarium's bricks that are out of date. No Vulkan call is made here.

use glam::{I64Vec3, IVec3, Vec3, Vec4};

const BITS_BELOW: [u64; 65] = {
    let (mut bits, mut count) = ([0; 65], 1);
    while count <= 64 {
        bits[count] = u64::MAX >> (64 - count);
        count += 1;
    }
    bits
};

/// The bricks `b` for which `normal · b + offset` is within `half_width` of zero.
pub struct Slab {
    pub normal: Vec3,
    pub offset: f32,
    pub half_width: f32,
}

/// One bit for each brick of a cube up to 64 bricks on a side, counted from its low corner.
pub struct DirtyBricks {
    side: i32,
    /// A row along x for each y and z.
    rows: Vec<u64>,
}

impl DirtyBricks {
    /// Starts with every brick marked.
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

    /// Marks the box of bricks from `first` to `last` inclusive, clipped to the cube.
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
        if first.cmpgt(last).any() {
            return;
        }
        // For each slab, the x at which the row at y and z enters it and leaves it.
        let crossings = slabs.each_ref().map(|slab| {
            let per_x = -1.0 / slab.normal.x.abs().max(1e-6).copysign(slab.normal.x);
            let ([_, per_y, per_z], middle) = ((slab.normal * per_x).to_array(), slab.offset * per_x);
            let reach = slab.half_width * per_x.abs();
            move |y: Vec4, z: f32| (y * per_y + (middle + per_z * z - reach), y * per_y + (middle + per_z * z + reach))
        });
        let (least, most) = (Vec4::splat(first.x as f32), Vec4::splat(last.x as f32));
        for z in first.z..last.z + 1 {
            let layer = &mut self.rows[(z * self.side) as usize..];
            let mut y = first.y as f32 + Vec4::new(0.0, 1.0, 2.0, 3.0);
            // Four rows at a time, and with no branch: this is most of what a moving source costs.
            for rows in layer[first.y as usize..=last.y as usize].chunks_mut(4) {
                let (from, to) = (crossings.iter().map(|crossing| crossing(y, z as f32)))
                    .fold((least, most), |(from, to), (enters, leaves)| (from.max(enters), to.min(leaves)));
                let [starts, ends] = [from.min(most + 1.0) + 0.499, to.max(least - 1.0) + 0.501].map(rounded);
                for (row, (start, end)) in rows.iter_mut().zip(starts.into_iter().zip(ends)) {
                    *row |= BITS_BELOW[usize::from(end)] & !BITS_BELOW[usize::from(start)];
                }
                y += 4.0;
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

/// Rounds to the nearest integers, from 0 to 255. A float near 2²³ has no bits for a fraction, so the addition rounds,
/// and much faster than `round` does on baseline x86-64.
fn rounded(values: Vec4) -> [u8; 4] {
    (values + 1.5 * 8_388_608.0).to_array().map(|sum| sum.to_bits() as u8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(48))]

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

        #[test]
        fn exactly_the_bricks_in_every_slab_are_marked(
            normals in prop::array::uniform3(prop::array::uniform3(prop_oneof![Just(0.0), -1.0..1.0f32])),
            half_width in 0.0..40.0f32,
            first in prop::array::uniform3(-5..30i32),
            size in prop::array::uniform3(-1..70i32),
        ) {
            let (first, last) = (IVec3::from(first), IVec3::from(first) + IVec3::from(size));
            let slabs = normals.map(Vec3::from).map(|normal| Slab { normal, offset: -30.0 * normal.element_sum(), half_width });
            let mut dirty = DirtyBricks::new(64);
            dirty.clear();
            dirty.mark_within(first, last, &slabs);
            for index in (0..1 << 18).step_by(7) {
                let brick = IVec3::new(index, index >> 6, index >> 12) & 63;
                let beyond = |slab: &Slab| (slab.normal.dot(brick.as_vec3()) + slab.offset).abs() - half_width;
                let beyond = slabs.iter().map(beyond).fold(f32::MIN, f32::max);
                let is_inside = beyond < 0.0 && brick.cmpge(first).all() && brick.cmple(last).all();
                let marked = dirty.rows()[index as usize / 64] >> brick.x & 1 == 1;
                assert!(marked == is_inside || beyond.abs() < 0.002, "{brick}");
            }
        }
    }
}
