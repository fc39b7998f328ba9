//! Sorts triangles into the tiles of a page, and lists the tiles that a step draws. No Vulkan call is made here.

use std::ops::Range;

use glam::{Affine3A, UVec2, Vec2, Vec3A, Vec3Swizzles, Vec4, uvec2, vec4};
use pluvia_assets::Aabb;
use pluvia_shaders::collision::masks::layout::{PAGE, TILE};
use pluvia_shaders::collision::masks::rasterise::{Patch, TEXEL_MARGIN, Tile};

use super::page::Tiles;
use crate::collision::sources::{self, Placed};

pub const TILES_A_SIDE: u32 = PAGE / TILE;
/// Traversal stops at a BVH subtree with no more triangles than this, which all go to every tile that its box touches.
/// The GPU culls so few faster than the CPU would.
const FEWEST_WORTH_CULLING: u32 = 128;

/// A page's square in the xz plane of scene space.
#[derive(Clone, Copy)]
pub struct Square {
    pub corner: Vec2,
    pub size: f32,
}

impl Square {
    /// The tiles that a box may touch.
    pub fn tiles_under(self, bounds: Aabb) -> Tiles {
        Overhead::new(self, Affine3A::IDENTITY, bounds).outline(bounds).tiles()
    }
}

/// A box seen from above, in tiles from a page's corner: (min x, min z, −max x, −max z).
#[derive(Clone, Copy)]
struct Outline(Vec4);

impl Outline {
    fn tiles(self) -> Tiles {
        let starts = vec4(0.0, 1.0, 2.0, 3.0);
        let touched =
            |low: f32, high: f32| (Vec4::splat(low).cmple(starts + 1.0) & Vec4::splat(high).cmple(-starts)).bitmask();
        let (columns, rows) = (touched(self.0.x, self.0.z), touched(self.0.y, self.0.w));
        (columns * (0..TILES_A_SIDE).fold(0, |firsts, z| firsts | (rows >> z & 1) << (z * TILES_A_SIDE))) as Tiles
    }

    fn is_in_page(self) -> bool {
        self.0.cmpge(vec4(0.0, 0.0, -1.0, -1.0) * TILES_A_SIDE as f32).all()
    }
}

/// Projects boxes in a mesh's frame to their [`Outline`]s.
struct Overhead {
    axes: [Vec4; 3],
    offset: Vec4,
}

impl Overhead {
    /// `whole` is the mesh's box in the scene, whose size sets the margin for rounding.
    fn new(page: Square, scene_from_mesh: Affine3A, whole: Aabb) -> Self {
        let (scale, margin) = (TILES_A_SIDE as f32 / page.size, 2.0 * TEXEL_MARGIN + 2e-6 * whole.size().max_element());
        let both_ways = |level: Vec2| Vec4::from((level, -level)) * scale;
        Self {
            axes: std::array::from_fn(|axis| both_ways(scene_from_mesh.matrix3.col(axis).xz())),
            offset: both_ways(scene_from_mesh.translation.xz() - page.corner) - margin * scale,
        }
    }

    fn outline(&self, bounds: Aabb) -> Outline {
        let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        let [x, y, z] = [0, 1, 2].map(|axis| (self.axes[axis] * min[axis]).min(self.axes[axis] * max[axis]));
        Outline(self.offset + x + y + z)
    }
}

/// The triangles that may touch one tile.
struct Bin {
    patches: Vec<Patch>,
    triangle_count: u32,
    /// The source and the triangle that would continue the last patch.
    next: Option<(u32, u32)>,
}

impl Default for Bin {
    /// Preallocates for a crowded tile, so that steps do not allocate as sources move from bin to bin.
    fn default() -> Self {
        Self { patches: Vec::with_capacity(256), triangle_count: 0, next: None }
    }
}

impl Bin {
    fn add(&mut self, source: u32, triangles: Range<u32>) {
        if self.next.replace((source, triangles.end)) != Some((source, triangles.start)) {
            self.patches.push(Patch { source, first_triangle: triangles.start, start: self.triangle_count });
        }
        self.triangle_count += triangles.end - triangles.start;
    }

    /// Moves its patches to the end of a tile's list that has `before` triangles, and returns the new triangle count.
    fn empty_into(&mut self, patches: &mut Vec<Patch>, before: u32) -> u32 {
        patches.extend(self.patches.drain(..).map(|patch| Patch { start: before + patch.start, ..patch }));
        self.next = None;
        before + std::mem::take(&mut self.triangle_count)
    }
}

/// The binned triangles of a page's still sources. With these cached, a moving source costs only its own binning.
#[derive(Clone, Default)]
pub struct StillTriangles {
    pub is_current: bool,
    patches: Vec<Patch>,
    /// Each tile's patches, and how many triangles they have.
    tiles: [(Range<usize>, u32); Tiles::BITS as usize],
}

/// The tiles that a step rasterises, in all masks, and their patches: runs of consecutive triangles of one source.
#[derive(Default)]
pub struct TileBins {
    pub tiles: Vec<Tile>,
    pub patches: Vec<Patch>,
    /// A bin for each tile of the page that is being binned.
    bins: [Bin; Tiles::BITS as usize],
}

impl TileBins {
    /// Bins a source's triangles into those of the `wanted` tiles that they may touch.
    pub fn sort(&mut self, placed: &Placed, page: Square, wanted: Tiles) {
        let (mesh, first_triangle) = match &placed.outline {
            sources::Outline::None => return,
            sources::Outline::Mesh(mesh, first_triangle) => (mesh, first_triangle),
            sources::Outline::Box(triangles) => {
                let under = each_tile(wanted & page.tiles_under(placed.presence.bounds));
                return under
                    .for_each(|tile| self.bins[tile as usize].add(placed.id.index() as u32, triangles.clone()));
            }
        };
        let overhead = Overhead::new(page, placed.scene_from_mesh.as_affine3a(), placed.presence.bounds);
        let (nodes, mut at) = (mesh.bvh().nodes(), 0);
        while let Some(node) = nodes.get(at) {
            let outline = overhead.outline(node.bounds);
            let under = outline.tiles();
            let is_in_one_tile = outline.is_in_page() & under.is_power_of_two();
            if (wanted & under != 0) & (node.count > FEWEST_WORTH_CULLING) & !is_in_one_tile {
                at += 1;
                continue;
            }
            let first = first_triangle + node.first;
            for tile in each_tile(wanted & under) {
                self.bins[tile as usize].add(placed.id.index() as u32, first..first + node.count);
            }
            at = node.skip as usize;
        }
    }

    /// Moves everything binned so far into a page's cache of still triangles.
    pub fn cache_still(&mut self, still: &mut StillTriangles) {
        still.is_current = true;
        still.patches.clear();
        for (bin, tile) in self.bins.iter_mut().zip(&mut still.tiles) {
            let first = still.patches.len();
            let triangle_count = bin.empty_into(&mut still.patches, 0);
            *tile = (first..still.patches.len(), triangle_count);
        }
    }

    /// Whether the page that is being binned has no triangles, still or moving.
    pub fn is_page_bare(&self, still: &StillTriangles) -> bool {
        still.patches.is_empty() && self.bins.iter().all(|bin| bin.patches.is_empty())
    }

    /// Lists `tiles` of the binned page for rasterising. They must include every tile that was binned into. `first`
    /// describes the page's first tile, and the others are offset from it.
    pub fn add_page(&mut self, first: Tile, tiles: Tiles, still: &StillTriangles) {
        for tile in each_tile(tiles) {
            let (first_patch, (range, still_count)) = (self.patches.len() as u32, &still.tiles[tile as usize]);
            self.patches.extend_from_slice(&still.patches[range.clone()]);
            let triangle_count = self.bins[tile as usize].empty_into(&mut self.patches, *still_count);
            self.tiles.push(Tile {
                corner: first.corner + (place_of(tile) * TILE).as_vec2() * first.texel_size,
                stored: first.stored + place_of(tile) * TILE,
                first_patch,
                end_patch: self.patches.len() as u32,
                triangle_count,
                bit: 1 << tile,
                ..first
            });
        }
    }
}

/// The index of each tile in the set.
pub fn each_tile(mut tiles: Tiles) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let tile = std::num::NonZero::new(tiles)?.trailing_zeros();
        tiles &= tiles - 1;
        Some(tile)
    })
}

/// Where a tile is in its page.
pub fn place_of(tile: u32) -> UVec2 {
    uvec2(tile % TILES_A_SIDE, tile / TILES_A_SIDE)
}
