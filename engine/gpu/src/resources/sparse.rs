//! Sparse (partly resident) images, and the batches of binds that give their pages memory.

use std::sync::{Arc, Mutex, MutexGuard};

use ash::vk;

use super::image::{Backing, Image, RawImage};
use super::image_desc::ImageDesc;
use super::pages::{BindState, Page, Pages};
use crate::device::Device;
use crate::error::Result;
use crate::lock::lock;

fn pages_of(image: &RawImage) -> MutexGuard<'_, Pages> {
    let Backing::Sparse(pages) = &image.backing else { unreachable!("only a sparse image is paged") };
    lock(pages)
}

/// A sparse 2D image with one mip level, whose square pages are bound to memory one by one. [`bind`](Self::bind) and
/// [`unbind`](Self::unbind) only add to a [`SparseBinds`] batch, which a [`SparseBinder`](crate::SparseBinder) or the
/// host then submits.
///
/// An unbound page's contents are undefined, and so are those of a page that has just been bound.
pub struct SparseImage {
    image: Image,
    page_side: u32,
    page_memory: vk::MemoryRequirements,
}

impl SparseImage {
    /// Creates the image with no page bound. Returns `None` if the device has no sparse residency with pages of
    /// `page_side` texels a side for it; use an ordinary [`Image`] then.
    pub fn new(device: &Device, desc: ImageDesc, page_side: u32) -> Result<Option<Self>> {
        let whole_pages = desc.size[..2].iter().all(|side| side.is_multiple_of(page_side));
        if !device.capabilities().sparse || !whole_pages || desc.view != vk::ImageViewType::TYPE_2D || desc.levels != 1
        {
            return Ok(None);
        }
        ImageDesc { size: desc.size.map(|side| side.max(1)), ..desc }.check()?;
        let (raw, physical, usage) = (device.instance().raw(), device.physical(), desc.all_usage());
        let (format, samples, kind, tiling) =
            (desc.format, desc.samples, vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL);
        // SAFETY: a query of the device's own physical device, about a description that passed its check.
        let formats = unsafe {
            raw.get_physical_device_sparse_image_format_properties(physical, format, kind, samples, usage, tiling)
        };
        let page = vk::Extent3D { width: page_side, height: page_side, depth: 1 };
        if !formats.iter().any(|format| format.image_granularity == page) {
            return Ok(None);
        }
        let image = RawImage::new(device, desc, Backing::Sparse(Mutex::default()))?;
        // SAFETY: the image is sparse.
        let aspects = unsafe { device.raw().get_image_sparse_memory_requirements(image.handle) };
        // A mip tail or metadata would need opaque binds of its own.
        if !matches!(aspects[..], [colour] if colour.image_mip_tail_first_lod > 0) {
            return Ok(None);
        }
        let whole = image.requirements();
        let page_memory = vk::MemoryRequirements { size: whole.alignment, ..whole };
        Ok(Some(Self { image: image.with_view()?, page_side, page_memory }))
    }

    /// The image, for passes.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Gives a page memory, if it lies in the image and has none. It is usable once `binds` has run.
    pub fn bind(&self, page: [u32; 2], binds: &mut SparseBinds) -> Result<()> {
        let raw = &self.image.0;
        let mut pages = pages_of(raw);
        let inside = (0..2).all(|axis| page[axis] < raw.desc.size[axis] / self.page_side);
        if inside && !pages.bound.contains_key(&page) {
            let (memory, state) = match pages.spare.pop() {
                Some(memory) => (memory, BindState::Reused),
                None => (raw.allocate(self.page_memory)?, BindState::Binding),
            };
            binds.push(raw, self.region(page).memory(memory.block.memory).memory_offset(memory.block.offset));
            pages.bound.insert(page, Page { memory, state });
        }
        Ok(())
    }

    /// Unbinds a page, whose memory is freed when `binds` retires. A pass that still uses the page loses its contents.
    pub fn unbind(&self, page: [u32; 2], binds: &mut SparseBinds) {
        let raw = &self.image.0;
        if let Some(released) = pages_of(raw).bound.remove(&page) {
            binds.push(raw, self.region(page));
            binds.released.push((raw.clone(), released));
        }
    }

    fn region(&self, page: [u32; 2]) -> vk::SparseImageMemoryBind {
        let [x, y] = page.map(|index| (index * self.page_side) as i32);
        vk::SparseImageMemoryBind::default()
            .subresource(vk::ImageSubresource::default().aspect_mask(vk::ImageAspectFlags::COLOR))
            .offset(vk::Offset3D { x, y, z: 0 })
            .extent(vk::Extent3D { width: self.page_side, height: self.page_side, depth: 1 })
    }
}

/// A batch of binds and unbinds. Keep it while it runs, and then [`retire`](Self::retire) it.
///
/// A batch that is dropped without retiring may never have run, so the memory that it unbinds is not freed. It stays
/// with its image, for later binds.
#[derive(Default)]
pub struct SparseBinds {
    images: Vec<(Arc<RawImage>, Vec<vk::SparseImageMemoryBind>)>,
    released: Vec<(Arc<RawImage>, Page)>,
}

impl SparseBinds {
    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.images.is_empty()
    }

    /// The batch as `VkBindSparseInfo::pImageBinds`.
    pub fn image_binds(&self) -> Vec<vk::SparseImageMemoryBindInfo<'_>> {
        let info = vk::SparseImageMemoryBindInfo::default();
        self.images.iter().map(|(image, binds)| info.image(image.handle).binds(binds)).collect()
    }

    /// Frees the memory that it unbound.
    ///
    /// # Safety
    /// The batch has run, or nothing will use its images again.
    pub unsafe fn retire(mut self) {
        self.released.retain(|(_, page)| page.state != BindState::BoundOnce);
        for (image, binds) in &self.images {
            let mut pages = pages_of(image);
            for bind in binds {
                let place = [bind.offset.x, bind.offset.y].map(|texel| texel as u32 / bind.extent.width);
                if let Some(Page { memory, state: state @ BindState::Binding }) = pages.bound.get_mut(&place)
                    && (memory.block.memory, memory.block.offset) == (bind.memory, bind.memory_offset)
                {
                    *state = BindState::BoundOnce;
                }
            }
        }
    }

    pub(crate) fn check_owner(&self, device: &Device) -> Result<()> {
        self.images.iter().try_for_each(|(image, _)| device.check_owns(&image.device, image.desc.name))
    }

    /// Vulkan lets a batch name a page only once, so a later request replaces an earlier one.
    fn push(&mut self, image: &Arc<RawImage>, bind: vk::SparseImageMemoryBind) {
        match self.images.iter_mut().find(|(other, _)| Arc::ptr_eq(other, image)) {
            Some((_, binds)) => {
                binds.retain(|earlier| earlier.offset != bind.offset);
                binds.push(bind);
            }
            None => self.images.push((image.clone(), vec![bind])),
        }
    }
}

impl Drop for SparseBinds {
    fn drop(&mut self) {
        self.released.drain(..).for_each(|(image, page)| pages_of(&image).spare.push(page.memory));
    }
}
