//! Descriptor sets, cached from frame to frame.

use std::collections::HashMap;

use ash::vk::{self, DescriptorType as Kind, Handle};

use super::descriptors::Descriptors;
use crate::device::{Device, Pipeline};
use crate::error::{Named, Result};

/// No shader has more descriptors than this.
const MAX_SET_SIZE: usize = 48;
const SETS_PER_POOL: u32 = 32;
const KINDS: [Kind; 5] = [
    Kind::STORAGE_BUFFER,
    Kind::UNIFORM_BUFFER,
    Kind::STORAGE_IMAGE,
    Kind::SAMPLED_IMAGE,
    Kind::COMBINED_IMAGE_SAMPLER,
];

/// What a descriptor was written with: its resource's serial, and a buffer's offset or an image's sampler.
type Content = (u64, u64);

/// The sets of one layout, each with what it was last written with.
#[derive(Default)]
struct Sets {
    made: Vec<(vk::DescriptorSet, Vec<Content>)>,
    in_use: usize,
}

/// One recording's descriptor sets. The next frame to reuse them mostly has the same passes, so only the descriptors
/// that have changed are written.
pub(super) struct DescriptorSets {
    device: Device,
    pools: Vec<vk::DescriptorPool>,
    sets_made: u32,
    sets: HashMap<vk::DescriptorSetLayout, Sets>,
}

impl DescriptorSets {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), pools: vec![], sets_made: 0, sets: HashMap::new() }
    }

    /// A set for `pipeline` that holds `descriptors`.
    pub fn write(&mut self, pipeline: &Pipeline, descriptors: &Descriptors) -> Result<vk::DescriptorSet> {
        descriptors.0.iter().try_for_each(|descriptor| descriptor.check(&self.device))?;
        let layout = pipeline.set_layout;
        let is_short = self.sets.get(&layout).is_none_or(|sets| sets.in_use == sets.made.len());
        let fresh = is_short.then(|| self.allocate(layout)).transpose()?;
        let sets = self.sets.entry(layout).or_default();
        sets.made.extend(fresh.map(|set| (set, vec![(0, 0); descriptors.0.len()])));
        let (set, contents) = &mut sets.made[sets.in_use];
        sets.in_use += 1;

        let mut writes = [vk::WriteDescriptorSet::default().dst_set(*set); MAX_SET_SIZE];
        let mut count = 0;
        for (descriptor, held) in descriptors.0.iter().zip(contents) {
            let content = (descriptor.resource.id(), descriptor.buffer.offset | descriptor.image.sampler.as_raw());
            if pipeline.uses(descriptor.binding) && std::mem::replace(held, content) != content {
                writes[count] = (writes[count].dst_binding(descriptor.binding).dst_array_element(descriptor.element))
                    .descriptor_type(descriptor.kind)
                    .buffer_info(std::slice::from_ref(&descriptor.buffer))
                    .image_info(std::slice::from_ref(&descriptor.image));
                count += 1;
            }
        }
        // SAFETY: no commands that use the set are left to run, and its layout was made from the same list.
        unsafe { self.device.raw().update_descriptor_sets(&writes[..count], &[]) };
        Ok(*set)
    }

    /// # Safety
    /// No set is in use.
    pub unsafe fn reset(&mut self) {
        self.sets.values_mut().for_each(|sets| sets.in_use = 0);
    }

    fn allocate(&mut self, layout: vk::DescriptorSetLayout) -> Result<vk::DescriptorSet> {
        let device = self.device.raw();
        let pool = (self.sets_made / SETS_PER_POOL) as usize;
        if pool == self.pools.len() {
            let descriptor_count = SETS_PER_POOL * MAX_SET_SIZE as u32;
            let sizes = KINDS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: `info` is complete.
            self.pools.push(unsafe { device.create_descriptor_pool(&info, None) }.named("descriptor sets")?);
            self.device.set_name(self.pools[pool], "frame/descriptors");
        }
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pools[pool]).set_layouts(&layouts);
        // SAFETY: the pool has room for one more set.
        let set = unsafe { device.allocate_descriptor_sets(&info) }.named("descriptor sets")?[0];
        self.sets_made += 1;
        Ok(set)
    }
}

impl Drop for DescriptorSets {
    fn drop(&mut self) {
        for &pool in &self.pools {
            // SAFETY: a recorder is dropped only when its commands have run.
            unsafe { self.device.raw().destroy_descriptor_pool(pool, None) }
        }
    }
}
