//! Raster passes that draw depth and a visibility buffer, for a renderer that shades in compute.

use std::any::type_name;
use std::ops::Range;

use ash::vk::{self, PipelineStageFlags as Stage};

use super::{Access, Bindings, Commands, Descriptors};
use crate::device::{Device, Pipeline, Shader, ShaderModule};
use crate::error::{Error, Result, require_in_bounds};
use crate::resources::{Buffer, Image, ImageDesc, Region};

const STAGES: vk::ShaderStageFlags =
    vk::ShaderStageFlags::from_raw(vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw());
const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
const ID_FORMAT: vk::Format = vk::Format::R32G32_UINT;

impl ImageDesc {
    /// The depth image of a [`RenderTarget`].
    pub fn depth(name: &'static str, size: [u32; 2]) -> Self {
        Self::flat(name, DEPTH_FORMAT, size).usage(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
    }

    /// The visibility buffer of a [`RenderTarget`]: two `u32` in each pixel, such as an instance and a triangle.
    pub fn ids(name: &'static str, size: [u32; 2]) -> Self {
        Self::flat(name, ID_FORMAT, size).usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
    }
}

/// Where a raster pass draws.
#[derive(Clone, Copy)]
pub struct RenderTarget<'a> {
    /// Made from [`ImageDesc::depth`]. It is cleared inside the viewport, and untouched outside.
    pub depth: &'a Image,
    /// Made from [`ImageDesc::ids`], for the fragment shader's output. It is undefined where nothing is drawn.
    pub ids: Option<&'a Image>,
    /// The viewport's first pixel.
    pub offset: [u32; 2],
    /// The viewport's width and height.
    pub size: [u32; 2],
}

/// One indexed, instanced draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    /// The triangles, each three entries of the pass's index buffer.
    pub triangles: Range<u32>,
    /// The values of `gl_InstanceIndex`.
    pub instances: Range<u32>,
}

/// A raster pass that is collecting its draws. Nothing is recorded until [`finish`](Self::finish), since a resource's
/// first use needs a barrier, which Vulkan does not allow inside a render pass.
#[must_use = "a raster pass does nothing until it is finished"]
pub struct RasterPass<'a, 'frame> {
    commands: &'a mut Commands<'frame>,
    name: &'static str,
    target: RenderTarget<'a>,
    indices: &'a Buffer<u32>,
    batches: Vec<Batch<'a>>,
}

/// Draws that share a pipeline and its inputs.
struct Batch<'a> {
    pipeline: Pipeline,
    set: vk::DescriptorSet,
    constants: Vec<u8>,
    draws: &'a [Draw],
}

impl<'frame> Commands<'frame> {
    /// Begins a raster pass, on the main queue of a device opened with [`raster`](crate::DeviceOptions::raster).
    ///
    /// No face is culled, and there are no vertex attributes: shaders read their vertices from buffers. Depth is
    /// reversed, so it is cleared to zero and the greater value wins.
    pub fn raster<'a>(
        &'a mut self,
        name: &'static str,
        target: RenderTarget<'a>,
        indices: &'a Buffer<u32>,
    ) -> RasterPass<'a, 'frame> {
        self.attempt(|commands| {
            let draws = commands.device.capabilities().raster
                && commands.recording.queue_flags.contains(vk::QueueFlags::GRAPHICS);
            if draws { target.check() } else { Err(Error::vulkan(name, vk::Result::ERROR_FEATURE_NOT_PRESENT)) }
        });
        RasterPass { commands: self, name, target, indices, batches: vec![] }
    }
}

impl<'a> RasterPass<'a, '_> {
    /// Adds draws that have no fragment shader.
    pub fn depth_only<V: Bindings>(self, vertex: V, constants: V::Constants, draws: &'a [Draw]) -> Self {
        let mut descriptors = Descriptors::default();
        vertex.describe(&mut descriptors);
        self.add::<V>(&[V::SHADER], descriptors, bytemuck::bytes_of(&constants), draws)
    }

    /// Adds draws with a vertex and a fragment shader. The two share one descriptor set, and a binding that both
    /// declare takes the vertex shader's resource.
    pub fn shaded<V: Bindings, F: Bindings<Constants = ()>>(
        self,
        (vertex, fragment): (V, F),
        constants: V::Constants,
        draws: &'a [Draw],
    ) -> Self {
        let mut descriptors = Descriptors::default();
        vertex.describe(&mut descriptors);
        fragment.describe(&mut descriptors);
        let bindings: Vec<_> = descriptors.0.iter().map(|listed| (listed.binding, listed.element)).collect();
        let mut is_first = bindings.iter().enumerate().map(|(index, binding)| !bindings[..index].contains(binding));
        descriptors.0.retain(|_| is_first.next() == Some(true));
        self.add::<(V, F)>(&[V::SHADER, F::SHADER], descriptors, bytemuck::bytes_of(&constants), draws)
    }

    /// Records the pass, with a full barrier on each side.
    pub fn finish(self) {
        let Self { commands, name, target, indices, batches } = self;
        commands.attempt(|commands| {
            commands.uses(indices, Stage::ALL_GRAPHICS, Access::Read)?;
            for image in target.ids.into_iter().chain([target.depth]) {
                commands.uses(image, Stage::ALL_GRAPHICS, Access::Write)?;
            }
            // SAFETY: `raster` checked the device and the target, `add` the batches, and all that they use is kept.
            commands.isolated(name, |commands| unsafe { record(commands, target, indices, &batches) });
            Ok(())
        });
    }

    /// Adds a batch. The name of `Key`, a type that is unique to `shaders`, identifies its pipeline in the cache.
    fn add<Key>(mut self, shaders: &[&Shader], mut bound: Descriptors, constants: &[u8], draws: &'a [Draw]) -> Self {
        if draws.is_empty() {
            return self;
        }
        self.commands.attempt(|commands| {
            let fits = |draw: &Draw| draw.triangles.end as usize <= self.indices.capacity() / 3;
            require_in_bounds(draws.iter().all(fits), self.indices.raw.name)?;
            let (device, writes_ids) = (commands.device, self.target.ids.is_some());
            let key = if writes_ids { type_name::<(Key, Image)>() } else { type_name::<Key>() };
            let pipeline = device.0.pipelines.get_or_build(device, key, |pipeline| {
                let modules = pipeline.create_layouts(device, shaders, STAGES)?;
                build(device, shaders, &modules, writes_ids, pipeline.layout).map(|handle| pipeline.handle = handle)
            })?;
            let set = commands.use_descriptors(&pipeline, &mut bound, Stage::ALL_GRAPHICS)?;
            self.batches.push(Batch { pipeline, set, constants: constants.to_vec(), draws });
            Ok(())
        });
        self
    }
}

impl RenderTarget<'_> {
    fn check(&self) -> Result<()> {
        let check = |image: &Image, model: ImageDesc| {
            let desc = image.desc();
            if (desc.format, desc.view, desc.levels) != (model.format, model.view, 1) || desc.usage != model.usage {
                return Err(Error::vulkan(desc.name, vk::Result::ERROR_FORMAT_NOT_SUPPORTED));
            }
            Region::new([self.offset[0], self.offset[1], 0], [self.size[0], self.size[1], 1]).in_image(image)
        };
        self.ids.map(|ids| check(ids, ImageDesc::ids("", self.size))).transpose()?;
        check(self.depth, ImageDesc::depth("", self.size)).map(drop)
    }
}

/// Creates the graphics pipeline of a vertex shader, and of the fragment shader that may follow it in `shaders`.
fn build(
    device: &Device,
    shaders: &[&Shader],
    modules: &[ShaderModule<'_>],
    writes_ids: bool,
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let kinds = [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT];
    let stages: Vec<_> = modules.iter().zip(kinds).map(|(module, kind)| module.stage(kind)).collect();

    let no_attributes = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterisation = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::GREATER);
    let written = if shaders.len() > 1 { vk::ColorComponentFlags::RGBA } else { Default::default() };
    let replace = writes_ids.then(|| vk::PipelineColorBlendAttachmentState::default().color_write_mask(written));
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(replace.as_slice());
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(if writes_ids { &[ID_FORMAT] } else { &[] })
        .depth_attachment_format(DEPTH_FORMAT);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&no_attributes)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterisation)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: dynamic rendering is enabled, and the layout matches the modules by the contract of `Bindings`.
    let made = unsafe { device.raw().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(made.map_err(|(_, result)| Error::vulkan(shaders[0].name, result))?[0])
}

/// # Safety
/// The device can rasterise, the target has passed its check, and the batches were made for it and for `indices`.
unsafe fn record(commands: &Commands<'_>, target: RenderTarget<'_>, indices: &Buffer<u32>, batches: &[Batch<'_>]) {
    let ([x, y], [width, height]) = (target.offset, target.size);
    let area = vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } };
    let viewport =
        vk::Viewport::default().x(x as f32).y(y as f32).width(width as f32).height(height as f32).max_depth(1.0);
    let attachment = |image: &Image, load| {
        let general = vk::RenderingAttachmentInfo::default().image_layout(vk::ImageLayout::GENERAL);
        general.image_view(image.0.view).load_op(load).store_op(vk::AttachmentStoreOp::STORE)
    };
    let depth = attachment(target.depth, vk::AttachmentLoadOp::CLEAR);
    let ids = target.ids.map(|ids| attachment(ids, vk::AttachmentLoadOp::DONT_CARE));
    let info = vk::RenderingInfo::default()
        .render_area(area)
        .layer_count(1)
        .color_attachments(ids.as_slice())
        .depth_attachment(&depth);

    let (device, buffer) = (commands.device.raw(), commands.buffer);
    // SAFETY: the buffer is recording outside a render pass; the rest is the caller's promise.
    unsafe {
        device.cmd_begin_rendering(buffer, &info);
        device.cmd_set_viewport(buffer, 0, &[viewport]);
        device.cmd_set_scissor(buffer, 0, &[area]);
        device.cmd_bind_index_buffer(buffer, indices.handle(), 0, vk::IndexType::UINT32);
        for Batch { pipeline, set, constants, draws } in batches {
            pipeline.bind(commands.device, buffer, *set, constants);
            for Draw { triangles, instances } in draws.iter().filter(|draw| !draw.triangles.is_empty()) {
                let (corners, copies) = (3 * triangles.len() as u32, instances.len() as u32);
                device.cmd_draw_indexed(buffer, corners, copies, 3 * triangles.start, 0, instances.start);
            }
        }
        device.cmd_end_rendering(buffer);
    }
}
