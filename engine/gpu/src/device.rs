//! The logical device and what all of its resources share.

use std::ffi::{CStr, CString};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ash::{ext, vk};

use crate::adapter::Adapter;
use crate::error::require;
use crate::image::Samplers;
use crate::memory::Heap;
use crate::pipeline::Pipelines;
use crate::requirements::Offer;
use crate::{
    AllocatorKind, Capabilities, DeviceOptions, Instance, MemoryUse, Queue, QueueId, QueuePlan, QueueRole, Result,
};

/// An open Vulkan device. Clones share it; every resource holds one, and the last destroys it, unless it is
/// a host's.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub heap: Heap,
    pub pipelines: Pipelines,
    pub samplers: Samplers,
    pub debug: Option<ext::debug_utils::Device>,
    pub families: Vec<vk::QueueFamilyProperties>,
    /// The distinct families that run passes.
    pub working_families: Vec<u32>,
    pub times_each_pass: AtomicBool,
    resources_made: AtomicU64,
    capabilities: Capabilities,
    main: Queue,
    compute: Queue,
    sparse: Option<Queue>,
    physical: vk::PhysicalDevice,
    // The fields above need these two while they drop.
    raw: RawDevice,
    instance: Instance,
}

/// With whether it is ours to destroy.
struct RawDevice(ash::Device, bool);

/// A device that has been made, by us or by the host.
pub(crate) struct Parts {
    pub offer: Offer,
    pub device: vk::Device,
    pub queues: QueuePlan,
    pub allocator: AllocatorKind,
    pub pipeline_cache: vk::PipelineCache,
    pub raster: bool,
    pub owned: bool,
}

impl Device {
    /// Opens the best device that fits `options`.
    pub fn new(instance: &Instance, options: &DeviceOptions) -> Result<Self> {
        Self::with_main_queue(instance, options, &|_, _| true)
    }

    /// As [`new`](Self::new), with the main queue from a family that `fits`, such as one that can present.
    pub fn with_main_queue(
        instance: &Instance,
        options: &DeviceOptions,
        fits: &dyn Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Result<Self> {
        let parts = Adapter::choose(instance, options, fits)?.open(instance.raw(), options)?;
        // SAFETY: the device was just made, as `parts` says.
        unsafe { Self::assemble(instance, parts) }
    }

    /// # Safety
    /// `parts` tells the truth about a live device of `instance`.
    pub(crate) unsafe fn assemble(instance: &Instance, parts: Parts) -> Result<Self> {
        let Parts { offer, device, queues: plan, allocator, pipeline_cache, raster, owned } = parts;
        // SAFETY: by the caller's promise.
        let raw = RawDevice(unsafe { load_functions(instance.raw(), device, offer.api_version) }, owned);
        let open = |what, QueueId { family, index }| {
            // SAFETY: the device was opened with every queue of the plan.
            let queue = unsafe { raw.0.get_device_queue(family, index) };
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

        Ok(Self(Arc::new(Shared {
            heap: Heap::new(allocator, instance.raw(), &raw.0, offer.physical)?,
            pipelines: Pipelines::new(pipeline_cache),
            samplers: Samplers::default(),
            debug: instance.has_debug_utils().then(|| ext::debug_utils::Device::new(instance.raw(), &raw.0)),
            capabilities: Capabilities {
                name: offer.name(),
                software: offer.properties.device_type == vk::PhysicalDeviceType::CPU,
                async_compute: plan.compute != plan.main,
                sparse: plan.sparse.is_some(),
                raster,
                limits: offer.properties.limits,
            },
            times_each_pass: true.into(),
            resources_made: 0.into(),
            families: offer.families,
            working_families,
            main,
            compute,
            sparse,
            physical: offer.physical,
            raw,
            instance: instance.clone(),
        })))
    }

    /// What the device is and can do.
    pub fn capabilities(&self) -> &Capabilities {
        &self.0.capabilities
    }

    /// Whether later recordings time each pass, as they do at first, or only their whole, under the name `all`. That is
    /// faster, since a timestamp keeps independent passes from overlapping.
    pub fn time_each_pass(&self, each: bool) {
        self.0.times_each_pass.store(each, Ordering::Relaxed);
    }

    /// Refuses `what`, unless this device is its `owner`.
    pub(crate) fn check_owns(&self, owner: &Self, what: &'static str) -> Result<()> {
        require(Arc::ptr_eq(&self.0, &owner.0), what, "belongs to another device")
    }

    pub(crate) fn next_serial(&self) -> u64 {
        self.0.resources_made.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Device memory held by live resources, by subsystem: the part of a resource's name before the first slash.
    pub fn memory_use(&self) -> Vec<MemoryUse> {
        self.0.heap.usage()
    }

    /// The queue that serves `role`.
    pub fn queue(&self, role: QueueRole) -> &Queue {
        match role {
            QueueRole::Main => &self.0.main,
            QueueRole::Compute => &self.0.compute,
        }
    }

    pub(crate) fn sparse_queue(&self) -> Option<&Queue> {
        self.0.sparse.as_ref()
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
        &self.0.raw.0
    }

    /// Names one of this device's objects for debuggers.
    pub(crate) fn set_name(&self, handle: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.0.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: callers pass a live object of this device. A name that fails to stick harms nothing.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }

    /// The sharing mode that lets every working queue use a resource with no transfer of ownership.
    pub(crate) fn sharing(&self) -> (vk::SharingMode, &[u32]) {
        match self.0.working_families.as_slice() {
            [_] => (vk::SharingMode::EXCLUSIVE, &[]),
            families => (vk::SharingMode::CONCURRENT, families),
        }
    }
}

/// Loads the device's functions. Before Vulkan 1.3, those of `synchronization2` go by their extension's names.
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
            self.pipelines.destroy(&self.raw.0);
            self.samplers.destroy(&self.raw.0);
        }
    }
}

impl Drop for RawDevice {
    fn drop(&mut self) {
        if self.1 {
            // SAFETY: every child object holds a `Device`, so none is left.
            unsafe { self.0.destroy_device(None) }
        }
    }
}
