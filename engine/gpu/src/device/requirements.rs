//! The features, extensions and limits that Pluvia needs, and the check of a physical device against them.

use std::ffi::CStr;

use ash::vk;

use super::instance::{Instance, has_extension};
use super::queue::QueuePlan;
use crate::error::{Error, Named, Result, require};

/// What to enable when making a device for Pluvia on one physical device.
///
/// That is all that a host needs if it submits for itself. To let Pluvia submit, also enable `timelineSemaphore`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// Device extensions that are required. This release needs none.
    pub extensions: Vec<&'static CStr>,
    /// Features that are required. There are none from Vulkan 1.3 on.
    pub features: vk::PhysicalDeviceFeatures,
    /// The required features, and the optional ones that the device has: sparse residency, which saves memory.
    pub best_features: vk::PhysicalDeviceFeatures,
    /// The queues that suit each role. Only the main one is required.
    pub queues: QueuePlan,
}

impl Requirements {
    /// The requirements on `physical`. If Pluvia cannot run on it, the error lists all that it lacks.
    ///
    /// # Safety
    /// `physical` is a device of `instance`.
    pub unsafe fn query(instance: &Instance, physical: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: by the caller's promise.
        let support = unsafe { Support::query(instance, physical) }?;
        support.requirements(&[], true, |_| true).map_err(Error::Unsupported)
    }
}

/// What a physical device supports.
pub(super) struct Support {
    pub physical: vk::PhysicalDevice,
    /// `maxStorageBufferRange` is clamped to the largest buffer that can be allocated.
    pub properties: vk::PhysicalDeviceProperties,
    pub features: vk::PhysicalDeviceFeatures,
    pub families: Vec<vk::QueueFamilyProperties>,
    /// The lower of the device's and the instance's.
    pub api_version: u32,
    extensions: Vec<vk::ExtensionProperties>,
    timeline_semaphore: bool,
}

impl Support {
    /// # Safety
    /// `physical` is a device of `instance`.
    pub unsafe fn query(instance: &Instance, physical: vk::PhysicalDevice) -> Result<Self> {
        let raw = instance.raw();
        let mut memory = vk::PhysicalDeviceMaintenance3Properties::default().max_memory_allocation_size(u64::MAX);
        let mut buffers = vk::PhysicalDeviceMaintenance4Properties::default().max_buffer_size(u64::MAX);
        let mut timeline = vk::PhysicalDeviceTimelineSemaphoreFeatures::default();
        let has_queries = [c"vkGetPhysicalDeviceProperties2", c"vkGetPhysicalDeviceFeatures2"]
            .iter()
            .all(|name| instance.0.api_version < vk::API_VERSION_1_1 || instance.has_function(name));
        require(has_queries, "the instance", "is older than it was said to be: it lacks Vulkan 1.1")?;
        // SAFETY: the device is the instance's, and each query is made only where its version of Vulkan is available.
        unsafe {
            let mut properties = raw.get_physical_device_properties(physical);
            let api_version = properties.api_version.min(instance.0.api_version);
            if api_version >= vk::API_VERSION_1_1 {
                let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut memory);
                if api_version >= vk::API_VERSION_1_3 {
                    chain = chain.push_next(&mut buffers);
                }
                raw.get_physical_device_properties2(physical, &mut chain);
            }
            let extensions = raw.enumerate_device_extension_properties(physical).named("device extensions")?;
            if api_version >= vk::API_VERSION_1_2 {
                let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut timeline);
                raw.get_physical_device_features2(physical, &mut chain);
            }
            let range = &mut properties.limits.max_storage_buffer_range;
            *range = memory.max_memory_allocation_size.min(buffers.max_buffer_size).min((*range).into()) as u32;
            Ok(Self {
                physical,
                properties,
                features: raw.get_physical_device_features(physical),
                families: raw.get_physical_device_queue_family_properties(physical),
                api_version,
                extensions,
                timeline_semaphore: timeline.timeline_semaphore == vk::TRUE,
            })
        }
    }

    pub fn name(&self) -> String {
        self.properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        has_extension(&self.extensions, name)
    }

    /// Pluvia's requirements plus the extensions in `also`, or a message that says what the device lacks.
    pub fn requirements(
        &self,
        also: &[&'static CStr],
        async_compute: bool,
        main_fits: impl Fn(u32) -> bool,
    ) -> std::result::Result<Requirements, String> {
        let name = self.name();
        // Every Vulkan 1.2 device offers timeline semaphores, but an instance of 1.0 does not report them.
        if self.api_version < vk::API_VERSION_1_2 || !self.timeline_semaphore {
            return Err(format!("{name}, or its instance, lacks Vulkan 1.2"));
        }
        let absent = also.iter().filter(|name| !self.has_extension(name)).filter_map(|name| name.to_str().ok());
        let lacks: Vec<_> = self.missing_features(&self.features).chain(self.missing_limits()).chain(absent).collect();
        if !lacks.is_empty() {
            return Err(format!("{name} lacks {}", lacks.join(", ")));
        }
        let mut queues = QueuePlan::new(&self.families, async_compute, main_fits)
            .ok_or_else(|| format!("{name} has no queue that can compute and show the result"))?;
        queues.sparse = queues.sparse.filter(|_| has_sparse_images(&self.features));
        let is_older = self.api_version < vk::API_VERSION_1_3;
        let features = vk::PhysicalDeviceFeatures::default().shader_storage_image_write_without_format(is_older);
        let sparse = queues.sparse.is_some();
        let best_features = features.sparse_binding(sparse).sparse_residency_image2_d(sparse);
        Ok(Requirements { extensions: also.to_vec(), features, best_features, queues })
    }

    /// The features that must be enabled and that `features` lacks, by their names in the Vulkan specification.
    pub fn missing_features(&self, features: &vk::PhysicalDeviceFeatures) -> impl Iterator<Item = &'static str> {
        let can_write =
            self.api_version >= vk::API_VERSION_1_3 || features.shader_storage_image_write_without_format == vk::TRUE;
        absent([(can_write, "shaderStorageImageWriteWithoutFormat")])
    }

    fn missing_limits(&self) -> impl Iterator<Item = &'static str> {
        let limits = &self.properties.limits;
        absent([
            // This one only says which formats the device has, so it need not be enabled.
            (self.features.shader_storage_image_extended_formats == vk::TRUE, "shaderStorageImageExtendedFormats"),
            (limits.max_compute_work_group_invocations >= 256, "maxComputeWorkGroupInvocations of 256"),
            (limits.max_compute_work_group_size[0] >= 256, "maxComputeWorkGroupSize of 256 along x"),
            (limits.max_per_stage_descriptor_storage_buffers >= 24, "maxPerStageDescriptorStorageBuffers of 24"),
            (limits.max_per_stage_descriptor_storage_images >= 8, "maxPerStageDescriptorStorageImages of 8"),
            (limits.max_per_stage_descriptor_sampled_images >= 24, "maxPerStageDescriptorSampledImages of 24"),
            (limits.max_compute_shared_memory_size >= 32768, "maxComputeSharedMemorySize of 32768"),
            (limits.max_image_dimension3_d >= 1024, "maxImageDimension3D of 1024"),
        ])
    }
}

pub(super) fn has_sparse_images(features: &vk::PhysicalDeviceFeatures) -> bool {
    features.sparse_binding == vk::TRUE && features.sparse_residency_image2_d == vk::TRUE
}

fn absent<const N: usize>(needs: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    needs.into_iter().filter_map(|(present, name)| (!present).then_some(name))
}
