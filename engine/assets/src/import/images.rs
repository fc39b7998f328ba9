//! Decodes images.

use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use image::{ImageDecoder, ImageFormat};

use super::{Fault, read};
use crate::{Error, Result, Texture, limits};

/// Counts the bytes of one model's decoded images against the limit.
#[derive(Default)]
pub(super) struct ImageBudget(AtomicU64);

impl Texture {
    /// Reads a PNG, JPEG, WebP, TGA, BMP, TIFF or Basis Universal KTX2 file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        decode(&read(path)?, path, &ImageBudget::default()).map_err(|cause| Error::content(path, cause))
    }
}

impl ImageBudget {
    /// Counts an image of this size, or refuses it.
    pub fn spend(&self, (width, height): (u32, u32)) -> Result<(), Fault> {
        limits::check(width.max(height), limits::IMAGE_SIDE, "texels along a side")?;
        let size = 4 * u64::from(width) * u64::from(height);
        if size == 0 {
            return Err("it has no texels".into());
        }
        Ok(limits::check(self.0.fetch_add(size, Ordering::Relaxed) + size, limits::IMAGE_BYTES, "bytes of images")?)
    }
}

/// The format is detected from the bytes. Only TGA, which has no magic number, is known by its `name`.
pub(super) fn decode(bytes: &[u8], name: &Path, budget: &ImageBudget) -> Result<Texture, Fault> {
    if bytes.starts_with(&ktx2::MAGIC) {
        return transcode(bytes, budget);
    }
    let mut reader = image::ImageReader::new(Cursor::new(bytes));
    ImageFormat::from_path(name).into_iter().for_each(|format| reader.set_format(format));
    let mut bounds = image::Limits::default();
    bounds.max_alloc = Some(8 * u64::from(limits::IMAGE_SIDE).pow(2));
    reader.limits(bounds);
    let decoder = reader.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    budget.spend((width, height))?;
    Ok(Texture::new(width, height, image::DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw()))
}

/// The first level of a Basis Universal texture.
fn transcode(bytes: &[u8], budget: &ImageBudget) -> Result<Texture, Fault> {
    let container = ktx2::Reader::new(bytes).map_err(|cause| format!("it is not valid KTX2 ({cause})"))?;
    let (width, height) = (container.header().pixel_width, container.header().pixel_height);
    budget.spend((width, height))?;
    // The transcoder allocates whatever size a level claims. No 4×4 block takes over 16 bytes.
    let most = 16 * u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
    if container.levels().any(|level| level.uncompressed_byte_length > most) {
        return Err("a level of it is larger than one flat image of its size".into());
    }
    // It also trusts the last key and value to be padded, as the format requires.
    let index = container.header().index;
    if index.kvd_byte_offset.wrapping_add(index.kvd_byte_length) % 4 != 0 {
        return Err("it is not valid KTX2 (its keys and values are not padded)".into());
    }
    let rgba = basisu::Transcoder::new(bytes)
        .and_then(|texture| texture.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE))
        .ok()
        .filter(|rgba| rgba.len() == 4 * width as usize * height as usize);
    Ok(Texture::new(width, height, rgba.ok_or("it is damaged, or is KTX2 but not ETC1S or UASTC")?))
}
