//! Choosing a physical device and its queues, and opening it.

use std::collections::BTreeMap;
use std::ffi::CStr;

use ash::{khr, vk};

use crate::device::Parts;
use crate::error::Named;
use crate::requirements::Offer;
use crate::{AllocatorKind, Error, Instance, Requirements, Result};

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

/// A queue's place on its device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueueId {
    /// Its family.
    pub family: u32,
    /// Its index there.
    pub index: u32,
}

/// Which queue serves each role. Roles share a queue where the device has too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueuePlan {
    /// Draws.
    pub main: QueueId,
    /// Simulates.
    pub compute: QueueId,
    /// Binds sparse pages. With none, masks are ordinary images.
    pub sparse: Option<QueueId>,
}

impl QueuePlan {
    /// One queue that draws and simulates.
    pub fn single(main: QueueId) -> Self {
        Self { main, compute: main, sparse: None }
    }

    /// The queues to make a device with, one entry a family.
    pub fn create_infos(&self) -> Vec<vk::DeviceQueueCreateInfo<'static>> {
        const PRIORITIES: [f32; 64] = [1.0; 64];
        let mut counts = BTreeMap::new();
        for queue in [self.main, self.compute].into_iter().chain(self.sparse) {
            let count = counts.entry(queue.family).or_default();
            *count = (queue.index as usize + 1).clamp(*count, PRIORITIES.len());
        }
        let info = vk::DeviceQueueCreateInfo::default();
        counts
            .into_iter()
            .map(|(family, count)| info.queue_family_index(family).queue_priorities(&PRIORITIES[..count]))
            .collect()
    }

    pub(crate) fn new(
        families: &[vk::QueueFamilyProperties],
        async_compute: bool,
        main_fits: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        use vk::QueueFlags as Flags;
        let queues = |wanted: Flags| {
            let fitting = (0..).zip(families).filter(move |(_, family)| family.queue_flags.contains(wanted));
            fitting.flat_map(|(number, family)| {
                (0..family.queue_count).map(move |index| QueueId { family: number, index })
            })
        };
        // A family that does less is the one that runs beside the others.
        let duties = |queue: &QueueId| {
            (families[queue.family as usize].queue_flags & (Flags::GRAPHICS | Flags::COMPUTE)).as_raw()
        };
        let main = queues(Flags::GRAPHICS | Flags::COMPUTE)
            .chain(queues(Flags::COMPUTE))
            .find(|queue| main_fits(queue.family))?;
        let compute =
            queues(Flags::COMPUTE).filter(|&queue| async_compute && queue != main).min_by_key(duties).unwrap_or(main);
        // Binds are slow, so they would rather not sit in front of other work.
        let sparse =
            queues(Flags::SPARSE_BINDING).min_by_key(|queue| (*queue == main, *queue == compute, duties(queue)));
        Some(Self { main, compute, sparse })
    }
}

/// A physical device that has all that Pluvia needs.
pub(crate) struct Adapter {
    offer: Offer,
    requirements: Requirements,
}

impl Adapter {
    /// The best device, or an error that says what each one lacks.
    pub fn choose(
        instance: &Instance,
        options: &DeviceOptions,
        main_fits: &dyn Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Result<Self> {
        // SAFETY: the instance is alive.
        let devices = match unsafe { instance.raw().enumerate_physical_devices() } {
            // The loader's answer when no driver finds its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => vec![],
            listed => listed.named("the list of devices")?,
        };
        if devices.is_empty() {
            return Err(Error::NoDriver("the installed drivers have no device".into()));
        }
        // SAFETY: the instance listed the devices.
        let offers = devices.into_iter().map(|physical| unsafe { Offer::of(instance, physical) });
        let (offers, mut refusals) = (offers.collect::<Result<Vec<_>>>()?, vec![]);
        let fitting = (offers.into_iter()).filter_map(|offer| {
            Self::examine(offer, options, main_fits).map_err(|refusal| refusals.push(refusal)).ok()
        });
        let best = fitting.min_by_key(|adapter| match adapter.offer.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        });
        best.ok_or_else(|| Error::Unsupported(refusals.join("; ")))
    }

    fn examine(
        offer: Offer,
        options: &DeviceOptions,
        main_fits: &dyn Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> std::result::Result<Self, String> {
        let (name, raster) = (offer.name(), options.raster);
        if let Some(wanted) = &options.name
            && !name.to_lowercase().contains(&wanted.to_lowercase())
        {
            return Err(format!("{name} is not named \"{wanted}\""));
        }
        if raster && offer.features.sampler_anisotropy != vk::TRUE {
            return Err(format!("{name} lacks samplerAnisotropy"));
        }
        let also: Vec<_> = (options.extensions.iter().copied())
            .chain((raster && offer.api_version < vk::API_VERSION_1_3).then_some(khr::dynamic_rendering::NAME))
            .chain(Some(khr::portability_subset::NAME).filter(|name| offer.has_extension(name)))
            .collect();
        let draws = |family: u32| offer.families[family as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS);
        let fits = |family| main_fits(offer.physical, family) && (!raster || draws(family));
        let mut requirements = offer.requirements(&also, options.async_compute, fits)?;
        requirements.queues.sparse.take_if(|_| !options.sparse);
        Ok(Self { offer, requirements })
    }

    /// Makes the logical device.
    pub fn open(self, instance: &ash::Instance, options: &DeviceOptions) -> Result<Parts> {
        let Self { offer, requirements: Requirements { extensions, features, best_features, queues } } = self;
        let features =
            if queues.sparse.is_some() { best_features } else { features }.sampler_anisotropy(options.raster);
        let (infos, extensions): (_, Vec<_>) =
            (queues.create_infos(), extensions.iter().map(|name| name.as_ptr()).collect());
        let mut timeline = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let mut synchronization = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
        let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&infos)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut timeline)
            .push_next(&mut synchronization);
        if options.raster {
            info = info.push_next(&mut rendering);
        }
        let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        if offer.has_extension(khr::portability_subset::NAME) {
            let mut offered = vk::PhysicalDeviceFeatures2::default().push_next(&mut portability);
            // SAFETY: the device is the instance's, and has the extension.
            unsafe { instance.get_physical_device_features2(offer.physical, &mut offered) };
            info = info.push_next(&mut portability);
        }
        // SAFETY: `examine` found every queue, extension and feature that is asked for.
        let device = unsafe { instance.create_device(offer.physical, &info, None) }.named("the device")?.handle();
        let (allocator, pipeline_cache) = (options.allocator.clone(), vk::PipelineCache::null());
        Ok(Parts { offer, device, queues, allocator, pipeline_cache, raster: options.raster, owned: true })
    }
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

    fn first(family: u32) -> QueueId {
        QueueId { family, index: 0 }
    }

    #[test]
    fn each_role_gets_its_own_family_where_there_is_one() {
        let sparse = Flags::TRANSFER | Flags::SPARSE_BINDING;
        let list =
            families(&[(Flags::GRAPHICS | Flags::COMPUTE | sparse, 16), (sparse, 2), (Flags::COMPUTE | sparse, 8)]);
        let plan = QueuePlan::new(&list, true, |_| true);
        assert_eq!(plan, Some(QueuePlan { main: first(0), compute: first(2), sparse: Some(first(1)) }));
        assert_eq!(QueuePlan::new(&list, false, |_| true).unwrap().compute, first(0));
    }

    #[test]
    fn a_lone_queue_serves_every_role_that_it_can() {
        let list = families(&[(Flags::GRAPHICS | Flags::COMPUTE, 1)]);
        assert_eq!(QueuePlan::new(&list, true, |_| true), Some(QueuePlan::single(first(0))));
        assert_eq!(QueuePlan::new(&list, true, |_| false), None);
    }
}
