//! What Pluvia requires of the host's Vulkan device, and how the host hands it over.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use pluvia_gpu::{AllocatorKind, Device, HostDevice, Instance, QueueId, QueuePlan, Requirements, ash};

use crate::allocator::{Callbacks, PluviaMemoryBlock, PluviaMemoryRequest};
use crate::boundary::{PluviaResult, Result, guard, invalid};
use crate::handles;
use crate::pointers::{extensible, fixed_array, read, required, write};
use crate::vulkan::*;

/// Pluvia's pipelines and memory on a host's device. Any number of worlds share it.
pub type PluviaDevice = u64;

/// The host's instance and physical device.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaVulkan {
    pub struct_size: u32,
    /// The `apiVersion` that the instance was made with: 1.2 or later.
    pub api_version: u32,
    /// Pluvia loads every Vulkan function through this, and does not link to a Vulkan loader.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    pub instance: VkInstance,
    pub physical_device: VkPhysicalDevice,
    /// Whether the instance has `VK_EXT_debug_utils`, with which objects get names and passes get labels.
    pub debug_utils: bool,
}

/// Identifies a queue, as the arguments of `vkGetDeviceQueue` do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaQueue {
    pub family: u32,
    pub index: u32,
}

/// The queue for each kind of work. They may all be the same queue.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaQueues {
    /// Runs the drawing.
    pub main: PluviaQueue,
    /// Runs the simulation.
    pub compute: PluviaQueue,
    /// Runs the sparse binds of the height masks, if `has_sparse` is true.
    pub sparse: PluviaQueue,
    /// If false, the height masks are ordinary images, which take more memory.
    pub has_sparse: bool,
}

/// What to enable in `vkCreateDevice`. A world without `host_submits` needs the feature `timelineSemaphore` too.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaRequirements {
    pub struct_size: u32,
    pub extension_count: u32,
    /// The required extensions. This release needs none.
    pub extensions: [*const c_char; 8],
    /// The required features. There are none from Vulkan 1.3 on.
    pub features: VkPhysicalDeviceFeatures,
    /// The required features, plus the optional ones that the device supports.
    pub best_features: VkPhysicalDeviceFeatures,
    /// The best queue for each kind of work.
    pub queues: PluviaQueues,
    pub queue_info_count: u32,
    /// The `pQueueCreateInfos` that create those queues.
    pub queue_infos: [VkDeviceQueueCreateInfo; 3],
}

/// The host's device, and what it was made with.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaDeviceInfo {
    pub struct_size: u32,
    pub device: VkDevice,
    /// The core features that were enabled.
    pub features: *const VkPhysicalDeviceFeatures,
    pub queues: PluviaQueues,
    /// Optional. It must not be `EXTERNALLY_SYNCHRONIZED`.
    pub pipeline_cache: VkPipelineCache,
    /// Optional. Allocates device memory into `block`, or returns false if there is none. If null, Pluvia uses its own
    /// allocator. Both callbacks are called one at a time, from inside Pluvia's functions, and must not call Pluvia.
    pub allocate: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            request: *const PluviaMemoryRequest,
            block: *mut PluviaMemoryBlock,
        ) -> bool,
    >,
    /// Frees a block that the GPU has finished with. Give both callbacks or neither.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void, block: *const PluviaMemoryBlock)>,
    /// Passed to both callbacks.
    pub user: *mut c_void,
}

extensible!(PluviaVulkan, PluviaRequirements, PluviaDeviceInfo);

/// Gets what to enable on a physical device. If Pluvia cannot run on it, `pluvia_last_error` lists all that it lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_requirements(
    vulkan: *const PluviaVulkan,
    requirements: *mut PluviaRequirements,
) -> PluviaResult {
    guard(|| {
        write(requirements, || {
            let vulkan = read(vulkan)?;
            let Requirements { extensions, features, best_features, queues, .. } =
                Requirements::query(&instance(&vulkan)?, vulkan.physical_device)?;
            let (infos, place) = (queues.create_infos(), |QueueId { family, index }| PluviaQueue { family, index });
            Ok(PluviaRequirements {
                struct_size: 0,
                extension_count: extensions.len() as u32,
                extensions: fixed_array(extensions.iter().map(|name| name.as_ptr())),
                features,
                best_features,
                queues: PluviaQueues {
                    main: place(queues.main),
                    compute: place(queues.compute),
                    sparse: place(queues.sparse.unwrap_or(queues.main)),
                    has_sparse: queues.sparse.is_some(),
                },
                queue_info_count: infos.len() as u32,
                queue_infos: fixed_array(infos),
            })
        })
    })
}

/// Wraps the host's `VkDevice`, which Pluvia never destroys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_device_create(
    vulkan: *const PluviaVulkan,
    info: *const PluviaDeviceInfo,
    device: *mut PluviaDevice,
) -> PluviaResult {
    handles::create(device, || {
        let (vulkan, info) = (read(vulkan)?, read(info)?);
        if info.device == VkDevice::null() || info.allocate.is_some() != info.release.is_some() {
            return Err(invalid("PluviaDeviceInfo has no device, or only one of allocate and release"));
        }
        let place = |PluviaQueue { family, index }| QueueId { family, index };
        let mut queues = QueuePlan::single(place(info.queues.main));
        queues.compute = place(info.queues.compute);
        queues.sparse = info.queues.has_sparse.then_some(place(info.queues.sparse));
        let features = *required(info.features, "PluviaDeviceInfo.features")?;
        let mut host = HostDevice::new(vulkan.physical_device, info.device, features, queues);
        host.pipeline_cache = info.pipeline_cache;
        if let Some((allocate, release)) = info.allocate.zip(info.release) {
            host.allocator = AllocatorKind::Host(Arc::new(Callbacks { allocate, release, user: info.user }));
        }
        Ok(Device::from_host(&instance(&vulkan)?, &host)?)
    })
}

/// Releases the handle. Once the device's worlds are destroyed too, no object of Pluvia's is left on the `VkDevice`.
#[unsafe(no_mangle)]
pub extern "C" fn pluvia_device_destroy(device: PluviaDevice) -> PluviaResult {
    guard(|| handles::destroy::<Device>(device, "device"))
}

unsafe fn instance(vulkan: &PluviaVulkan) -> Result<Instance> {
    let whole = vulkan.instance != VkInstance::null() && vulkan.physical_device != VkPhysicalDevice::null();
    let get_instance_proc_addr = (vulkan.get_instance_proc_addr.filter(|_| whole))
        .ok_or_else(|| invalid("PluviaVulkan lacks its get_instance_proc_addr, instance or physical_device"))?;
    let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
    Ok(Instance::from_host(&entry, vulkan.instance, vulkan.api_version, vulkan.debug_utils))
}
