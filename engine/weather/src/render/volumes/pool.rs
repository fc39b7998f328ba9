//! The pool of voxel bricks on the GPU. A brick that two frames share is uploaded once.

use std::sync::Arc;

use pluvia_assets::Brick;
use pluvia_assets::volume::{Frame, Role};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::render::volumes::bricks::{BRICK_WORDS, ROW};
use pluvia_shaders::render::volumes::place;

use crate::frame::Result;

/// A frame, and the slot of each brick of the grids that are used.
pub struct PooledFrame {
    pub frame: Arc<Frame>,
    pub slots: [Vec<u32>; 3],
}

pub struct Pool {
    pub bricks: Buffer<u32>,
    sent: Buffer<u32>,
    /// Each slot's reference count. Slot zero is reserved, and means no brick.
    reference_counts: Vec<u8>,
    free: Vec<u32>,
    /// The bricks that are yet to be uploaded, each preceded by its slot.
    due: Vec<u32>,
}

impl Pool {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            bricks: Buffer::new(device, "volumes/bricks", 0)?,
            sent: Buffer::new(device, "volumes/sent bricks", 0)?,
            reference_counts: vec![1],
            free: vec![],
            due: Default::default(),
        })
    }

    /// Adds a frame's bricks to the pool, reusing the slots of those that it shares with `neighbours`.
    pub fn admit(&mut self, frame: &Arc<Frame>, used: [bool; 3], neighbours: &[&PooledFrame]) -> PooledFrame {
        let slots = Role::ALL.map(|role| {
            let known = neighbours.iter().map(|other| other.frame.bricks(role).iter().zip(&other.slots[role as usize]));
            let mut others: Vec<_> = known.map(Iterator::peekable).collect();
            let bricks = frame.bricks(role).iter().filter(|_| used[role as usize]);
            let slot = |(at, brick): &(_, Arc<_>)| {
                let shared = others.iter_mut().find_map(|other| {
                    while other.next_if(|known| Frame::order(known.0.0) < Frame::order(*at)).is_some() {}
                    other.peek().filter(|known| Arc::ptr_eq(&known.0.1, brick)).map(|known| *known.1)
                });
                let slot = shared.unwrap_or_else(|| self.add(brick));
                self.reference_counts[slot as usize] += 1;
                slot
            };
            bricks.map(slot).collect()
        });
        PooledFrame { frame: frame.clone(), slots }
    }

    pub fn release(&mut self, pooled: PooledFrame) {
        for slot in pooled.slots.into_iter().flatten().rev() {
            self.reference_counts[slot as usize] -= 1;
            self.free.extend((self.reference_counts[slot as usize] == 0).then_some(slot));
        }
    }

    /// Uploads the bricks that were added since the last call.
    pub fn upload(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        let (old, count) = (self.bricks.clone(), self.due.len() as u32 / (BRICK_WORDS + 1));
        if self.bricks.reserve(self.reference_counts.len() * BRICK_WORDS as usize)? {
            commands.copy(&old, &self.bricks, old.capacity());
        }
        commands.mirror(&mut self.sent, &self.due, 0)?;
        let pass = commands.pass(place::Bindings { sent: &self.sent, words: &self.bricks });
        pass.constants(place::Constants { count }).dispatch_groups([count.min(ROW), count.div_ceil(ROW), 1]);
        self.due.clear();
        Ok(())
    }

    fn add(&mut self, brick: &Brick) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.reference_counts.push(0);
            self.reference_counts.len() as u32 - 1
        });
        self.due.extend([slot, brick.low.to_bits(), brick.step.to_bits()]);
        self.due.extend(bytemuck::cast::<_, [u32; 128]>(brick.codes));
        slot
    }
}
