//! Gets finished pictures onto a window.
#![allow(unsafe_code, reason = "surfaces and swapchains belong to the host, so the back end does not wrap them")]

use std::ffi::CStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::khr;
use pluvia_gpu::{Device, DeviceOptions, Error, Instance, InstanceOptions, QueueRole, SyncPoint, vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use super::stretch::stretch;
use crate::eye::Eye;
use crate::interface::Interface;
use crate::show::Show;

/// Nanoseconds to wait for an image before giving the event loop a turn.
const PATIENCE: u64 = 100_000_000;
/// A picture is already sRGB, so its bytes must pass through unchanged.
const FORMATS: [vk::Format; 2] = [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM];

fn failed(result: vk::Result) -> Error {
    Error::vulkan("the swapchain", result)
}

/// A window's images, and the device that can draw to them.
pub struct Swapchain {
    device: Device,
    functions: khr::swapchain::Device,
    handle: vk::SwapchainKHR,
    images: Vec<vk::Image>,
    /// For each image. A semaphore that a present waits for is free again only when its image is next acquired.
    drawn: Vec<vk::Semaphore>,
    /// Used in turn, each with the end of the submission that last waited for it.
    acquired: Vec<(vk::Semaphore, Option<SyncPoint>)>,
    size: [u32; 2],
    /// The size of the window when the images were made; `None` if they must be made again.
    made_for: Option<[u32; 2]>,
    surface: Surface,
}

struct Surface {
    handle: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _instance: Instance,
    window: Arc<Window>,
}

/// An image that has been acquired.
pub struct Frame<'a> {
    swapchain: &'a mut Swapchain,
    index: u32,
}

impl Swapchain {
    pub fn new(window: &Arc<Window>, mut instance: InstanceOptions, mut device: DeviceOptions) -> Result<Self> {
        let (display, drawable) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let names = ash_window::enumerate_required_extensions(display).map_err(failed)?;
        // SAFETY: the names are ash's own static strings.
        instance.extensions.extend(names.iter().map(|&name| unsafe { CStr::from_ptr(name) }));
        let instance = Instance::new(&instance)?;
        // SAFETY: the instance has the extensions, and `Surface` keeps it and the window for as long as the handle.
        let handle = unsafe { ash_window::create_surface(instance.entry(), instance.raw(), display, drawable, None) };
        let functions = khr::surface::Instance::new(instance.entry(), instance.raw());
        let surface =
            Surface { handle: handle.map_err(failed)?, functions, _instance: instance.clone(), window: window.clone() };

        device.extensions.push(khr::swapchain::NAME);
        let device = Device::with_main_queue(&instance, &device, &|physical, family| {
            // SAFETY: the device and the family are the instance's own.
            unsafe {
                surface.functions.get_physical_device_surface_support(physical, family, surface.handle) == Ok(true)
            }
        })?;
        let functions = khr::swapchain::Device::new(instance.raw(), device.raw());
        let (handle, images, drawn, acquired, size, made_for) = Default::default();
        Ok(Self { device, functions, handle, images, drawn, acquired, size, made_for, surface })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The next image, or `None` if there is none just now.
    pub fn acquire(&mut self) -> Result<Option<Frame<'_>>> {
        let window = self.surface.window.inner_size().into();
        if self.made_for != Some(window) {
            self.rebuild(window)?;
        }
        let Some((semaphore, last_wait)) = self.acquired.first().filter(|_| self.made_for.is_some()) else {
            return Ok(None);
        };
        if let Some((timeline, value)) = last_wait.as_ref().map(|point| point.raw()) {
            let (timelines, values) = ([timeline], [value]);
            let info = vk::SemaphoreWaitInfo::default().semaphores(&timelines).values(&values);
            // SAFETY: the sync point keeps its timeline alive.
            unsafe { self.device.raw().wait_semaphores(&info, u64::MAX) }.map_err(failed)?;
        }
        // SAFETY: the swapchain is current, and whatever last waited for the semaphore has finished.
        match unsafe { self.functions.acquire_next_image(self.handle, PATIENCE, *semaphore, vk::Fence::null()) } {
            Ok((index, _suboptimal)) => return Ok(Some(Frame { swapchain: self, index })),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(result) => return Err(failed(result).into()),
        }
        Ok(None)
    }

    /// Leaves `made_for` empty if the surface has no area.
    fn rebuild(&mut self, window: [u32; 2]) -> Result<()> {
        self.made_for = None;
        let (surface, physical) = (&self.surface, self.device.physical());
        // SAFETY: the device was chosen for supporting the surface.
        let (limits, formats) = unsafe {
            (
                surface.functions.get_physical_device_surface_capabilities(physical, surface.handle).map_err(failed)?,
                surface.functions.get_physical_device_surface_formats(physical, surface.handle).map_err(failed)?,
            )
        };
        let (least, most) = (limits.min_image_extent, limits.max_image_extent);
        self.size = match limits.current_extent {
            vk::Extent2D { width: u32::MAX, .. } => {
                [window[0].max(least.width).min(most.width), window[1].max(least.height).min(most.height)]
            }
            vk::Extent2D { width, height } => [width, height],
        };
        if self.size.contains(&0) {
            return Ok(());
        }
        let plain = |format: &vk::SurfaceFormatKHR| {
            FORMATS.contains(&format.format) && format.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
        };
        let format = formats.into_iter().find(plain).context("the display has no 8-bit sRGB mode; use --headless")?;
        let usage = vk::ImageUsageFlags::TRANSFER_DST;
        ensure!(limits.supported_usage_flags.contains(usage), "the display cannot be copied to; use --headless");
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The lowest bit is the opaque mode, where there is one.
        let alpha =
            vk::CompositeAlphaFlagsKHR::from_raw(1 << limits.supported_composite_alpha.as_raw().trailing_zeros());
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            .min_image_count(limits.min_image_count.max(3).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(vk::Extent2D { width: self.size[0], height: self.size[1] })
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(limits.current_transform)
            .composite_alpha(alpha)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);

        self.release();
        // SAFETY: every value is within the surface's limits, and it has no other swapchain. `release` frees it all.
        unsafe {
            self.handle = match self.functions.create_swapchain(&info, None) {
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(()),
                made => made.map_err(failed)?,
            };
            self.images = self.functions.get_swapchain_images(self.handle).map_err(failed)?;
            let semaphore = || self.device.raw().create_semaphore(&Default::default(), None).map_err(failed);
            for _ in &self.images {
                self.drawn.push(semaphore()?);
            }
            // The CPU runs as many frames ahead as there are of these, and each adds to the lag of the controls.
            for _ in 0..2 {
                self.acquired.push((semaphore()?, None));
            }
        }
        self.made_for = Some(window);
        Ok(())
    }

    fn release(&mut self) {
        let (device, queue) = (self.device.raw(), self.device.queue(QueueRole::Main).lock());
        // SAFETY: only the locked queue uses these objects, and it is idle or lost. A null swapchain is ignored.
        unsafe {
            let _ = device.queue_wait_idle(*queue);
            self.functions.destroy_swapchain(std::mem::take(&mut self.handle), None);
            for semaphore in self.drawn.drain(..).chain(self.acquired.drain(..).map(|(semaphore, _)| semaphore)) {
                device.destroy_semaphore(semaphore, None);
            }
        }
    }
}

impl Frame<'_> {
    pub fn size(&self) -> [u32; 2] {
        self.swapchain.size
    }

    /// Draws the show's next picture, stretched over the image, and presents it.
    pub fn present(self, show: &mut Show, eye: Eye, interface: &mut Interface) -> Result<()> {
        let Self { swapchain, index } = self;
        let (image, drawn) = (swapchain.images[index as usize], swapchain.drawn[index as usize]);
        // SAFETY: the acquire signals the first. The second was consumed by this image's last present, which ended
        // before the image could be acquired. `release` waits for the queue before it destroys either.
        unsafe { show.runner().main_stream().bracket_next(swapchain.acquired[0].0, drawn) };
        show.draw(eye, |commands, picture| {
            interface.paint(commands, picture)?;
            // SAFETY: the image is acquired, this large, and made for copying to.
            unsafe { stretch(commands, picture, image, swapchain.size) };
            Ok(())
        })?;
        swapchain.acquired[0].1 = Some(show.runner().main_stream().latest());
        swapchain.acquired.rotate_left(1);

        let (waits, swapchains, indices) = ([drawn], [swapchain.handle], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        swapchain.surface.window.pre_present_notify();
        // SAFETY: the queue is locked and can present, and the submission above signals the semaphore.
        match unsafe { swapchain.functions.queue_present(*swapchain.device.queue(QueueRole::Main).lock(), &info) } {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => swapchain.made_for = None,
            Err(result) => return Err(failed(result).into()),
        }
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.release();
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: a swapchain is released before the surface that it holds is dropped.
        unsafe { self.functions.destroy_surface(self.handle, None) }
    }
}
