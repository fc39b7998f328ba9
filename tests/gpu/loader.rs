//! A Vulkan loader that puts a test's own functions in front of the real ones. It serves the thread that made it.

#![allow(unsafe_code, reason = "it stands in for the Vulkan loader")]

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::{CStr, c_char};
use std::mem::{transmute, transmute_copy};

use pluvia_gpu::{Instance, ash, vk};

/// A Vulkan function's name, and a function of the same signature to call in its place.
pub type Hook = (&'static str, *const ());

type Function = unsafe extern "system" fn();

const LOOK_UPS: [Hook; 2] =
    [("vkGetInstanceProcAddr", look_up_in_instance as _), ("vkGetDeviceProcAddr", look_up_in_device as _)];

thread_local! {
    static HOOKS: Cell<&'static [Hook]> = const { Cell::new(&[]) };
    static REAL: RefCell<HashMap<&'static str, Function>> = RefCell::default();
}

/// The same instance, with `hooks` in it and in the devices that are made from it.
///
/// # Safety
/// Each hook has its function's signature. `instance` outlives everything that is made from the result.
pub unsafe fn wrap(instance: &Instance, hooks: &'static [Hook]) -> Instance {
    HOOKS.set(hooks);
    // SAFETY: by the caller's promise. `real` gives the function its type back.
    unsafe {
        let root = instance.entry().static_fn().get_instance_proc_addr;
        intercept(c"vkGetInstanceProcAddr".as_ptr(), Some(transmute::<vk::PFN_vkGetInstanceProcAddr, Function>(root)));
        let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr: look_up_in_instance });
        Instance::from_host(&entry, instance.raw().handle(), vk::API_VERSION_1_3, true)
    }
}

/// The function behind the hook `name`.
///
/// # Safety
/// `F` is its type.
pub unsafe fn real<F>(name: &str) -> F {
    // SAFETY: by the caller's promise.
    REAL.with_borrow(|real| unsafe { transmute_copy(&real[name]) })
}

unsafe extern "system" fn look_up_in_instance(instance: vk::Instance, name: *const c_char) -> Option<Function> {
    // SAFETY: the arguments are passed on as they came.
    unsafe { intercept(name, real::<vk::PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr")(instance, name)) }
}

unsafe extern "system" fn look_up_in_device(device: vk::Device, name: *const c_char) -> Option<Function> {
    // SAFETY: the arguments are passed on as they came.
    unsafe { intercept(name, real::<vk::PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr")(device, name)) }
}

/// # Safety
/// `name` is a C string, and `found` is the function of that name.
unsafe fn intercept(name: *const c_char, found: Option<Function>) -> Option<Function> {
    // SAFETY: by the caller's promise.
    let (name, found) = (unsafe { CStr::from_ptr(name) }.to_string_lossy(), found?);
    let hooked = LOOK_UPS.iter().chain(HOOKS.get()).find(|hook| hook.0 == name.trim_end_matches("KHR"));
    let Some(&(name, hook)) = hooked else { return Some(found) };
    REAL.with_borrow_mut(|real| real.insert(name, found));
    // SAFETY: a hook is a function, and its caller casts it back to its own type.
    Some(unsafe { transmute::<*const (), Function>(hook) })
}
