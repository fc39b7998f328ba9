//! Images as a host has them: its own handles, in any format, borrowed for one recording.

#![allow(unsafe_code, reason = "a host's images are raw handles")]

use glam::Vec4;
use pluvia_gpu::vk::{self, Format, ImageLayout as Layout, ImageUsageFlags as Usage};
use pluvia_gpu::{
    Commands, Device, HostAllocator, HostImage, Image, ImageDesc, ImageState, MemoryBlock, MemoryLocation, Readback,
    Region,
};

use crate::allocator::Allocator;
use crate::picture::SIZE;
use crate::rig::Rig;

/// An image of the host's, of the size of every picture.
pub struct OwnImage {
    device: Device,
    pub host: HostImage,
    memory: (Allocator, MemoryBlock),
}

impl OwnImage {
    /// `None` if the device has no such image.
    pub fn depth(device: &Device, format: Format, samples: vk::SampleCountFlags) -> Option<Self> {
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_DST;
        let mut image = Self::new(device, format, usage, samples, 1)?;
        image.host.after = ImageState::any_use(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        Some(image)
    }

    pub fn new(
        device: &Device,
        format: Format,
        usage: Usage,
        samples: vk::SampleCountFlags,
        layers: u32,
    ) -> Option<Self> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: SIZE[0], height: SIZE[1], depth: 1 })
            .mip_levels(1)
            .array_layers(layers)
            .samples(samples)
            .usage(usage);
        let (instance, physical, raw) = (device.instance().raw(), device.physical(), device.raw());
        // SAFETY: the format is queried before it is used, and `drop` frees both objects.
        unsafe {
            let offer = instance.get_physical_device_image_format_properties(
                physical,
                format,
                info.image_type,
                info.tiling,
                usage,
                info.flags,
            );
            offer.is_ok_and(|offer| offer.sample_counts.contains(samples)).then_some(())?;
            let (image, allocator) = (raw.create_image(&info, None).unwrap(), Allocator::new(instance, physical, raw));
            let block = allocator.take(raw.get_image_memory_requirements(image), MemoryLocation::Device).unwrap();
            raw.bind_image_memory(image, block.memory, 0).unwrap();
            let mut host =
                HostImage::new(image, format, SIZE, usage, ImageState::any_use(Layout::TRANSFER_DST_OPTIMAL));
            host.samples = samples;
            Some(Self { device: device.clone(), host, memory: (allocator, block) })
        }
    }

    /// Borrows a depth buffer, with one value in it.
    pub fn filled(&self, commands: &mut Commands<'_>, depth: f32) -> Image {
        let (device, HostImage { image, format, before, .. }) = (self.device.raw(), self.host);
        let stencil = [Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT].contains(&format);
        let aspects =
            vk::ImageAspectFlags::DEPTH | if stencil { vk::ImageAspectFlags::STENCIL } else { Default::default() };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(1).layer_count(1);
        let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(range).new_layout(before.layout);
        let (barriers, all) =
            ([barrier.dst_access_mask(vk::AccessFlags::MEMORY_WRITE)], vk::PipelineStageFlags::ALL_COMMANDS);
        // SAFETY: the image is this device's, and `drop` waits for it.
        unsafe {
            commands.raw("test/scene", &[], |buffer| {
                device.cmd_pipeline_barrier(buffer, all, all, Default::default(), &[], &[], &barriers);
                let value = vk::ClearDepthStencilValue { depth, stencil: 0 };
                device.cmd_clear_depth_stencil_image(buffer, image, before.layout, &value, &[range]);
            });
            commands.borrow(&self.host).unwrap()
        }
    }
}

impl Drop for OwnImage {
    fn drop(&mut self) {
        // SAFETY: the device is idle.
        unsafe {
            self.device.raw().device_wait_idle().unwrap();
            self.device.raw().destroy_image(self.host.image, None);
        }
        self.memory.0.free(&self.memory.1);
    }
}

/// An image's pixels, whatever its format.
pub fn read(rig: &mut Rig, image: &Image) -> Vec<Vec4> {
    let [width, height, _] = image.size();
    let floats =
        Image::new(&rig.device, ImageDesc::flat("test/floats", Format::R32G32B32A32_SFLOAT, [width, height])).unwrap();
    let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    let corners = [vk::Offset3D::default(), vk::Offset3D { x: width as i32, y: height as i32, z: 1 }];
    let blit = vk::ImageBlit::default()
        .src_subresource(layer)
        .dst_subresource(layer)
        .src_offsets(corners)
        .dst_offsets(corners);
    let (mut readback, device, layout) = (Readback::new("test/picture"), rig.device.raw(), Layout::GENERAL);
    let copied = rig.runner.draw(|commands| {
        // SAFETY: both regions are whole images, which `raw` keeps.
        commands.raw("test/convert", &[image, &floats], |buffer| unsafe {
            device.cmd_blit_image(
                buffer,
                image.handle(),
                layout,
                floats.handle(),
                layout,
                &[blit],
                vk::Filter::NEAREST,
            );
        });
        readback.request_image(commands, &floats, Region::whole(&floats), ());
        commands.status()
    });
    copied.unwrap();
    rig.runner.finish().unwrap();
    readback.take().unwrap()
}
