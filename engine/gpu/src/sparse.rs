//! Partly resident images, and the binds that give their pages memory.

use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};

use ash::vk;

use crate::error::Named;
use crate::image::RawImage;
use crate::memory::{Allocation, MemoryLocation, MemoryRequest};
use crate::queue::Timeline;
use crate::{Device, Image, ImageDesc, Queue, Result};

/// A 2D image of one level whose square pages get memory one by one.
///
/// What an unbound page reads as is undefined, and so is a page's content after a bind.
pub struct SparseImage {
    image: Image,
    page_side: u32,
    page_memory: vk::MemoryRequirements,
}

impl SparseImage {
    /// Makes the image with no page bound, or returns `None` if the device cannot page it by `page_side` texels.
    pub fn new(device: &Device, desc: ImageDesc, page_side: u32) -> Result<Option<Self>> {
        let whole_pages = desc.size[..2].iter().all(|side| side.is_multiple_of(page_side));
        if !device.capabilities().sparse || !whole_pages || desc.view != vk::ImageViewType::TYPE_2D || desc.levels != 1
        {
            return Ok(None);
        }
        // SAFETY: a query of the device's own physical device.
        let formats = unsafe {
            device.instance().raw().get_physical_device_sparse_image_format_properties(
                device.physical(),
                desc.format,
                vk::ImageType::TYPE_2D,
                vk::SampleCountFlags::TYPE_1,
                desc.all_usage(),
                vk::ImageTiling::OPTIMAL,
            )
        };
        let page = vk::Extent3D { width: page_side, height: page_side, depth: 1 };
        if !formats.iter().any(|format| format.image_granularity == page) {
            return Ok(None);
        }
        let image =
            RawImage::new(device, desc, vk::ImageCreateFlags::SPARSE_BINDING | vk::ImageCreateFlags::SPARSE_RESIDENCY)?;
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
        let mut memory = raw.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let inside = (0..2).all(|axis| page[axis] < raw.desc.size[axis] / self.page_side);
        if inside && !memory.contains_key(&page) {
            let request = MemoryRequest {
                name: raw.desc.name,
                requirements: self.page_memory,
                location: MemoryLocation::Device,
                linear: false,
            };
            let allocation = Allocation::new(&raw.device, &request)?;
            binds.push(raw, self.region(page).memory(allocation.block.memory).memory_offset(allocation.block.offset));
            memory.insert(page, allocation);
        }
        Ok(())
    }

    /// Takes a page's memory away, to be freed with `binds`. Every pass that touches the page must have retired.
    pub fn unbind(&self, page: [u32; 2], binds: &mut SparseBinds) {
        let raw = &self.image.0;
        if let Some(allocation) = raw.memory.lock().unwrap_or_else(PoisonError::into_inner).remove(&page) {
            binds.push(raw, self.region(page));
            binds.released.push(allocation);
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

/// A batch of binds and unbinds, each page at most once. It must be kept until it has run.
#[derive(Default)]
pub struct SparseBinds {
    images: Vec<(Arc<RawImage>, Vec<vk::SparseImageMemoryBind>)>,
    released: Vec<Allocation>,
}

impl SparseBinds {
    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.images.is_empty()
    }

    /// The batch as `VkBindSparseInfo::pImageBinds`.
    pub fn image_binds(&self) -> Vec<vk::SparseImageMemoryBindInfo<'_>> {
        self.images
            .iter()
            .map(|(image, binds)| vk::SparseImageMemoryBindInfo::default().image(image.handle).binds(binds))
            .collect()
    }

    fn push(&mut self, image: &Arc<RawImage>, bind: vk::SparseImageMemoryBind) {
        match self.images.iter_mut().find(|(other, _)| Arc::ptr_eq(other, image)) {
            Some((_, binds)) => binds.push(bind),
            None => self.images.push((image.clone(), vec![bind])),
        }
    }
}

/// Runs batches of binds in order on the device's sparse queue. Dropping it waits for them.
pub struct SparseBinder {
    device: Device,
    queue: Queue,
    timeline: Arc<Timeline>,
    running: VecDeque<(u64, SparseBinds)>,
    submitted: u64,
}

impl SparseBinder {
    /// Returns `None` on a device without sparse residency.
    pub fn new(device: &Device) -> Result<Option<Self>> {
        let Some(queue) = device.sparse_queue().cloned() else { return Ok(None) };
        let timeline = Timeline::new(device, "sparse binds")?;
        Ok(Some(Self { device: device.clone(), queue, timeline, running: VecDeque::new(), submitted: 0 }))
    }

    /// Starts the binds of `frame`, which is later than that of any earlier batch.
    pub fn submit(&mut self, frame: u64, binds: SparseBinds) -> Result<()> {
        if binds.is_empty() {
            return Ok(());
        }
        let (timeline, after, value) = ([self.timeline.handle], [self.submitted], [frame.max(self.submitted + 1)]);
        let mut values =
            vk::TimelineSemaphoreSubmitInfo::default().wait_semaphore_values(&after).signal_semaphore_values(&value);
        let images = binds.image_binds();
        // Batches on one queue may overtake one another, so each waits for the one before.
        let info = vk::BindSparseInfo::default()
            .wait_semaphores(&timeline)
            .image_binds(&images)
            .signal_semaphores(&timeline)
            .push_next(&mut values);
        // SAFETY: the queue binds sparse memory and is locked; `running` keeps the images and their memory.
        unsafe { self.device.raw().queue_bind_sparse(*self.queue.lock(), &[info], vk::Fence::null()) }
            .named("sparse binds")?;
        self.submitted = value[0];
        self.running.push_back((self.submitted, binds));
        Ok(())
    }

    /// Frees the batches that have run, with no wait. Returns the frame of the first that has not, if any.
    pub fn poll(&mut self) -> Result<Option<u64>> {
        if !self.running.is_empty() {
            let reached = self.timeline.reached()?;
            self.running.retain(|(frame, _)| *frame > reached);
        }
        Ok(self.running.front().map(|(frame, _)| *frame))
    }

    /// Waits for every batch.
    pub fn finish(&mut self) -> Result<()> {
        self.timeline.wait(self.submitted)?;
        self.running.clear();
        Ok(())
    }
}

impl Drop for SparseBinder {
    fn drop(&mut self) {
        self.timeline.drain(self.submitted);
    }
}
