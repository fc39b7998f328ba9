//! The state buffer that the wetness includes read, double-buffered. In order, its 16-byte entries hold the puddles'
//! rings, the bodies, every column's top floor, a pool of lower floors, the cells of running water and of snow, and the hulls. The pool and
//! the hulls grow with the scene.

use glam::UVec4;
use pluvia_gpu::{Buffer, Commands, Readback};
use pluvia_shaders::include::wet_inputs::{PLUVIA_BODIES, PLUVIA_BODY_ENTRIES, PLUVIA_RING_CELLS};
use pluvia_shaders::sim::surface::floor_pool::{FLOOR_STACK, FREE_FLOORS, MISSING_FLOORS, TAKEN_FLOORS};

use crate::frame::{PingPong, Result};
use pluvia_assets::CoverFile;

pub const FIRST_BODY_ENTRY: u32 = PLUVIA_RING_CELLS * PLUVIA_RING_CELLS;
pub const BODY_ENTRIES: u32 = PLUVIA_BODIES * PLUVIA_BODY_ENTRIES;
pub const FIRST_TILE_ENTRY: u32 = FIRST_BODY_ENTRY + BODY_ENTRIES;
/// The entries that are reserved for hulls at the start.
const FIRST_HULL_ROOM: usize = 16_384;
/// The greatest size of one copy.
const MOST_BYTES: u32 = 512 << 20;
/// The pool grows once less than this share of it is left.
const LOW_WATER: f64 = 0.1;

pub struct State {
    pub copies: PingPong<Buffer<UVec4>>,
    /// The floor pool's counters, followed by its stack of free floors.
    pub pool: Buffer<i32>,
    pub first_pooled: usize,
    /// How many floors the pool holds. Each takes two entries.
    pub pool_capacity: usize,
    cell_entries: usize,
    /// The pool's counters, each readback tagged with the capacity that the pool had then.
    counts: Readback<i32, usize>,
    /// Steps since the copies were made.
    age: u32,
}

impl State {
    /// `first_pooled` is the end of the map's top floors, or of all those of a `baked` one.
    pub fn new(
        commands: &mut Commands<'_>,
        first_pooled: usize,
        floors: usize,
        cell_entries: usize,
        baked: Option<&CoverFile>,
    ) -> Result<Self> {
        let (device, fixed) = (commands.device(), first_pooled + cell_entries + FIRST_HULL_ROOM);
        let pool_capacity = floors.min(most_floors(commands, fixed));
        let copy = || Buffer::new(device, "surface/state", fixed + 2 * pool_capacity);
        let (mut copies, pool) =
            (PingPong::new(copy)?, Buffer::new(device, "surface/free floors", FLOOR_STACK as usize + pool_capacity)?);
        commands.write(&pool, 0, &[0; FLOOR_STACK as usize]);
        for copy in copies.both_mut() {
            commands.fill(copy, 0);
            if let Some(file) = baked {
                commands.write(copy, first_pooled - file.entries.len(), &file.entries);
            }
        }
        Ok(Self {
            copies,
            pool,
            first_pooled,
            pool_capacity,
            cell_entries,
            counts: Readback::new("surface/floor counts"),
            age: 0,
        })
    }

    /// Writes entries to both copies.
    pub fn write(&self, commands: &mut Commands<'_>, first: usize, entries: &[UVec4]) {
        [self.copies.current(), self.copies.previous()]
            .into_iter()
            .for_each(|copy| commands.write(copy, first, entries));
    }

    /// Marks the first floors of an unused pool as taken.
    pub fn set_taken(&self, commands: &mut Commands<'_>, floors: usize) {
        commands.write(&self.pool, TAKEN_FLOORS as usize, &[floors as i32]);
    }

    pub fn first_cell(&self) -> usize {
        self.first_pooled + 2 * self.pool_capacity
    }

    pub fn first_hull(&self) -> usize {
        self.first_cell() + self.cell_entries
    }

    /// Whether either copy may not have been given the hulls and the snow yet.
    pub fn is_new(&self) -> bool {
        self.age <= 2
    }

    /// Begins a step, and grows the buffers for the hulls and for the floors that earlier steps found. Returns whether
    /// floors were left out that now fit, so that the map must be redrawn.
    pub fn reserve(&mut self, commands: &mut Commands<'_>, cell_entries: usize, hull_entries: usize) -> Result<bool> {
        let (capacity, mut needed, mut missing) = (self.pool_capacity, 0, 0);
        self.counts.receive(|counted_under, counts| {
            let count = |word: u32| if counted_under == capacity { counts[word as usize].max(0) as usize } else { 0 };
            (needed, missing) =
                (count(TAKEN_FLOORS) - count(FREE_FLOORS) + count(MISSING_FLOORS), count(MISSING_FLOORS));
        });
        let hull_room = self.copies.current().capacity() - self.first_hull();
        let hull_room = if hull_entries > hull_room { hull_entries * 3 / 2 } else { hull_room };
        let wanted = if missing > 0 || needed as f64 > (1.0 - LOW_WATER) * capacity as f64 {
            (needed * 4 / 3).max(capacity + 1)
        } else {
            capacity
        };
        let wanted = wanted.min(most_floors(commands, self.first_pooled + cell_entries + hull_room)).max(capacity);
        let entries = self.first_pooled + 2 * wanted + cell_entries + hull_room;
        self.age = self.age.saturating_add(1);
        if entries == self.copies.current().capacity() && cell_entries == self.cell_entries {
            return Ok(false);
        }

        let device = commands.device();
        for copy in self.copies.both_mut() {
            let old = std::mem::replace(copy, Buffer::new(device, "surface/state", entries)?);
            commands.fill(copy, 0);
            commands.copy(&old, copy, self.first_pooled + 2 * capacity);
        }
        let old = std::mem::replace(
            &mut self.pool,
            Buffer::new(device, "surface/free floors", FLOOR_STACK as usize + wanted)?,
        );
        commands.copy(&old, &self.pool, old.capacity());
        // Clear the count of missing floors only on a redraw: steps that have not reported yet may have added to it.
        let redraws = wanted > capacity && missing > 0;
        if redraws {
            commands.write(&self.pool, MISSING_FLOORS as usize, &[0]);
        }
        (self.pool_capacity, self.cell_entries, self.age) = (wanted, cell_entries, 1);
        Ok(redraws)
    }

    /// Requests a readback of the pool's counters.
    pub fn download(&mut self, commands: &mut Commands<'_>) {
        self.counts.request(commands, &self.pool, FLOOR_STACK as usize, self.pool_capacity);
    }
}

/// How many floors fit in the largest buffer, beside `other_entries`.
fn most_floors(commands: &Commands<'_>, other_entries: usize) -> usize {
    let limit = commands.device().capabilities().limits.max_storage_buffer_range.min(MOST_BYTES);
    (limit as usize / size_of::<UVec4>()).saturating_sub(other_entries) / 2
}
