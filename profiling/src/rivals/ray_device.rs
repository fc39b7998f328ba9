//! A second device on the same GPU, with the ray-tracing pipeline, and buffers that have device addresses.

use std::cell::RefCell;

use anyhow::{Context, Result};
use pluvia_gpu::ash::{self, khr};
use pluvia_gpu::{Buffer, Commands, Device, HostDevice, Instance, QueuePlan, QueueRole, Requirements, Stream, vk};

use super::pool::submit;

pub struct RayDevice {
    pub device: Device,
    pub structures: khr::acceleration_structure::Device,
    pub pipelines: khr::ray_tracing_pipeline::Device,
    pub structure_limits: vk::PhysicalDeviceAccelerationStructurePropertiesKHR<'static>,
    pub pipeline_limits: vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'static>,
    /// It is dropped last. Whatever holds a clone of `device` must be dropped before it.
    owner: Owner,
}

type Destroy = Box<dyn FnOnce(&ash::Device)>;

/// Destroys the raw objects, from the newest, and then the device.
struct Owner {
    raw: ash::Device,
    objects: RefCell<Vec<Destroy>>,
    _instance: Instance,
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.objects.take().into_iter().rev().for_each(|destroy| destroy(&self.raw));
        // SAFETY: every stream has waited for its work and is gone, and no other object is left.
        unsafe { self.raw.destroy_device(None) }
    }
}

/// An aligned range of a buffer in device memory.
#[derive(Clone, Copy)]
pub struct Addressed {
    pub buffer: vk::Buffer,
    pub offset: u64,
    pub address: u64,
}

impl RayDevice {
    /// Opens the GPU of `beside` again. `None` if it lacks the ray-tracing pipeline.
    pub fn open(beside: &Device) -> Result<Option<Self>> {
        let (instance, physical) = (beside.instance(), beside.physical());
        let wanted =
            [khr::acceleration_structure::NAME, khr::ray_tracing_pipeline::NAME, khr::deferred_host_operations::NAME];
        // SAFETY: the physical device is the instance's.
        let (offered, needs) = unsafe {
            (instance.raw().enumerate_device_extension_properties(physical)?, Requirements::query(instance, physical)?)
        };
        if !wanted.iter().all(|&name| offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(name))) {
            return Ok(None);
        }

        let (mut structure_limits, mut pipeline_limits) = Default::default();
        let mut limits = vk::PhysicalDeviceProperties2::default()
            .push_next::<vk::PhysicalDeviceAccelerationStructurePropertiesKHR<'_>>(&mut structure_limits)
            .push_next::<vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'_>>(&mut pipeline_limits);
        // SAFETY: the device has both extensions.
        unsafe { instance.raw().get_physical_device_properties2(physical, &mut limits) };
        (structure_limits.p_next, pipeline_limits.p_next) = (std::ptr::null_mut(), std::ptr::null_mut());

        let queues = QueuePlan::single(needs.queues.main);
        let queue_infos = queues.create_infos();
        let extensions: Vec<_> = wanted.iter().chain(&needs.extensions).map(|name| name.as_ptr()).collect();
        let mut core =
            vk::PhysicalDeviceVulkan12Features::default().timeline_semaphore(true).buffer_device_address(true);
        let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
        let mut pipelines = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default().ray_tracing_pipeline(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queue_infos)
            .enabled_extension_names(&extensions)
            .enabled_features(&needs.features)
            .push_next(&mut core)
            .push_next(&mut structures)
            .push_next(&mut pipelines);
        // SAFETY: a device with these extensions must have these features.
        let raw = unsafe { instance.raw().create_device(physical, &info, None) }.context("the ray-tracing device")?;
        let owner = Owner { raw, objects: RefCell::default(), _instance: instance.clone() };
        let host = HostDevice::new(physical, owner.raw.handle(), needs.features, queues);
        Ok(Some(Self {
            // SAFETY: the device was just made as `host` says, and `owner` outlives the result.
            device: unsafe { Device::from_host(instance, &host) }?,
            structures: khr::acceleration_structure::Device::new(instance.raw(), &owner.raw),
            pipelines: khr::ray_tracing_pipeline::Device::new(instance.raw(), &owner.raw),
            structure_limits,
            pipeline_limits,
            owner,
        }))
    }

    /// Keeps `object` until the device is destroyed.
    ///
    /// # Safety
    /// `destroy` is sound once the device is idle and every newer object is destroyed.
    pub unsafe fn own<T: Copy + 'static>(&self, object: T, destroy: impl FnOnce(&ash::Device, T) + 'static) -> T {
        self.owner.objects.borrow_mut().push(Box::new(move |raw| destroy(raw, object)));
        object
    }

    /// Runs some commands to their end.
    pub fn run(&self, record: impl FnOnce(&mut Commands<'_>)) -> Result<()> {
        submit(&mut Stream::new(&self.device, QueueRole::Compute, "rivals")?, record)
    }

    /// Allocates `size` bytes at an address that is a multiple of `alignment`.
    pub fn allocate(&self, size: u64, alignment: u64, usage: vk::BufferUsageFlags) -> Result<Addressed> {
        let (raw, instance) = (self.device.raw(), self.device.instance().raw());
        let usage = usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size + alignment).usage(usage);
        // SAFETY: the buffer is bound once, to memory that meets its requirements and can be addressed.
        unsafe {
            let buffer = self.own(raw.create_buffer(&info, None)?, |raw, buffer| raw.destroy_buffer(buffer, None));
            let needs = raw.get_buffer_memory_requirements(buffer);
            let memories = instance.get_physical_device_memory_properties(self.device.physical());
            let (kind, _) = (0..)
                .zip(memories.memory_types_as_slice())
                .filter(|(index, _)| needs.memory_type_bits >> index & 1 != 0)
                .find(|(_, kind)| kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL))
                .context("no device memory suits a ray-tracing buffer")?;
            let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let memory = raw.allocate_memory(&info.push_next(&mut flags), None)?;
            raw.bind_buffer_memory(buffer, self.own(memory, |raw, memory| raw.free_memory(memory, None)), 0)?;
            let start = raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer));
            let address = start.next_multiple_of(alignment);
            Ok(Addressed { buffer, offset: address - start, address })
        }
    }

    /// Uploads bytes, of which there must be some. Returns them twice: with an address, and as a storage buffer.
    pub fn upload(&self, bytes: &[u8], alignment: u64, usage: vk::BufferUsageFlags) -> Result<(Addressed, Buffer<u8>)> {
        let size = bytes.len() as u64;
        let (from, to) =
            (Buffer::new(&self.device, "rivals/upload", bytes.len())?, self.allocate(size, alignment, usage)?);
        let region = vk::BufferCopy { src_offset: 0, dst_offset: to.offset, size };
        self.run(|commands| {
            commands.write(&from, 0, bytes);
            // SAFETY: the region lies in both buffers, which outlive the commands.
            commands.raw("rivals/upload", &[], |buffer| unsafe {
                self.device.raw().cmd_copy_buffer(buffer, from.handle(), to.buffer, &[region]);
            });
        })?;
        Ok((to, from))
    }
}
