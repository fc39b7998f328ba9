//! The host's Vulkan device: what it needs, and handing it over.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use pluvia_gpu::{AllocatorKind, Device, HostDevice, Instance, QueueId, QueuePlan, Requirements, ash};

use crate::allocator::{Callbacks, PluviaMemoryBlock, PluviaMemoryRequest};
use crate::boundary::{PluviaResult, Result, guard, invalid};
use crate::handles;
use crate::pointers::{read, required, sized, write};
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
    /// Every Vulkan function is found through this. Pluvia links to no loader.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    pub instance: VkInstance,
    pub physical_device: VkPhysicalDevice,
    /// Whether the instance has `VK_EXT_debug_utils`, with which objects get names and passes get labels.
    pub debug_utils: bool,
}

/// A queue's place on its device.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaQueue {
    pub family: u32,
    pub index: u32,
}

/// The queue of each role. Roles may share one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaQueues {
    /// Draws.
    pub main: PluviaQueue,
    /// Simulates.
    pub compute: PluviaQueue,
    /// Binds the masks' pages, if `has_sparse`.
    pub sparse: PluviaQueue,
    /// Without it, masks are ordinary images, which take more memory.
    pub has_sparse: bool,
}

/// What to make a device with, beside the features `timelineSemaphore` and `synchronization2`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PluviaRequirements {
    pub struct_size: u32,
    pub extension_count: u32,
    /// Required. There are none from Vulkan 1.3 on.
    pub extensions: [*const c_char; 8],
    /// Required.
    pub features: VkPhysicalDeviceFeatures,
    /// Those, and the optional ones that the device has.
    pub best_features: VkPhysicalDeviceFeatures,
    /// The queues that suit each role.
    pub queues: PluviaQueues,
    pub queue_info_count: u32,
    /// Makes those queues.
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
    /// Optional.
    pub pipeline_cache: VkPipelineCache,
    /// Fills `block`, or returns false if there is no memory. If null, Pluvia allocates for itself. Calls come one at a
    /// time, from within Pluvia's functions, and must not call those.
    pub allocate: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            request: *const PluviaMemoryRequest,
            block: *mut PluviaMemoryBlock,
        ) -> bool,
    >,
    /// Takes back a block that the GPU has finished with.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void, block: *const PluviaMemoryBlock)>,
    /// Passed to both.
    pub user: *mut c_void,
}

sized!(PluviaVulkan, PluviaRequirements, PluviaDeviceInfo);

/// Says what to enable on a physical device, or fails with all that it lacks.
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
                extensions: std::array::from_fn(|index| extensions.get(index).map_or(std::ptr::null(), |e| e.as_ptr())),
                features,
                best_features,
                queues: PluviaQueues {
                    main: place(queues.main),
                    compute: place(queues.compute),
                    sparse: place(queues.sparse.unwrap_or(queues.main)),
                    has_sparse: queues.sparse.is_some(),
                },
                queue_info_count: infos.len() as u32,
                queue_infos: std::array::from_fn(|index| infos.get(index).copied().unwrap_or_default()),
            })
        })
    })
}

/// Starts work on the host's device, which Pluvia never destroys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pluvia_device_create(
    vulkan: *const PluviaVulkan,
    info: *const PluviaDeviceInfo,
    device: *mut PluviaDevice,
) -> PluviaResult {
    guard(|| {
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
            if info.allocate.is_some() {
                host.allocator = AllocatorKind::Host(Arc::new(Callbacks(info)));
            }
            Ok(Device::from_host(&instance(&vulkan)?, &host)?)
        })
    })
}

/// Lets go of the device. Once its worlds are destroyed too, nothing of Pluvia's is left on it.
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
