//! A device that the host made and keeps.

use std::ffi::CStr;

use ash::vk;

use crate::device::Parts;
use crate::error::require;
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
    /// # Errors
    /// If the device or its instance is older than it was said to be, or lacks an extension or a queue.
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
        // SAFETY: by the caller's promise.
        unsafe { check_functions(instance, host.device, offer.api_version) }?;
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

/// Vulkan cannot be asked what a device was made with, but it withholds the functions of the versions and extensions that
/// were left out. Calling one of those would abort.
///
/// # Safety
/// `device` is a live device of `instance`.
unsafe fn check_functions(instance: &Instance, device: vk::Device, api_version: u32) -> Result<()> {
    // SAFETY: by the caller's promise.
    let has = |name: &CStr| unsafe { instance.raw().get_device_proc_addr(device, name.as_ptr()) }.is_some();
    let is_recent = api_version >= vk::API_VERSION_1_3;
    let of_version: &[&CStr] = &[c"vkWaitSemaphores", c"vkGetSemaphoreCounterValue"];
    let synchronization2 = [
        [c"vkCmdPipelineBarrier2", c"vkCmdPipelineBarrier2KHR"],
        [c"vkCmdWriteTimestamp2", c"vkCmdWriteTimestamp2KHR"],
        [c"vkQueueSubmit2", c"vkQueueSubmit2KHR"],
    ];
    let older = "is older than it was said to be: it lacks Vulkan 1.2, and with it timelineSemaphore";
    require(of_version.iter().copied().all(has), "the instance", older)?;
    let older = "is older than it was said to be: it lacks Vulkan 1.3, and with it synchronization2";
    require(!is_recent || synchronization2.iter().all(|[core, _]| has(core)), "the instance", older)?;
    let is_enabled = synchronization2.iter().all(|[core, alias]| has(core) || has(alias));
    require(is_enabled, "VK_KHR_synchronization2", "was not enabled on the device")?;
    let has_labels = instance.has_function(c"vkCreateDebugUtilsMessengerEXT") && has(c"vkCmdBeginDebugUtilsLabelEXT");
    require(has_labels || !instance.has_debug_utils(), "VK_EXT_debug_utils", "was not enabled on the instance")
}
