//! Opens the device that a test runs on. `PLUVIA_ALLOCATOR` chooses its memory: `gpu-allocator`, `vma` or `host`.
//! With `PLUVIA_PLAIN_DEVICE` set, it is made as Godot 4 makes its own: Vulkan 1.2 with one queue, and with neither
//! `timelineSemaphore` nor `synchronization2`.

#![allow(unsafe_code, reason = "a host's allocator is an unsafe trait, and glibc is foreign")]

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use pluvia_gpu::{
    AllocatorKind, Device, DeviceOptions, HostAllocator, HostDevice, Instance, InstanceOptions, MemoryBlock,
    MemoryLocation, MemoryRequest, QueuePlan, Requirements, Result, ash, vk,
};

use crate::allocator::Allocator;

/// A host's allocator that counts its blocks, and can be made to fail once. Where the CPU can reach a
/// block it is filled with NaNs, so that a read of uninitialised memory fails every time.
#[derive(Default)]
pub struct CountingAllocator {
    inner: OnceLock<Allocator>,
    /// Whether the CPU can reach all memory.
    unified: AtomicBool,
    /// How many allocations succeed before one fails. If it is negative, none fails.
    pub countdown: AtomicI64,
    pub live: AtomicI64,
}

// SAFETY: every block is the inner allocator's.
unsafe impl HostAllocator for CountingAllocator {
    fn allocate(&self, request: &MemoryRequest) -> Option<MemoryBlock> {
        let allocator = self.inner.get().filter(|_| self.countdown.fetch_sub(1, Relaxed) != 0)?;
        let reachable =
            self.unified.load(Relaxed).then(|| allocator.take(request.requirements, MemoryLocation::Upload));
        let block = reachable.unwrap_or_else(|| allocator.allocate(request))?;
        // SAFETY: the whole block is mapped, and nothing uses it yet.
        block.mapped.inspect(|start| unsafe { start.write_bytes(0xff, request.requirements.size as usize) });
        self.live.fetch_add(1, Relaxed);
        Some(block)
    }

    fn free(&self, block: &MemoryBlock) {
        self.live.fetch_sub(1, Relaxed);
        self.inner.get().unwrap().free(block);
    }
}

/// Making pipelines is slow on a CPU driver, so a test takes a device that an earlier one has finished with.
static IDLE: Mutex<Vec<Device>> = Mutex::new(vec![]);

pub fn borrow() -> Result<Device> {
    let idle = IDLE.lock().unwrap().pop();
    idle.map_or_else(open, Ok)
}

/// Keeps a device for the next test, except on Debian 12's lavapipe, the one with no sparse images. That leaks up
/// to a megabyte a step until the device is closed, and glibc then keeps the memory unless it is told to trim.
pub fn give_back(device: Device) {
    if device.capabilities().sparse || is_plain() || !device.capabilities().name.contains("llvmpipe") {
        return IDLE.lock().unwrap().push(device);
    }
    drop(device);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is glibc's signature, and any thread may call it at any time.
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

pub fn close_idle() {
    IDLE.lock().unwrap().clear();
    // SAFETY: every test has ended, so nothing that was made from these is left.
    PLAIN.lock().unwrap().drain(..).for_each(|(device, _instance)| unsafe { device.destroy_device(None) });
}

/// The plain devices that have been made, which Pluvia does not own.
static PLAIN: Mutex<Vec<(ash::Device, Instance)>> = Mutex::new(vec![]);

pub fn is_plain() -> bool {
    std::env::var_os("PLUVIA_PLAIN_DEVICE").is_some()
}

fn open_plain(instance: &Instance, options: &DeviceOptions) -> Result<Device> {
    let physical = Device::new(instance, options)?.physical();
    // SAFETY: the device is made as Pluvia is told, and `close_idle` destroys it last.
    unsafe {
        let needs = Requirements::query(instance, physical)?;
        let queues = QueuePlan::single(needs.queues.main);
        let infos = queues.create_infos();
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&infos).enabled_features(&needs.features);
        let raw = instance.raw().create_device(physical, &info, None).unwrap();
        let mut host = HostDevice::new(physical, raw.handle(), needs.features, queues);
        host.allocator = options.allocator.clone();
        PLAIN.lock().unwrap().push((raw, instance.clone()));
        Device::from_host(instance, &host)
    }
}

pub fn open() -> Result<Device> {
    match std::env::var("PLUVIA_ALLOCATOR").as_deref() {
        Ok("gpu-allocator" | "vma") | Err(_) => open_with(options().allocator),
        Ok("host") => open_counting().map(|(device, _)| device),
        Ok(other) => panic!("PLUVIA_ALLOCATOR is {other}, and not gpu-allocator, vma or host"),
    }
}

/// With whichever of the two built-in allocators was chosen.
pub fn options() -> DeviceOptions {
    let mut options = DeviceOptions::default();
    if std::env::var("PLUVIA_ALLOCATOR").is_ok_and(|name| name == "vma") {
        options.allocator = AllocatorKind::Vma;
    }
    options
}

pub fn open_counting() -> Result<(Device, Arc<CountingAllocator>)> {
    let counting = Arc::new(CountingAllocator { countdown: (-1).into(), ..CountingAllocator::default() });
    let device = open_with(AllocatorKind::Host(counting.clone()))?;
    counting.unified.store(device.capabilities().software, Relaxed);
    // SAFETY: every block holds the device.
    counting.inner.get_or_init(|| unsafe { Allocator::new(device.instance().raw(), device.physical(), device.raw()) });
    Ok((device, counting))
}

fn open_with(allocator: AllocatorKind) -> Result<Device> {
    let (mut instance, mut options) = (InstanceOptions::default(), DeviceOptions::default());
    (instance.validation, options.allocator) = (true, allocator);
    instance.api_version = is_plain().then_some(vk::API_VERSION_1_2);
    let instance = Instance::new(&instance)?;
    if is_plain() { open_plain(&instance, &options) } else { Device::new(&instance, &options) }
}
