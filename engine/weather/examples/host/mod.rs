//! The minimal engine that the examples add rain to, on plain ash: a device, an allocator, two images and a scene to draw in them.
//!
//! The scene is a level floor with a roof over its left half. Drawing it only clears the images.

mod allocator;

use std::error::Error;
use std::ffi::c_void;
use std::sync::Arc;

use pluvia::glam::Vec3;
use pluvia::gpu::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use pluvia::gpu::{HostAllocator, MemoryBlock, MemoryLocation, Requirements, ash};

use allocator::Allocator;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub const SIZE: [u32; 2] = [256, 144];
pub const COLOUR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
pub const COLOUR_USAGE: Usage = Usage::from_raw(Usage::STORAGE.as_raw() | Usage::SAMPLED.as_raw());
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// The layout in which the scene leaves both images, and expects them back.
pub const LAYOUT: Layout = Layout::TRANSFER_DST_OPTIMAL;

pub const VERTICES: [Vec3; 6] = [
    Vec3::new(-90.0, 0.0, 50.0),
    Vec3::new(90.0, 0.0, 50.0),
    Vec3::new(0.0, 0.0, -100.0),
    Vec3::new(0.0, 3.0, 90.0),
    Vec3::new(0.0, 3.0, -90.0),
    Vec3::new(-90.0, 3.0, 0.0),
];
pub const TRIANGLES: [[u32; 3]; 2] = [[0, 1, 2], [3, 4, 5]];

pub struct Vulkan {
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    messenger: vk::DebugUtilsMessengerEXT,
}

pub struct Engine {
    pub device: ash::Device,
    pub allocator: Arc<Allocator>,
    pub colour: vk::Image,
    pub depth: vk::Image,
    pixels: vk::Buffer,
    /// The memory of `colour`, `depth` and `pixels`.
    memory: [MemoryBlock; 3],
    pools: Vec<vk::CommandPool>,
}

impl Vulkan {
    /// As a test, it runs under synchronisation validation and aborts at the first validation error.
    pub unsafe fn new() -> Result<Self> {
        let entry = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let (layers, extensions) = ([c"VK_LAYER_KHRONOS_validation".as_ptr()], [ash::ext::debug_utils::NAME.as_ptr()]);
        let mut checks = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        let info = if cfg!(test) { info.enabled_layer_names(&layers).push_next(&mut checks) } else { info };
        let instance = entry.create_instance(&info, None)?;
        let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(abort_on_error));
        let debug = ash::ext::debug_utils::Instance::new(&entry, &instance);
        let messenger = debug.create_debug_utils_messenger(&listener, None)?;
        let physical = *instance.enumerate_physical_devices()?.first().ok_or("there is no Vulkan device")?;
        Ok(Self { entry, instance, physical, messenger })
    }
}

impl Engine {
    pub unsafe fn new(vulkan: &Vulkan, needs: &Requirements) -> Result<Self> {
        let (queues, names): (_, Vec<_>) =
            (needs.queues.create_infos(), needs.extensions.iter().map(|name| name.as_ptr()).collect());
        let mut timeline = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&needs.best_features)
            .push_next(&mut timeline);
        let device = vulkan.instance.create_device(vulkan.physical, &info, None)?;
        let allocator = Arc::new(Allocator::new(&vulkan.instance, vulkan.physical, &device));

        let image = |format, usage| -> Result<_> {
            let info = vk::ImageCreateInfo::default()
                .image_type(vk::ImageType::TYPE_2D)
                .format(format)
                .extent(EXTENT)
                .mip_levels(1)
                .array_layers(1)
                .samples(vk::SampleCountFlags::TYPE_1)
                .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
            let image = device.create_image(&info, None)?;
            let block = allocator
                .take(device.get_image_memory_requirements(image), MemoryLocation::Device)
                .ok_or("no memory")?;
            device.bind_image_memory(image, block.memory, 0)?;
            Ok((image, block))
        };
        let ((colour, first), (depth, second)) =
            (image(COLOUR_FORMAT, COLOUR_USAGE)?, image(DEPTH_FORMAT, Usage::SAMPLED)?);
        let info = vk::BufferCreateInfo::default().size(8 * PIXELS as u64).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let pixels = device.create_buffer(&info, None)?;
        let third = allocator
            .take(device.get_buffer_memory_requirements(pixels), MemoryLocation::Download)
            .ok_or("no memory")?;
        device.bind_buffer_memory(pixels, third.memory, 0)?;
        Ok(Self { device, allocator, colour, depth, pixels, memory: [first, second, third], pools: vec![] })
    }

    /// Begins a new command buffer. A real engine would reuse them.
    pub unsafe fn begin(&mut self, family: u32) -> Result<vk::CommandBuffer> {
        let pool =
            self.device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
        self.pools.push(pool);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let buffer = self.device.allocate_command_buffers(&info)?[0];
        self.device.begin_command_buffer(buffer, &Default::default())?;
        Ok(buffer)
    }

    /// Ends and submits a command buffer. `order` has the timeline semaphore values to wait for and to signal.
    pub unsafe fn submit(
        &self,
        queue: vk::Queue,
        buffer: vk::CommandBuffer,
        order: Option<[(vk::Semaphore, u64); 2]>,
    ) -> Result<()> {
        self.device.end_command_buffer(buffer)?;
        let (ends, buffers) = (order.as_slice().as_flattened(), [buffer]);
        let (semaphores, values): (Vec<_>, Vec<_>) = ends.iter().copied().unzip();
        let waits = ends.len() / 2;
        let mut values = vk::TimelineSemaphoreSubmitInfo::default()
            .wait_semaphore_values(&values[..waits])
            .signal_semaphore_values(&values[waits..]);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&semaphores[..waits])
            .wait_dst_stage_mask(&[vk::PipelineStageFlags::ALL_COMMANDS][..waits])
            .command_buffers(&buffers)
            .signal_semaphores(&semaphores[waits..])
            .push_next(&mut values);
        Ok(self.device.queue_submit(queue, &[info], vk::Fence::null())?)
    }

    pub unsafe fn draw_scene(&self, buffer: vk::CommandBuffer) {
        let colour = self.barrier(buffer, self.colour, vk::ImageAspectFlags::COLOR, [Layout::UNDEFINED, LAYOUT]);
        let depth = self.barrier(buffer, self.depth, vk::ImageAspectFlags::DEPTH, [Layout::UNDEFINED, LAYOUT]);
        self.device.cmd_clear_color_image(buffer, self.colour, LAYOUT, &Default::default(), &[colour]);
        self.device.cmd_clear_depth_stencil_image(buffer, self.depth, LAYOUT, &Default::default(), &[depth]);
    }

    /// Waits for the last frame, and fails unless rain shows beside the roof and not under it.
    pub unsafe fn check_picture(&mut self, family: u32) -> Result<()> {
        let (buffer, aspect) = (self.begin(family)?, vk::ImageAspectFlags::COLOR);
        let _ = self.barrier(buffer, self.colour, aspect, [LAYOUT, Layout::GENERAL]);
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(1);
        let copy = vk::BufferImageCopy::default().image_subresource(layer).image_extent(EXTENT);
        self.device.cmd_copy_image_to_buffer(buffer, self.colour, Layout::GENERAL, self.pixels, &[copy]);
        self.submit(self.device.get_device_queue(family, 0), buffer, None)?;
        self.device.device_wait_idle()?;

        let start = self.memory[2].mapped.ok_or("the picture is not mapped")?;
        let pixels = std::slice::from_raw_parts(start.cast::<[i16; 4]>().as_ptr(), PIXELS);
        // Only below the horizon, since the rain above the roof shows too.
        let rows = pixels[PIXELS / 2..].chunks(SIZE[0] as usize);
        let wet = |columns: std::ops::Range<usize>| {
            rows.clone().flat_map(|row| &row[columns.clone()]).filter(|pixel| pixel[0] > FAINT).count()
        };
        let (under, beside) = (wet(0..64), wet(192..256));
        println!("{beside} pixels of rain beside the roof, and {under} under it");
        if under == 0 && beside > 200 { Ok(()) } else { Err("the picture is wrong".into()) }
    }

    unsafe fn barrier(
        &self,
        buffer: vk::CommandBuffer,
        image: vk::Image,
        aspect: vk::ImageAspectFlags,
        [from, to]: [Layout; 2],
    ) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let barriers = [vk::ImageMemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
            .old_layout(from)
            .new_layout(to)
            .image(image)
            .subresource_range(range)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        self.device.cmd_pipeline_barrier(buffer, all, all, Default::default(), &[], &[], &barriers);
        range
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // SAFETY: the device is idle, and whatever else was made from it is gone.
        unsafe {
            let _ = self.device.device_wait_idle();
            self.pools.iter().for_each(|&pool| self.device.destroy_command_pool(pool, None));
            [self.colour, self.depth].into_iter().for_each(|image| self.device.destroy_image(image, None));
            self.device.destroy_buffer(self.pixels, None);
            self.memory.iter().for_each(|block| self.allocator.free(block));
            self.device.destroy_device(None);
        }
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: the engine is gone.
        unsafe {
            ash::ext::debug_utils::Instance::new(&self.entry, &self.instance)
                .destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
    }
}

/// The bits of 0.002 as a half float. Positive floats sort as their bits do.
const FAINT: i16 = 0x1819;
const PIXELS: usize = (SIZE[0] * SIZE[1]) as usize;
const EXTENT: vk::Extent3D = vk::Extent3D { width: SIZE[0], height: SIZE[1], depth: 1 };

unsafe extern "system" fn abort_on_error(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    eprintln!("{:?}", (*data).message_as_c_str().unwrap_or_default());
    std::process::abort()
}
