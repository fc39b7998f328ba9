//! How a shader's resources are declared.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};
use bytemuck::Pod;

use super::barrier::Access;
use super::staging::Uniform;
use crate::device::{Device, Shader};
use crate::error::Result;
use crate::resources::{Buffer, Image, RawBuffer, Resource};

/// A shader with its resources, as a struct with a field for each descriptor. `cargo shaders` generates one from each
/// GLSL file, in the crate `pluvia-shaders`. Pass it to [`Commands::pass`](crate::Commands::pass) to run the shader.
///
/// # Safety
/// [`SHADER`](Self::SHADER) is valid SPIR-V with a unique name. Its descriptor set 0 is exactly what its
/// `layout` and [`describe`](Self::describe) list, with the access given there, and its push constants are `Constants`. A pass
/// cannot check what the shader does, so the implementer is also responsible for its indices, for the view types and
/// formats of its images, and for the counts of an indirect dispatch.
pub unsafe trait Bindings {
    /// The shader's push constants; `()` for none.
    type Constants: Pod;
    /// The shader.
    const SHADER: &'static Shader;
    /// Adds each resource to `set`, with its binding number.
    fn describe(&self, set: &mut Descriptors);
}

pub(super) struct Descriptor {
    pub resource: Resource,
    pub access: Access,
    pub binding: u32,
    /// Its index in the binding's array: 0 for a plain binding.
    pub element: u32,
    pub kind: Kind,
    pub buffer: vk::DescriptorBufferInfo,
    pub image: vk::DescriptorImageInfo,
}

impl Descriptor {
    fn new(binding: u32, kind: Kind, access: Access, resource: Resource) -> Self {
        let (buffer, image) = Default::default();
        Self { resource, access, binding, element: 0, kind, buffer, image }
    }

    pub fn check(&self, device: &Device) -> Result<()> {
        self.resource.check_owner(device)?;
        match (&self.resource, self.kind) {
            (Resource::Image(image), Kind::STORAGE_IMAGE) => image.check_usage(vk::ImageUsageFlags::STORAGE),
            (Resource::Image(image), _) => image.check_usage(vk::ImageUsageFlags::SAMPLED),
            (Resource::Buffer(_), _) => Ok(()),
        }
    }
}

/// The descriptors of one set, as [`Bindings::describe`] lists them.
#[derive(Default)]
pub struct Descriptors(pub(super) Vec<Descriptor>);

impl Descriptors {
    /// Binds a storage buffer: a `buffer` block in GLSL.
    pub fn buffer<T>(&mut self, binding: u32, access: Access, buffer: &Buffer<T>) {
        let raw = &buffer.raw;
        self.push_buffer(binding, Kind::STORAGE_BUFFER, access, raw, raw.borrowed_from.unwrap_or(0), raw.size);
    }

    /// Binds an array of storage buffers, such as `buffer Block { ... } blocks[N];`.
    pub fn buffers<T, const N: usize>(&mut self, binding: u32, access: Access, buffers: [&Buffer<T>; N]) {
        let first = self.0.len();
        for (element, buffer) in buffers.into_iter().enumerate() {
            self.buffer(binding, access, buffer);
            self.0[first + element].element = element as u32;
        }
    }

    /// Binds a uniform buffer: a `uniform` block in GLSL.
    pub fn uniform<T>(&mut self, binding: u32, uniform: &Uniform<'_, T>) {
        let (buffer, offset) = &uniform.place;
        self.push_buffer(binding, Kind::UNIFORM_BUFFER, Access::Read, buffer, *offset, size_of::<T>() as u64);
    }

    /// Binds a storage image, such as an `image2D`.
    pub fn storage_image(&mut self, binding: u32, access: Access, image: &Image) {
        self.push_image(binding, Kind::STORAGE_IMAGE, access, image);
    }

    /// Binds a combined image sampler, such as a `sampler2D`.
    pub fn sampled_image(&mut self, binding: u32, image: &Image) {
        self.push_image(binding, Kind::COMBINED_IMAGE_SAMPLER, Access::Read, image);
    }

    /// Binds an image that is read with no sampler: a `texture2D`.
    pub fn texture(&mut self, binding: u32, image: &Image) {
        self.push_image(binding, Kind::SAMPLED_IMAGE, Access::Read, image);
    }

    fn push_buffer(&mut self, binding: u32, kind: Kind, access: Access, raw: &Arc<RawBuffer>, offset: u64, range: u64) {
        let buffer = vk::DescriptorBufferInfo { buffer: raw.handle, offset, range };
        self.0.push(Descriptor { buffer, ..Descriptor::new(binding, kind, access, Resource::Buffer(raw.clone())) });
    }

    fn push_image(&mut self, binding: u32, kind: Kind, access: Access, Image(raw, sampler): &Image) {
        let image = vk::DescriptorImageInfo { sampler: *sampler, image_view: raw.view, image_layout: raw.layout };
        self.0.push(Descriptor { image, ..Descriptor::new(binding, kind, access, Resource::Image(raw.clone())) });
    }
}
