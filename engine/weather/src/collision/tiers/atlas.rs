//! One tier's atlas: a 3D image with a slot for each resident field.

use std::collections::{HashMap, HashSet};

use glam::UVec3;
use pluvia_assets::{Field, TIERS};
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Region, Sampling, vk};

use super::FieldKey;
use super::residency::atlas_grid;
use crate::frame::Result;

const NAMES: [&str; TIERS.len()] =
    ["tiers/atlas 16", "tiers/atlas 32", "tiers/atlas 64", "tiers/atlas 128", "tiers/atlas 256"];

pub struct Atlas {
    tier: usize,
    /// A placeholder of one texel, until the tier is first used.
    pub image: Image,
    occupants: Vec<Option<FieldKey>>,
    slots: HashMap<FieldKey, u32>,
    /// The slots to fill next, popped from the end: first the empty ones, then those whose field no view needs.
    vacant: Vec<u32>,
}

impl Atlas {
    pub fn new(device: &Device, tier: usize, slots: u32) -> Result<Self> {
        let size = if slots == 0 { [1; 3] } else { atlas_grid(tier, slots).map(|side| side * TIERS[tier]) };
        let desc = ImageDesc::volume(NAMES[tier], vk::Format::R16_SFLOAT, size).usage(vk::ImageUsageFlags::empty());
        let image = Image::new(device, desc.sampling(Sampling::Linear))?;
        Ok(Self { tier, image, occupants: vec![None; slots as usize], slots: HashMap::new(), vacant: vec![] })
    }

    pub fn capacity(&self) -> u32 {
        self.occupants.len() as u32
    }

    pub fn resident(&self) -> u32 {
        self.slots.len() as u32
    }

    /// The first texel of a field, if it is resident.
    pub fn find(&self, key: &FieldKey) -> Option<UVec3> {
        self.slots.get(key).map(|&slot| self.region(slot).offset.into())
    }

    /// Resizes the atlas to `capacity` slots, and chooses slots for the `admitted` fields. Others stay until evicted.
    pub fn arrange(&mut self, commands: &mut Commands<'_>, capacity: u32, admitted: &HashSet<FieldKey>) -> Result<()> {
        if capacity != self.capacity() {
            let mut resized = Self::new(commands.device(), self.tier, capacity)?;
            // Filtering at a slot's edge gives its neighbour zero weight, but zero times a NaN is still a NaN.
            commands.clear_image(&resized.image, [0.0; 4]);
            let mut kept: Vec<_> =
                (0..).zip(&self.occupants).filter_map(|(slot, key)| Some((slot, key.as_ref()?))).collect();
            kept.sort_by_key(|(_, key)| !admitted.contains(key));
            kept.truncate(capacity as usize);
            let moves = (0..).zip(&kept).map(|(to, &(from, _))| (self.region(from), resized.region(to).offset));
            commands.copy_image(&self.image, &resized.image, moves);
            (0..).zip(kept).for_each(|(slot, (_, key))| resized.occupy(slot, key));
            *self = resized;
        }
        let slots = (0..capacity).zip(&self.occupants).rev();
        let unwanted = slots.clone().filter(|(_, key)| key.as_ref().is_some_and(|key| !admitted.contains(key)));
        self.vacant.clear();
        self.vacant.extend(unwanted.chain(slots.filter(|(_, key)| key.is_none())).map(|(slot, _)| slot));
        Ok(())
    }

    /// Uploads an admitted field.
    pub fn insert(&mut self, commands: &mut Commands<'_>, key: &FieldKey, field: &Field) {
        if let Some(slot) = self.vacant.pop() {
            self.occupy(slot, key);
            commands.write_image(&self.image, self.region(slot), field.values());
        }
    }

    fn occupy(&mut self, slot: u32, key: &FieldKey) {
        if let Some(evicted) = self.occupants[slot as usize].replace(key.clone()) {
            self.slots.remove(&evicted);
        }
        self.slots.insert(key.clone(), slot);
    }

    fn region(&self, slot: u32) -> Region {
        let (resolution, side) = (TIERS[self.tier], self.image.size()[0] / TIERS[self.tier]);
        Region::new(
            [slot % side, slot / side % side, slot / (side * side)].map(|place| place * resolution),
            [resolution; 3],
        )
    }
}
