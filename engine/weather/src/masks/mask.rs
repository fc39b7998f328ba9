//! One height mask: its window on the world, and the triangles to draw into each tile. No Vulkan call is made here.

use std::ops::Range;

use glam::{DVec2, I64Vec2, UVec2, Vec2, Vec3Swizzles, Vec4, uvec2, uvec4, vec3};
use pluvia_assets::{Aabb, Surface};
use pluvia_shaders::masks::heights::Window;
use pluvia_shaders::masks::layout::{MASK_FAR_ROOF, MASK_GROUND, MASK_WATER, PAGE, TILE};
use pluvia_shaders::masks::rasterise::{Patch, TEXEL_MARGIN, Tile};

use super::page::{Page, Tiles};
use crate::settings::MaskSettings;
use crate::sources::{Placed, Placement, Presence};
use crate::view::Stance;

const TILES_A_SIDE: u32 = PAGE / TILE;
/// The window moves once the eye is this many pages from its centre. Over a half, it does not flip back at once.
const LEASH: f64 = 0.625;
/// A subtree of no more triangles goes to every tile that its box touches. The GPU culls them sooner than the CPU would.
const FEWEST_WORTH_CULLING: u32 = 128;

/// Neighbouring triangles of one source, and the tiles of a page that they may touch.
struct Run {
    source: u32,
    triangles: Range<u32>,
    tiles: Tiles,
}

/// What a step draws, in all masks.
#[derive(Default)]
pub struct Drawing {
    pub tiles: Vec<Tile>,
    pub patches: Vec<Patch>,
    /// Those of the page in hand.
    runs: Vec<Run>,
}

impl Drawing {
    /// Adds the patches of one tile of the page in hand, and returns how many triangles they have.
    fn add_patches(&mut self, bit: u32) -> u32 {
        let (mut count, mut last_end) = (0, None);
        for Run { source, triangles, .. } in self.runs.iter().filter(|run| u32::from(run.tiles) & bit != 0) {
            if last_end.replace((source, triangles.end)) != Some((source, triangles.start)) {
                self.patches.push(Patch { source: *source, first_triangle: triangles.start, start: count });
            }
            count += triangles.len() as u32;
        }
        count
    }
}

pub struct Mask {
    number: u32,
    /// A mask that is off holds nothing and covers nowhere, so triangles answer in its place.
    off: bool,
    /// Pages along a side.
    side: u32,
    page_size: f64,
    /// The window's lowest page, counted from the world's origin.
    first: I64Vec2,
    /// The world height that its heights are measured from.
    datum: f64,
    /// As stored.
    pub pages: Vec<Page>,
}

impl MaskSettings {
    /// The width in metres of a fine texel, in a mask that covers `area` metres.
    pub fn texel(&self, area: f32) -> f32 {
        area / (self.resolution as f32 - 2.0 * LEASH as f32 * PAGE as f32)
    }
}

impl Mask {
    pub fn new(number: u32, settings: &MaskSettings, only_water: bool) -> Self {
        let side = settings.resolution / PAGE;
        let area = if number == MASK_FAR_ROOF { settings.far_area } else { settings.area };
        let page_size = f64::from(area) / (f64::from(side) - 2.0 * LEASH);
        Self {
            number,
            off: number == MASK_FAR_ROOF || only_water && number != MASK_WATER,
            side,
            page_size,
            first: I64Vec2::splat(i64::MAX / 2),
            datum: 0.0,
            pages: vec![Page::default(); side.pow(2) as usize],
        }
    }

    /// Draws it from the next step on.
    pub fn turn_on(&mut self) {
        if std::mem::take(&mut self.off) {
            self.pages.iter_mut().for_each(|page| page.renew(page.place));
        }
    }

    /// Where a page is in the images, in pages.
    pub fn stored_at(&self, index: usize) -> UVec2 {
        uvec2(self.number % 2, self.number / 2) * self.side + uvec2(index as u32 % self.side, index as u32 / self.side)
    }

    /// A page's entry in the tables that all masks share.
    pub fn entry(&self, index: usize) -> usize {
        let at = self.stored_at(index);
        (at.y * 2 * self.side + at.x) as usize
    }

    pub fn window(&self, stance: &Stance) -> Window {
        let (start, wrap) =
            (self.stored_at(0) * PAGE, self.first.rem_euclid(I64Vec2::splat(self.side.into())).as_uvec2() * PAGE);
        Window {
            stored: uvec4(start.x, start.y, wrap.x, wrap.y),
            corner: self.corner(self.first, stance),
            texels_per_metre: (f64::from(PAGE) / self.page_size) as f32,
            texels: if self.off { 0 } else { self.side * PAGE },
        }
    }

    /// Moves the window with the eye, and marks what that and the sources' changes have put out of date.
    pub fn follow(&mut self, stance: &Stance, placement: &Placement) {
        let wanted = stance.eye.xz() / self.page_size - f64::from(self.side) / 2.0;
        let strayed = (wanted - self.first.as_dvec2()).abs().cmpgt(DVec2::splat(LEASH));
        self.first = I64Vec2::select(strayed, wanted.round().as_i64vec2(), self.first);
        let rose = std::mem::replace(&mut self.datum, stance.origin.y) != stance.origin.y;
        if strayed.any() || rose {
            let side = i64::from(self.side);
            for (index, page) in (0..).zip(&mut self.pages) {
                let place = self.first
                    + (I64Vec2::new(index % side, index / side) - self.first).rem_euclid(I64Vec2::splat(side));
                if page.place != place || rose {
                    page.renew(place);
                }
            }
        }
        for change in placement.changes() {
            let [before, after] =
                [change.before, change.after].map(|presence| presence.filter(|presence| self.holds(presence)));
            if change.displaced || before.is_some() != after.is_some() {
                before.into_iter().chain(after).for_each(|presence| self.mark(presence.bounds, stance));
            }
        }
    }

    /// Adds a page's dirty tiles to the drawing, with the triangles that may touch them.
    pub fn draw_page(
        &mut self,
        index: usize,
        stance: &Stance,
        placement: &Placement,
        frame: u64,
        drawing: &mut Drawing,
    ) {
        let corner = self.corner(self.pages[index].place, stance);
        drawing.runs.clear();
        let mut dirty = std::mem::take(&mut self.pages[index].dirty);
        for placed in placement.near(self.column(corner, dirty)).filter(|placed| self.holds(&placed.presence)) {
            self.list_runs(placed, corner, dirty, &mut drawing.runs);
        }
        let (entry, stored, texel_size) =
            (self.entry(index), self.stored_at(index) * PAGE, self.page_size as f32 / PAGE as f32);
        let page = &mut self.pages[index];
        if drawing.runs.is_empty() && (dirty == Tiles::MAX || page.drawn_since.is_none()) {
            page.drawn_since = None;
            return;
        }
        if page.drawn_since.is_none() {
            // The other tiles are empty, but the images do not say so yet.
            (page.drawn_since, dirty) = (Some(frame), Tiles::MAX);
        }
        for (bit, tile) in tiles_in(dirty) {
            let (first_patch, triangle_count) = (drawing.patches.len() as u32, drawing.add_patches(bit));
            drawing.tiles.push(Tile {
                corner: corner + (tile * TILE).as_vec2() * texel_size,
                stored: stored + tile * TILE,
                texel_size,
                first_patch,
                end_patch: drawing.patches.len() as u32,
                triangle_count,
                page: entry as u32,
                bit,
                store_fine: page.is_bound().into(),
                ..Tile::default()
            });
        }
    }

    /// Whether anything reads a page's fine texels, given the box that it rains in. Ground culling reads coarse ones, and
    /// the far roofs answer only for rain beyond the near ones.
    pub fn is_read_finely(&self, index: usize, stance: &Stance, rain_beyond: Option<Aabb>) -> bool {
        let column = || self.column(self.corner(self.pages[index].place, stance), Tiles::MAX);
        match self.number {
            MASK_GROUND => false,
            MASK_FAR_ROOF => rain_beyond.is_some_and(|rain| rain.grown(self.page_size as f32 / 2.0).overlaps(column())),
            _ => true,
        }
    }

    fn holds(&self, presence: &Presence) -> bool {
        match self.number {
            _ if self.off => false,
            MASK_FAR_ROOF => !presence.moving,
            MASK_WATER => presence.surface == Surface::Water,
            MASK_GROUND => presence.surface == Surface::Ground,
            _ => true,
        }
    }

    fn corner(&self, place: I64Vec2, stance: &Stance) -> Vec2 {
        (place.as_dvec2() * self.page_size - stance.origin.xz()).as_vec2()
    }

    fn mark(&mut self, bounds: Aabb, stance: &Stance) {
        let (corner, side) = (self.corner(self.first, stance), i64::from(self.side));
        let page = |point: Vec2| ((point - corner) / self.page_size as f32).floor().as_i64vec2();
        let near = bounds.grown(2.0 * TEXEL_MARGIN);
        let (first, last) = (page(near.min.xz()).max(I64Vec2::ZERO), page(near.max.xz()).min(I64Vec2::splat(side - 1)));
        for place in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| I64Vec2::new(x, z))) {
            let (place, stored) = (self.first + place, (self.first + place).rem_euclid(I64Vec2::splat(side)));
            self.pages[(stored.y * side + stored.x) as usize].dirty |=
                self.tiles_under(bounds, self.corner(place, stance));
        }
    }

    /// The tiles that a box may touch, of the page at `corner`.
    fn tiles_under(&self, bounds: Aabb, corner: Vec2) -> Tiles {
        let near = bounds.grown(2.0 * TEXEL_MARGIN + 2e-6 * bounds.size().max_element());
        let tile = |point: Vec2| (point - corner) * (TILES_A_SIDE as f32 / self.page_size as f32);
        let (low, high) = (tile(near.min.xz()), tile(near.max.xz()));
        let starts = Vec4::new(0.0, 1.0, 2.0, 3.0);
        let touched = |axis: usize| {
            (Vec4::splat(low[axis]).cmple(starts + 1.0) & Vec4::splat(high[axis]).cmpge(starts)).bitmask()
        };
        let (columns, rows) = (touched(0), touched(1));
        (0..TILES_A_SIDE).fold(0, |tiles, z| tiles | ((rows >> z & 1) * columns) << (z * TILES_A_SIDE)) as Tiles
    }

    /// All that is above and below some tiles of the page at `corner`.
    fn column(&self, corner: Vec2, tiles: Tiles) -> Aabb {
        let size = self.page_size as f32 / TILES_A_SIDE as f32;
        let lows = tiles_in(tiles).map(|(_, tile)| corner + tile.as_vec2() * size);
        Aabb::from_points(lows.flat_map(|low| [vec3(low.x, -1e30, low.y), vec3(low.x + size, 1e30, low.y + size)]))
            .grown(2.0 * TEXEL_MARGIN)
    }

    fn list_runs(&self, placed: &Placed, corner: Vec2, dirty: Tiles, runs: &mut Vec<Run>) {
        let Some((mesh, first_triangle)) = &placed.mesh else { return };
        let (nodes, scene_from_mesh) = (mesh.bvh().nodes(), placed.scene_from_mesh.as_affine3a());
        let (mut at, page_size) = (0, self.page_size as f32);
        while let Some(node) = nodes.get(at) {
            let bounds = node.bounds.transformed(scene_from_mesh);
            let under = self.tiles_under(bounds, corner);
            let is_in_page = bounds.min.xz().cmpge(corner).all() && bounds.max.xz().cmple(corner + page_size).all();
            let (tiles, is_in_one_tile) = (dirty & under, is_in_page && under.is_power_of_two());
            if tiles != 0 && node.count > FEWEST_WORTH_CULLING && !is_in_one_tile {
                at += 1;
                continue;
            }
            if tiles != 0 {
                let first = first_triangle + node.first;
                runs.push(Run { source: placed.id.index() as u32, triangles: first..first + node.count, tiles });
            }
            at = node.skip as usize;
        }
    }
}

/// Each tile's bit, and its place in the page.
fn tiles_in(tiles: Tiles) -> impl Iterator<Item = (u32, UVec2)> {
    (0..Tiles::BITS)
        .filter(move |tile| tiles >> tile & 1 == 1)
        .map(|tile| (1 << tile, uvec2(tile % TILES_A_SIDE, tile / TILES_A_SIDE)))
}
