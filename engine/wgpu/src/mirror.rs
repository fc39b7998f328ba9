//! wgpu's side of Pluvia's buffers and images.
//!
//! wgpu samples a texture only in a read-only layout, where Pluvia keeps its images in `GENERAL`, and it destroys every
//! buffer that it is given. So images and small buffers are copied, and a large buffer gets a second handle.

use std::any::Any;

use pluvia::gpu::{Buffer, Commands, Device, Image, ImageDesc, vk};
use wgpu::hal::api::Vulkan;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureUses, hal};

use crate::error::{Error, LOST, Result};
use crate::layout::check_binding_size;
use crate::recorder::{Direction, Encoder};

/// A buffer of zeros, which wgpu counts as written, and so will not clear after Pluvia has filled it.
pub(crate) fn zeroed_buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST;
    let label = Some("pluvia/shader inputs");
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: true });
    buffer.unmap();
    buffer
}

pub(crate) fn bytes_in<T: bytemuck::Pod>(buffer: &Buffer<T>) -> u64 {
    (buffer.capacity() * size_of::<T>()) as u64
}

/// A wgpu buffer on the same memory, and a texture that keeps that memory alive. Bind the two together.
pub(crate) fn alias<T: bytemuck::Pod + Send + Sync>(
    device: &wgpu::Device,
    gpu: &Device,
    buffer: &Buffer<T>,
) -> Result<(wgpu::Buffer, wgpu::Texture)> {
    let (label, size) = (Some("pluvia/surface state"), bytes_in(buffer));
    check_binding_size(device, size)?;
    let one_texel = ImageDesc::flat("wgpu/keeper", vk::Format::R32_SFLOAT, [1; 2]);
    let keeper = texture_like(device, gpu, &one_texel, buffer.clone())?;
    let descriptor = wgpu::BufferDescriptor { label, size, usage: BufferUsages::STORAGE, mapped_at_creation: false };
    // SAFETY: the handle is a new storage buffer of this size for wgpu to own, and its memory is never mapped.
    let alias =
        unsafe { device.create_buffer_from_hal::<Vulkan>(hal::vulkan::Buffer::from_raw(buffer.alias()?), &descriptor) };
    Ok((alias, keeper))
}

pub(crate) fn format_of(image: &ImageDesc) -> Result<TextureFormat> {
    match image.format {
        vk::Format::R16G16_SFLOAT => Ok(TextureFormat::Rg16Float),
        vk::Format::R16G16B16A16_SFLOAT => Ok(TextureFormat::Rgba16Float),
        vk::Format::R32_SFLOAT => Ok(TextureFormat::R32Float),
        vk::Format::R32G32B32A32_SFLOAT => Ok(TextureFormat::Rgba32Float),
        _ => Err(Error::Resource { what: image.name, fault: "has a format that the adapter does not know" }),
    }
}

pub(crate) fn extent_of(image: &ImageDesc) -> wgpu::Extent3d {
    let [width, height, depth_or_array_layers] = image.size;
    wgpu::Extent3d { width, height, depth_or_array_layers }
}

/// A texture to copy such an image to, which holds `held` for as long as it lives. Pluvia makes the image, since wgpu
/// would clear one of its own at its first use.
pub(crate) fn texture_like(
    device: &wgpu::Device,
    gpu: &Device,
    like: &ImageDesc,
    held: impl Any + Send + Sync,
) -> Result<wgpu::Texture> {
    let (label, size, format, mip_level_count) = (Some(like.name), extent_of(like), format_of(like)?, like.levels);
    let mut desc = like.usage(vk::ImageUsageFlags::empty());
    desc.name = "wgpu/shader inputs";
    let image = Image::new(gpu, desc)?;
    let is_volume = like.view == vk::ImageViewType::TYPE_3D;
    let dimension = if is_volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 };
    let (sample_count, usage) = (1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
    let descriptor = wgpu::TextureDescriptor {
        label,
        size,
        mip_level_count,
        sample_count,
        dimension,
        format,
        usage,
        view_formats: &[],
    };
    let of_hal = hal::TextureDescriptor {
        label,
        size,
        mip_level_count,
        sample_count,
        dimension,
        format,
        usage: TextureUses::RESOURCE | TextureUses::COPY_DST,
        memory_flags: hal::MemoryFlags::empty(),
        view_formats: vec![],
    };
    let (raw, release) = (image.handle(), Box::new(move || drop((image, held))));
    // SAFETY: both descriptors are true of the image, which is unused, and which lives until wgpu calls back.
    unsafe {
        let hal = device.as_hal::<Vulkan>().ok_or(LOST)?;
        let texture = hal.texture_from_raw(raw, &of_hal, Some(release), hal::vulkan::TextureMemory::External);
        Ok(device.create_texture_from_hal::<Vulkan>(texture, &descriptor))
    }
}

/// Copies that are recorded together, between one pair of barriers.
#[derive(Default)]
pub(crate) struct Copies {
    buffers: Vec<(Buffer<u32>, wgpu::Buffer)>,
    images: Vec<(Image, wgpu::Texture)>,
}

impl Copies {
    /// # Safety
    /// `to` is a [`zeroed_buffer`] no larger than `from`.
    pub unsafe fn buffer(&mut self, from: Buffer<u32>, to: &wgpu::Buffer) {
        self.buffers.push((from, to.clone()));
    }

    /// # Safety
    /// `to` is a [`texture_like`] `from`.
    pub unsafe fn image(&mut self, from: &Image, to: &wgpu::Texture) {
        self.images.push((from.clone(), to.clone()));
    }

    pub fn record(self, commands: &mut Commands<'_>, encoder: &mut Encoder<'_>) {
        if self.buffers.is_empty() && self.images.is_empty() {
            return;
        }
        let (raw, sources) = (commands.device().raw(), self.images.iter().map(|(image, _)| image));
        // SAFETY: by the promises of `buffer` and `image`. The targets are in the states that the encoder is given below, and
        // have no handle only once the device is destroyed.
        commands.raw("wgpu/shader inputs", &sources.collect::<Vec<_>>(), |commands| unsafe {
            self.buffers.iter().for_each(|(from, to)| encoder.copy(Direction::ToWgpu, from, to));
            for (from, to) in &self.images {
                let Some(target) = to.as_hal::<Vulkan>().map(|hal| hal.raw_handle()) else { continue };
                let levels: Vec<_> = (0..to.mip_level_count()).map(|level| whole_level(to, level)).collect();
                let (general, written) = (vk::ImageLayout::GENERAL, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
                raw.cmd_copy_image(commands, from.handle(), general, target, written, &levels);
            }
        });
        encoder.uses.buffers.extend(self.buffers.into_iter().map(|(_, to)| (to, wgpu::BufferUses::COPY_DST)));
        encoder.uses.textures.extend(self.images.into_iter().map(|(_, to)| (to, TextureUses::COPY_DST)));
    }
}

fn whole_level(texture: &wgpu::Texture, level: u32) -> vk::ImageCopy {
    let wgpu::Extent3d { width, height, depth_or_array_layers: third } =
        texture.size().mip_level_size(level, texture.dimension());
    let (depth, layers) = if texture.dimension() == wgpu::TextureDimension::D3 { (third, 1) } else { (1, third) };
    let part = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
    let part = part.mip_level(level).layer_count(layers);
    vk::ImageCopy::default().src_subresource(part).dst_subresource(part).extent(vk::Extent3D { width, height, depth })
}
