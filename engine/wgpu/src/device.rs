//! Opens a wgpu device with what Pluvia needs, and wraps one for Pluvia.

use std::sync::{Arc, Mutex, PoisonError};

use pluvia::gpu::{self, HostDevice, QueueId, QueuePlan, Requirements, ash, vk};
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::InstanceShared;

use crate::error::{Error, Result, require};
use crate::layout::required_limits;

/// The devices that [`request_device`] has opened and that are still alive. Vulkan cannot be asked what was enabled.
static OPENED: Mutex<Vec<vk::Device>> = Mutex::new(Vec::new());

fn opened() -> std::sync::MutexGuard<'static, Vec<vk::Device>> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As [`wgpu::Adapter::request_device`], with the limits that the bind group needs, and the one feature that Pluvia
/// needs on Vulkan 1.2.
///
/// # Errors
/// If the adapter is not on Vulkan, or lacks something that Pluvia or `descriptor` asks for.
pub fn request_device(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    // SAFETY: nothing of the adapter's is destroyed.
    let hal = unsafe { adapter.as_hal::<Vulkan>() }.ok_or_else(|| Error::NotVulkan(adapter.get_info().backend))?;
    let (features, physical) = (descriptor.required_features, hal.raw_physical_device());
    // SAFETY: the physical device is the instance's, and the adapter keeps both alive.
    let needs = unsafe { Requirements::query(&instance_of(hal.shared_instance()), physical) }?;
    let limits = required_limits(descriptor.required_limits.clone(), &adapter.limits());
    let mut lacks = vec![];
    limits.check_limits_with_fail_fn(&adapter.limits(), false, |name, _, _| lacks.push(name));
    lacks.extend((features - adapter.features()).iter_names().map(|(name, _)| name));
    if !lacks.is_empty() {
        return Err(Error::Open(format!("{} lacks {}", adapter.get_info().name, lacks.join(", "))));
    }

    // wgpu-hal's callback for this cannot reach the core features.
    let extensions = hal.required_device_extensions(features);
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let mut enabled = hal.physical_device_features(&extensions, features);
    let mut core = enabled.get_core();
    core.shader_storage_image_write_without_format |= needs.features.shader_storage_image_write_without_format;
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
    let info = enabled.add_to_device_create(info).enabled_features(&core);
    let failed = |cause: &dyn std::fmt::Display| Error::Open(cause.to_string());
    // SAFETY: it is the device that wgpu-hal would make, on the same queue, with one more feature that is offered.
    // The callback destroys it once wgpu has done with it.
    unsafe {
        let raw =
            hal.shared_instance().raw_instance().create_device(physical, &info, None).map_err(|it| failed(&it))?;
        opened().push(raw.handle());
        let owned = raw.clone();
        let destroy = Box::new(move || {
            opened().retain(|&device| device != owned.handle());
            owned.destroy_device(None);
        });
        let hints = &descriptor.memory_hints;
        let open = hal.device_from_raw(raw, Some(destroy), &extensions, features, &limits, hints, 0, 0);
        let descriptor = wgpu::DeviceDescriptor { required_limits: limits, ..descriptor.clone() };
        adapter.create_device_from_hal(open.map_err(|it| failed(&it))?, &descriptor).map_err(|it| failed(&it))
    }
}

/// Pluvia's view of a wgpu device, which it keeps alive, and the family of its one queue.
pub(crate) fn adopt(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Result<(gpu::Device, u32)> {
    // SAFETY: nothing of the adapter's or the device's is destroyed.
    let hals = unsafe { adapter.as_hal::<Vulkan>().zip(device.as_hal::<Vulkan>()) };
    let (of_adapter, hal) = hals.ok_or_else(|| Error::NotVulkan(device.adapter_info().backend))?;
    let physical = hal.raw_physical_device();
    require(physical == of_adapter.raw_physical_device(), "the device", "is of another adapter")?;
    // SAFETY: the handles are wgpu's, and `owner` keeps them alive. Pluvia only records, and never uses the queue.
    unsafe {
        let instance = instance_of(hal.shared_instance());
        let (needs, raw) = (Requirements::query(&instance, physical)?, hal.raw_device().handle());
        if needs.features.shader_storage_image_write_without_format == vk::TRUE && !opened().contains(&raw) {
            return Err(Error::NotOpenedForPluvia);
        }
        let queue = QueueId { family: hal.queue_family_index(), index: hal.queue_index() };
        let mut host = HostDevice::new(physical, raw, needs.features, QueuePlan::single(queue));
        host.owner = Some(Arc::new(device.clone()));
        Ok((gpu::Device::from_host(&instance, &host)?, queue.family))
    }
}

/// # Safety
/// `shared` outlives all that is made from the result.
unsafe fn instance_of(shared: &InstanceShared) -> gpu::Instance {
    let has_labels = shared.extensions().contains(&ash::ext::debug_utils::NAME);
    let (raw, version) = (shared.raw_instance().handle(), shared.instance_api_version());
    // SAFETY: by the caller's promise; and these are what wgpu-hal made the instance with.
    unsafe { gpu::Instance::from_host(shared.entry(), raw, version, has_labels) }
}
