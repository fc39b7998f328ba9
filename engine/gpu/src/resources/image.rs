//! Images, each with its one view and its sampler.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use ash::vk;

use super::allocation::Allocation;
use super::host_image::HostImage;
use super::image_desc::{ImageDesc, aspects};
use super::pages::Pages;
use crate::device::{Device, MemoryLocation, MemoryRequest, Sampling};
use crate::error::{Named, Result, require};

/// An image in device memory. Clones share it.
///
/// Its contents are undefined until written, except that a colour image with a filtering sampler starts as zeros.
#[derive(Clone)]
pub struct Image(pub(crate) Arc<RawImage>, pub(crate) vk::Sampler);

pub(crate) struct RawImage {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub desc: ImageDesc,
    pub serial: u64,
    /// The layout in which passes use it.
    pub layout: vk::ImageLayout,
    /// Every usage that Pluvia may put it to.
    pub usage: vk::ImageUsageFlags,
    /// The first array layer in use. It is non-zero only for a host's image.
    pub first_layer: u32,
    /// [`Self::UNUSED`], [`Self::INITIALISED`], or the serial of the open recording that initialises it.
    pub initialised_by: AtomicU64,
    pub(super) backing: Backing,
    pub device: Device,
}

/// Where an image's memory comes from.
pub(super) enum Backing {
    /// The host owns the image and its memory; only the view is Pluvia's.
    Borrowed,
    /// One allocation, which is `None` until it is bound.
    Whole(Option<Allocation>),
    Sparse(Mutex<Pages>),
}

impl Image {
    /// Makes an image. A side of zero becomes one, since Vulkan has no empty images.
    pub fn new(device: &Device, desc: ImageDesc) -> Result<Self> {
        let mut image = RawImage::new(device, desc, Backing::Whole(None))?;
        let allocation = image.allocate(image.requirements())?;
        let block = allocation.block;
        image.backing = Backing::Whole(Some(allocation));
        // SAFETY: the image is unbound, and the block meets its requirements.
        unsafe { device.raw().bind_image_memory(image.handle, block.memory, block.offset) }.named(desc.name)?;
        image.with_view()
    }

    /// Creates a view of a host's image. The caller transitions it to [`HostImage::working_layout`].
    pub(crate) fn from_host(device: &Device, host: &HostImage) -> Result<Self> {
        host.check()?;
        let transfers = host.usage & (vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let image = RawImage {
            handle: host.image,
            view: vk::ImageView::null(),
            desc: host.desc(),
            serial: device.next_serial(),
            layout: host.working_layout(),
            usage: host.desc().usage | transfers,
            first_layer: host.first_layer,
            initialised_by: RawImage::INITIALISED.into(),
            backing: Backing::Borrowed,
            device: device.clone(),
        };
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

    /// Whether it can be used as `usage` says. Every image but a host's can be sampled and copied.
    pub fn allows(&self, usage: vk::ImageUsageFlags) -> bool {
        self.0.usage.contains(usage)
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
        Ok(Self(self.0.clone(), self.0.device.sampler(sampling)?))
    }

    /// Whether both start at the same layer of the same Vulkan image.
    pub fn is_same_layer(&self, other: &Self) -> bool {
        (self.0.handle, self.0.first_layer) == (other.0.handle, other.0.first_layer)
    }

    /// The Vulkan handle.
    pub fn handle(&self) -> vk::Image {
        self.0.handle
    }
}

impl RawImage {
    /// The image is still in the `UNDEFINED` layout.
    pub const UNUSED: u64 = 0;
    pub const INITIALISED: u64 = u64::MAX;

    /// An image with neither memory nor view.
    pub(super) fn new(device: &Device, mut desc: ImageDesc, backing: Backing) -> Result<Self> {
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
        let limits = unsafe {
            instance.get_physical_device_image_format_properties(physical, desc.format, kind, info.tiling, usage, flags)
        };
        desc.check_size(&limits.named(desc.name)?)?;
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
            initialised_by: Self::UNUSED.into(),
            backing,
            device: device.clone(),
        })
    }

    /// Allocates memory for the image, or for one of its sparse pages.
    pub(super) fn allocate(&self, requirements: vk::MemoryRequirements) -> Result<Allocation> {
        let (name, location) = (self.desc.name, MemoryLocation::Device);
        Allocation::new(&self.device, MemoryRequest { name, requirements, location, linear: false })
    }

    /// Whether the image is cleared at its first use. Filtering reads texels beside the written ones, and a NaN among
    /// those would spread even with a weight of zero.
    pub fn starts_cleared(&self) -> bool {
        let desc = &self.desc;
        let can_be_cleared =
            matches!(self.backing, Backing::Whole(Some(_))) && desc.is_colour() && desc.is_uncompressed();
        can_be_cleared && desc.sampling != Sampling::Nearest
    }

    /// Rejects a usage that the image was not created with, or that its layout does not allow.
    pub fn check_usage(&self, usage: vk::ImageUsageFlags) -> Result<()> {
        require(self.usage.contains(usage), self.desc.name, "was not made with the usage for that")?;
        let suits = usage == vk::ImageUsageFlags::SAMPLED || self.layout == vk::ImageLayout::GENERAL;
        require(suits, self.desc.name, "is in a layout in which it can only be sampled")
    }

    /// Rejects an image that cannot be one end of a blit.
    pub fn check_blit(&self, usage: vk::ImageUsageFlags, feature: vk::FormatFeatureFlags) -> Result<()> {
        let (desc, instance) = (&self.desc, self.device.instance().raw());
        require(self.usage.contains(usage), desc.name, "was not made with the usage for that")?;
        // SAFETY: a query of the device's own physical device.
        let offered = unsafe { instance.get_physical_device_format_properties(self.device.physical(), desc.format) };
        // Integer formats, which cannot be blitted to the others, are never filtered or blended.
        let fractional =
            vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR | vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND;
        let features = offered.optimal_tiling_features;
        let is_flat = desc.view == vk::ImageViewType::TYPE_2D && desc.samples == vk::SampleCountFlags::TYPE_1;
        let suits = is_flat && desc.is_colour() && features.contains(feature) && features.intersects(fractional);
        require(suits, desc.name, "has a format, layers or samples that cannot be blitted")
    }

    pub fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspects(self.desc.format))
            .level_count(self.desc.levels)
            .base_array_layer(self.first_layer)
            .layer_count(if self.desc.is_volume() { 1 } else { self.desc.size[2] })
    }

    pub fn requirements(&self) -> vk::MemoryRequirements {
        // SAFETY: the image is alive.
        unsafe { self.device.raw().get_image_memory_requirements(self.handle) }
    }

    /// Creates the view and finds the sampler of an image that is bound or sparse.
    pub fn with_view(mut self) -> Result<Image> {
        let (desc, whole) = (self.desc, self.whole());
        // A view that is sampled has one aspect, so a host's depth-stencil image is viewed as depth.
        let range = whole.aspect_mask(whole.aspect_mask & !vk::ImageAspectFlags::STENCIL);
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(self.usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.handle)
            .view_type(desc.view)
            .format(desc.format)
            .subresource_range(range)
            .push_next(&mut usage);
        if self.usage.intersects(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE) {
            // SAFETY: the view matches the image in every respect.
            self.view = unsafe { self.device.raw().create_image_view(&info, None) }.named(desc.name)?;
            self.device.set_name(self.view, desc.name);
        }
        let sampler = self.device.sampler(desc.sampling)?;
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
