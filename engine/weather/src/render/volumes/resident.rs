//! One volume's share of the stock: its two frames' bricks, and the table of its cells.

use std::sync::Arc;

use glam::IVec3;
use pluvia_assets::box_round;
use pluvia_assets::volume::Role;
use pluvia_shaders::render::volumes::bricks::BRICK_WORDS;
use pluvia_shaders::render::volumes::cells::{CELL_TEXELS, CellWindow};
use pluvia_shaders::render::volumes::expand;

use super::player::{Player, Shown};
use super::pool::{Pool, Resident};

const CELL_BYTES: usize = 8 * CELL_TEXELS.pow(3) as usize;
/// Words for each cell of a window: its place, a job, and the slots of its brick in two frames.
const TABLE_WORDS: usize = 8;
/// Set in a place, so that it is never zero.
pub const PLACED: u32 = 1 << 30;

#[derive(Default)]
pub struct ResidentVolume {
    pub residents: Vec<Resident>,
    /// As the shaders read it, but for the places.
    pub table: Vec<u32>,
    /// The first cell of its window.
    pub first: IVec3,
    pub window: CellWindow,
    /// The cells that are not empty.
    pub count: u32,
    /// Where its cells start in the atlas, and the room that it has there and in the tables.
    pub base: u32,
    pub room: (u32, usize),
    pub is_sent: bool,
    /// What the atlas was last filled from.
    pub expanded: Option<expand::Constants>,
    pub fits: bool,
}

impl ResidentVolume {
    pub fn gpu_bytes(&self) -> usize {
        let bricks: usize = self.residents.iter().flat_map(|resident| &resident.slots).map(Vec::len).sum();
        self.room.0 as usize * CELL_BYTES + 4 * self.room.1 + bricks * 4 * BRICK_WORDS as usize
    }

    pub fn is_drawn(&self) -> bool {
        self.fits && self.count > 0 && self.expanded.is_some()
    }

    /// Brings its frames and its table up to date.
    pub fn follow(&mut self, pool: &mut Pool, player: &Player, shown: &Shown) {
        let used = player.strengths.scales.to_array().map(|scale| scale > 0.0);
        let is_as_used = |resident: &Resident| {
            Role::ALL.iter().all(|&role| {
                resident.slots[role as usize].len()
                    == resident.frame.bricks(role).len() * usize::from(used[role as usize])
            })
        };
        let is_current =
            |(resident, frame): (&Resident, _)| Arc::ptr_eq(&resident.frame, frame) && is_as_used(resident);
        if self.residents.len() == 2 && self.residents.iter().zip(&shown.frames).all(is_current) {
            return;
        }
        let old = std::mem::take(&mut self.residents);
        for frame in &shown.frames {
            let resident = pool.admit(frame, used, &old.iter().chain(&self.residents).collect::<Vec<_>>());
            self.residents.push(resident);
        }
        old.into_iter().for_each(|resident| pool.release(resident));
        self.tabulate(player);
    }

    fn tabulate(&mut self, player: &Player) {
        let grids = || {
            self.residents.iter().flat_map(|resident| {
                Role::ALL.map(|role| (role, resident.frame.bricks(role), &resident.slots[role as usize]))
            })
        };
        // Temperature shows only where there is flame.
        let showing = || {
            grids()
                .filter(|grid| grid.0 != Role::Temperature)
                .flat_map(|grid| grid.1.iter().zip(grid.2).map(|brick| brick.0.0))
        };
        let [low, high] = box_round(showing().map(|at| [at; 2])).unwrap_or_default();
        let (first, size) = (low - 1, high - low + 2);
        let (entries, strides) = (size.element_product() as usize, IVec3::new(1, size.x, size.x * size.y));
        let mut table = std::mem::take(&mut self.table);
        table.clear();
        table.resize(TABLE_WORDS * entries, 0);
        for (grid, (_, bricks, slots)) in grids().enumerate() {
            for ((at, _), &slot) in bricks.iter().zip(slots).filter(|((at, _), _)| at.clamp(first, high) == *at) {
                table[2 * entries + 6 * (at - first).dot(strides) as usize + grid] = slot;
            }
        }
        // A brick's first voxels are also the last of the cells before it.
        let before =
            [0, 1, 2, 3, 4, 5, 6, 7].map(|corner| (IVec3::new(corner, corner >> 1, corner >> 2) & 1i32).dot(strides));
        showing()
            .for_each(|at| before.iter().for_each(|back| table[((at - first).dot(strides) - back) as usize] = PLACED));
        self.count = 0;
        for index in 0..entries {
            if table[index] != 0 {
                table[entries + self.count as usize] = index as u32;
                self.count += 1;
            }
        }
        let (origin, cells) = player.cells();
        (self.window.size, self.window.unit_scale) = (size.as_uvec3(), cells.as_vec3().recip());
        self.window.unit_bias = (first - origin).as_vec3() / cells.as_vec3();
        (self.table, self.first, self.is_sent) = (table, first, false);
    }
}
