//! Images, each with its one view and its sampler.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;

use crate::error::{Named, require};
use crate::memory::{Allocation, MemoryLocation, MemoryRequest};
use crate::sparse::Pages;
use crate::{Device, ImageDesc, Result, Sampling};

/// An image in device memory. Clones share it.
///
/// It is undefined until written, unless it is of colours and has a filtering sampler: then it starts as zeros.
#[derive(Clone)]
pub struct Image(pub(crate) Arc<RawImage>, pub(crate) vk::Sampler);

pub(crate) struct RawImage {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub desc: ImageDesc,
    pub serial: u64,
    /// The layout in which passes use it.
    pub layout: vk::ImageLayout,
    /// All that it was made for.
    pub usage: vk::ImageUsageFlags,
    /// Where its layers start among those of a host's image.
    pub first_layer: u32,
    /// [`Self::UNUSED`], [`Self::LAID_OUT`], or the serial of the open recording that lays it out.
    pub laid_out_by: AtomicU64,
    pub backing: Backing,
    pub device: Device,
}

pub(crate) enum Backing {
    /// It is a host's, and only the view is ours.
    Borrowed,
    /// `None` until it is bound.
    Whole(Option<Allocation>),
    Sparse(Mutex<Pages>),
}

impl Image {
    /// Makes an image. A side of zero becomes one, since Vulkan has no empty images.
    pub fn new(device: &Device, desc: ImageDesc) -> Result<Self> {
        let mut image = RawImage::new(device, desc, Backing::Whole(None))?;
        let request = MemoryRequest {
            name: desc.name,
            requirements: image.requirements(),
            location: MemoryLocation::Device,
            linear: false,
        };
        let allocation = Allocation::new(device, &request)?;
        let block = allocation.block;
        image.backing = Backing::Whole(Some(allocation));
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
        if matches!(self.0.backing, Backing::Borrowed) { self.0.desc.usage } else { self.0.usage }.contains(usage)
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
    /// It is still in the undefined layout.
    pub const UNUSED: u64 = 0;
    pub const LAID_OUT: u64 = u64::MAX;

    /// An image with neither memory nor view.
    pub fn new(device: &Device, mut desc: ImageDesc, backing: Backing) -> Result<Self> {
        desc.size = desc.size.map(|side| side.max(1));
        desc.check()?;
        let flags = match backing {
            Backing::Sparse(_) => vk::ImageCreateFlags::SPARSE_BINDING | vk::ImageCreateFlags::SPARSE_RESIDENCY,
            _ => vk::ImageCreateFlags::empty(),
        };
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
        let (instance, physical, usage) = (device.instance().raw(), device.physical(), info.usage);
        // SAFETY: a query of the device's own physical device, about a description that passed its check.
        let offer = unsafe {
            instance.get_physical_device_image_format_properties(physical, desc.format, kind, info.tiling, usage, flags)
        };
        desc.check_size(&offer.named(desc.name)?)?;
        // SAFETY: the device offers this format for this usage, at this size.
        let handle = unsafe { device.raw().create_image(&info, None) }.named(desc.name)?;
        device.set_name(handle, desc.name);
        Ok(Self {
            handle,
            view: vk::ImageView::null(),
            desc,
            serial: device.next_serial(),
            layout: vk::ImageLayout::GENERAL,
            usage,
            first_layer: 0,
            laid_out_by: Self::UNUSED.into(),
            backing,
            device: device.clone(),
        })
    }

    /// A host's image with no view, which the caller moves to `layout`.
    pub fn borrowed(device: &Device, host: &crate::HostImage, desc: ImageDesc, layout: vk::ImageLayout) -> Self {
        Self {
            handle: host.image,
            view: vk::ImageView::null(),
            desc,
            serial: device.next_serial(),
            layout,
            usage: host.usage,
            first_layer: host.first_layer,
            laid_out_by: Self::LAID_OUT.into(),
            backing: Backing::Borrowed,
            device: device.clone(),
        }
    }

    /// A filter reads the texels beside those that were written, and even with no weight a NaN among them would spread.
    pub fn starts_cleared(&self) -> bool {
        let desc = &self.desc;
        let can_be_cleared =
            matches!(self.backing, Backing::Whole(Some(_))) && desc.is_colour() && desc.is_uncompressed();
        can_be_cleared && desc.sampling != Sampling::Nearest
    }

    /// Refuses a use that it was not made for, or that its layout does not allow.
    pub fn check_usage(&self, usage: vk::ImageUsageFlags) -> Result<()> {
        require(self.usage.contains(usage), self.desc.name, "was not made with the usage for that")?;
        let suits = usage == vk::ImageUsageFlags::SAMPLED || self.layout == vk::ImageLayout::GENERAL;
        require(suits, self.desc.name, "is in a layout in which it can only be sampled")
    }

    pub fn whole(&self) -> vk::ImageSubresourceRange {
        self.desc.whole().base_array_layer(self.first_layer)
    }

    pub fn requirements(&self) -> vk::MemoryRequirements {
        // SAFETY: the image is alive.
        unsafe { self.device.raw().get_image_memory_requirements(self.handle) }
    }

    /// Completes an image that is bound or sparse.
    pub fn with_view(self) -> Result<Image> {
        let whole = self.whole();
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
            if !matches!(self.backing, Backing::Borrowed) {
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
