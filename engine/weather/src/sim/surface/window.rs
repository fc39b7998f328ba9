//! A square of the cover map that follows the view with wrap-around, and which of its tiles are out of date. No Vulkan
//! call is made here.

use glam::{DVec2, I64Vec2, Vec2, Vec3Swizzles};
use pluvia_shaders::include::wet_inputs::{PLUVIA_TILE, PLUVIA_TILE_ENTRIES, PluviaWindow};
use pluvia_shaders::wet::tiles::Job;

use crate::view::Stance;

/// A surface reads columns this far from it.
const MARGIN_COLUMNS: f64 = 3.0;
/// A window fades into the next over this outer share of its reach, and the last into open ground over the second.
const FADES: [f32; 2] = [0.2, 0.05];

/// Why a tile is to be drawn, the most pressing first. Each holds the step since which it has waited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    Fresh,
    /// It may lack floors, for which there is now room.
    Short,
    Moved(u64),
    Wind(u64),
    Never,
}

pub struct Window {
    /// Tiles along a side.
    side: i64,
    /// Metres between columns.
    pub spacing: f64,
    /// How many tiles the view may stray from the centre.
    leash: f64,
    /// The lowest tile, counted from the world's origin.
    pub first: I64Vec2,
    /// Where its tiles start in the state.
    first_entry: u32,
    /// As stored.
    due: Vec<Due>,
    /// Whether no tile is due, which spares a search.
    is_current: bool,
}

impl Window {
    pub fn new(distance: f32, resolution: u32, first_entry: u32) -> Self {
        Self::fixed(f64::from(distance) / f64::from(resolution), resolution, I64Vec2::splat(i64::MAX / 2), first_entry)
    }

    /// One that is never followed or drawn.
    pub fn fixed(spacing: f64, resolution: u32, first: I64Vec2, first_entry: u32) -> Self {
        let side = i64::from(resolution / PLUVIA_TILE);
        Self {
            side,
            spacing,
            leash: 0.0,
            first,
            first_entry,
            due: vec![Due::Never; side.pow(2) as usize],
            is_current: true,
        }
    }

    pub fn entries(&self) -> std::ops::Range<u32> {
        self.first_entry..self.first_entry + self.due.len() as u32 * PLUVIA_TILE_ENTRIES
    }

    /// Moves with the eye. Tiles that stand for a new place are fresh.
    pub fn follow(&mut self, eye: DVec2, update_step: f32) {
        // Over a half, the window does not flip back at once.
        self.leash = (f64::from(update_step) / self.tile_size()).min(self.side as f64 / 8.0).max(0.6);
        let (wanted, old) = (eye / self.tile_size() - self.side as f64 / 2.0, self.first);
        let strayed = (wanted - old.as_dvec2()).abs().cmpgt(DVec2::splat(self.leash));
        self.first = I64Vec2::select(strayed, wanted.round().as_i64vec2(), old);
        for index in (0..self.due.len()).take(if self.first == old { 0 } else { usize::MAX }) {
            let within = self.place(index) - old;
            if within.min_element() < 0 || within.max_element() >= self.side {
                (self.due[index], self.is_current) = (Due::Fresh, false);
            }
        }
    }

    /// Marks the tiles under a rectangle of the world.
    pub fn mark(&mut self, low: DVec2, high: DVec2, due: Due) {
        let tile = |point: DVec2| (point / self.tile_size()).floor().as_i64vec2();
        let (first, last) = (tile(low).max(self.first), tile(high).min(self.first + self.side - 1));
        for place in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| I64Vec2::new(x, z))) {
            let index = self.index(place);
            (self.due[index], self.is_current) = (self.due[index].min(due), false);
        }
    }

    pub fn mark_all(&mut self, due: Due) {
        self.due.iter_mut().for_each(|tile| *tile = due.min(*tile));
        self.is_current = false;
    }

    /// The tiles that are out of date, and why.
    pub fn due(&self) -> impl Iterator<Item = (usize, Due)> {
        let tiles = self.due.iter().copied().enumerate().take(if self.is_current { 0 } else { usize::MAX });
        tiles.filter(|&(_, due)| due != Due::Never)
    }

    pub fn mark_drawn(&mut self, tiles: impl Iterator<Item = usize>) {
        tiles.for_each(|index| self.due[index] = Due::Never);
        self.is_current = self.is_current || self.due.iter().all(|&due| due == Due::Never);
    }

    /// Whether the step before left a tile for all of another window's tile.
    pub fn remembers(&self, other: &Self, index: usize) -> bool {
        [0.0, 1.0].into_iter().flat_map(|x| [DVec2::new(x, 0.0), DVec2::new(x, 1.0)]).all(|corner| {
            let point = (other.place(index).as_dvec2() + corner) * other.tile_size();
            let place = (point / self.tile_size()).floor().as_i64vec2();
            let within = place - self.first;
            within.min_element() >= 0 && within.max_element() < self.side && self.due[self.index(place)] != Due::Fresh
        })
    }

    /// Metres from a tile's middle to a point.
    pub fn distance(&self, index: usize, point: DVec2) -> f64 {
        ((self.place(index).as_dvec2() + 0.5) * self.tile_size()).distance(point)
    }

    pub fn job(&self, index: usize, stance: &Stance) -> Job {
        let place = self.place(index);
        Job {
            corner: self.corner(place, stance),
            place: place.as_uvec2(),
            spacing: self.spacing as f32,
            first: self.first_entry + index as u32 * PLUVIA_TILE_ENTRIES,
            ..Job::default()
        }
    }

    pub fn for_shaders(&self, stance: &Stance, is_last: bool) -> PluviaWindow {
        let (corner, half) = (self.corner(self.first, stance), self.side as f64 / 2.0);
        let reach = ((half - self.leash) * self.tile_size() - MARGIN_COLUMNS * self.spacing) as f32;
        let (centre, fade) = if self.leash > 0.0 {
            (stance.in_scene(stance.eye).xz(), FADES[usize::from(is_last)] * reach)
        } else {
            (corner + (half * self.tile_size()) as f32, self.spacing as f32)
        };
        PluviaWindow {
            corner,
            columns_per_metre: self.spacing.recip() as f32,
            side: self.side as u32 * PLUVIA_TILE,
            wrap: self.first.rem_euclid(I64Vec2::splat(self.side)).as_uvec2() * PLUVIA_TILE,
            first: self.first_entry,
            reach,
            centre: centre.extend(0.0).xzy(),
            fade,
        }
    }

    fn tile_size(&self) -> f64 {
        self.spacing * f64::from(PLUVIA_TILE)
    }

    fn corner(&self, place: I64Vec2, stance: &Stance) -> Vec2 {
        (place.as_dvec2() * self.tile_size() - stance.origin.xz()).as_vec2()
    }

    fn index(&self, place: I64Vec2) -> usize {
        let stored = place.rem_euclid(I64Vec2::splat(self.side));
        (stored.y * self.side + stored.x) as usize
    }

    fn place(&self, index: usize) -> I64Vec2 {
        let stored = I64Vec2::new(index as i64 % self.side, index as i64 / self.side);
        self.first + (stored - self.first).rem_euclid(I64Vec2::splat(self.side))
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
        fn exactly_the_tiles_that_change_place_are_fresh(walk in prop::collection::vec(prop::array::uniform2(-9.0..9.0f64), 1..12)) {
            let (mut window, mut eye) = (Window::new(12.0, 48, 0), DVec2::splat(1e6));
            window.follow(eye, 1.0);
            for stride in walk {
                let before: Vec<_> = (0..window.due.len()).map(|index| window.place(index)).collect();
                window.due.fill(Due::Never);
                eye += DVec2::from(stride);
                window.follow(eye, 1.0);
                for (index, place) in before.into_iter().enumerate() {
                    prop_assert_eq!(window.due[index] == Due::Fresh, window.place(index) != place);
                }
                let stance = Stance { origin: eye.extend(0.0).xzy(), eye: eye.extend(0.0).xzy(), direction: glam::Vec3::X };
                let seen = window.for_shaders(&stance, false);
                prop_assert!(seen.corner.max_element() < -seen.reach && seen.corner.min_element() + 12.0 > seen.reach);
            }
        }
    }
}
