//! The resources of a pass, and the descriptor sets that carry them to its shader.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};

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
    /// Distinct among live resources.
    pub fn id(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => Arc::as_ptr(buffer).addr() as u64,
            Self::Image(image) => Arc::as_ptr(image).addr() as u64,
        }
    }
}

pub(crate) struct Descriptor {
    pub resource: Resource,
    pub access: Access,
    binding: u32,
    kind: Kind,
    buffer: vk::DescriptorBufferInfo,
    image: vk::DescriptorImageInfo,
}

/// The list that [`Bindings::describe`](crate::Bindings::describe) fills.
#[derive(Default)]
pub struct Descriptors(pub(crate) Vec<Descriptor>);

impl Descriptors {
    /// A `buffer` block.
    pub fn buffer<T>(&mut self, binding: u32, access: Access, buffer: &Buffer<T>) {
        self.push_buffer(binding, Kind::STORAGE_BUFFER, access, &buffer.raw, 0, vk::WHOLE_SIZE);
    }

    /// A `uniform` block.
    pub fn uniform<T>(&mut self, binding: u32, uniform: &Uniform<'_, T>) {
        // A failed upload has no buffer, but then no pass is recorded either.
        if let Some((buffer, offset)) = &uniform.place {
            self.push_buffer(binding, Kind::UNIFORM_BUFFER, Access::Read, buffer, *offset, size_of::<T>() as u64);
        }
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
            kind,
            buffer: Default::default(),
            image,
        });
    }

    pub(crate) fn layout(
        &self,
        stages: vk::ShaderStageFlags,
    ) -> impl Iterator<Item = vk::DescriptorSetLayoutBinding<'static>> {
        let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
        self.0.iter().map(move |descriptor| one.binding(descriptor.binding).descriptor_type(descriptor.kind))
    }
}

/// No shader has more descriptors than this.
const MOST_IN_A_SET: usize = 48;
const SETS_IN_A_POOL: u32 = 32;

/// Descriptor sets that last one frame.
pub(crate) struct DescriptorPools {
    device: Device,
    pools: Vec<vk::DescriptorPool>,
    sets_made: u32,
}

impl DescriptorPools {
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), pools: vec![], sets_made: 0 }
    }

    /// A set for `pipeline` that holds `descriptors`.
    pub fn make(&mut self, pipeline: &Pipeline, descriptors: &Descriptors) -> Result<vk::DescriptorSet> {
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
        let layouts = [pipeline.set_layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pools[pool]).set_layouts(&layouts);
        let mut set = vk::DescriptorSet::null();
        // SAFETY: the pool has room for one more set, which is written to `set`. The raw call spares a `Vec`.
        unsafe { (device.fp_v1_0().allocate_descriptor_sets)(device.handle(), &info, &mut set) }
            .result()
            .named("descriptor sets")?;
        self.sets_made += 1;

        let mut writes = [vk::WriteDescriptorSet::default().dst_set(set); MOST_IN_A_SET];
        for (write, descriptor) in writes.iter_mut().zip(&descriptors.0) {
            *write = (write.dst_binding(descriptor.binding).descriptor_type(descriptor.kind))
                .buffer_info(std::slice::from_ref(&descriptor.buffer))
                .image_info(std::slice::from_ref(&descriptor.image));
        }
        // SAFETY: the set is new, and its layout was made from the same list.
        unsafe { device.update_descriptor_sets(&writes[..descriptors.0.len()], &[]) };
        Ok(set)
    }

    /// # Safety
    /// No set is in use.
    pub unsafe fn reset(&mut self) {
        self.sets_made = 0;
        for &pool in &self.pools {
            // SAFETY: by the caller's promise. The call has no failure code.
            let _ = unsafe { self.device.raw().reset_descriptor_pool(pool, vk::DescriptorPoolResetFlags::empty()) };
        }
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
