//! Wraps a device that the host created and still owns.

use std::any::Any;
use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

use super::Device;
use super::instance::Instance;
use super::memory::AllocatorKind;
use super::queue::{QueueId, QueuePlan};
use super::requirements::{Support, has_sparse_images};
use crate::error::{Error, Result, require};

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
    /// The host's own pipeline cache, if it keeps one. It must not be `EXTERNALLY_SYNCHRONIZED`.
    pub pipeline_cache: vk::PipelineCache,
    /// Whatever keeps the handles alive, if the host counts references to them. It is dropped after the last of
    /// Pluvia's objects.
    pub owner: Option<Arc<dyn Any + Send + Sync>>,
}

impl HostDevice {
    /// A device that was made with `features`, and with at least the queues of `queues`.
    pub fn new(
        physical: vk::PhysicalDevice,
        device: vk::Device,
        features: vk::PhysicalDeviceFeatures,
        queues: QueuePlan,
    ) -> Self {
        let (allocator, pipeline_cache, owner) = Default::default();
        Self { physical, device, features, queues, allocator, pipeline_cache, owner }
    }
}

impl Device {
    /// Wraps a host's device. Pluvia never destroys it.
    ///
    /// # Errors
    /// Fails if the device or its instance has a lower Vulkan version than the host stated, or lacks an extension or a
    /// queue.
    ///
    /// # Safety
    /// `host` correctly describes a device of `instance` that has what [`Requirements`](crate::Requirements) asks for. Its
    /// handles outlive everything that is created from the result. While Pluvia submits to one of the queues, no other
    /// thread uses it; a host can ensure that by holding [`Queue::lock`](crate::Queue::lock) for its own submissions.
    pub unsafe fn from_host(instance: &Instance, host: &HostDevice) -> Result<Self> {
        // SAFETY: by the caller's promise.
        let support = unsafe { Support::query(instance, host.physical) }?;
        support.requirements(&[], false, |_| true).map_err(Error::Unsupported)?;
        if let Some(feature) = support.missing_features(&host.features).next() {
            return Err(Error::Host { what: feature, fault: "was not enabled on the device" });
        }
        // SAFETY: by the caller's promise.
        unsafe { check_functions(instance, host.device, support.api_version) }?;
        let mut queues = host.queues;
        queues.sparse = queues.sparse.filter(|_| has_sparse_images(&host.features));
        let check = |what, QueueId { family, index }, needed| {
            let fits =
                |family: &vk::QueueFamilyProperties| family.queue_flags.contains(needed) && index < family.queue_count;
            let fault = "does not exist, or its family cannot do that work";
            require(support.families.get(family as usize).is_some_and(fits), what, fault)
        };
        check("the main queue", queues.main, vk::QueueFlags::COMPUTE)?;
        check("the compute queue", queues.compute, vk::QueueFlags::COMPUTE)?;
        queues.sparse.map_or(Ok(()), |queue| check("the sparse queue", queue, vk::QueueFlags::SPARSE_BINDING))?;

        // SAFETY: by the caller's promise.
        unsafe { Self::wrap(instance, support, HostDevice { queues, ..host.clone() }, None) }
    }
}

/// Vulkan has no query for the versions and extensions that a device was created with. But it returns null for the
/// functions of those that were left out, and calling one would abort, so this looks each up first.
///
/// # Safety
/// `device` is a live device of `instance`.
unsafe fn check_functions(instance: &Instance, device: vk::Device, api_version: u32) -> Result<()> {
    // SAFETY: by the caller's promise.
    let has = |name: &CStr| unsafe { instance.raw().get_device_proc_addr(device, name.as_ptr()) }.is_some();
    for (version, function, fault) in [
        (vk::API_VERSION_1_2, c"vkWaitSemaphores", "is older than it was said to be: it lacks Vulkan 1.2"),
        (vk::API_VERSION_1_3, c"vkQueueSubmit2", "is older than it was said to be: it lacks Vulkan 1.3"),
    ] {
        require(api_version < version || has(function), "the instance", fault)?;
    }
    let has_labels = instance.has_function(c"vkCreateDebugUtilsMessengerEXT") && has(c"vkCmdBeginDebugUtilsLabelEXT");
    require(has_labels || !instance.0.debug_utils, "VK_EXT_debug_utils", "was not enabled on the instance")
}
