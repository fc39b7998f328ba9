//! Images, each with its one view and its sampler.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;

use crate::error::Named;
use crate::memory::{Allocation, MemoryLocation, MemoryRequest};
use crate::{Device, Error, Result};

/// How a shader's `sampler` reads an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampling {
    /// Unfiltered, clamped to the edge.
    Nearest,
    /// Filtered, clamped to the edge.
    Linear,
    /// Filtered, wrapping around.
    Repeat,
    /// As `Repeat`, and sharp at grazing angles on a device opened with [`raster`](crate::DeviceOptions::raster).
    Anisotropic,
    /// For a `sampler2DShadow` on reversed depth: the filtered share of texels that are not nearer than the reference.
    Shadow,
}

/// What image to make.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ImageDesc {
    /// `subsystem/thing`, for debuggers and the memory account.
    pub name: &'static str,
    /// The texel format.
    pub format: vk::Format,
    /// Width and height in texels, then depth or layers.
    pub size: [u32; 3],
    /// How shaders see it.
    pub view: vk::ImageViewType,
    /// The number of mip levels.
    pub levels: u32,
    /// What it is for, beside being sampled and copied.
    pub usage: vk::ImageUsageFlags,
    /// How it is sampled.
    pub sampling: Sampling,
    /// Samples per pixel. Only a host's image has more than one.
    pub samples: vk::SampleCountFlags,
}

impl ImageDesc {
    /// A 2D storage image.
    pub fn flat(name: &'static str, format: vk::Format, [width, height]: [u32; 2]) -> Self {
        Self { view: vk::ImageViewType::TYPE_2D, ..Self::volume(name, format, [width, height, 1]) }
    }

    /// An array of 2D storage images.
    pub fn layers(name: &'static str, format: vk::Format, size: [u32; 3]) -> Self {
        Self { view: vk::ImageViewType::TYPE_2D_ARRAY, ..Self::volume(name, format, size) }
    }

    /// A 3D storage image.
    pub fn volume(name: &'static str, format: vk::Format, size: [u32; 3]) -> Self {
        let (view, usage) = (vk::ImageViewType::TYPE_3D, vk::ImageUsageFlags::STORAGE);
        Self {
            name,
            format,
            size,
            view,
            levels: 1,
            usage,
            sampling: Sampling::Nearest,
            samples: vk::SampleCountFlags::TYPE_1,
        }
    }

    /// With another use than storage.
    pub fn usage(self, usage: vk::ImageUsageFlags) -> Self {
        Self { usage, ..self }
    }

    /// With another sampler than [`Sampling::Nearest`].
    pub fn sampling(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }

    /// With mip levels.
    pub fn levels(self, levels: u32) -> Self {
        Self { levels, ..self }
    }

    pub(crate) fn is_volume(&self) -> bool {
        self.view == vk::ImageViewType::TYPE_3D
    }

    pub(crate) fn all_usage(&self) -> vk::ImageUsageFlags {
        self.usage
            | vk::ImageUsageFlags::SAMPLED
            | vk::ImageUsageFlags::TRANSFER_SRC
            | vk::ImageUsageFlags::TRANSFER_DST
    }

    pub(crate) fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspects(self.format))
            .level_count(self.levels)
            .layer_count(vk::REMAINING_ARRAY_LAYERS)
    }

    /// Bytes in a texel, for the formats that can be uploaded and downloaded.
    pub(crate) fn texel_size(&self) -> Option<usize> {
        use vk::Format as F;
        match self.format {
            F::R8_UNORM => Some(1),
            F::R16_SFLOAT | F::D16_UNORM => Some(2),
            F::R32_UINT | F::R32_SFLOAT | F::D32_SFLOAT | F::R16G16_SFLOAT | F::R8G8B8A8_UNORM | F::R8G8B8A8_SRGB => {
                Some(4)
            }
            F::R16G16B16A16_SFLOAT | F::R32G32_UINT => Some(8),
            F::R32G32B32A32_SFLOAT => Some(16),
            _ => None,
        }
    }

    fn check_size(&self, limits: &vk::PhysicalDeviceLimits) -> Result<()> {
        let flat = [limits.max_image_dimension2_d, limits.max_image_dimension2_d, limits.max_image_array_layers];
        let most = if self.is_volume() { [limits.max_image_dimension3_d; 3] } else { flat };
        match self.size.into_iter().zip(most).find(|(size, most)| size > most) {
            Some((size, most)) => {
                Err(Error::TooLarge { name: self.name, needed: size.into(), limit: most.into(), unit: "texels a side" })
            }
            None => Ok(()),
        }
    }
}

pub(crate) fn aspects(format: vk::Format) -> vk::ImageAspectFlags {
    use vk::{Format as F, ImageAspectFlags as Aspect};
    match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspect::DEPTH,
        F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => Aspect::DEPTH | Aspect::STENCIL,
        _ => Aspect::COLOR,
    }
}

/// An image in device memory, undefined until written. Clones share it.
#[derive(Clone)]
pub struct Image(pub(crate) Arc<RawImage>, pub(crate) vk::Sampler);

pub(crate) struct RawImage {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub desc: ImageDesc,
    pub serial: u64,
    /// The layout in which passes use it.
    pub layout: vk::ImageLayout,
    /// Whether it is a host's, and only the view is ours.
    borrowed: bool,
    /// Whether a recorded command has moved the image out of the undefined layout.
    pub laid_out: AtomicBool,
    /// One allocation for an ordinary image; one for each bound page of a sparse one.
    pub memory: Mutex<HashMap<[u32; 2], Allocation>>,
    pub device: Device,
}

impl Image {
    /// Makes an image. A side of zero becomes one, since Vulkan has no empty images.
    pub fn new(device: &Device, desc: ImageDesc) -> Result<Self> {
        let image = RawImage::new(device, desc, vk::ImageCreateFlags::empty())?;
        let request = MemoryRequest {
            name: desc.name,
            requirements: image.requirements(),
            location: MemoryLocation::Device,
            linear: false,
        };
        let allocation = Allocation::new(device, &request)?;
        let block = allocation.block;
        image.memory.lock().unwrap_or_else(PoisonError::into_inner).insert([0, 0], allocation);
        // SAFETY: the image is unbound, and the block meets its requirements.
        unsafe { device.raw().bind_image_memory(image.handle, block.memory, block.offset) }.named(desc.name)?;
        image.with_view()
    }

    /// What the image was made from.
    pub fn desc(&self) -> &ImageDesc {
        &self.0.desc
    }

    /// Width and height in texels, then depth or layers.
    pub fn size(&self) -> [u32; 3] {
        self.0.desc.size
    }

    /// Whether shaders can use it as `usage` says. Every image but a host's can be sampled.
    pub fn allows(&self, usage: vk::ImageUsageFlags) -> bool {
        if self.0.borrowed { self.0.desc.usage } else { self.0.desc.all_usage() }.contains(usage)
    }

    /// A view of all of it, for a host's own descriptors. Pluvia's images are always in the `GENERAL` layout.
    pub fn view(&self) -> vk::ImageView {
        self.0.view
    }

    /// The sampler that goes with it.
    pub fn sampler(&self) -> vk::Sampler {
        self.1
    }

    /// The same image, read through another sampler.
    pub fn sampled(&self, sampling: Sampling) -> Result<Self> {
        Ok(Self(self.0.clone(), self.0.device.0.samplers.get(&self.0.device, sampling)?))
    }

    /// The Vulkan handle.
    pub fn handle(&self) -> vk::Image {
        self.0.handle
    }
}

impl RawImage {
    /// An image with neither memory nor view.
    pub fn new(device: &Device, mut desc: ImageDesc, flags: vk::ImageCreateFlags) -> Result<Self> {
        desc.size = desc.size.map(|side| side.max(1));
        desc.check_size(&device.capabilities().limits)?;
        let [width, height, third] = desc.size;
        let (kind, depth, layers) =
            if desc.is_volume() { (vk::ImageType::TYPE_3D, third, 1) } else { (vk::ImageType::TYPE_2D, 1, third) };
        let (sharing, families) = device.sharing();
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(kind)
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(desc.levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(desc.all_usage())
            .sharing_mode(sharing)
            .queue_family_indices(families);
        // SAFETY: the format is queried before it is used, and the size is within the device's limits.
        let handle = unsafe {
            let instance = device.instance().raw();
            instance
                .get_physical_device_image_format_properties(
                    device.physical(),
                    desc.format,
                    kind,
                    info.tiling,
                    info.usage,
                    flags,
                )
                .and_then(|_| device.raw().create_image(&info, None))
                .named(desc.name)?
        };
        device.set_name(handle, desc.name);
        let (view, laid_out, memory) = Default::default();
        let (serial, layout) = (device.next_serial(), vk::ImageLayout::GENERAL);
        Ok(Self { handle, view, desc, serial, layout, borrowed: false, laid_out, memory, device: device.clone() })
    }

    /// A host's image with no view, which the caller moves to `layout`.
    pub fn borrowed(device: &Device, handle: vk::Image, desc: ImageDesc, layout: vk::ImageLayout) -> Self {
        let (view, memory) = Default::default();
        let (laid_out, serial, device) = (true.into(), device.next_serial(), device.clone());
        Self { handle, view, desc, serial, layout, borrowed: true, laid_out, memory, device }
    }

    pub fn requirements(&self) -> vk::MemoryRequirements {
        // SAFETY: the image is alive.
        unsafe { self.device.raw().get_image_memory_requirements(self.handle) }
    }

    /// Completes an image that is bound or sparse.
    pub fn with_view(self) -> Result<Image> {
        let whole = self.desc.whole();
        self.with_view_of(whole)
    }

    pub fn with_view_of(mut self, range: vk::ImageSubresourceRange) -> Result<Image> {
        let desc = self.desc;
        let info = vk::ImageViewCreateInfo::default()
            .image(self.handle)
            .view_type(desc.view)
            .format(desc.format)
            .subresource_range(range);
        // SAFETY: the view matches the image in every respect.
        self.view = unsafe { self.device.raw().create_image_view(&info, None) }.named(desc.name)?;
        self.device.set_name(self.view, desc.name);
        let sampler = self.device.0.samplers.get(&self.device, desc.sampling)?;
        Ok(Image(Arc::new(self), sampler))
    }
}

impl Drop for RawImage {
    fn drop(&mut self) {
        // SAFETY: commands and binds hold the image until they have run. A null view is ignored.
        unsafe {
            self.device.raw().destroy_image_view(self.view, None);
            if !self.borrowed {
                self.device.raw().destroy_image(self.handle, None);
            }
        }
    }
}

/// A device's samplers, made on first use.
#[derive(Default)]
pub(crate) struct Samplers(Mutex<HashMap<Sampling, vk::Sampler>>);

impl Samplers {
    fn get(&self, device: &Device, sampling: Sampling) -> Result<vk::Sampler> {
        let mut samplers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&sampler) = samplers.get(&sampling) {
            return Ok(sampler);
        }
        let (filter, between_levels) = match sampling {
            Sampling::Nearest => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
            _ => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
        };
        let edge = match sampling {
            Sampling::Nearest | Sampling::Linear | Sampling::Shadow => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Sampling::Repeat | Sampling::Anisotropic => vk::SamplerAddressMode::REPEAT,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_levels)
            .address_mode_u(edge)
            .address_mode_v(edge)
            .address_mode_w(edge)
            .anisotropy_enable(sampling == Sampling::Anisotropic && device.capabilities().raster)
            .max_anisotropy(device.capabilities().limits.max_sampler_anisotropy.min(16.0))
            .compare_enable(sampling == Sampling::Shadow)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: anisotropy, the only feature that a sampler needs, is asked for only where it is enabled.
        let sampler = unsafe { device.raw().create_sampler(&info, None) }.named("a sampler")?;
        device.set_name(sampler, &format!("sampler/{sampling:?}"));
        samplers.insert(sampling, sampler);
        Ok(sampler)
    }

    /// # Safety
    /// No sampler is in use.
    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        for (_, sampler) in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).drain() {
            // SAFETY: by the caller's promise.
            unsafe { device.destroy_sampler(sampler, None) }
        }
    }
}
