//! Rasterises depth and identifiers, which is all that a renderer that shades in compute needs of a graphics pipeline.
//!
//! Triangles are two-sided and pull their own vertices. Depth is reversed: it clears to zero, and the greater wins.

use std::any::type_name;
use std::ops::Range;

use ash::vk::{self, PipelineStageFlags2 as Stage};

use crate::pipeline::{Module, Pipeline};
use crate::{Access, Bindings, Buffer, Commands, Descriptors, Device, Error, Image, ImageDesc, Result, Shader};

const STAGES: vk::ShaderStageFlags =
    vk::ShaderStageFlags::from_raw(vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw());
const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
const ID_FORMAT: vk::Format = vk::Format::R32G32_UINT;

impl ImageDesc {
    /// The depth image of a [`Canvas`].
    pub fn depth(name: &'static str, size: [u32; 2]) -> Self {
        Self::flat(name, DEPTH_FORMAT, size).usage(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
    }

    /// The identifier image of a [`Canvas`]: two unsigned words a pixel.
    pub fn ids(name: &'static str, size: [u32; 2]) -> Self {
        Self::flat(name, ID_FORMAT, size).usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
    }
}

/// Where a raster pass draws.
#[derive(Clone, Copy)]
pub struct Canvas<'a> {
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
    /// Triples of the pass's index buffer.
    pub triangles: Range<u32>,
    /// The values of `gl_InstanceIndex`.
    pub instances: Range<u32>,
}

/// A raster pass that is gathering its draws. Nothing is recorded until [`finish`](Self::finish), since a resource's
/// first use needs a barrier, which may not stand between draws.
#[must_use = "a raster pass does nothing until it is finished"]
pub struct RasterPass<'a, 'frame> {
    commands: &'a mut Commands<'frame>,
    name: &'static str,
    canvas: Canvas<'a>,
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

/// What a pipeline is made from.
struct Recipe {
    /// Differs wherever the rest does.
    key: &'static str,
    vertex: &'static Shader,
    fragment: Option<&'static Shader>,
    writes_ids: bool,
}

impl<'frame> Commands<'frame> {
    /// Begins a raster pass on the main queue of a device opened with [`raster`](crate::DeviceOptions::raster).
    pub fn raster<'a>(
        &'a mut self,
        name: &'static str,
        canvas: Canvas<'a>,
        indices: &'a Buffer<u32>,
    ) -> RasterPass<'a, 'frame> {
        self.attempt(|commands| {
            let draws =
                commands.device.capabilities().raster && commands.recording.duties.contains(vk::QueueFlags::GRAPHICS);
            if draws { canvas.check() } else { Err(Error::vulkan(name, vk::Result::ERROR_FEATURE_NOT_PRESENT)) }
        });
        RasterPass { commands: self, name, canvas, indices, batches: vec![] }
    }
}

impl<'a> RasterPass<'a, '_> {
    /// Adds draws that have no fragment shader.
    pub fn depth_only<V: Bindings>(self, vertex: V, constants: V::Constants, draws: &'a [Draw]) -> Self {
        let mut descriptors = Descriptors::default();
        vertex.describe(&mut descriptors);
        let recipe = self.recipe::<V>(V::SHADER, None);
        self.add(&recipe, descriptors, bytemuck::bytes_of(&constants), draws)
    }

    /// Adds draws whose two shaders share one descriptor set: a binding that both declare is the vertex shader's.
    pub fn shaded<V: Bindings, F: Bindings<Constants = ()>>(
        self,
        (vertex, fragment): (V, F),
        constants: V::Constants,
        draws: &'a [Draw],
    ) -> Self {
        let mut descriptors = Descriptors::default();
        vertex.describe(&mut descriptors);
        fragment.describe(&mut descriptors);
        let bindings: Vec<_> = descriptors.layout(STAGES).map(|layout| layout.binding).collect();
        let mut is_first = bindings.iter().enumerate().map(|(index, binding)| !bindings[..index].contains(binding));
        descriptors.0.retain(|_| is_first.next() == Some(true));
        let recipe = self.recipe::<(V, F)>(V::SHADER, Some(F::SHADER));
        self.add(&recipe, descriptors, bytemuck::bytes_of(&constants), draws)
    }

    /// Records the pass, ordered after all before it and before all after.
    pub fn finish(self) {
        let Self { commands, name, canvas, indices, batches } = self;
        commands.attempt(|commands| {
            commands.uses(indices, Stage::ALL_GRAPHICS, Access::Read)?;
            for image in canvas.ids.into_iter().chain([canvas.depth]) {
                commands.uses(image, Stage::ALL_GRAPHICS, Access::Write)?;
            }
            // SAFETY: `raster` checked the device and the canvas, `add` the batches, and all that they use is kept.
            commands.isolated(name, |commands| unsafe { record(commands, canvas, indices, &batches) });
            Ok(())
        });
    }

    fn recipe<Shaders>(&self, vertex: &'static Shader, fragment: Option<&'static Shader>) -> Recipe {
        let writes_ids = self.canvas.ids.is_some();
        let key = if writes_ids { type_name::<(Shaders, Image)>() } else { type_name::<Shaders>() };
        Recipe { key, vertex, fragment, writes_ids }
    }

    fn add(mut self, recipe: &Recipe, descriptors: Descriptors, constants: &[u8], draws: &'a [Draw]) -> Self {
        if draws.is_empty() {
            return self;
        }
        self.commands.attempt(|commands| {
            if draws.iter().any(|draw| draw.triangles.end as usize > self.indices.capacity() / 3) {
                return Err(Error::OutOfBounds(self.indices.raw.name));
            }
            let device = commands.device;
            let pipeline = device.0.pipelines.get_or_build(device, recipe.key, |pipeline| {
                pipeline.lay_out(device, recipe.vertex.name, &descriptors, constants.len(), STAGES)?;
                recipe.build(device, pipeline.layout).map(|handle| pipeline.handle = handle)
            })?;
            let set = commands.recording.pools.make(&pipeline, &descriptors)?;
            for descriptor in descriptors.0 {
                commands.uses(descriptor.resource, Stage::ALL_GRAPHICS, descriptor.access)?;
            }
            self.batches.push(Batch { pipeline, set, constants: constants.to_vec(), draws });
            Ok(())
        });
        self
    }
}

impl Canvas<'_> {
    fn check(&self) -> Result<()> {
        let check = |image: &Image, model: ImageDesc| {
            let desc = image.desc();
            if (desc.format, desc.view, desc.levels) != (model.format, model.view, 1) || desc.usage != model.usage {
                return Err(Error::vulkan(desc.name, vk::Result::ERROR_FORMAT_NOT_SUPPORTED));
            }
            crate::Region::new([self.offset[0], self.offset[1], 0], [self.size[0], self.size[1], 1]).in_image(&image.0)
        };
        self.ids.map(|ids| check(ids, ImageDesc::ids("", self.size))).transpose()?;
        check(self.depth, ImageDesc::depth("", self.size)).map(drop)
    }
}

impl Recipe {
    fn build(&self, device: &Device, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        let vertex = Module::new(device, self.vertex)?;
        let fragment = self.fragment.map(|shader| Module::new(device, shader)).transpose()?;
        let mut stages = vec![vertex.stage(vk::ShaderStageFlags::VERTEX)];
        stages.extend(fragment.as_ref().map(|module| module.stage(vk::ShaderStageFlags::FRAGMENT)));

        let no_attributes = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterisation = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::GREATER);
        let written = if fragment.is_some() { vk::ColorComponentFlags::RGBA } else { Default::default() };
        let replace =
            self.writes_ids.then(|| vk::PipelineColorBlendAttachmentState::default().color_write_mask(written));
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(replace.as_slice());
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(if self.writes_ids { &[ID_FORMAT] } else { &[] })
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
        Ok(made.map_err(|(_, result)| Error::vulkan(self.vertex.name, result))?[0])
    }
}

/// # Safety
/// The device can rasterise, the canvas has passed its check, and the batches were made for it and for `indices`.
unsafe fn record(commands: &Commands<'_>, canvas: Canvas<'_>, indices: &Buffer<u32>, batches: &[Batch<'_>]) {
    let ([x, y], [width, height]) = (canvas.offset, canvas.size);
    let area = vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } };
    let viewport =
        vk::Viewport::default().x(x as f32).y(y as f32).width(width as f32).height(height as f32).max_depth(1.0);
    let attachment = |image: &Image, load| {
        let general = vk::RenderingAttachmentInfo::default().image_layout(vk::ImageLayout::GENERAL);
        general.image_view(image.0.view).load_op(load).store_op(vk::AttachmentStoreOp::STORE)
    };
    let depth = attachment(canvas.depth, vk::AttachmentLoadOp::CLEAR);
    let ids = canvas.ids.map(|ids| attachment(ids, vk::AttachmentLoadOp::DONT_CARE));
    let info = vk::RenderingInfo::default()
        .render_area(area)
        .layer_count(1)
        .color_attachments(ids.as_slice())
        .depth_attachment(&depth);

    let (device, buffer, point) = (commands.device.raw(), commands.buffer, vk::PipelineBindPoint::GRAPHICS);
    // SAFETY: the buffer is recording outside a render pass; the rest is the caller's promise.
    unsafe {
        device.cmd_begin_rendering(buffer, &info);
        device.cmd_set_viewport(buffer, 0, &[viewport]);
        device.cmd_set_scissor(buffer, 0, &[area]);
        device.cmd_bind_index_buffer(buffer, indices.handle(), 0, vk::IndexType::UINT32);
        for Batch { pipeline, set, constants, draws } in batches {
            device.cmd_bind_pipeline(buffer, point, pipeline.handle);
            device.cmd_bind_descriptor_sets(buffer, point, pipeline.layout, 0, &[*set], &[]);
            if !constants.is_empty() {
                device.cmd_push_constants(buffer, pipeline.layout, STAGES, 0, constants);
            }
            for Draw { triangles, instances } in draws.iter().filter(|draw| !draw.triangles.is_empty()) {
                let (corners, copies) = (3 * triangles.len() as u32, instances.len() as u32);
                device.cmd_draw_indexed(buffer, corners, copies, 3 * triangles.start, 0, instances.start);
            }
        }
        device.cmd_end_rendering(buffer);
    }
}
