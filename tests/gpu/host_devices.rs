//! A host's device that is not what it was said to be is refused when it is handed over.

#![allow(unsafe_code, reason = "it makes devices as a host does")]

use std::sync::Arc;

use pluvia_gpu::vk::Handle;
use pluvia_gpu::{
    AllocatorKind, Device, DeviceOptions, HostAllocator, HostDevice, Instance, MemoryBlock, MemoryRequest, QueueRole,
    Requirements, Result, Stream, vk,
};

crate::tests![a_device_that_lacks_what_was_claimed_is_refused, a_block_that_is_not_as_asked_is_refused];

/// How a host makes its device, and what it tells Pluvia.
#[derive(Clone, Copy)]
struct Claim {
    /// The minor version of Vulkan that the instance is made with, and the one that it is said to have.
    versions: [u32; 2],
    /// Whether `shaderStorageImageWriteWithoutFormat` is enabled.
    formatless: bool,
    /// Whether debug utils are claimed. The instance never has them.
    debug_utils: bool,
}

/// Makes the device that `claim` describes, hands it over, and submits a frame.
fn hand_over(like: &Device, claim: Claim) -> Result<()> {
    let (entry, [made, said]) =
        (like.instance().entry(), claim.versions.map(|minor| vk::make_api_version(0, 1, minor, 0)));
    let application = vk::ApplicationInfo::default().api_version(made);
    // SAFETY: the handles are live, and outlive what Pluvia makes of them. What is claimed of them is under test.
    unsafe {
        let raw =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None).unwrap();
        let is_alike = |&physical: &vk::PhysicalDevice| {
            let properties = raw.get_physical_device_properties(physical);
            properties.device_name_as_c_str().unwrap().to_string_lossy() == like.capabilities().name
        };
        let physical = raw.enumerate_physical_devices().unwrap().into_iter().find(is_alike).unwrap();
        let needs = Requirements::query(like.instance(), like.physical()).unwrap();
        let (queues, features) =
            (needs.queues.create_infos(), needs.features.shader_storage_image_write_without_format(claim.formatless));
        let mut timeline = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
        if made >= vk::API_VERSION_1_2 {
            info = info.push_next(&mut timeline);
        }
        let device = raw.create_device(physical, &info, None).unwrap();
        let instance = Instance::from_host(entry, raw.handle(), said, claim.debug_utils);
        let host = HostDevice::new(physical, device.handle(), features, needs.queues);
        let outcome = Device::from_host(&instance, &host)
            .and_then(|device| Stream::new(&device, QueueRole::Main, "test")?.submit([], |commands| commands.status()));
        device.destroy_device(None);
        raw.destroy_instance(None);
        outcome
    }
}

fn a_device_that_lacks_what_was_claimed_is_refused(device: &Device) {
    let plain = Claim { versions: [3, 3], formatless: false, debug_utils: false };
    let older = Claim { versions: [2, 2], formatless: true, ..plain };
    [plain, older].into_iter().for_each(|claim| hand_over(device, claim).unwrap());
    for (claim, words) in [
        (Claim { versions: [2, 2], ..plain }, "shaderStorageImageWriteWithoutFormat was not enabled"),
        (Claim { versions: [2, 3], ..plain }, "lacks Vulkan 1.3"),
        (Claim { versions: [1, 2], ..older }, "lacks Vulkan 1.2"),
        (Claim { versions: [0, 3], ..plain }, "its instance, lacks Vulkan 1.2"),
        (Claim { debug_utils: true, ..plain }, "VK_EXT_debug_utils was not enabled"),
    ] {
        match hand_over(device, claim) {
            Err(error) => assert!(error.to_string().contains(words), "{error}"),
            // A driver may hand out the functions of later versions, and then they work. Mesa's do not.
            Ok(()) => assert!(!device.capabilities().name.contains("llvmpipe"), "not refused: {words}"),
        }
    }
}

/// An allocator that gives one block, whatever it is asked for.
struct FixedBlock(MemoryBlock);

// SAFETY: it is wrong in the ways that are under test, and its block is refused before it is used.
unsafe impl HostAllocator for FixedBlock {
    fn allocate(&self, _: &MemoryRequest) -> Option<MemoryBlock> {
        Some(self.0)
    }

    fn free(&self, _: &MemoryBlock) {}
}

fn a_block_that_is_not_as_asked_is_refused(like: &Device) {
    for (memory, offset, words) in [(0, 0, "has no memory"), (1, 1, "not aligned"), (1, 0, "not mapped")] {
        let block = MemoryBlock { memory: vk::DeviceMemory::from_raw(memory), offset, mapped: None, token: 0 };
        let mut options = DeviceOptions::default();
        options.allocator = AllocatorKind::Host(Arc::new(FixedBlock(block)));
        let mut stream =
            Stream::new(&Device::new(like.instance(), &options).unwrap(), QueueRole::Main, "test").unwrap();
        let message = stream.submit([], |commands| commands.status()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
