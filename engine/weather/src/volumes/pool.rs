//! The bricks that are on the GPU. One that two frames share is sent once.

use std::sync::Arc;

use pluvia_assets::volume::{Frame, Role};
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::volumes::expand::StoredBrick;

use crate::Result;

/// A frame, and the slot of each brick of the grids that are used.
pub struct Resident {
    pub frame: Arc<Frame>,
    pub slots: [Vec<u32>; 3],
}

pub struct Pool {
    pub bricks: Buffer<StoredBrick>,
    /// How many frames have each slot. The first stands for no brick.
    owners: Vec<u8>,
    free: Vec<u32>,
    /// The bricks that are yet to be sent, and their slots.
    due: (Vec<StoredBrick>, Vec<u32>),
}

impl Pool {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self { bricks: Buffer::new(device, "volumes/bricks", 0)?, owners: vec![1], free: vec![], due: Default::default() })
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

    /// Sends what is due, and returns how many bricks that was.
    pub fn upload(&mut self, commands: &mut Commands<'_>) -> Result<usize> {
        let (old, (bricks, slots), mut start) = (self.bricks.clone(), &mut self.due, 0);
        if self.bricks.reserve(self.owners.len())? {
            commands.copy(&old, &self.bricks, old.capacity());
        }
        let runs = slots.chunk_by(|a, b| a + 1 == *b).map(|run| {
            start += run.len();
            (run[0] as usize, &bricks[start - run.len()..start])
        });
        commands.scatter(&self.bricks, runs.collect::<Vec<_>>().into_iter());
        bricks.clear();
        Ok(slots.drain(..).count())
    }

    fn add(&mut self, brick: &pluvia_assets::volume::Brick) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.owners.push(0);
            self.owners.len() as u32 - 1
        });
        self.due.0.push(StoredBrick { low: brick.low, step: brick.step, codes: bytemuck::cast(brick.codes) });
        self.due.1.push(slot);
        slot
    }
}
