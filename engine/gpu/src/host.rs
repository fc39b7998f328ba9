//! A device that the host made and keeps.

use ash::vk;

use crate::device::Parts;
use crate::requirements::{Offer, has_sparse_images, missing_features};
use crate::{AllocatorKind, Device, Error, Instance, QueueId, QueuePlan, Result};

/// A host's device, and what it was made with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostDevice {
    /// The physical device.
    pub physical: vk::PhysicalDevice,
    /// The device.
    pub device: vk::Device,
    /// The core features that were enabled.
    pub features: vk::PhysicalDeviceFeatures,
    /// The queues that Pluvia's commands run on. Roles may share a queue.
    pub queues: QueuePlan,
    /// Where memory comes from.
    pub allocator: AllocatorKind,
    /// The host's pipeline cache, if it keeps one.
    pub pipeline_cache: vk::PipelineCache,
}

impl HostDevice {
    /// A device that was made with `features`, and with at least the queues of `queues`.
    pub fn new(
        physical: vk::PhysicalDevice,
        device: vk::Device,
        features: vk::PhysicalDeviceFeatures,
        queues: QueuePlan,
    ) -> Self {
        let (allocator, pipeline_cache) = Default::default();
        Self { physical, device, features, queues, allocator, pipeline_cache }
    }
}

impl Device {
    /// Works on a host's device, and never destroys it.
    ///
    /// # Safety
    /// `host` tells the truth about a device of `instance` that has what [`Requirements`](crate::Requirements) lists.
    /// Its handles outlive everything that is made from the result. While Pluvia submits to one of the queues, no other
    /// thread uses it: [`Queue::lock`](crate::Queue::lock) sees to that.
    pub unsafe fn from_host(instance: &Instance, host: &HostDevice) -> Result<Self> {
        // SAFETY: by the caller's promise.
        let offer = unsafe { Offer::of(instance, host.physical) }?;
        offer.requirements(&[], false, |_| true).map_err(Error::Unsupported)?;
        if let Some(feature) = missing_features(&host.features).next() {
            return Err(Error::Host { what: feature, fault: "was not enabled on the device" });
        }
        let mut queues = host.queues;
        queues.sparse = queues.sparse.filter(|_| has_sparse_images(&host.features));
        let check = |what, QueueId { family, index }, duty| {
            let fits =
                |family: &vk::QueueFamilyProperties| family.queue_flags.contains(duty) && index < family.queue_count;
            let fault = "does not exist, or its family cannot do that work";
            offer.families.get(family as usize).is_some_and(fits).then_some(()).ok_or(Error::Host { what, fault })
        };
        check("the main queue", queues.main, vk::QueueFlags::COMPUTE)?;
        check("the compute queue", queues.compute, vk::QueueFlags::COMPUTE)?;
        queues.sparse.map_or(Ok(()), |queue| check("the sparse queue", queue, vk::QueueFlags::SPARSE_BINDING))?;

        let HostDevice { device, allocator, pipeline_cache, .. } = host.clone();
        let parts = Parts { offer, device, queues, allocator, pipeline_cache, raster: false, owned: false };
        // SAFETY: by the caller's promise.
        unsafe { Self::assemble(instance, parts) }
    }
}
