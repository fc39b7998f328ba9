//! The plug-in's own small compute passes.

use bevy::render::renderer::RenderDevice;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

/// The side of each shader's workgroup.
const GROUP_SIDE: u32 = 8;

/// One entry point, whose bindings are numbered from zero in group 0.
pub struct Kernel {
    name: &'static str,
    device: wgpu::Device,
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

impl Kernel {
    pub fn new(device: &RenderDevice, name: &'static str, wgsl: &str) -> Self {
        let (device, label) = (device.wgpu_device().clone(), Some(name));
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { name, device, layout: pipeline.get_bind_group_layout(0), pipeline }
    }

    /// Runs a thread for each texel of each layer.
    pub fn run(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        resources: &[BindingResource],
        [width, height, layers]: [u32; 3],
    ) {
        let (label, layout) = (Some(self.name), &self.layout);
        let entries =
            resources.iter().cloned().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label,
            layout,
            entries: &Vec::from_iter(entries),
        });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(width.div_ceil(GROUP_SIDE), height.div_ceil(GROUP_SIDE), layers);
    }
}

/// A storage buffer of constants, which is made again when they change.
#[derive(Default)]
pub struct Constants(Option<(Vec<u32>, wgpu::Buffer)>);

impl Constants {
    pub fn holding(&mut self, device: &RenderDevice, words: &[u32]) -> &wgpu::Buffer {
        self.0.take_if(|(held, _)| held != words);
        let (label, contents, usage) = (Some("pluvia/constants"), bytemuck::cast_slice(words), BufferUsages::STORAGE);
        let make =
            || device.wgpu_device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage });
        &self.0.get_or_insert_with(|| (words.into(), make())).1
    }
}

/// A texture that is made again when its size changes.
#[derive(Default)]
pub struct Scratch(Option<wgpu::TextureView>);

impl Scratch {
    /// With more than one layer, it is viewed as an array.
    pub fn sized(
        &mut self,
        device: &RenderDevice,
        (name, format, usage): (&'static str, wgpu::TextureFormat, wgpu::TextureUsages),
        [width, height, depth_or_array_layers]: [u32; 3],
    ) -> &wgpu::TextureView {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers };
        self.0.take_if(|view| view.texture().size() != size);
        self.0.get_or_insert_with(|| {
            let texture = device.wgpu_device().create_texture(&wgpu::TextureDescriptor {
                label: Some(name),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        })
    }

    pub fn texture(&self) -> Option<&wgpu::Texture> {
        self.0.as_ref().map(wgpu::TextureView::texture)
    }
}

/// A word for each pixel of a viewport, which a shader writes, and which is then copied to a texture.
#[derive(Default)]
pub struct PixelBuffer(Option<wgpu::Buffer>);

impl PixelBuffer {
    /// The words from one row to the next. The shaders round up likewise.
    fn pitch(width: u32) -> u32 {
        width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4)
    }

    /// A new one holds zeros.
    pub fn sized(&mut self, device: &RenderDevice, name: &'static str, [width, height]: [u32; 2]) -> &wgpu::Buffer {
        let size = 4 * u64::from(Self::pitch(width)) * u64::from(height);
        self.0.take_if(|buffer| buffer.size() != size);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some(name), size, usage, mapped_at_creation: false };
        self.0.get_or_insert_with(|| device.wgpu_device().create_buffer(&descriptor))
    }

    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, area: pluvia::Viewport) {
        let (Some(buffer), [x, y], [width, height]) = (&self.0, area.corner.to_array(), area.size.to_array()) else {
            return;
        };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * Self::pitch(width)), ..Default::default() };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer, layout },
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}
