//! Descriptions of the images that most effects need.

use pluvia_gpu::{Device, Image, ImageDesc, Sampling, vk};

use super::Result;

pub const HDR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// An RGBA16F storage image that is sampled with linear filtering.
pub fn filtered(name: &'static str, size: [u32; 2]) -> ImageDesc {
    ImageDesc::flat(name, HDR_FORMAT, size).sampling(Sampling::Linear)
}

pub fn filtered_volume(name: &'static str, size: [u32; 3]) -> ImageDesc {
    ImageDesc::volume(name, HDR_FORMAT, size).sampling(Sampling::Linear)
}

/// Returns the image in `slot`, after creating it if it is missing or has another size.
pub fn sized(slot: &mut Option<Image>, device: &Device, desc: ImageDesc) -> Result<Image> {
    let image = match slot.take().filter(|image| image.size() == desc.size) {
        Some(image) => image,
        None => Image::new(device, desc)?,
    };
    Ok(slot.insert(image).clone())
}

/// Reads an image file that a setting names.
#[cfg(feature = "import")]
pub fn load_texture(path: &std::path::Path) -> Result<pluvia_assets::Texture> {
    Ok(pluvia_assets::Texture::load(path)?)
}

#[cfg(not(feature = "import"))]
pub fn load_texture(_: &std::path::Path) -> Result<pluvia_assets::Texture> {
    Err(super::Error::Invalid { what: "a texture", fault: "cannot be read without Pluvia's `import` feature" })
}
