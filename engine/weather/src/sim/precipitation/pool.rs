//! One kind of particle's memory and counts.

use pluvia_gpu::{Buffer, Device};
use pluvia_shaders::rain::particle::Particle;
use pluvia_shaders::rain::pool;
use pluvia_shaders::rain::tally::Tally;

use crate::Result;

/// Step N writes half N % 2 and only reads the other, which the main queue may be drawing.
pub struct Pool {
    pub halves: [Buffer<Particle>; 2],
    pub tally: Buffer<Tally>,
    /// How many particles the latest step may keep.
    pub capacity: u32,
}

impl Pool {
    pub fn new(device: &Device, name: &'static str) -> Result<Self> {
        let halves = [Buffer::new(device, name, 0)?, Buffer::new(device, name, 0)?];
        Ok(Self { halves, tally: Buffer::new(device, "rain/tally", 1)?, capacity: 0 })
    }

    /// Makes room in the half that is about to be written. The other follows a step later, so nothing is copied.
    pub fn reserve(&mut self, half: usize, capacity: u32) -> Result<()> {
        self.capacity = capacity;
        self.halves[half].reserve(capacity as usize)?;
        Ok(())
    }

    pub fn is_used(&self) -> bool {
        self.capacity > 0
    }

    pub fn writing(&self, half: usize) -> pool::Resources<'_> {
        pool::Resources { old_particles: &self.halves[1 - half], particles: &self.halves[half], tally: &self.tally }
    }
}
