//! The window's surface and swapchain.
#![allow(unsafe_code, reason = "surfaces and swapchains belong to the host, so the back end does not wrap them")]

use std::ffi::CStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::khr;
use pluvia_demo_renderer::CameraPose;
use pluvia_gpu::{Commands, Device, DeviceOptions, Error, Image, Instance, InstanceOptions, QueueRole, SyncPoint, vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use super::blit::blit_to_swapchain;
use crate::engine::Engine;
use crate::gui::Gui;

/// Nanoseconds to wait for an image before giving the event loop a turn.
const ACQUIRE_TIMEOUT: u64 = 100_000_000;
/// A picture is already sRGB, so its bytes must pass through unchanged.
const FORMATS: [vk::Format; 2] = [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM];

fn failed(result: vk::Result) -> Error {
    Error::vulkan("the swapchain", result)
}

/// A window's swapchain, and the device that presents to it.
pub struct Swapchain {
    pub device: Device,
    functions: khr::swapchain::Device,
    handle: vk::SwapchainKHR,
    images: Vec<vk::Image>,
    /// A render-finished semaphore for each image. One that a present waits for is free again only when its image is
    /// next acquired.
    drawn: Vec<vk::Semaphore>,
    /// The acquire semaphores, used in turn, each with the end of the submission that last waited for it.
    acquired: Vec<(vk::Semaphore, Option<SyncPoint>)>,
    size: [u32; 2],
    /// The window's size when the swapchain was created, or `None` if it must be recreated.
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
        match unsafe { self.functions.acquire_next_image(self.handle, ACQUIRE_TIMEOUT, *semaphore, vk::Fence::null()) }
        {
            Ok((index, _suboptimal)) => return Ok(Some(Frame { swapchain: self, index })),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(result) => return Err(failed(result).into()),
        }
        Ok(None)
    }

    /// Recreates the swapchain. If the surface has no area, `made_for` stays `None`.
    fn rebuild(&mut self, window: [u32; 2]) -> Result<()> {
        self.made_for = None;
        let (Surface { functions, handle: surface, .. }, physical) = (&self.surface, self.device.physical());
        // SAFETY: the device was chosen for supporting the surface.
        let limits =
            unsafe { functions.get_physical_device_surface_capabilities(physical, *surface) }.map_err(failed)?;
        // SAFETY: as above.
        let formats = unsafe { functions.get_physical_device_surface_formats(physical, *surface) }.map_err(failed)?;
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
            .surface(*surface)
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
            // The CPU can run as many frames ahead as there are acquire semaphores, and each frame adds input latency.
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
    /// Draws the next frame from `eye`, or with none only the interface, and presents it.
    pub fn present(self, engine: &mut Engine, eye: Option<CameraPose>, gui: &mut Gui) -> Result<()> {
        let Self { swapchain, index } = self;
        let (image, drawn) = (swapchain.images[index as usize], swapchain.drawn[index as usize]);
        // SAFETY: the acquire signals the first. The second was consumed by this image's last present, which ended
        // before the image could be acquired. `release` waits for the queue before it destroys either.
        unsafe { engine.runner.main_stream().bracket_next(swapchain.acquired[0].0, drawn) };
        let mut deliver = |commands: &mut Commands<'_>, picture: Option<&Image>| {
            let screen = gui.paint(commands, picture, swapchain.size)?;
            // SAFETY: the image is acquired, this large, and made for copying to.
            unsafe { blit_to_swapchain(commands, screen, image, swapchain.size) };
            Ok(())
        };
        match eye {
            Some(eye) => engine.draw(eye, |commands, picture| deliver(commands, Some(picture)))?,
            None => engine.runner.draw(|commands| deliver(commands, None))?,
        }
        swapchain.acquired[0].1 = Some(engine.runner.main_stream().latest());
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
