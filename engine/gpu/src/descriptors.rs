//! The resources of a pass, and the descriptor sets that carry them to its shader.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind, Handle};

use crate::buffer::RawBuffer;
use crate::error::Named;
use crate::image::RawImage;
use crate::pipeline::Pipeline;
use crate::{Access, Buffer, Device, Image, Result, Uniform};

/// A resource that commands must keep alive.
#[derive(Clone)]
pub(crate) enum Resource {
    Buffer(Arc<RawBuffer>),
    Image(Arc<RawImage>),
}

impl<T> From<&Buffer<T>> for Resource {
    fn from(buffer: &Buffer<T>) -> Self {
        Self::Buffer(buffer.raw.clone())
    }
}

impl From<&Image> for Resource {
    fn from(image: &Image) -> Self {
        Self::Image(image.0.clone())
    }
}

impl Resource {
    pub fn check_owner(&self, device: &Device) -> Result<()> {
        match self {
            Self::Buffer(buffer) => device.check_owns(&buffer.device, buffer.name),
            Self::Image(image) => device.check_owns(&image.device, image.desc.name),
        }
    }

    /// Distinct among all that the device has had, and never zero.
    pub fn id(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.serial,
            Self::Image(image) => image.serial,
        }
    }
}

pub(crate) struct Descriptor {
    pub resource: Resource,
    pub access: Access,
    binding: u32,
    /// Its index in the binding's array, and that array's length: 0 and 1 for a plain binding.
    element: u32,
    array_length: u32,
    kind: Kind,
    buffer: vk::DescriptorBufferInfo,
    image: vk::DescriptorImageInfo,
}

impl Descriptor {
    fn check(&self, device: &Device) -> Result<()> {
        self.resource.check_owner(device)?;
        match (&self.resource, self.kind) {
            (Resource::Image(image), Kind::STORAGE_IMAGE) => image.check_usage(vk::ImageUsageFlags::STORAGE),
            (Resource::Image(image), _) => image.check_usage(vk::ImageUsageFlags::SAMPLED),
            (Resource::Buffer(_), _) => Ok(()),
        }
    }
}

/// The list that [`Bindings::describe`](crate::Bindings::describe) fills.
#[derive(Default)]
pub struct Descriptors(pub(crate) Vec<Descriptor>);

impl Descriptors {
    /// A `buffer` block.
    pub fn buffer<T>(&mut self, binding: u32, access: Access, buffer: &Buffer<T>) {
        self.push_buffer(binding, Kind::STORAGE_BUFFER, access, &buffer.raw, 0, vk::WHOLE_SIZE);
    }

    /// An array of `buffer` blocks, such as `buffer Block { ... } blocks[N];`.
    pub fn buffers<T, const N: usize>(&mut self, binding: u32, access: Access, buffers: [&Buffer<T>; N]) {
        let first = self.0.len();
        for (element, buffer) in buffers.into_iter().enumerate() {
            self.buffer(binding, access, buffer);
            let descriptor = &mut self.0[first + element];
            (descriptor.element, descriptor.array_length) = (element as u32, N as u32);
        }
    }

    /// A `uniform` block.
    pub fn uniform<T>(&mut self, binding: u32, uniform: &Uniform<'_, T>) {
        let (buffer, offset) = &uniform.place;
        self.push_buffer(binding, Kind::UNIFORM_BUFFER, Access::Read, buffer, *offset, size_of::<T>() as u64);
    }

    /// An `image`.
    pub fn storage_image(&mut self, binding: u32, access: Access, image: &Image) {
        self.push_image(binding, Kind::STORAGE_IMAGE, access, image);
    }

    /// A `sampler`.
    pub fn sampled_image(&mut self, binding: u32, image: &Image) {
        self.push_image(binding, Kind::COMBINED_IMAGE_SAMPLER, Access::Read, image);
    }

    fn push_buffer(&mut self, binding: u32, kind: Kind, access: Access, raw: &Arc<RawBuffer>, offset: u64, range: u64) {
        let buffer = vk::DescriptorBufferInfo { buffer: raw.handle, offset, range };
        self.0.push(Descriptor {
            resource: Resource::Buffer(raw.clone()),
            access,
            binding,
            element: 0,
            array_length: 1,
            kind,
            buffer,
            image: Default::default(),
        });
    }

    fn push_image(&mut self, binding: u32, kind: Kind, access: Access, Image(raw, sampler): &Image) {
        let image = vk::DescriptorImageInfo { sampler: *sampler, image_view: raw.view, image_layout: raw.layout };
        self.0.push(Descriptor {
            resource: Resource::Image(raw.clone()),
            access,
            binding,
            element: 0,
            array_length: 1,
            kind,
            buffer: Default::default(),
            image,
        });
    }

    pub(crate) fn layout(
        &self,
        stages: vk::ShaderStageFlags,
    ) -> impl Iterator<Item = vk::DescriptorSetLayoutBinding<'static>> {
        self.0.iter().filter(|descriptor| descriptor.element == 0).map(move |descriptor| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(descriptor.binding)
                .descriptor_type(descriptor.kind)
                .descriptor_count(descriptor.array_length)
                .stage_flags(stages)
        })
    }
}

/// No shader has more descriptors than this.
const MOST_IN_A_SET: usize = 48;
const SETS_IN_A_POOL: u32 = 32;

/// What a descriptor was written with: its resource's serial, and a buffer's offset or an image's sampler.
type Content = (u64, u64);

/// The sets of one pipeline, each with what it holds.
#[derive(Default)]
struct Sets {
    made: Vec<(vk::DescriptorSet, Vec<Content>)>,
    in_use: usize,
}

/// One recording's descriptor sets. The next to use them mostly has the same passes, and writes only what differs.
pub(crate) struct DescriptorPools {
    device: Device,
    pools: Vec<vk::DescriptorPool>,
    sets_made: u32,
    sets: HashMap<vk::DescriptorSetLayout, Sets>,
}

impl DescriptorPools {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), pools: vec![], sets_made: 0, sets: HashMap::new() }
    }

    /// A set for `pipeline` that holds `descriptors`.
    pub fn make(&mut self, pipeline: &Pipeline, descriptors: &Descriptors) -> Result<vk::DescriptorSet> {
        descriptors.0.iter().try_for_each(|descriptor| descriptor.check(&self.device))?;
        let layout = pipeline.set_layout;
        let is_short = self.sets.get(&layout).is_none_or(|sets| sets.in_use == sets.made.len());
        let fresh = is_short.then(|| self.allocate(layout)).transpose()?;
        let sets = self.sets.entry(layout).or_default();
        sets.made.extend(fresh.map(|set| (set, vec![(0, 0); descriptors.0.len()])));
        let (set, contents) = &mut sets.made[sets.in_use];
        sets.in_use += 1;

        let mut writes = [vk::WriteDescriptorSet::default().dst_set(*set); MOST_IN_A_SET];
        let mut count = 0;
        for (descriptor, held) in descriptors.0.iter().zip(contents) {
            let content = (descriptor.resource.id(), descriptor.buffer.offset | descriptor.image.sampler.as_raw());
            if std::mem::replace(held, content) != content {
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
        let pool = (self.sets_made / SETS_IN_A_POOL) as usize;
        if pool == self.pools.len() {
            let descriptor_count = SETS_IN_A_POOL * MOST_IN_A_SET as u32;
            let sizes = [Kind::STORAGE_BUFFER, Kind::UNIFORM_BUFFER, Kind::STORAGE_IMAGE, Kind::COMBINED_IMAGE_SAMPLER]
                .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_IN_A_POOL).pool_sizes(&sizes);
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

impl Drop for DescriptorPools {
    fn drop(&mut self) {
        for &pool in &self.pools {
            // SAFETY: a recorder is dropped only when its commands have run.
            unsafe { self.device.raw().destroy_descriptor_pool(pool, None) }
        }
    }
}
