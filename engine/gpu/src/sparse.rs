//! Partly resident images, and the binds that give their pages memory.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;

use crate::error::Named;
use crate::image::{Backing, RawImage};
use crate::memory::{Allocation, MemoryLocation, MemoryRequest};
use crate::queue::Timeline;
use crate::{Device, Image, ImageDesc, Queue, Result};

/// A sparse image's memory.
///
/// Batches may be dropped before they have run, or run out of order. So memory goes back to the allocator only when both
/// its one bind and its unbind are known to have run. Any other stays with the image, which may still map it.
#[derive(Default)]
pub(crate) struct Pages {
    bound: HashMap<[u32; 2], Page>,
    /// For later binds.
    spare: Vec<Allocation>,
}

struct Page {
    memory: Allocation,
    history: History,
}

#[derive(Clone, Copy, PartialEq)]
enum History {
    /// Its memory's first bind may not have run.
    Binding,
    /// That has run, and there is no other.
    BoundOnce,
    /// Its memory was another page's.
    Reused,
}

fn pages_of(image: &RawImage) -> MutexGuard<'_, Pages> {
    let Backing::Sparse(pages) = &image.backing else { unreachable!("only a sparse image is paged") };
    pages.lock().unwrap_or_else(PoisonError::into_inner)
}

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
        ImageDesc { size: desc.size.map(|side| side.max(1)), ..desc }.check()?;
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
            let request = MemoryRequest {
                name: raw.desc.name,
                requirements: self.page_memory,
                location: MemoryLocation::Device,
                linear: false,
            };
            let (memory, history) = match pages.spare.pop() {
                Some(memory) => (memory, History::Reused),
                None => (Allocation::new(&raw.device, &request)?, History::Binding),
            };
            binds.push(raw, self.region(page).memory(memory.block.memory).memory_offset(memory.block.offset));
            pages.bound.insert(page, Page { memory, history });
        }
        Ok(())
    }

    /// Takes a page's memory away, to be freed when `binds` retires. A pass that still touches the page loses what
    /// it held.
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
/// One that is only dropped may never have run, so the memory that it unbinds stays with its image, for later binds.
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
        self.images
            .iter()
            .map(|(image, binds)| vk::SparseImageMemoryBindInfo::default().image(image.handle).binds(binds))
            .collect()
    }

    /// Frees the memory that it unbound.
    ///
    /// # Safety
    /// It has run, or else nothing will use its images again.
    pub unsafe fn retire(mut self) {
        self.released.retain(|(_, page)| page.history != History::BoundOnce);
        for (image, binds) in &self.images {
            let mut pages = pages_of(image);
            for bind in binds {
                let place = [bind.offset.x, bind.offset.y].map(|texel| texel as u32 / bind.extent.width);
                if let Some(Page { memory, history: history @ History::Binding }) = pages.bound.get_mut(&place)
                    && (memory.block.memory, memory.block.offset) == (bind.memory, bind.memory_offset)
                {
                    *history = History::BoundOnce;
                }
            }
        }
    }

    /// A batch may name a page only once, so the later request stands.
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

/// Runs batches of binds in order on the device's sparse queue. Dropping it waits for them.
pub struct SparseBinder {
    device: Device,
    queue: Queue,
    timeline: Arc<Timeline>,
    /// Each with its frame. The timeline counts batches.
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
        binds.images.iter().try_for_each(|(image, _)| self.device.check_owns(&image.device, image.desc.name))?;
        let (timeline, after, value) = ([self.timeline.handle], [self.submitted], [self.submitted + 1]);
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
        self.running.push_back((frame, binds));
        Ok(())
    }

    /// Frees the batches that have run, with no wait. Returns the frame of the first that has not, if any.
    pub fn poll(&mut self) -> Result<Option<u64>> {
        if !self.running.is_empty() {
            let unfinished = self.submitted.saturating_sub(self.timeline.reached()?) as usize;
            for (_, binds) in self.running.drain(..self.running.len().saturating_sub(unfinished)) {
                // SAFETY: the timeline shows that it has run.
                unsafe { binds.retire() }
            }
        }
        Ok(self.running.front().map(|(frame, _)| *frame))
    }

    /// Waits for every batch.
    pub fn finish(&mut self) -> Result<()> {
        self.timeline.wait(self.submitted)?;
        self.poll().map(drop)
    }
}

impl Drop for SparseBinder {
    fn drop(&mut self) {
        self.timeline.drain(self.submitted);
    }
}
