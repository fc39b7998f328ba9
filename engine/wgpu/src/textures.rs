//! How Pluvia borrows the host's textures.

use pluvia::Camera;
use pluvia::gpu::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use pluvia::gpu::{Commands, HostImage, Image, ImageState};
use wgpu::hal::api::Vulkan;
use wgpu::{Texture, TextureUsages as Usages, TextureUses};

use crate::error::{Error, Result, require};
use crate::recorder::Uses;

/// What Pluvia does with a texture.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    ReadLayers,
    /// Reads and writes it in a shader.
    Change,
    /// The same, or else through a blit.
    Blend,
    Overwrite,
}

/// Textures as Vulkan images.
pub(crate) struct HostImages<const N: usize>([Option<HostImage>; N]);

impl<const N: usize> HostImages<N> {
    /// # Safety
    /// The recording of `commands` was given the uses that came with these, and the results are used in no other.
    pub unsafe fn borrow(&self, commands: &mut Commands<'_>) -> Result<[Option<Image>; N]> {
        let mut borrowed = [const { None }; N];
        for (host, image) in self.0.iter().zip(&mut borrowed) {
            // SAFETY: by the caller's promise, each is a different image of this device, in the state that it names.
            *image = host.as_ref().map(|host| unsafe { commands.borrow(host) }).transpose()?;
        }
        Ok(borrowed)
    }
}

/// wgpu draws through a viewport of negative height, to turn its y axis over.
pub(crate) fn flipped(mut camera: Camera) -> Camera {
    camera.flipped_viewport = !camera.flipped_viewport;
    camera
}

/// Checks some named textures, and says which state wgpu must put each in.
pub(crate) fn declare_all<const N: usize>(
    adapter: &wgpu::Adapter,
    textures: [(&'static str, Option<&Texture>, Access); N],
) -> Result<(Uses, HostImages<N>)> {
    let (mut uses, mut images) = (Uses::default(), [None; N]);
    for ((what, texture, access), image) in textures.into_iter().zip(&mut images) {
        *image = texture.map(|texture| declare(adapter, &mut uses, what, texture, access)).transpose()?;
    }
    Ok((uses, HostImages(images)))
}

fn declare(
    adapter: &wgpu::Adapter,
    uses: &mut Uses,
    what: &'static str,
    texture: &Texture,
    access: Access,
) -> Result<HostImage> {
    require(texture.dimension() == wgpu::TextureDimension::D2, what, "is not a 2D texture")?;
    require(uses.textures.iter().all(|(other, _)| other != texture), what, "is given twice")?;
    let has = |usages| texture.usage().contains(usages);
    let (state, layout, usage) = match access {
        Access::Read | Access::ReadLayers => {
            require(has(Usages::TEXTURE_BINDING), what, "lacks TEXTURE_BINDING usage")?;
            let is_depth = texture.format().is_depth_stencil_format();
            let layout =
                if is_depth { Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL } else { Layout::SHADER_READ_ONLY_OPTIMAL };
            (TextureUses::RESOURCE, layout, Usage::SAMPLED)
        }
        Access::Overwrite => {
            let lack = "lacks STORAGE_BINDING or RENDER_ATTACHMENT usage";
            require(has(Usages::STORAGE_BINDING | Usages::RENDER_ATTACHMENT), what, lack)?;
            uses.outputs.push(texture.clone());
            (TextureUses::STORAGE_READ_WRITE, Layout::GENERAL, Usage::STORAGE)
        }
        Access::Change | Access::Blend if has(Usages::STORAGE_BINDING | Usages::TEXTURE_BINDING) => {
            (TextureUses::STORAGE_READ_WRITE, Layout::GENERAL, Usage::STORAGE | Usage::SAMPLED)
        }
        Access::Change => {
            return Err(Error::Resource { what, fault: "lacks TEXTURE_BINDING or STORAGE_BINDING usage" });
        }
        Access::Blend => {
            let lack = "lacks TEXTURE_BINDING with STORAGE_BINDING, or else COPY_DST with TEXTURE_BINDING or COPY_SRC";
            require(has(Usages::COPY_DST) && (has(Usages::TEXTURE_BINDING) || has(Usages::COPY_SRC)), what, lack)?;
            let read = if has(Usages::TEXTURE_BINDING) { Usage::SAMPLED } else { Usage::TRANSFER_SRC };
            (TextureUses::COPY_DST, Layout::TRANSFER_DST_OPTIMAL, Usage::TRANSFER_DST | read)
        }
    };
    uses.textures.push((texture.clone(), state));

    // SAFETY: the handle is only read here. It is used once wgpu has accepted the texture as this device's.
    let raw = unsafe {
        let format = adapter.as_hal::<Vulkan>().map(|hal| hal.texture_format_as_raw(texture.format()));
        texture.as_hal::<Vulkan>().map(|hal| hal.raw_handle()).zip(format)
    };
    let (image, format) = raw.ok_or(Error::Resource { what, fault: "has been destroyed, or is not on Vulkan" })?;
    let mut host =
        HostImage::new(image, format, [texture.width(), texture.height()], usage, ImageState::any_use(layout));
    host.samples = vk::SampleCountFlags::from_raw(texture.sample_count());
    host.layers = if access == Access::ReadLayers { texture.depth_or_array_layers() } else { 1 };
    Ok(host)
}
