//! One species' memory and counts.

use pluvia_gpu::{Buffer, Device};
use pluvia_shaders::sim::precipitation::particle::Particle;
use pluvia_shaders::sim::precipitation::pool;
use pluvia_shaders::sim::precipitation::tally::Tally;

use crate::frame::{PingPong, Result};

/// A double-buffered particle pool. A step reads one half, which the main queue may be drawing, and appends the
/// survivors to the other.
pub struct Pool {
    pub halves: PingPong<Buffer<Particle>>,
    pub tally: Buffer<Tally>,
    /// How many particles the latest step may keep.
    pub capacity: u32,
    /// The latest step in which its species was turned on.
    pub last_enabled: u64,
}

impl Pool {
    pub fn new(device: &Device, name: &'static str) -> Result<Self> {
        let halves = PingPong::new(|| Buffer::new(device, name, 0))?;
        Ok(Self { halves, tally: Buffer::new(device, "precipitation/tally", 1)?, capacity: 0, last_enabled: 0 })
    }

    /// Begins a step, and resizes the half that it writes. The other is resized a step later, so nothing is copied.
    pub fn swap(&mut self, capacity: u32) -> Result<()> {
        self.capacity = capacity;
        self.halves.swap().reserve(capacity as usize)?;
        Ok(())
    }

    /// Frees both halves, which hold no particle.
    pub fn release(&mut self, device: &Device, name: &'static str) -> Result<()> {
        (self.halves, self.capacity) = (PingPong::new(|| Buffer::new(device, name, 0))?, 0);
        Ok(())
    }

    pub fn is_used(&self) -> bool {
        self.capacity > 0
    }

    pub fn resources(&self) -> pool::Resources<'_> {
        pool::Resources { old_particles: self.halves.previous(), particles: self.halves.current(), tally: &self.tally }
    }
}
