//! Any device that the requirements query accepts can run every shader.
//!
//! For each thing that a shader asks for beyond what Vulkan 1.2 promises, the query must refuse a device that just lacks it.

#![allow(unsafe_code, reason = "it stands in for a Vulkan driver")]

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;

use pluvia_gpu::{Device, Requirements, vk};
use walkdir::WalkDir;

use crate::loader::{self, Hook, real};
use crate::spirv::ShaderNeeds;

crate::tests![
    shaders_stay_within_the_required_limits,
    shaders_use_only_the_required_features,
    shaders_know_nothing_of_subgroups,
    the_least_of_devices_is_accepted,
];

/// A limit's name, its field, the minimum that Vulkan guarantees, and how much of it a shader takes.
type Limit = (&'static str, fn(&mut vk::PhysicalDeviceLimits) -> &mut u32, u32, fn(&ShaderNeeds) -> u32);

#[rustfmt::skip]
const LIMITS: [Limit; 13] = [
    ("maxComputeWorkGroupSize", |of| &mut of.max_compute_work_group_size[0], 128, |of| of.workgroup[0]),
    ("maxComputeWorkGroupSize", |of| &mut of.max_compute_work_group_size[1], 128, |of| of.workgroup[1]),
    ("maxComputeWorkGroupSize", |of| &mut of.max_compute_work_group_size[2], 64, |of| of.workgroup[2]),
    ("maxComputeWorkGroupInvocations", |of| &mut of.max_compute_work_group_invocations, 128, |of| of.workgroup.iter().product()),
    ("maxComputeSharedMemorySize", |of| &mut of.max_compute_shared_memory_size, 16384, |of| of.shared_bytes),
    ("maxPushConstantsSize", |of| &mut of.max_push_constants_size, 128, |of| of.push_constant_bytes),
    ("maxUniformBufferRange", |of| &mut of.max_uniform_buffer_range, 16384, |of| of.uniform_bytes),
    ("maxPerStageDescriptorUniformBuffers", |of| &mut of.max_per_stage_descriptor_uniform_buffers, 12, |of| of.uniform_buffers),
    ("maxPerStageDescriptorStorageBuffers", |of| &mut of.max_per_stage_descriptor_storage_buffers, 4, |of| of.storage_buffers),
    ("maxPerStageDescriptorStorageImages", |of| &mut of.max_per_stage_descriptor_storage_images, 4, |of| of.storage_images),
    ("maxPerStageDescriptorSampledImages", |of| &mut of.max_per_stage_descriptor_sampled_images, 16, |of| of.sampled_images),
    ("maxPerStageDescriptorSamplers", |of| &mut of.max_per_stage_descriptor_samplers, 16, |of| of.samplers),
    ("maxDescriptorSetStorageBuffers", |of| &mut of.max_descriptor_set_storage_buffers, 24, |of| of.storage_buffers),
];

fn shaders_stay_within_the_required_limits(device: &Device) {
    let shaders = shaders();
    for (limit, place, promised, demand) in LIMITS {
        let (most, shader) = shaders.iter().map(|(name, shader_needs)| (demand(shader_needs), name)).max().unwrap();
        assert!(most > 0, "no shader was found to need any {limit}");
        let mut claims = Claims::of(device);
        *place(&mut claims.limits) = most - 1;
        let is_required = most <= promised || claims.refusal(device).contains(limit);
        assert!(is_required, "{shader} needs {limit} of {most}, which is not required");
    }
}

fn shaders_use_only_the_required_features(device: &Device) {
    let mut seen = BTreeSet::new();
    for (shader, shader_needs) in shaders() {
        assert!(shader_needs.version <= [1, 5] && shader_needs.extensions == 0, "{shader} needs more than Vulkan 1.2");
        for capability in shader_needs.capabilities.into_iter().filter(|&capability| seen.insert(capability)) {
            let mut claims = Claims::of(device);
            let features = &mut claims.features;
            match capability {
                // Shader and ImageQuery, which every device has.
                1 | 50 => continue,
                49 => features.shader_storage_image_extended_formats = vk::FALSE,
                56 => (features.shader_storage_image_write_without_format, claims.minor_version) = (vk::FALSE, 2),
                _ => {}
            }
            assert!(
                claims.refusal(device).contains("lacks"),
                "{shader} has capability {capability}, which is not required"
            );
        }
    }
    assert!(seen.len() > 3 && Claims::of(device).refusal(device).is_empty());
}

/// MoltenVK has 16 samplers, and SwiftShader 256 invocations.
fn the_least_of_devices_is_accepted(device: &Device) {
    let mut claims = Claims::of(device);
    (claims.limits.max_per_stage_descriptor_samplers, claims.limits.max_compute_work_group_invocations) = (16, 256);
    claims.limits.max_compute_work_group_size = [256, 256, 64];
    claims.features = vk::PhysicalDeviceFeatures::default().shader_storage_image_extended_formats(true);
    assert_eq!(claims.refusal(device), "");
}

/// So no shader can depend on the subgroup size, or on threads reconverging.
fn shaders_know_nothing_of_subgroups(_: &Device) {
    for (shader, shader_needs) in shaders() {
        // GroupNonUniform to GroupNonUniformQuad, which every such operation and built-in needs.
        let asked = shader_needs.capabilities.iter().find(|capability| matches!(capability, 61..=68));
        assert_eq!(asked, None, "in {shader}");
    }
}

/// Every committed compute shader.
fn shaders() -> Vec<(String, ShaderNeeds)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders/compiled");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let names = files.map(|file| file.strip_prefix(&root).unwrap().display().to_string());
    let shaders: Vec<_> = (names.filter(|name| name.ends_with(".comp.spv")))
        .map(|name| (name.clone(), ShaderNeeds::of(&std::fs::read(root.join(name)).unwrap())))
        .collect();
    assert!(shaders.len() > 50, "only {} shaders were found", shaders.len());
    shaders
}

/// What a device says of itself.
#[derive(Clone, Copy, Default)]
struct Claims {
    limits: vk::PhysicalDeviceLimits,
    features: vk::PhysicalDeviceFeatures,
    minor_version: u32,
}

thread_local! {
    static CLAIMS: Cell<Claims> = Cell::default();
}

impl Claims {
    fn of(device: &Device) -> Self {
        // SAFETY: a query of the instance's own device.
        let features = unsafe { device.instance().raw().get_physical_device_features(device.physical()) };
        Self { limits: device.capabilities().limits, features, minor_version: 3 }
    }

    /// Why the query refuses a device that makes these claims. It is empty if it does not.
    fn refusal(self, device: &Device) -> String {
        const HOOKS: &[Hook] = &[
            ("vkGetPhysicalDeviceFeatures", claim_features as _),
            ("vkGetPhysicalDeviceProperties", claim_limits as _),
        ];
        CLAIMS.set(self);
        // SAFETY: the hooks have their functions' signatures, and the device is the instance's.
        let needs = unsafe { Requirements::query(&loader::wrap(device.instance(), HOOKS), device.physical()) };
        needs.err().map(|error| error.to_string()).unwrap_or_default()
    }
}

extern "system" fn claim_features(_: vk::PhysicalDevice, features: &mut vk::PhysicalDeviceFeatures) {
    *features = CLAIMS.get().features;
}

unsafe extern "system" fn claim_limits(physical: vk::PhysicalDevice, properties: *mut vk::PhysicalDeviceProperties) {
    // SAFETY: the arguments are passed on as they came, and the call fills `properties`.
    unsafe {
        real::<vk::PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties")(physical, properties);
        (*properties).limits = CLAIMS.get().limits;
        (*properties).api_version = vk::make_api_version(0, 1, CLAIMS.get().minor_version, 0);
    }
}
