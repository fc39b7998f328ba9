//! Uploads, clears and copies.

use std::ops::Range;

use ash::vk::{self, ImageLayout, ImageUsageFlags as Usage, PipelineStageFlags2 as Stage};
use bytemuck::Pod;

use crate::error::require;
use crate::image::RawImage;
use crate::{Access, Buffer, Commands, Error, Image, ImageDesc, Result};

/// Transfers are labelled and timed together.
pub(crate) const TRANSFER: &str = "transfer";

/// A box of texels in one mip level. The third axis is depth or layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first texel.
    pub offset: [u32; 3],
    /// Texels along each axis.
    pub size: [u32; 3],
    /// The mip level.
    pub level: u32,
}

impl Region {
    /// A box in the first level.
    pub fn new(offset: [u32; 3], size: [u32; 3]) -> Self {
        Self { offset, size, level: 0 }
    }

    /// The first level of `image`.
    pub fn whole(image: &Image) -> Self {
        Self::new([0; 3], image.size())
    }

    /// The region as a copy to or from the start of a buffer.
    pub(crate) fn in_image(&self, image: &RawImage) -> Result<vk::BufferImageCopy> {
        let desc = &image.desc;
        let fits = |axis: usize| {
            let shrinks = axis < 2 || desc.is_volume();
            let side = if shrinks { (desc.size[axis] >> self.level).max(1) } else { desc.size[axis] };
            self.size[axis] > 0 && self.offset[axis].saturating_add(self.size[axis]) <= side
        };
        if self.level >= desc.levels || !(0..3).all(fits) {
            return Err(Error::OutOfBounds(desc.name));
        }
        let ([x, y, third], [width, height, count]) = (self.offset, self.size);
        let (z, depth, layer, layers) = if desc.is_volume() { (third, count, 0, 1) } else { (0, 1, third, count) };
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(desc.whole().aspect_mask)
            .mip_level(self.level)
            .base_array_layer(image.first_layer + layer)
            .layer_count(layers);
        Ok(vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_offset(vk::Offset3D { x: x as i32, y: y as i32, z: z as i32 })
            .image_extent(vk::Extent3D { width, height, depth }))
    }

    fn overlaps(&self, other: &Self) -> bool {
        let starts_within = |a: &Self, b: &Self, axis: usize| a.offset[axis] < b.offset[axis] + b.size[axis];
        self.level == other.level
            && (0..3).all(|axis| starts_within(self, other, axis) && starts_within(other, self, axis))
    }

    /// For a region that lies in the image.
    pub(crate) fn bytes(&self, desc: &ImageDesc) -> Result<usize> {
        let texel = desc.texel_size().ok_or(Error::vulkan(desc.name, vk::Result::ERROR_FORMAT_NOT_SUPPORTED))?;
        Ok(self.size.iter().map(|&side| side as usize).product::<usize>() * texel)
    }
}

/// The bytes that `elements` of `buffer` take.
pub(crate) fn byte_range<T: Pod>(buffer: &Buffer<T>, elements: Range<usize>) -> Result<Range<u64>> {
    if elements.start > elements.end || elements.end > buffer.capacity() {
        return Err(Error::OutOfBounds(buffer.raw.name));
    }
    Ok((elements.start * size_of::<T>()) as u64..(elements.end * size_of::<T>()) as u64)
}

impl Commands<'_> {
    /// Refuses an image that this queue cannot clear or copy, in the direction that `usage` gives.
    pub(crate) fn check_transfer(&self, image: &Image, usage: Usage) -> Result<()> {
        let desc = image.desc();
        image.0.check_usage(usage)?;
        let is_plain = desc.is_uncompressed() && desc.samples == vk::SampleCountFlags::TYPE_1;
        require(is_plain, desc.name, "is compressed or multisampled, so it cannot be cleared or copied")?;
        let is_reachable = desc.is_colour() || self.recording.duties.contains(vk::QueueFlags::GRAPHICS);
        require(is_reachable, desc.name, "holds depth, which only a graphics queue can copy")
    }

    /// Writes `values` to `buffer`, from element `first` on.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer<T>, first: usize, values: &[T]) {
        self.scatter(buffer, std::iter::once((first, values)));
    }

    /// Makes `buffer` hold `values`, of which it has the first `kept` already, unless it must grow.
    pub fn mirror<T: Pod>(&mut self, buffer: &mut Buffer<T>, values: &[T], kept: usize) -> Result<()> {
        let first = if buffer.reserve(values.len())? { 0 } else { kept.min(values.len()) };
        self.write(buffer, first, &values[first..]);
        Ok(())
    }

    /// Makes `buffer` hold `values`, of which it lacks only those at the distinct places `changed`, unless it must grow.
    pub fn mirror_changes<T: Pod>(&mut self, buffer: &mut Buffer<T>, values: &[T], changed: &[usize]) -> Result<()> {
        if buffer.reserve(values.len())? {
            self.write(buffer, 0, values);
        } else {
            self.scatter(buffer, changed.iter().map(|&index| (index, &values[index..=index])));
        }
        Ok(())
    }

    /// Writes several runs of values that do not overlap, each from its first element on, in one copy.
    pub fn scatter<'a, T: Pod>(&mut self, buffer: &Buffer<T>, runs: impl Iterator<Item = (usize, &'a [T])> + Clone) {
        let runs = runs.filter(|(_, values)| !values.is_empty());
        let size: usize = runs.clone().map(|(_, values)| size_of_val(values)).sum();
        if size == 0 {
            return;
        }
        self.attempt(|commands| {
            let (bytes, source, start) = commands.recording.staging.take(size)?;
            let copies = &mut commands.recording.copies;
            copies.clear();
            let mut filled = 0;
            for (first, values) in runs {
                let to = byte_range(buffer, first..first.saturating_add(values.len()))?;
                bytes[filled..][..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
                match copies.last_mut() {
                    Some(last) if last.dst_offset + last.size == to.start => last.size += to.end - to.start,
                    _ => copies.push(vk::BufferCopy {
                        src_offset: start + filled as u64,
                        dst_offset: to.start,
                        size: to.end - to.start,
                    }),
                }
                filled += size_of_val(values);
            }
            require(filled == size, buffer.raw.name, "was given runs that change from one reading to the next")?;
            commands.uses(buffer, Stage::ALL_TRANSFER, Access::Write)?;
            commands.start(TRANSFER);
            // SAFETY: every range was checked.
            unsafe {
                commands.device.raw().cmd_copy_buffer(
                    commands.buffer,
                    source.handle,
                    buffer.handle(),
                    &commands.recording.copies,
                )
            };
            Ok(())
        });
    }

    /// Sets every 32-bit word of `buffer` to `word`.
    pub fn fill<T: Pod>(&mut self, buffer: &Buffer<T>, word: u32) {
        self.attempt(|commands| {
            commands.uses(buffer, Stage::ALL_TRANSFER, Access::Write)?;
            commands.start(TRANSFER);
            // SAFETY: the whole buffer is a valid range.
            unsafe { commands.device.raw().cmd_fill_buffer(commands.buffer, buffer.handle(), 0, vk::WHOLE_SIZE, word) };
            Ok(())
        });
    }

    /// Copies the first `count` elements of one buffer to another.
    pub fn copy<T: Pod>(&mut self, from: &Buffer<T>, to: &Buffer<T>, count: usize) {
        self.attempt(|commands| {
            let size = byte_range(from, 0..count).and(byte_range(to, 0..count))?.end;
            if size > 0 && from.handle() != to.handle() {
                commands.uses(from, Stage::ALL_TRANSFER, Access::Read)?;
                commands.uses(to, Stage::ALL_TRANSFER, Access::Write)?;
                commands.start(TRANSFER);
                let copy = vk::BufferCopy::default().size(size);
                // SAFETY: both ranges were checked, and the buffers differ.
                unsafe { commands.device.raw().cmd_copy_buffer(commands.buffer, from.handle(), to.handle(), &[copy]) };
            }
            Ok(())
        });
    }

    /// Writes tightly packed texels, x fastest, to a region of `image`.
    pub fn write_image<T: Pod>(&mut self, image: &Image, region: Region, texels: &[T]) {
        self.attempt(|commands| {
            commands.check_transfer(image, Usage::TRANSFER_DST)?;
            let copy = region.in_image(&image.0)?;
            if region.bytes(image.desc())? != size_of_val(texels) {
                return Err(Error::OutOfBounds(image.desc().name));
            }
            let (bytes, source, offset) = commands.recording.staging.take(size_of_val(texels))?;
            bytes.copy_from_slice(bytemuck::cast_slice(texels));
            commands.uses(image, Stage::ALL_TRANSFER, Access::Write)?;
            commands.start(TRANSFER);
            let copies = [copy.buffer_offset(offset)];
            // SAFETY: the region lies in the image, and the staged bytes fill it.
            unsafe {
                commands.device.raw().cmd_copy_buffer_to_image(
                    commands.buffer,
                    source.handle,
                    image.handle(),
                    ImageLayout::GENERAL,
                    &copies,
                )
            };
            Ok(())
        });
    }

    /// Sets every texel of a colour image with a floating-point or normalised format.
    pub fn clear_image(&mut self, image: &Image, colour: [f32; 4]) {
        self.attempt(|commands| {
            require(image.desc().is_colour(), image.desc().name, "holds no colour to be cleared")?;
            commands.check_transfer(image, Usage::TRANSFER_DST)?;
            commands.uses(image, Stage::ALL_TRANSFER, Access::Write)?;
            commands.start(TRANSFER);
            let (value, ranges) = (vk::ClearColorValue { float32: colour }, [image.0.whole()]);
            // SAFETY: the image can be cleared, and the range is all of it.
            unsafe {
                commands.device.raw().cmd_clear_color_image(
                    commands.buffer,
                    image.handle(),
                    ImageLayout::GENERAL,
                    &value,
                    &ranges,
                )
            };
            Ok(())
        });
    }

    /// Copies regions of one image to the given offsets in another of the same format, or clear of them in itself.
    /// Either both are volumes or neither is.
    pub fn copy_image(&mut self, from: &Image, to: &Image, moves: impl IntoIterator<Item = (Region, [u32; 3])>) {
        self.attempt(|commands| {
            commands.check_transfer(from, Usage::TRANSFER_SRC)?;
            commands.check_transfer(to, Usage::TRANSFER_DST)?;
            let [from_kind, to_kind] = [from, to].map(|image| (image.desc().format, image.desc().is_volume()));
            require(from_kind == to_kind, to.desc().name, "differs in format or kind from the image that is copied")?;
            let moves: Vec<_> =
                moves.into_iter().map(|(region, offset)| (region, Region { offset, ..region })).collect();
            let copies = moves.iter().map(|(source, target)| {
                let (source, target) = (source.in_image(&from.0)?, target.in_image(&to.0)?);
                Ok(vk::ImageCopy {
                    src_subresource: source.image_subresource,
                    src_offset: source.image_offset,
                    dst_subresource: target.image_subresource,
                    dst_offset: target.image_offset,
                    extent: source.image_extent,
                })
            });
            let copies = copies.collect::<Result<Vec<_>>>()?;
            let overlap = || moves.iter().any(|(source, _)| moves.iter().any(|(_, target)| source.overlaps(target)));
            require(
                from.handle() != to.handle() || !overlap(),
                to.desc().name,
                "is copied over the texels that are read",
            )?;
            if !copies.is_empty() {
                commands.uses(from, Stage::ALL_TRANSFER, Access::Read)?;
                commands.uses(to, Stage::ALL_TRANSFER, Access::Write)?;
                commands.start(TRANSFER);
                let layout = ImageLayout::GENERAL;
                // SAFETY: every region was checked against both images.
                unsafe {
                    commands.device.raw().cmd_copy_image(
                        commands.buffer,
                        from.handle(),
                        layout,
                        to.handle(),
                        layout,
                        &copies,
                    )
                };
            }
            Ok(())
        });
    }
}
