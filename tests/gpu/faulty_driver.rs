//! A driver that fails when told to, in any way that the Vulkan specification allows it.

#![allow(unsafe_code, reason = "it stands in for a Vulkan driver")]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_void;

use pluvia_gpu::{Device, DeviceOptions, Instance, Result, ash, vk};

use crate::loader::{self, Hook, real};

/// The functions that may report a lost device. Once one has, all do.
pub const REPORT_LOSS: [&str; 5] =
    ["vkQueueSubmit", "vkQueueBindSparse", "vkWaitSemaphores", "vkGetSemaphoreCounterValue", "vkGetQueryPoolResults"];

/// Allocators try again when these fail, so they go on failing.
const STAY_EXHAUSTED: [&str; 2] = ["vkAllocateMemory", "vkMapMemory"];

/// A call of a function that gives `result` and does nothing.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub function: &'static str,
    /// How many calls of it succeed first.
    pub after: usize,
    pub result: vk::Result,
}

#[derive(Default)]
struct State {
    /// The device that is open, if any.
    device: Option<ash::Device>,
    fault: Option<Fault>,
    struck: bool,
    calls: BTreeMap<&'static str, usize>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Opens a device on this driver.
///
/// # Safety
/// `instance` outlives it.
pub unsafe fn open(instance: &Instance, options: &DeviceOptions) -> Result<Device> {
    // SAFETY: by the caller's promise. Each hook's arguments are passed as the real ones are.
    let device = Device::new(&unsafe { loader::wrap(instance, HOOKS) }, options)?;
    STATE.with_borrow_mut(|state| state.device = Some(device.raw().clone()));
    Ok(device)
}

pub fn has_a_device() -> bool {
    STATE.with_borrow(|state| state.device.is_some())
}

/// Clears any earlier fault, restarts the count of calls, and schedules `fault`.
pub fn arm(fault: Option<Fault>) {
    STATE.with_borrow_mut(|state| *state = State { device: state.device.take(), fault, ..State::default() });
}

pub fn has_struck() -> bool {
    STATE.with_borrow(|state| state.struck)
}

/// How often each function has been called since [`arm`].
pub fn calls() -> BTreeMap<&'static str, usize> {
    STATE.with_borrow(|state| state.calls.clone())
}

/// Counts a call, and says what it fails with.
fn failure(function: &'static str) -> Option<vk::Result> {
    STATE.with_borrow_mut(|state| {
        let calls = state.calls.entry(function).or_default();
        *calls += 1;
        let fault = state.fault?;
        let strikes = (fault.function, fault.after + 1) == (function, *calls);
        let loses = fault.result == vk::Result::ERROR_DEVICE_LOST;
        if let Some(device) = state.device.as_ref().filter(|_| strikes && loses) {
            // SAFETY: only this thread uses the device. Nothing runs on one that is lost.
            unsafe { device.device_wait_idle() }.unwrap();
        }
        state.struck |= strikes;
        let stays_exhausted = function == fault.function && STAY_EXHAUSTED.contains(&function);
        let lasts = stays_exhausted || loses && REPORT_LOSS.contains(&function);
        (strikes || state.struck && lasts).then_some(fault.result)
    })
}

/// Any pointer, or a dispatchable handle. Other handles are `u64`.
type Ptr = *mut c_void;

unsafe extern "system" fn destroy_device(device: Ptr, allocator: Ptr) {
    STATE.with_borrow_mut(|state| state.device = None);
    // SAFETY: the arguments are passed on as they came.
    unsafe { real::<unsafe extern "system" fn(Ptr, Ptr)>("vkDestroyDevice")(device, allocator) }
}

macro_rules! fallible {
    ($($function:ident($($argument:ident: $kind:ty),*);)*) => {
        &[("vkDestroyDevice", destroy_device as _), $({
            unsafe extern "system" fn hook($($argument: $kind),*) -> vk::Result {
                type Real = unsafe extern "system" fn($($kind),*) -> vk::Result;
                let name = stringify!($function);
                // SAFETY: the arguments are passed on as they came.
                failure(name).unwrap_or_else(|| unsafe { real::<Real>(name)($($argument),*) })
            }
            (stringify!($function), hook as _)
        }),*]
    };
}

const HOOKS: &[Hook] = fallible! {
    vkEnumeratePhysicalDevices(instance: Ptr, count: Ptr, devices: Ptr);
    vkEnumerateDeviceExtensionProperties(physical: Ptr, layer: Ptr, count: Ptr, properties: Ptr);
    vkGetPhysicalDeviceImageFormatProperties(
        physical: Ptr, format: u32, kind: u32, tiling: u32, usage: u32, flags: u32, properties: Ptr
    );
    vkCreateDevice(physical: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkAllocateMemory(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkMapMemory(device: Ptr, memory: u64, offset: u64, size: u64, flags: u32, start: Ptr);
    vkBindBufferMemory(device: Ptr, buffer: u64, memory: u64, offset: u64);
    vkBindImageMemory(device: Ptr, image: u64, memory: u64, offset: u64);
    vkCreateBuffer(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateImage(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateImageView(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateSampler(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateSemaphore(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateCommandPool(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateQueryPool(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateDescriptorPool(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateDescriptorSetLayout(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreatePipelineLayout(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateShaderModule(device: Ptr, info: Ptr, allocator: Ptr, made: Ptr);
    vkCreateComputePipelines(device: Ptr, cache: u64, count: u32, infos: Ptr, allocator: Ptr, made: Ptr);
    vkAllocateCommandBuffers(device: Ptr, info: Ptr, made: Ptr);
    vkAllocateDescriptorSets(device: Ptr, info: Ptr, made: Ptr);
    vkResetCommandPool(device: Ptr, pool: u64, flags: u32);
    vkBeginCommandBuffer(commands: Ptr, info: Ptr);
    vkEndCommandBuffer(commands: Ptr);
    vkQueueSubmit(queue: Ptr, count: u32, submits: Ptr, fence: u64);
    vkQueueBindSparse(queue: Ptr, count: u32, binds: Ptr, fence: u64);
    vkWaitSemaphores(device: Ptr, info: Ptr, timeout: u64);
    vkGetSemaphoreCounterValue(device: Ptr, semaphore: u64, value: Ptr);
    vkGetQueryPoolResults(device: Ptr, pool: u64, first: u32, count: u32, size: usize, data: Ptr, stride: u64, flags: u32);
};
