//! Where the wind's grid is, and which of its bricks a step surveys. No Vulkan call is made here.

use std::collections::VecDeque;

use glam::{DVec3, I64Vec3, UVec3, UVec4, Vec3Swizzles};
use pluvia_shaders::sim::wind::grid::{WIND_BRICK, WindGrid};
use pluvia_shaders::sim::wind::survey::{BRICK_BUILT_ON, BRICK_FRESH};

use crate::frame::settings::WindSettings;
use crate::frame::{ScrollWindow, Viewpoint};

/// The most bricks that a step surveys again for changes in the scene. Those that scroll in are all surveyed.
const BUDGET: usize = 256;
/// The view may stray this many bricks from the grid's centre.
const LEASH: f64 = 0.6;
/// The grid's centre is over the eye, since most of what is under that is ground: by this share of the bricks that it has
/// beyond the two at the eye.
const RISE: f64 = 0.25;
/// Cells are a little off centre, so that walls at round coordinates do not pass through their centres.
const CENTRE: DVec3 = DVec3::new(0.523, 0.531, 0.537);

pub struct Bricks {
    level: ScrollWindow<2>,
    upright: ScrollWindow<1>,
    /// The world height that roofs are measured from.
    datum: Option<f64>,
    /// For each slot, the flags with which its brick is waiting in `queue`.
    due: Vec<Option<u32>>,
    /// Slots, the one that has waited longest first.
    queue: VecDeque<usize>,
    /// This step's bricks: their places in the grid, and their flags.
    pub surveyed: Vec<UVec4>,
}

impl Bricks {
    pub fn new(&WindSettings { cell_size, resolution, .. }: &WindSettings) -> Self {
        let (side, size) = (resolution / WIND_BRICK, f64::from(cell_size) * f64::from(WIND_BRICK));
        Self {
            level: ScrollWindow::new(side, size),
            upright: ScrollWindow::new(side / 2, size),
            datum: None,
            due: vec![None; (side.pow(3) / 2) as usize],
            queue: VecDeque::new(),
            surveyed: vec![],
        }
    }

    /// Cells along each axis.
    pub fn size(&self) -> UVec3 {
        self.counts().as_uvec3() * WIND_BRICK
    }

    /// Scrolls with the eye, and starts this step's list with the bricks that scroll in. Returns their share of all.
    pub fn follow(&mut self, eye: DVec3) -> f32 {
        let (old, counts) = (self.first(), self.counts());
        let height = eye.y + RISE * (self.upright.side - 2) as f64 * self.upright.cell_size;
        self.datum.get_or_insert(eye.y);
        self.surveyed.clear();
        if self.level.follow(eye.xz().into(), LEASH) | self.upright.follow([height], LEASH) {
            let shift = self.first().saturating_sub(old).clamp(-counts, counts);
            let is_fresh = |place: &I64Vec3| (place + shift).rem_euclid(counts) != place + shift;
            let fresh = places(I64Vec3::ZERO, counts - 1).filter(is_fresh);
            self.surveyed.extend(fresh.map(|place| place.as_uvec3().extend(BRICK_FRESH)));
        }
        self.surveyed.len() as f32 / self.due.len() as f32
    }

    /// Has the bricks surveyed whose links or roofs a source in this box of the world may cut.
    pub fn mark(&mut self, low: DVec3, high: DVec3, is_arrival: bool) {
        let (first, last, size) = (self.first(), self.first() + self.counts() - 1, self.level.cell_size);
        let low = (low / size - 1.0 / f64::from(WIND_BRICK)).floor().as_i64vec3();
        // A roof above the grid is found by the top bricks. One that appears may close a room anywhere beneath it.
        let low = low.with_y(if is_arrival { first.y } else { low.y.min(last.y) });
        for brick in places(low.max(first), (high / size).floor().as_i64vec3().min(last)) {
            let stored = brick.rem_euclid(self.counts());
            let slot = ((stored.z * self.upright.side + stored.y) * self.level.side + stored.x) as usize;
            self.queue.extend(self.due[slot].is_none().then_some(slot));
            *self.due[slot].get_or_insert(0) |= if is_arrival { BRICK_BUILT_ON } else { 0 };
        }
    }

    /// Ends this step's list with the marked bricks that have waited longest.
    pub fn list_marked(&mut self) {
        let (first, counts, fresh) = (self.first(), self.counts(), self.surveyed.len());
        let mut listed = 0;
        while let Some(slot) = self.queue.pop_front_if(|_| listed < BUDGET) {
            let (flags, slot) = (self.due[slot].take().unwrap_or_default(), slot as i64);
            let stored = I64Vec3::new(slot, slot / counts.x, slot / (counts.x * counts.y));
            let place = (stored - first).rem_euclid(counts).as_uvec3();
            let in_order = |brick: &UVec4| (brick.z, brick.y, brick.x);
            if self.surveyed[..fresh].binary_search_by_key(&(place.z, place.y, place.x), in_order).is_err() {
                self.surveyed.push(place.extend(flags));
                listed += 1;
            }
        }
    }

    pub fn for_shaders(&self, viewpoint: &Viewpoint) -> WindGrid {
        let cell_size = self.level.cell_size / f64::from(WIND_BRICK);
        WindGrid {
            corner: viewpoint.in_scene(self.first().as_dvec3() * self.level.cell_size + CENTRE * cell_size),
            cell_size: cell_size as f32,
            size: self.size(),
            lift: (viewpoint.origin.y - self.datum.unwrap_or_default()) as f32,
            wrap: self.first().rem_euclid(self.counts()).as_uvec3() * WIND_BRICK,
            ..WindGrid::default()
        }
    }

    fn first(&self) -> I64Vec3 {
        I64Vec3::new(self.level.first[0], self.upright.first[0], self.level.first[1])
    }

    fn counts(&self) -> I64Vec3 {
        I64Vec3::new(self.level.side, self.upright.side, self.level.side)
    }
}

/// Every place from `low` to `high`, with x fastest.
fn places(low: I64Vec3, high: I64Vec3) -> impl Iterator<Item = I64Vec3> {
    let row = move |y, z| (low.x..=high.x).map(move |x| I64Vec3::new(x, y, z));
    (low.z..=high.z).flat_map(move |z| (low.y..=high.y).flat_map(move |y| row(y, z)))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_brick_is_surveyed_once_as_it_scrolls_in(walk in prop::collection::vec(prop::array::uniform3(-12.0..12.0f64), 1..8)) {
            let settings = WindSettings { resolution: 16, ..WindSettings::default() };
            let (mut bricks, mut eye, mut held) = (Bricks::new(&settings), DVec3::splat(-1e6), HashSet::new());
            for stride in walk {
                eye += DVec3::from(stride);
                bricks.follow(eye);
                bricks.mark(eye - 5.0, eye + 5.0, false);
                bricks.list_marked();
                let all: HashSet<_> = places(bricks.first(), bricks.first() + bricks.counts() - 1).collect();
                let brick = |listed: &UVec4| bricks.first() + listed.truncate().as_i64vec3();
                let fresh = bricks.surveyed.iter().filter(|listed| listed.w == BRICK_FRESH);
                prop_assert_eq!(fresh.map(brick).collect::<HashSet<_>>(), &all - &held);
                prop_assert_eq!(bricks.surveyed.iter().map(brick).collect::<HashSet<_>>().len(), bricks.surveyed.len());
                held = all;
            }
        }
    }
}
