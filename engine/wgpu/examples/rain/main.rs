//! Rains on a yard with a roof over its left half, with no window, and saves `rain.png`.

use pluvia::glam::{DAffine3, DMat4, DVec3, Vec3, camera::rh::proj::directx, vec3};
use pluvia::{Camera, Lighting, Source, Step, Tracking, ViewFeatures, WorldOptions, assets::Mesh};
use pluvia_wgpu::{Target, Weather, pluvia};
use wgpu::{util::*, *};

const SIZE: Extent3d = Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(render(&Instance::default())?.save("rain.png")?)
}

/// Draws one frame. An app would run all from `track` on in every frame.
pub fn render(instance: &Instance) -> Result<image::RgbaImage, Box<dyn std::error::Error>> {
    let quad = |x: [f32; 2], y, z: [f32; 2]| [0, 1, 2, 2, 1, 3].map(|corner| vec3(x[corner / 2], y, z[corner % 2]));
    let corners = [quad([-30.0, 30.0], 0.0, [-30.0, 5.0]), quad([-12.0, 0.0], 3.0, [-12.0, 5.0])].concat();
    let (eye, clip_from_view) = (DVec3::Y * 1.7, directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1));
    let camera = Camera::new(DMat4::from_translation(-eye), clip_from_view);
    let lighting = Lighting::new(Vec3::Y, Vec3::ZERO, Vec3::ONE, Vec3::splat(0.2));

    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pluvia_wgpu::request_device(&adapter, &Default::default())?;
    let mut weather = Weather::new(&adapter, &device, WorldOptions::default())?;
    let (world, mut features) = (weather.world_mut(), ViewFeatures::RAIN_ONLY);
    world.add_source(Source::new(Mesh::from_corners(&corners)?.into(), DAffine3::IDENTITY))?;
    let view = world.add_view();
    features.wetness = true;
    world.set_features(view, features)?;
    weather.bind_group(view); // It is filled from the next step on.

    let matrix = format!("{:?}", (clip_from_view * camera.view_from_world.as_mat4()).to_cols_array());
    let shader = include_str!("scene.wgsl").replace("MATRIX", matrix.trim_matches(['[', ']']));
    let pipeline = pipeline(&device, weather.bind_group_layout(), pluvia_wgpu::wgsl(0) + &shader);
    let (label, contents, usage) = (None, bytemuck::cast_slice(&corners), BufferUsages::VERTEX);
    let vertices = device.create_buffer_init(&BufferInitDescriptor { label, contents, usage });
    let (size, mip_level_count, sample_count, dimension, view_formats) = (SIZE, 1, 1, TextureDimension::D2, &[][..]);
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let [colour, depth] = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Depth32Float].map(|format| {
        let usage = usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let it =
            TextureDescriptor { label, size, mip_level_count, sample_count, dimension, format, usage, view_formats };
        device.create_texture(&it).create_view(&Default::default())
    });

    weather.world_mut().track(view, Tracking::new(eye, Vec3::NEG_Z))?;
    queue.submit(weather.simulate(Step::new(1.0 / 60.0))?);
    let mut encoder = device.create_command_encoder(&Default::default());
    let ops = Operations { load: LoadOp::Clear(Color { r: 0.2, g: 0.22, b: 0.26, a: 1.0 }), store: StoreOp::Store };
    let target = RenderPassColorAttachment { view: &colour, depth_slice: None, resolve_target: None, ops };
    let z = RenderPassDepthStencilAttachment { view: &depth, depth_ops: Some(Default::default()), stencil_ops: None };
    let (color_attachments, depth_stencil_attachment) = (&[Some(target)], Some(z));
    let desc = RenderPassDescriptor { color_attachments, depth_stencil_attachment, ..Default::default() };
    let mut pass = encoder.begin_render_pass(&desc);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, weather.bind_group(view), &[]);
    pass.set_vertex_buffer(0, vertices.slice(..));
    pass.draw(0..corners.len() as u32, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
    queue.submit(weather.draw(view, &Target::new(colour.texture(), depth.texture(), camera, lighting))?);

    let (size, usage) = (u64::from(4 * SIZE.width * SIZE.height), BufferUsages::COPY_DST | BufferUsages::MAP_READ);
    let buffer = &device.create_buffer(&BufferDescriptor { label, size, usage, mapped_at_creation: false });
    let layout = TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(colour.texture().as_image_copy(), TexelCopyBufferInfo { buffer, layout }, SIZE);
    encoder.map_buffer_on_submit(buffer, MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(PollType::wait_indefinitely())?;
    Ok(image::RgbaImage::from_raw(SIZE.width, SIZE.height, buffer.get_mapped_range(..).to_vec()).ok_or("cut short")?)
}

fn pipeline(device: &Device, weather: &BindGroupLayout, wgsl: String) -> RenderPipeline {
    let source = ShaderSource::Wgsl(wgsl.into());
    let module = &device.create_shader_module(ShaderModuleDescriptor { label: None, source });
    let layout = PipelineLayoutDescriptor { bind_group_layouts: &[Some(weather)], ..Default::default() };
    let (step_mode, attributes) = (VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3]);
    let buffers = &[VertexBufferLayout { array_stride: 12, step_mode, attributes }];
    let (format, depth_write_enabled) = (TextureFormat::Depth32Float, Some(true));
    let (depth_compare, (stencil, bias)) = (Some(CompareFunction::Greater), Default::default());
    let (targets, entry_point) = (&[Some(TextureFormat::Rgba8UnormSrgb.into())], None);
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: VertexState { module, entry_point, compilation_options: Default::default(), buffers },
        fragment: Some(FragmentState { module, entry_point, compilation_options: Default::default(), targets }),
        depth_stencil: Some(DepthStencilState { format, depth_write_enabled, depth_compare, stencil, bias }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
