//! Choosing a physical device and its queues, and opening it.

use std::ffi::CStr;

use ash::{khr, vk};

use crate::error::Named;
use crate::{AllocatorKind, Error, Instance, Result};

/// How to choose and open a [`Device`](crate::Device).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// Part of the wanted device's name, in any letter case. By default the most powerful kind of device wins.
    pub name: Option<String>,
    /// Simulates on a queue of its own where the device has one.
    pub async_compute: bool,
    /// Uses sparse residency where the device has it.
    pub sparse: bool,
    /// Requires what raster passes and material textures need: a graphics queue, dynamic rendering and anisotropy.
    pub raster: bool,
    /// Where memory comes from.
    pub allocator: AllocatorKind,
    /// Further extensions that the device must have, such as the swapchain's.
    pub extensions: Vec<&'static CStr>,
}

impl Default for DeviceOptions {
    fn default() -> Self {
        let (name, allocator, extensions) = Default::default();
        Self { name, async_compute: true, sparse: true, raster: false, allocator, extensions }
    }
}

/// What an open device is and can do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capabilities {
    /// The driver's name for the device.
    pub name: String,
    /// Whether the device is a CPU, such as lavapipe.
    pub software: bool,
    /// Whether simulation has a queue of its own.
    pub async_compute: bool,
    /// Whether 2D images can be partly resident.
    pub sparse: bool,
    /// Whether the device was opened with [`DeviceOptions::raster`].
    pub raster: bool,
    /// The device's limits.
    pub limits: vk::PhysicalDeviceLimits,
}

/// A queue's family, and its index there.
pub(crate) type QueueId = (u32, u32);

/// Which queue serves each role. Roles share a queue where the device has too few.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QueuePlan {
    pub main: QueueId,
    pub compute: QueueId,
    pub sparse: Option<QueueId>,
}

impl QueuePlan {
    fn new(
        families: &[vk::QueueFamilyProperties],
        async_compute: bool,
        main_fits: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        use vk::QueueFlags as Flags;
        let queues = |wanted: Flags| {
            let fitting = (0..).zip(families).filter(move |(_, family)| family.queue_flags.contains(wanted));
            fitting.flat_map(|(number, family)| (0..family.queue_count).map(move |index| (number, index)))
        };
        // A family that does less is the one that runs beside the others.
        let duties =
            |queue: &QueueId| (families[queue.0 as usize].queue_flags & (Flags::GRAPHICS | Flags::COMPUTE)).as_raw();
        let main =
            queues(Flags::GRAPHICS | Flags::COMPUTE).chain(queues(Flags::COMPUTE)).find(|queue| main_fits(queue.0))?;
        let compute =
            queues(Flags::COMPUTE).filter(|&queue| async_compute && queue != main).min_by_key(duties).unwrap_or(main);
        // Binds are slow, so they would rather not sit in front of other work.
        let sparse =
            queues(Flags::SPARSE_BINDING).min_by_key(|queue| (*queue == main, *queue == compute, duties(queue)));
        Some(Self { main, compute, sparse })
    }

    fn all(&self) -> impl Iterator<Item = QueueId> {
        [self.main, self.compute].into_iter().chain(self.sparse)
    }
}

/// A physical device that has all that Pluvia needs.
pub(crate) struct Adapter {
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub families: Vec<vk::QueueFamilyProperties>,
    pub queues: QueuePlan,
    raster: bool,
    extensions: Vec<&'static CStr>,
}

impl Adapter {
    /// The best device, or an error that says what each one lacks.
    pub fn choose(
        instance: &Instance,
        options: &DeviceOptions,
        main_fits: &dyn Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Result<Self> {
        // SAFETY: the instance is alive.
        let devices = unsafe { instance.raw().enumerate_physical_devices() }.unwrap_or_default();
        if devices.is_empty() {
            return Err(Error::NoDriver("the installed drivers have no device".into()));
        }
        let mut refusals = vec![];
        let fitting = devices.into_iter().filter_map(|physical| {
            Self::examine(instance.raw(), physical, options, main_fits).map_err(|refusal| refusals.push(refusal)).ok()
        });
        let best = fitting.min_by_key(|adapter| match adapter.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        });
        best.ok_or_else(|| Error::Unsupported(refusals.join("; ")))
    }

    fn examine(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        options: &DeviceOptions,
        main_fits: &dyn Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> std::result::Result<Self, String> {
        // SAFETY: queries of a device that the instance listed.
        let (properties, features, families, offered) = unsafe {
            (
                instance.get_physical_device_properties(physical),
                instance.get_physical_device_features(physical),
                instance.get_physical_device_queue_family_properties(physical),
                instance.enumerate_device_extension_properties(physical).unwrap_or_default(),
            )
        };
        let name = name_of(&properties);
        if let Some(wanted) = &options.name
            && !name.to_lowercase().contains(&wanted.to_lowercase())
        {
            return Err(format!("{name} is not named \"{wanted}\""));
        }
        if properties.api_version < vk::API_VERSION_1_2 {
            return Err(format!("{name} lacks Vulkan 1.2"));
        }

        let offers = |name| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let (before_1_3, raster) = (properties.api_version < vk::API_VERSION_1_3, options.raster);
        let extensions: Vec<_> = (options.extensions.iter().copied())
            .chain(before_1_3.then_some(khr::synchronization2::NAME))
            .chain((before_1_3 && raster).then_some(khr::dynamic_rendering::NAME))
            .chain(Some(khr::portability_subset::NAME).filter(|&name| offers(name)))
            .collect();
        let mut lacks = missing_features(instance, physical);
        lacks.extend(extensions.iter().filter(|&&name| !offers(name)).filter_map(|name| name.to_str().ok()));
        lacks.extend((raster && features.sampler_anisotropy != vk::TRUE).then_some("samplerAnisotropy"));
        if !lacks.is_empty() {
            return Err(format!("{name} lacks {}", lacks.join(", ")));
        }

        let draws = |family: u32| families[family as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS);
        let fits = |family| main_fits(physical, family) && (!raster || draws(family));
        let mut queues = QueuePlan::new(&families, options.async_compute, fits)
            .ok_or_else(|| format!("{name} has no queue that can compute and show the result"))?;
        let sparse =
            options.sparse && features.sparse_binding == vk::TRUE && features.sparse_residency_image2_d == vk::TRUE;
        queues.sparse = queues.sparse.filter(|_| sparse);
        Ok(Self { physical, properties, families, queues, raster, extensions })
    }

    pub fn capabilities(&self) -> Capabilities {
        Capabilities {
            name: name_of(&self.properties),
            software: self.properties.device_type == vk::PhysicalDeviceType::CPU,
            async_compute: self.queues.compute != self.queues.main,
            sparse: self.queues.sparse.is_some(),
            raster: self.raster,
            limits: self.properties.limits,
        }
    }

    /// Makes the logical device.
    pub fn open(&self, instance: &ash::Instance) -> Result<vk::Device> {
        let priorities = [1.0; 3];
        let queues: Vec<_> = (0..self.families.len() as u32)
            .filter_map(|family| {
                let last = self.queues.all().filter(|queue| queue.0 == family).map(|queue| queue.1 as usize).max()?;
                Some(
                    vk::DeviceQueueCreateInfo::default()
                        .queue_family_index(family)
                        .queue_priorities(&priorities[..=last]),
                )
            })
            .collect();
        let sparse = self.queues.sparse.is_some();
        let features = vk::PhysicalDeviceFeatures::default()
            .shader_storage_image_extended_formats(true)
            .sampler_anisotropy(self.raster)
            .sparse_binding(sparse)
            .sparse_residency_image2_d(sparse);
        let mut timeline = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let mut synchronization = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
        let extensions: Vec<_> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut timeline)
            .push_next(&mut synchronization);
        if self.raster {
            info = info.push_next(&mut rendering);
        }
        // SAFETY: `examine` found every queue, extension and feature that is asked for.
        Ok(unsafe { instance.create_device(self.physical, &info, None) }.named("the device")?.handle())
    }
}

fn name_of(properties: &vk::PhysicalDeviceProperties) -> String {
    properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
}

/// What a Vulkan 1.2 device lacks of Pluvia's needs, in the specification's words.
fn missing_features(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Vec<&'static str> {
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
    // SAFETY: both queries are core in Vulkan 1.1.
    let features = unsafe {
        instance.get_physical_device_properties2(physical, &mut properties);
        instance.get_physical_device_features(physical)
    };
    let limits = properties.properties.limits;
    let operations = vk::SubgroupFeatureFlags::BALLOT | vk::SubgroupFeatureFlags::ARITHMETIC;
    [
        (features.shader_storage_image_extended_formats == vk::TRUE, "shaderStorageImageExtendedFormats"),
        (subgroups.supported_operations.contains(operations), "subgroup ballot and arithmetic"),
        (limits.max_compute_work_group_invocations >= 512, "maxComputeWorkGroupInvocations of 512"),
        (limits.max_per_stage_descriptor_storage_buffers >= 24, "maxPerStageDescriptorStorageBuffers of 24"),
        (limits.max_per_stage_descriptor_storage_images >= 8, "maxPerStageDescriptorStorageImages of 8"),
        (limits.max_compute_shared_memory_size >= 32768, "maxComputeSharedMemorySize of 32768"),
        (limits.max_image_dimension3_d >= 1024, "maxImageDimension3D of 1024"),
    ]
    .into_iter()
    .filter_map(|(present, name)| (!present).then_some(name))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use vk::QueueFlags as Flags;

    fn families(list: &[(Flags, u32)]) -> Vec<vk::QueueFamilyProperties> {
        list.iter()
            .map(|&(queue_flags, queue_count)| vk::QueueFamilyProperties {
                queue_flags,
                queue_count,
                ..Default::default()
            })
            .collect()
    }

    #[test]
    fn each_role_gets_its_own_family_where_there_is_one() {
        let sparse = Flags::TRANSFER | Flags::SPARSE_BINDING;
        let list =
            families(&[(Flags::GRAPHICS | Flags::COMPUTE | sparse, 16), (sparse, 2), (Flags::COMPUTE | sparse, 8)]);
        let plan = QueuePlan::new(&list, true, |_| true);
        assert_eq!(plan, Some(QueuePlan { main: (0, 0), compute: (2, 0), sparse: Some((1, 0)) }));
        assert_eq!(QueuePlan::new(&list, false, |_| true).unwrap().compute, (0, 0));
    }

    #[test]
    fn a_lone_queue_serves_every_role_that_it_can() {
        let list = families(&[(Flags::GRAPHICS | Flags::COMPUTE, 1)]);
        assert_eq!(
            QueuePlan::new(&list, true, |_| true),
            Some(QueuePlan { main: (0, 0), compute: (0, 0), sparse: None })
        );
        assert_eq!(QueuePlan::new(&list, true, |_| false), None);
    }
}
