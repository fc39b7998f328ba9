//! One square of the cover map, which follows the view with toroidal addressing, and which of its tiles are out of
//! date. No Vulkan call is made here.

use glam::{DVec2, I64Vec2, UVec2, Vec3Swizzles};
use pluvia_shaders::include::wet_inputs::{PLUVIA_TILE, PLUVIA_TILE_ENTRIES, PluviaWindow};
use pluvia_shaders::sim::surface::tiles::Job;
use serde::{Deserialize, Serialize};

use crate::frame::{ScrollWindow, Viewpoint};

/// Shading a point reads columns up to this many columns away.
const MARGIN_COLUMNS: f64 = 3.0;
/// The outer share of its reach over which a window fades: into the next window, and for the last into open ground.
const FADES: [f32; 2] = [0.2, 0.05];

/// Why a tile must be drawn, the most urgent first. `Moved` and `Wind` hold the step since which it has waited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    /// It has just scrolled in.
    Fresh,
    /// It may lack floors: there is now room for more, or it comes from a saved state.
    Short,
    /// A source has appeared over it, close to the view.
    Arrived,
    Moved(u64),
    Wind(u64),
    Never,
}

pub struct Window {
    /// The window's cells are tiles.
    pub tiles: ScrollWindow<2>,
    /// Metres between columns.
    pub spacing: f64,
    /// How many tiles the view may stray from the centre.
    leash: f64,
    /// Where its tiles start in the state.
    first_entry: u32,
    /// For each tile, in the order of the window's slots.
    due: Vec<Due>,
    /// Whether no tile is due, which spares a search.
    is_current: bool,
}

/// What a saved state holds of a window, besides its contents.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedWindow {
    /// Tiles along a side.
    tiles: i64,
    spacing: f64,
    first_tile: [i64; 2],
    /// The slots of the tiles that had not been drawn yet.
    undrawn: Vec<usize>,
}

impl SavedWindow {
    pub fn is_sound(&self) -> bool {
        I64Vec2::from(self.first_tile).as_dvec2().abs().max_element() < 1e15 && (1..=4096).contains(&self.tiles)
    }

    pub fn has_grid_of(&self, window: &Window) -> bool {
        (self.tiles, self.spacing) == (window.tiles.side, window.spacing)
    }

    pub fn columns(&self) -> usize {
        (self.tiles as usize * PLUVIA_TILE as usize).pow(2)
    }
}

impl Window {
    pub fn new(distance: f32, resolution: u32, first_entry: u32) -> Self {
        Self::unplaced(f64::from(distance) / f64::from(resolution), resolution, first_entry)
    }

    /// A window whose tiles all scroll in when it first follows the eye.
    pub fn unplaced(spacing: f64, resolution: u32, first_entry: u32) -> Self {
        Self::fixed(spacing, resolution, I64Vec2::splat(i64::MAX / 2), first_entry)
    }

    /// A window at a given place. A baked map's is never scrolled or drawn.
    pub fn fixed(spacing: f64, resolution: u32, first: I64Vec2, first_entry: u32) -> Self {
        let side = resolution / PLUVIA_TILE;
        Self {
            tiles: ScrollWindow { first: first.into(), ..ScrollWindow::new(side, spacing * f64::from(PLUVIA_TILE)) },
            spacing,
            leash: 0.0,
            first_entry,
            due: vec![Due::Never; side.pow(2) as usize],
            is_current: true,
        }
    }

    pub fn entries(&self) -> std::ops::Range<u32> {
        self.first_entry..self.first_entry + self.due.len() as u32 * PLUVIA_TILE_ENTRIES
    }

    /// Scrolls with the eye, and marks the tiles that scroll in as fresh.
    pub fn follow(&mut self, eye: DVec2, update_step: f32) {
        self.leash = (f64::from(update_step) / self.tiles.cell_size).min(self.tiles.side as f64 / 8.0).max(0.6);
        let old = self.tiles;
        if self.tiles.follow(eye.into(), self.leash) {
            for index in (0..self.due.len()).filter(|&index| !old.contains(self.tiles.cell_in(index))) {
                (self.due[index], self.is_current) = (Due::Fresh, false);
            }
        }
    }

    /// Marks the tiles under a rectangle of the world.
    pub fn mark(&mut self, low: DVec2, high: DVec2, due: Due) {
        for index in self.tiles.cells_under(low, high).map(|place| self.tiles.slot_of(place)) {
            (self.due[index], self.is_current) = (self.due[index].min(due), false);
        }
    }

    pub fn mark_all(&mut self, due: Due) {
        self.due.iter_mut().for_each(|tile| *tile = due.min(*tile));
        self.is_current = false;
    }

    /// Whether it holds a tile, and has drawn it since it scrolled in.
    pub fn has_drawn(&self, place: I64Vec2) -> bool {
        self.tiles.contains(place) && self.due[self.tiles.slot_of(place)] != Due::Fresh
    }

    pub fn saved(&self) -> SavedWindow {
        let undrawn = self.due().filter(|&(_, due)| due == Due::Fresh).map(|(index, _)| index).collect();
        SavedWindow { tiles: self.tiles.side, spacing: self.spacing, first_tile: self.tiles.first, undrawn }
    }

    /// Puts it where a saved window was. The tiles that were drawn there are to be checked, keeping their water.
    pub fn restore(&mut self, SavedWindow { first_tile, undrawn, .. }: &SavedWindow) {
        self.tiles.first = *first_tile;
        self.mark_all(Due::Short);
        undrawn.iter().for_each(|&index| self.due.get_mut(index).into_iter().for_each(|due| *due = Due::Fresh));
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

    pub fn mark_all_drawn(&mut self) {
        self.mark_drawn(0..if self.is_current { 0 } else { self.due.len() });
    }

    /// Whether this window has history from earlier steps for the whole of `other`'s tile `index`.
    pub fn remembers(&self, other: &Self, index: usize) -> bool {
        [0.0, 1.0].into_iter().flat_map(|x| [DVec2::new(x, 0.0), DVec2::new(x, 1.0)]).all(|corner| {
            let point = (other.tiles.cell_in(index).as_dvec2() + corner) * other.tiles.cell_size;
            self.has_drawn(self.tiles.cell_at(point))
        })
    }

    /// How many tiles a tile is from a point, along the axis on which that is more.
    pub fn ring(&self, index: usize, point: DVec2) -> u32 {
        (self.tiles.cell_in(index) - self.tiles.cell_at(point)).abs().max_element() as u32
    }

    /// Metres from the eye to which the window can be used, once it is all drawn.
    pub fn reach(&self) -> f32 {
        ((self.tiles.side as f64 / 2.0 - self.leash) * self.tiles.cell_size - MARGIN_COLUMNS * self.spacing) as f32
    }

    /// The same, short of any tile that has scrolled in and is yet to be drawn.
    pub fn drawn_reach(&self, eye: DVec2) -> f32 {
        let size = self.tiles.cell_size;
        let gap = |(index, _)| ((self.tiles.cell_in(index).as_dvec2() + 0.5) * size - eye).abs().max_element();
        let nearest = self.due().filter(|&(_, due)| due == Due::Fresh).map(gap).fold(f64::INFINITY, f64::min);
        self.reach().min((nearest - size / 2.0 - MARGIN_COLUMNS * self.spacing).max(0.0) as f32)
    }

    pub fn job(&self, index: usize, viewpoint: &Viewpoint) -> Job {
        let place = self.tiles.cell_in(index);
        Job {
            corner: self.tiles.corner(place, viewpoint.origin.xz()),
            place: place.as_uvec2(),
            spacing: self.spacing as f32,
            first: self.first_entry + index as u32 * PLUVIA_TILE_ENTRIES,
            ..Job::default()
        }
    }

    pub fn for_shaders(&self, viewpoint: &Viewpoint, is_last: bool) -> PluviaWindow {
        let (corner, half) =
            (self.tiles.corner(self.tiles.first_cell(), viewpoint.origin.xz()), self.tiles.side as f64 / 2.0);
        let reach = self.drawn_reach(viewpoint.eye.xz());
        let (centre, fade) = if self.leash > 0.0 {
            (viewpoint.in_scene(viewpoint.eye).xz(), (FADES[usize::from(is_last)] * reach).max(1e-3))
        } else {
            (corner + (half * self.tiles.cell_size) as f32, self.spacing as f32)
        };
        PluviaWindow {
            corner,
            columns_per_metre: self.spacing.recip() as f32,
            side: self.tiles.side as u32 * PLUVIA_TILE,
            wrap: UVec2::from(self.tiles.wrap()) * PLUVIA_TILE,
            first: self.first_entry,
            reach,
            centre: centre.extend(0.0).xzy(),
            fade,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn exactly_the_tiles_that_change_place_are_fresh(walk in prop::collection::vec(prop::array::uniform2(-9.0..9.0f64), 1..12)) {
            let (mut window, mut eye) = (Window::new(12.0, 48, 0), DVec2::splat(1e6));
            window.follow(eye, 1.0);
            for stride in walk {
                let before: Vec<_> = (0..window.due.len()).map(|index| window.tiles.cell_in(index)).collect();
                window.due.fill(Due::Never);
                eye += DVec2::from(stride);
                window.follow(eye, 1.0);
                for (index, place) in before.into_iter().enumerate() {
                    prop_assert_eq!(window.due[index] == Due::Fresh, window.tiles.cell_in(index) != place);
                }
                window.due.fill(Due::Never);
                let viewpoint = Viewpoint { origin: eye.extend(0.0).xzy(), eye: eye.extend(0.0).xzy(), direction: glam::Vec3::X };
                let seen = window.for_shaders(&viewpoint, false);
                prop_assert!(seen.corner.max_element() < -seen.reach && seen.corner.min_element() + 12.0 > seen.reach);
            }
        }
    }
}
