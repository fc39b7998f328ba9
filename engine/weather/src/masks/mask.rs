//! One height mask: its window on the world, and the triangles to draw into each tile. No Vulkan call is made here.

use glam::{DVec2, I64Vec2, UVec2, Vec2, Vec3Swizzles, uvec2, uvec4, vec3};
use pluvia_assets::{Aabb, Surface};
use pluvia_shaders::masks::heights::Window;
use pluvia_shaders::masks::layout::{MASK_FAR_ROOF, MASK_GROUND, MASK_WATER, PAGE, TILE};
use pluvia_shaders::masks::rasterise::{PATCH, Patch, TEXEL_MARGIN, Tile};

use super::page::{Page, Tiles};
use crate::settings::MaskSettings;
use crate::sources::{Placed, Placement, Presence};
use crate::view::Stance;

const TILES_A_SIDE: u32 = PAGE / TILE;
/// The window moves once the eye is this many pages from its centre. Over a half, it does not flip back at once.
const LEASH: f64 = 0.625;

/// What a step draws, in all masks.
#[derive(Default)]
pub struct Drawing {
    pub tiles: Vec<Tile>,
    pub patches: Vec<Patch>,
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
            off: only_water && number != MASK_WATER,
            side,
            page_size,
            first: I64Vec2::splat(i64::MAX / 2),
            pages: vec![Page::default(); side.pow(2) as usize],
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
        if strayed.any() || placement.changes().is_none() {
            let side = i64::from(self.side);
            for (index, page) in (0..).zip(&mut self.pages) {
                let place = self.first
                    + (I64Vec2::new(index % side, index / side) - self.first).rem_euclid(I64Vec2::splat(side));
                if page.place != place || placement.changes().is_none() {
                    page.renew(place);
                }
            }
        }
        for change in placement.changes().unwrap_or_default() {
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
        let (corner, first_patch) = (self.corner(self.pages[index].place, stance), drawing.patches.len());
        let mut dirty = std::mem::take(&mut self.pages[index].dirty);
        for placed in placement.near(self.column(corner, dirty)).filter(|placed| self.holds(&placed.presence)) {
            self.list_patches(placed, corner, dirty, &mut drawing.patches);
        }
        let (entry, stored, texel_size) =
            (self.entry(index), self.stored_at(index) * PAGE, self.page_size as f32 / PAGE as f32);
        let page = &mut self.pages[index];
        if drawing.patches.len() == first_patch && (dirty == Tiles::MAX || page.drawn_since.is_none()) {
            page.drawn_since = None;
            return;
        }
        if page.drawn_since.is_none() {
            // The other tiles are empty, but the images do not say so yet.
            (page.drawn_since, dirty) = (Some(frame), Tiles::MAX);
        }
        drawing.tiles.extend(tiles_in(dirty).map(|(bit, tile)| Tile {
            corner: corner + (tile * TILE).as_vec2() * texel_size,
            stored: stored + tile * TILE,
            texel_size,
            first_patch: first_patch as u32,
            end_patch: drawing.patches.len() as u32,
            page: entry as u32,
            bit,
            store_fine: page.is_bound().into(),
        }));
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
        let tile = |point: Vec2| (point - corner) * TILES_A_SIDE as f32 / self.page_size as f32;
        let (low, high) = (tile(near.min.xz()), tile(near.max.xz()));
        let touches = |axis: usize, tile: u32| low[axis] <= (tile + 1) as f32 && high[axis] >= tile as f32;
        let row = (0..TILES_A_SIDE).filter(|&x| touches(0, x)).fold(0, |row, x| row | 1 << x);
        (0..TILES_A_SIDE).filter(|&z| touches(1, z)).fold(0, |tiles, z| tiles | row << (z * TILES_A_SIDE))
    }

    /// All that is above and below some tiles of the page at `corner`.
    fn column(&self, corner: Vec2, tiles: Tiles) -> Aabb {
        let size = self.page_size as f32 / TILES_A_SIDE as f32;
        let lows = tiles_in(tiles).map(|(_, tile)| corner + tile.as_vec2() * size);
        Aabb::from_points(lows.flat_map(|low| [vec3(low.x, -1e30, low.y), vec3(low.x + size, 1e30, low.y + size)]))
            .grown(2.0 * TEXEL_MARGIN)
    }

    fn list_patches(&self, placed: &Placed, corner: Vec2, dirty: Tiles, patches: &mut Vec<Patch>) {
        let Some((mesh, first_triangle)) = &placed.mesh else { return };
        let (nodes, scene_from_mesh) = (mesh.bvh().nodes(), placed.scene_from_mesh.as_affine3a());
        let mut at = 0;
        while let Some(node) = nodes.get(at) {
            let tiles = dirty & self.tiles_under(node.bounds.transformed(scene_from_mesh), corner);
            if tiles != 0 && node.count > PATCH {
                at += 1;
                continue;
            }
            if tiles != 0 {
                let source = placed.id.index() as u32;
                patches.push(Patch {
                    source,
                    first_triangle: first_triangle + node.first,
                    triangle_count: node.count,
                    tiles: tiles.into(),
                });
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
