//! The bricks that are on the GPU. One that two frames share is sent once.

use std::sync::Arc;

use pluvia_assets::Brick;
use pluvia_assets::volume::{Frame, Role};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::render::volumes::bricks::{BRICK_WORDS, ROW};
use pluvia_shaders::render::volumes::place;

use crate::frame::Result;

/// A frame, and the slot of each brick of the grids that are used.
pub struct Resident {
    pub frame: Arc<Frame>,
    pub slots: [Vec<u32>; 3],
}

pub struct Pool {
    pub bricks: Buffer<u32>,
    sent: Buffer<u32>,
    /// How many frames have each slot. The first stands for no brick.
    owners: Vec<u8>,
    free: Vec<u32>,
    /// The bricks that are yet to be sent, each after its slot.
    due: Vec<u32>,
}

impl Pool {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            bricks: Buffer::new(device, "volumes/bricks", 0)?,
            sent: Buffer::new(device, "volumes/sent bricks", 0)?,
            owners: vec![1],
            free: vec![],
            due: Default::default(),
        })
    }

    /// Takes from `neighbours` the slots of the bricks that they have too.
    pub fn admit(&mut self, frame: &Arc<Frame>, used: [bool; 3], neighbours: &[&Resident]) -> Resident {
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
                self.owners[slot as usize] += 1;
                slot
            };
            bricks.map(slot).collect()
        });
        Resident { frame: frame.clone(), slots }
    }

    pub fn release(&mut self, resident: Resident) {
        for slot in resident.slots.into_iter().flatten().rev() {
            self.owners[slot as usize] -= 1;
            self.free.extend((self.owners[slot as usize] == 0).then_some(slot));
        }
    }

    /// Sends what is due.
    pub fn upload(&mut self, commands: &mut Commands<'_>) -> Result<()> {
        let (old, count) = (self.bricks.clone(), self.due.len() as u32 / (BRICK_WORDS + 1));
        if self.bricks.reserve(self.owners.len() * BRICK_WORDS as usize)? {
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
            self.owners.push(0);
            self.owners.len() as u32 - 1
        });
        self.due.extend([slot, brick.low.to_bits(), brick.step.to_bits()]);
        self.due.extend(bytemuck::cast::<_, [u32; 128]>(brick.codes));
        slot
    }
}
