//! Blits a finished picture to a swapchain image.
#![allow(unsafe_code, reason = "a swapchain's images are not the back end's")]

use pluvia_gpu::{Commands, Image, vk};

/// Scales `picture` over the whole of `target`, and leaves that ready to present.
///
/// # Safety
/// `target` is an acquired swapchain image of this size, which can be copied to.
pub unsafe fn blit_to_swapchain(commands: &mut Commands<'_>, picture: &Image, target: vk::Image, size: [u32; 2]) {
    use vk::ImageLayout as Layout;
    let corners = |size: &[u32]| [vk::Offset3D::default(), vk::Offset3D { x: size[0] as i32, y: size[1] as i32, z: 1 }];
    let colour = vk::ImageAspectFlags::COLOR;
    let layer = vk::ImageSubresourceLayers::default().aspect_mask(colour).layer_count(1);
    let blit = vk::ImageBlit::default().src_subresource(layer).dst_subresource(layer);
    let blit = blit.src_offsets(corners(&picture.size())).dst_offsets(corners(&size));
    let barrier = vk::ImageMemoryBarrier::default()
        .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
        .dst_access_mask(vk::AccessFlags::MEMORY_WRITE)
        .image(target)
        .subresource_range(vk::ImageSubresourceRange::default().aspect_mask(colour).level_count(1).layer_count(1));
    let device = commands.device().raw();
    commands.raw("demo/present", &[picture], |buffer| {
        let transition = |from, to| {
            let (barriers, all) = ([barrier.old_layout(from).new_layout(to)], vk::PipelineStageFlags::ALL_COMMANDS);
            // SAFETY: the buffer is recording, and the image is ours by the caller's promise.
            unsafe { device.cmd_pipeline_barrier(buffer, all, all, Default::default(), &[], &[], &barriers) }
        };
        let (source, writable) = (picture.handle(), Layout::TRANSFER_DST_OPTIMAL);
        transition(Layout::UNDEFINED, writable);
        // SAFETY: each region is the whole of its image, and every device can blit between 8-bit RGBA formats.
        unsafe {
            device.cmd_blit_image(buffer, source, Layout::GENERAL, target, writable, &[blit], vk::Filter::LINEAR)
        };
        transition(writable, Layout::PRESENT_SRC_KHR);
    });
}
