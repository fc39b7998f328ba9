//! Chooses a physical device and creates a logical one, for programs that have none of their own.

use std::ffi::CStr;

use ash::{khr, vk};

use super::Device;
use super::host::HostDevice;
use super::instance::Instance;
use super::memory::AllocatorKind;
use super::requirements::{Requirements, Support};
use crate::error::{Error, Named, Result};

/// How to choose and open a [`Device`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// Part of the wanted device's name, in any letter case. By default a discrete GPU is preferred.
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

impl Device {
    /// Opens the best device that fits `options`. If none does, the error says what each one lacks.
    pub fn new(instance: &Instance, options: &DeviceOptions) -> Result<Self> {
        Self::with_main_queue(instance, options, &|_, _| true)
    }

    /// As [`new`](Self::new), with the main queue from a family that `fits`, such as one that can present.
    pub fn with_main_queue(
        instance: &Instance,
        options: &DeviceOptions,
        fits: &dyn Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> Result<Self> {
        // SAFETY: the instance is alive.
        let devices = match unsafe { instance.raw().enumerate_physical_devices() } {
            // The loader returns this when no driver finds its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => vec![],
            listed => listed.named("the list of devices")?,
        };
        if devices.is_empty() {
            return Err(Error::NoDriver("the installed drivers have no device".into()));
        }
        // SAFETY: the instance listed the devices.
        let supports = devices.into_iter().map(|physical| unsafe { Support::query(instance, physical) });
        let (supports, mut refusals) = (supports.collect::<Result<Vec<_>>>()?, vec![]);
        let fitting = (supports.into_iter()).filter_map(|support| {
            Adapter::examine(support, options, fits).map_err(|refusal| refusals.push(refusal)).ok()
        });
        let best = fitting.min_by_key(|adapter| match adapter.support.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        });
        best.ok_or_else(|| Error::Unsupported(refusals.join("; ")))?.open(instance, options)
    }
}

/// A physical device that has all that Pluvia needs.
struct Adapter {
    support: Support,
    requirements: Requirements,
}

impl Adapter {
    fn examine(
        support: Support,
        options: &DeviceOptions,
        main_fits: &dyn Fn(vk::PhysicalDevice, u32) -> bool,
    ) -> std::result::Result<Self, String> {
        let (name, raster) = (support.name(), options.raster);
        if let Some(wanted) = &options.name
            && !name.to_lowercase().contains(&wanted.to_lowercase())
        {
            return Err(format!("{name} is not named \"{wanted}\""));
        }
        if raster && support.features.sampler_anisotropy != vk::TRUE {
            return Err(format!("{name} lacks samplerAnisotropy"));
        }
        let also: Vec<_> = (options.extensions.iter().copied())
            .chain((raster && support.api_version < vk::API_VERSION_1_3).then_some(khr::dynamic_rendering::NAME))
            .chain(Some(khr::portability_subset::NAME).filter(|name| support.has_extension(name)))
            .collect();
        let draws = |family: u32| support.families[family as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS);
        let fits = |family| main_fits(support.physical, family) && (!raster || draws(family));
        let mut requirements = support.requirements(&also, options.async_compute, fits)?;
        requirements.queues.sparse.take_if(|_| !options.sparse);
        Ok(Self { support, requirements })
    }

    /// Makes the logical device.
    fn open(self, instance: &Instance, options: &DeviceOptions) -> Result<Device> {
        let Self { support, requirements: Requirements { extensions, features, best_features, queues } } = self;
        let features =
            if queues.sparse.is_some() { best_features } else { features }.sampler_anisotropy(options.raster);
        let (infos, extensions): (_, Vec<_>) =
            (queues.create_infos(), extensions.iter().map(|name| name.as_ptr()).collect());
        let mut timeline = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&infos)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut timeline);
        if options.raster {
            info = info.push_next(&mut rendering);
        }
        let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        if support.has_extension(khr::portability_subset::NAME) {
            let mut offered = vk::PhysicalDeviceFeatures2::default().push_next(&mut portability);
            // SAFETY: the device is the instance's, and has the extension.
            unsafe { instance.raw().get_physical_device_features2(support.physical, &mut offered) };
            info = info.push_next(&mut portability);
        }
        // SAFETY: `examine` found every queue, extension and feature that is asked for.
        let device = unsafe { instance.raw().create_device(support.physical, &info, None) }.named("the device")?;
        let mut created = HostDevice::new(support.physical, device.handle(), features, queues);
        created.allocator = options.allocator.clone();
        // SAFETY: the device was just created, as described.
        unsafe { Device::wrap(instance, support, created, Some(options)) }
    }
}
