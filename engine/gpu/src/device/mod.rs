//! The logical device: how it is chosen or taken from a host, and what all of its resources share.

mod adapter;
mod host;
mod instance;
mod memory;
mod pipelines;
mod queue;
mod requirements;
mod samplers;
mod warm_up;

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use ash::{ext, vk};

pub use self::adapter::DeviceOptions;
pub use self::host::HostDevice;
pub use self::instance::{Instance, InstanceOptions};
use self::memory::TrackedAllocator;
pub use self::memory::{AllocatorKind, HostAllocator, MemoryBlock, MemoryLocation, MemoryRequest, MemoryUse};
pub(crate) use self::pipelines::Pipeline;
use self::pipelines::Pipelines;
pub use self::pipelines::Shader;
#[cfg(feature = "raster")]
pub(crate) use self::pipelines::ShaderModule;
pub use self::queue::{Queue, QueueId, QueuePlan, QueueRole};
pub use self::requirements::Requirements;
use self::requirements::Support;
pub use self::samplers::Sampling;
pub use self::warm_up::WarmUp;
use crate::error::{Result, require};
use crate::lock::lock;

/// What an open device is and can do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capabilities {
    /// The driver's name for the device.
    pub name: String,
    /// Whether the device is a CPU, such as lavapipe.
    pub software: bool,
    /// Whether it is an integrated GPU.
    pub integrated: bool,
    /// Whether simulation has a queue of its own.
    pub async_compute: bool,
    /// Whether 2D images can be partly resident.
    pub sparse: bool,
    /// Whether the device was opened with [`DeviceOptions::raster`].
    pub raster: bool,
    /// The device's limits.
    pub limits: vk::PhysicalDeviceLimits,
}

/// A Vulkan device. Every resource holds a clone, and the last clone destroys it, unless it is a host's.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub allocator: Mutex<TrackedAllocator>,
    pub pipelines: Pipelines,
    /// The host's cache, or null.
    pub pipeline_cache: vk::PipelineCache,
    samplers: Mutex<HashMap<Sampling, vk::Sampler>>,
    pub debug: Option<ext::debug_utils::Device>,
    pub families: Vec<vk::QueueFamilyProperties>,
    /// The distinct families that run passes.
    working_families: Vec<u32>,
    pub times_each_pass: AtomicBool,
    last_serial: AtomicU64,
    capabilities: Capabilities,
    main: Queue,
    compute: Queue,
    pub sparse: Option<Queue>,
    physical: vk::PhysicalDevice,
    // The fields above need these while they drop.
    raw: RawDevice,
    instance: Instance,
    _owner: Option<Arc<dyn std::any::Any + Send + Sync>>,
}

struct RawDevice {
    functions: ash::Device,
    /// False for a host's device, which is never destroyed here.
    owned: bool,
}

impl Device {
    /// Wraps a `VkDevice`. `options` are those that Pluvia created it with, or `None` if it is a host's.
    ///
    /// # Safety
    /// `created` and `support` correctly describe a live device of `instance`.
    unsafe fn wrap(
        instance: &Instance,
        support: Support,
        created: HostDevice,
        options: Option<&DeviceOptions>,
    ) -> Result<Self> {
        let HostDevice { physical, device, queues: plan, allocator, pipeline_cache, owner, .. } = created;
        // SAFETY: by the caller's promise.
        let functions = unsafe { load_functions(instance.raw(), device, support.api_version) };
        let raw = RawDevice { functions, owned: options.is_some() };
        let open = |what, QueueId { family, index }| {
            // SAFETY: the device was opened with every queue of the plan.
            let queue = unsafe { raw.functions.get_device_queue(family, index) };
            require(queue != vk::Queue::null(), what, "was not made with the device")
                .map(|()| Queue::new(queue, family))
        };
        let main = open("the main queue", plan.main)?;
        let compute = if plan.compute == plan.main { main.clone() } else { open("the compute queue", plan.compute)? };
        let sparse = plan.sparse.map(|id| match id {
            _ if id == plan.main => Ok(main.clone()),
            _ if id == plan.compute => Ok(compute.clone()),
            _ => open("the sparse queue", id),
        });
        let sparse = sparse.transpose()?;
        let mut working_families = vec![plan.main.family, plan.compute.family];
        working_families.dedup();
        let (queues, pages) = (1 + usize::from(plan.compute != plan.main), plan.sparse.map_or("no ", |_| ""));
        tracing::debug!("running on {}, with {queues} of its queues and {pages}sparse residency", support.name());

        Ok(Self(Arc::new(Shared {
            allocator: TrackedAllocator::new(allocator, instance.raw(), &raw.functions, physical)?.into(),
            pipelines: Pipelines::default(),
            pipeline_cache,
            samplers: Mutex::default(),
            debug: instance.0.debug_utils.then(|| ext::debug_utils::Device::new(instance.raw(), &raw.functions)),
            capabilities: Capabilities {
                name: support.name(),
                software: support.properties.device_type == vk::PhysicalDeviceType::CPU,
                integrated: support.properties.device_type == vk::PhysicalDeviceType::INTEGRATED_GPU,
                async_compute: plan.compute != plan.main,
                sparse: plan.sparse.is_some(),
                raster: options.is_some_and(|options| options.raster),
                limits: support.properties.limits,
            },
            times_each_pass: true.into(),
            last_serial: 0.into(),
            families: support.families,
            working_families,
            main,
            compute,
            sparse,
            physical,
            raw,
            instance: instance.clone(),
            _owner: owner,
        })))
    }

    /// What the device is and can do.
    pub fn capabilities(&self) -> &Capabilities {
        &self.0.capabilities
    }

    /// Chooses whether later recordings time each pass, which is the default, or only their total, under the name
    /// `all`. The total is faster, since a timestamp keeps independent passes from overlapping.
    pub fn time_each_pass(&self, each: bool) {
        self.0.times_each_pass.store(each, Ordering::Relaxed);
    }

    /// Fails, naming the resource `what`, unless `owner` is this device.
    pub(crate) fn check_owns(&self, owner: &Self, what: &'static str) -> Result<()> {
        require(Arc::ptr_eq(&self.0, &owner.0), what, "belongs to another device")
    }

    /// A number that no other resource or recording of this device has, and that is never zero.
    pub(crate) fn next_serial(&self) -> u64 {
        self.0.last_serial.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Device memory held by live resources, by subsystem: the part of a resource's name before the first slash.
    pub fn memory_use(&self) -> Vec<MemoryUse> {
        lock(&self.0.allocator).usage()
    }

    /// The queue that serves `role`.
    pub fn queue(&self, role: QueueRole) -> &Queue {
        match role {
            QueueRole::Main => &self.0.main,
            QueueRole::Compute => &self.0.compute,
        }
    }

    /// The instance that the device came from.
    pub fn instance(&self) -> &Instance {
        &self.0.instance
    }

    /// The physical device.
    pub fn physical(&self) -> vk::PhysicalDevice {
        self.0.physical
    }

    /// The device's handle and functions.
    pub fn raw(&self) -> &ash::Device {
        &self.0.raw.functions
    }

    /// Names one of this device's objects for debuggers.
    pub(crate) fn set_name(&self, handle: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.0.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: callers pass a live object of this device.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }

    /// The sharing mode and families that let both queues use a resource with no ownership transfer.
    pub(crate) fn sharing(&self) -> (vk::SharingMode, &[u32]) {
        match self.0.working_families.as_slice() {
            [_] => (vk::SharingMode::EXCLUSIVE, &[]),
            families => (vk::SharingMode::CONCURRENT, families),
        }
    }
}

/// Loads the device's functions. Before Vulkan 1.3, those of dynamic rendering have the suffix `KHR`.
///
/// # Safety
/// `device` is a live device of `instance`.
unsafe fn load_functions(instance: &ash::Instance, device: vk::Device, api_version: u32) -> ash::Device {
    // SAFETY: by the caller's promise.
    let find = |name: &CStr| unsafe { instance.get_device_proc_addr(device, name.as_ptr()) };
    let load = |name: &CStr| {
        let alias = CString::new([name.to_bytes(), b"KHR"].concat()).ok().filter(|_| api_version < vk::API_VERSION_1_3);
        alias.and_then(|alias| find(&alias)).or_else(|| find(name)).map_or(std::ptr::null(), |function| function as _)
    };
    // SAFETY: `load` returns the device's own functions.
    unsafe { ash::Device::load_with(load, device) }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: every recorder holds the device until its commands have run, so nothing is in use.
        unsafe {
            self.pipelines.destroy(&self.raw.functions);
            lock(&self.samplers).values().for_each(|&sampler| self.raw.functions.destroy_sampler(sampler, None));
        }
    }
}

impl Drop for RawDevice {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: every child object holds a `Device`, so none is left.
            unsafe { self.functions.destroy_device(None) }
        }
    }
}
