//! Uploads, clears, copies and blits.

use ash::vk::{self, ImageLayout, ImageUsageFlags as Usage};
use bytemuck::Pod;

use super::Commands;
use crate::error::{Result, require, require_in_bounds};
use crate::resources::{Buffer, Image, ImageState, Region};

/// The layout of every image that can be copied.
const GENERAL: ImageLayout = ImageLayout::GENERAL;

impl Commands<'_> {
    /// Rejects an image that this queue cannot clear or copy. `usage` is `TRANSFER_SRC` or `TRANSFER_DST`.
    pub(super) fn check_transfer(&self, image: &Image, usage: Usage) -> Result<()> {
        let desc = image.desc();
        image.0.check_usage(usage)?;
        let is_plain = desc.is_uncompressed() && desc.samples == vk::SampleCountFlags::TYPE_1;
        require(is_plain, desc.name, "is compressed or multisampled, so it cannot be cleared or copied")?;
        let is_reachable = desc.is_colour() || self.recording.queue_flags.contains(vk::QueueFlags::GRAPHICS);
        require(is_reachable, desc.name, "holds depth, which only a graphics queue can copy")
    }

    /// Writes `values` to `buffer`, from element `first` on.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer<T>, first: usize, values: &[T]) {
        self.scatter(buffer, std::iter::once((first, values)));
    }

    /// Uploads `values` past the first `kept`, which `buffer` already holds. If it must grow, all are uploaded.
    pub fn mirror<T: Pod>(&mut self, buffer: &mut Buffer<T>, values: &[T], kept: usize) -> Result<()> {
        let first = if buffer.reserve(values.len())? { 0 } else { kept.min(values.len()) };
        self.write(buffer, first, &values[first..]);
        Ok(())
    }

    /// Uploads `values` at the distinct indices in `changed`. If `buffer` must grow, all are uploaded.
    pub fn mirror_changes<T: Pod>(&mut self, buffer: &mut Buffer<T>, values: &[T], changed: &[usize]) -> Result<()> {
        if buffer.reserve(values.len())? {
            self.write(buffer, 0, values);
        } else {
            self.scatter(buffer, changed.iter().map(|&index| (index, &values[index..=index])));
        }
        Ok(())
    }

    /// Writes several runs of values in one copy. Each comes with the index of its first element, and none may overlap.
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
                let to = buffer.byte_range(first..first.saturating_add(values.len()))?;
                bytes[filled..][..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
                let (src_offset, size) = (start + filled as u64, to.end - to.start);
                match copies.last_mut() {
                    Some(last) if last.dst_offset + last.size == to.start => last.size += size,
                    _ => copies.push(vk::BufferCopy { src_offset, dst_offset: to.start, size }),
                }
                filled += size_of_val(values);
            }
            require(filled == size, buffer.raw.name, "was given runs that change from one reading to the next")?;
            let (device, raw) = commands.start_transfer(None, buffer)?;
            // SAFETY: every range was checked.
            unsafe { device.cmd_copy_buffer(raw, source.handle, buffer.handle(), &commands.recording.copies) };
            Ok(())
        });
    }

    /// Sets every 32-bit word of `buffer` to `word`.
    pub fn fill<T: Pod>(&mut self, buffer: &Buffer<T>, word: u32) {
        self.attempt(|commands| {
            let (device, raw) = commands.start_transfer(None, buffer)?;
            // SAFETY: the whole buffer is a valid range.
            unsafe { device.cmd_fill_buffer(raw, buffer.handle(), 0, vk::WHOLE_SIZE, word) };
            Ok(())
        });
    }

    /// Copies the first `count` elements of one buffer to another.
    pub fn copy<T: Pod>(&mut self, from: &Buffer<T>, to: &Buffer<T>, count: usize) {
        self.attempt(|commands| {
            let size = from.byte_range(0..count).and(to.byte_range(0..count))?.end;
            if size > 0 && from.handle() != to.handle() {
                let (device, raw) = commands.start_transfer(Some(from.into()), to)?;
                // SAFETY: both ranges were checked, and the buffers differ.
                unsafe {
                    device.cmd_copy_buffer(raw, from.handle(), to.handle(), &[vk::BufferCopy::default().size(size)])
                };
            }
            Ok(())
        });
    }

    /// Writes tightly packed texels, with x varying fastest, to a region of `image`.
    pub fn write_image<T: Pod>(&mut self, image: &Image, region: Region, texels: &[T]) {
        self.attempt(|commands| {
            commands.check_transfer(image, Usage::TRANSFER_DST)?;
            let copy = region.in_image(image)?;
            require_in_bounds(region.bytes(image.desc())? == size_of_val(texels), image.desc().name)?;
            let (bytes, source, offset) = commands.recording.staging.take(size_of_val(texels))?;
            bytes.copy_from_slice(bytemuck::cast_slice(texels));
            let (device, raw) = commands.start_transfer(None, image)?;
            let copies = [copy.buffer_offset(offset)];
            // SAFETY: the region lies in the image, and the staged bytes fill it.
            unsafe { device.cmd_copy_buffer_to_image(raw, source.handle, image.handle(), GENERAL, &copies) };
            Ok(())
        });
    }

    /// Sets every texel of a colour image with a floating-point or normalised format.
    pub fn clear_image(&mut self, image: &Image, colour: [f32; 4]) {
        self.attempt(|commands| {
            require(image.desc().is_colour(), image.desc().name, "holds no colour to be cleared")?;
            commands.check_transfer(image, Usage::TRANSFER_DST)?;
            let (device, raw) = commands.start_transfer(None, image)?;
            let (value, ranges) = (vk::ClearColorValue { float32: colour }, [image.0.whole()]);
            // SAFETY: the image can be cleared, and the range is all of it.
            unsafe { device.cmd_clear_color_image(raw, image.handle(), GENERAL, &value, &ranges) };
            Ok(())
        });
    }

    /// Copies a region of a 2D colour image to `offset` in another, converting between their formats, which are float,
    /// normalised or sRGB. It needs a graphics queue.
    pub fn blit(&mut self, from: &Image, region: Region, to: &Image, offset: [u32; 3]) {
        self.attempt(|commands| {
            let draws = commands.recording.queue_flags.contains(vk::QueueFlags::GRAPHICS);
            require(draws, to.desc().name, "must be blitted, which only a graphics queue can do")?;
            require(from.handle() != to.handle(), to.desc().name, "is blitted onto itself")?;
            from.0.check_blit(Usage::TRANSFER_SRC, vk::FormatFeatureFlags::BLIT_SRC)?;
            to.0.check_blit(Usage::TRANSFER_DST, vk::FormatFeatureFlags::BLIT_DST)?;
            let (source, target) = (region.in_image(from)?, Region { offset, ..region }.in_image(to)?);
            let corners = |vk::BufferImageCopy { image_offset: start, image_extent: size, .. }| {
                [start, vk::Offset3D { x: start.x + size.width as i32, y: start.y + size.height as i32, z: 1 }]
            };
            let blits = [vk::ImageBlit {
                src_subresource: source.image_subresource,
                src_offsets: corners(source),
                dst_subresource: target.image_subresource,
                dst_offsets: corners(target),
            }];
            let (device, raw) = commands.start_transfer(Some(from.into()), to)?;
            // A host's image that is only sampled is in a read-only layout.
            let read_only = || [&from.0, &to.0].into_iter().filter(|image| image.layout != GENERAL);
            let state = ImageState::any_use;
            read_only().for_each(|it| commands.transition(it.handle, it.whole(), state(it.layout), state(GENERAL)));
            // SAFETY: both regions were checked, and so were the images' formats and usages.
            unsafe {
                device.cmd_blit_image(raw, from.handle(), GENERAL, to.handle(), GENERAL, &blits, vk::Filter::NEAREST)
            };
            read_only().for_each(|it| commands.transition(it.handle, it.whole(), state(GENERAL), state(it.layout)));
            Ok(())
        });
    }

    /// Copies regions of `from` to the given offsets in `to`. The images have the same format, and both or neither are
    /// 3D. They may be one image, if no source overlaps a destination.
    pub fn copy_image(&mut self, from: &Image, to: &Image, moves: impl IntoIterator<Item = (Region, [u32; 3])>) {
        self.attempt(|commands| {
            commands.check_transfer(from, Usage::TRANSFER_SRC)?;
            commands.check_transfer(to, Usage::TRANSFER_DST)?;
            let [from_kind, to_kind] = [from, to].map(|image| (image.desc().format, image.desc().is_volume()));
            require(from_kind == to_kind, to.desc().name, "differs in format or kind from the image that is copied")?;
            let moves: Vec<_> =
                moves.into_iter().map(|(region, offset)| (region, Region { offset, ..region })).collect();
            let copies = moves.iter().map(|(source, target)| {
                let (source, target) = (source.in_image(from)?, target.in_image(to)?);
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
            let is_disjoint = from.handle() != to.handle() || !overlap();
            require(is_disjoint, to.desc().name, "is copied over the texels that are read")?;
            if !copies.is_empty() {
                let (device, raw) = commands.start_transfer(Some(from.into()), to)?;
                // SAFETY: every region was checked against both images.
                unsafe { device.cmd_copy_image(raw, from.handle(), GENERAL, to.handle(), GENERAL, &copies) };
            }
            Ok(())
        });
    }
}
