//! A wgpu device under validation, with a yard that is half roofed.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use pluvia_wgpu::pluvia::assets::Mesh;
use pluvia_wgpu::pluvia::glam::{DAffine3, DMat4, DVec3, Vec3, Vec4, camera::rh::proj::directx, vec3};
use pluvia_wgpu::pluvia::{Camera, Lighting, Source, Step, Tracking, ViewFeatures, ViewId};
use pluvia_wgpu::{Target, Weather};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub const SIZE: [u32; 2] = [128, 72];
pub const EYE: DVec3 = DVec3::new(0.0, 1.7, 0.0);
/// Small enough for a software driver.
const LIGHT_SETTINGS: &str =
    "quality = 'low'\naquarium.resolution = 32\nwind.resolution = 16\ndrops.area = [16, 16]\ndrops.density = 400";

/// The warnings and errors of wgpu and the validation layer.
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() <= log::Level::Warn
    }

    fn log(&self, record: &log::Record<'_>) {
        let text = record.args().to_string();
        // A loader that is older than the driver earns this by itself, as it opens a device.
        if !text.contains("which is an instance level function") {
            MESSAGES.lock().unwrap().push(text);
        }
    }

    fn flush(&self) {}
}

/// An instance whose every message fails the test. One exists at a time, so that the right test fails.
pub struct Validated(pub wgpu::Instance, #[expect(dead_code)] MutexGuard<'static, ()>);

impl Validated {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        static LOG: Once = Once::new();
        LOG.call_once(|| log::set_logger(&Log).map(|()| log::set_max_level(log::LevelFilter::Warn)).unwrap());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let flags = wgpu::InstanceFlags::DEBUG | wgpu::InstanceFlags::VALIDATION;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        // The loader's remarks on the machine's drivers are not about the product, but a missing layer is.
        let messages = std::mem::take(&mut *MESSAGES.lock().unwrap());
        assert!(!messages.iter().any(|it| it.contains("unable to find layer")), "{messages:#?}");
        Self(instance, turn)
    }
}

impl Drop for Validated {
    fn drop(&mut self) {
        let messages = std::mem::take(&mut *MESSAGES.lock().unwrap());
        assert!(messages.is_empty() || std::thread::panicking(), "{messages:#?}");
    }
}

pub fn quad(x: [f32; 2], y: f32, z: [f32; 2]) -> [Vec3; 6] {
    [0, 1, 2, 2, 1, 3].map(|corner| vec3(x[corner / 2], y, z[corner % 2]))
}

pub struct Rig {
    pub weather: Weather,
    pub view: ViewId,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    _instance: Validated,
}

impl Rig {
    /// The roof is 3 m up, over all negative x.
    pub fn new(settings: &str) -> Self {
        let instance = Validated::new();
        let adapter = pollster::block_on(instance.0.request_adapter(&Default::default())).unwrap();
        let (device, queue) = pluvia_wgpu::request_device(&adapter, &Default::default()).unwrap();
        let mut weather = Weather::new(&adapter, &device, Default::default()).unwrap();
        let (world, mut features) = (weather.world_mut(), ViewFeatures::RAIN_ONLY);
        let mut all = world.settings().clone();
        all.merge_toml(LIGHT_SETTINGS).and_then(|()| all.merge_toml(settings)).unwrap();
        world.set_settings(all).unwrap();
        let corners = [quad([-30.0, 30.0], 0.0, [-30.0, 30.0]), quad([-30.0, 0.0], 3.0, [-30.0, 30.0])].concat();
        let yard = Source::new(Mesh::from_corners(&corners).unwrap().into(), DAffine3::IDENTITY);
        world.add_source(yard.without_field()).unwrap();
        let view = world.add_view();
        features.wetness = true;
        world.set_features(view, features).unwrap();
        world.track(view, Tracking::new(EYE, Vec3::NEG_Z)).unwrap();
        Self { weather, view, adapter, device, queue, _instance: instance }
    }

    pub fn step(&mut self, count: usize) {
        for _ in 0..count {
            self.queue.submit(self.weather.simulate(Step::new(1.0 / 30.0)).unwrap());
            self.wait();
        }
    }

    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    pub fn draw(&mut self, target: &Target<'_>) {
        self.queue.submit(self.weather.draw(self.view, target).unwrap());
    }

    pub fn texture(&self, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
        texture(&self.device, format, usage, 1)
    }

    /// A texture of zeros, written as a host's scene would be.
    pub fn cleared(&self, format: TextureFormat, usage: TextureUsages, samples: u32) -> wgpu::Texture {
        let texture = texture(&self.device, format, usage | TextureUsages::RENDER_ATTACHMENT, samples);
        let (view, mut encoder) =
            (&texture.create_view(&Default::default()), self.device.create_command_encoder(&Default::default()));
        let colour = [Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })];
        let depth =
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(Default::default()), stencil_ops: None };
        encoder.begin_render_pass(&match format.is_depth_stencil_format() {
            true => wgpu::RenderPassDescriptor { depth_stencil_attachment: Some(depth), ..Default::default() },
            false => wgpu::RenderPassDescriptor { color_attachments: &colour, ..Default::default() },
        });
        self.queue.submit([encoder.finish()]);
        texture
    }

    /// Runs a WGSL expression of `at`, a point of the world, at each of `points`.
    pub fn evaluate(&mut self, expression: &str, points: &[Vec3]) -> Vec<Vec4> {
        let own = format!(
            "@group(0) @binding(0) var<storage, read_write> io: array<vec4f>;
            @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{
                let at = io[id.x].xyz;
                {expression}
            }}"
        );
        let layout = self.weather.bind_group_layout().clone();
        let group = self.weather.bind_group(self.view).clone();
        let values: Vec<_> = points.iter().map(|point| point.extend(0.0)).collect();
        self.compute(pluvia_wgpu::wgsl(1) + &own, (&layout, &group), &values)
    }

    /// The sum of the first channel over each half of a texture.
    pub fn halves(&self, texture: &wgpu::Texture) -> [f32; 2] {
        let shader = "@group(0) @binding(0) var<storage, read_write> io: array<vec4f>;
            @group(1) @binding(0) var picture: texture_2d<f32>;
            @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
                let size = textureDimensions(picture) / vec2(2, 1);
                for (var k = 0u; k < size.x * size.y; k++) {
                    io[id.x] += textureLoad(picture, vec2(id.x * size.x + k % size.x, k / size.x), 0);
                }
            }";
        let sample_type = wgpu::TextureSampleType::Float { filterable: false };
        let ty = wgpu::BindingType::Texture { sample_type, view_dimension: Default::default(), multisampled: false };
        let (layout, group) =
            self.bind_one(ty, wgpu::BindingResource::TextureView(&texture.create_view(&Default::default())));
        let sums = self.compute(shader.into(), (&layout, &group), &[Vec4::ZERO; 2]);
        [sums[0].x, sums[1].x]
    }

    fn bind_one(
        &self,
        ty: wgpu::BindingType,
        resource: wgpu::BindingResource<'_>,
    ) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }];
        let layout = self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries });
        (layout, group)
    }

    /// Runs a thread for each of `values`, which are at group 0, and returns what they become.
    fn compute(&self, wgsl: String, second: (&wgpu::BindGroupLayout, &wgpu::BindGroup), values: &[Vec4]) -> Vec<Vec4> {
        let (device, label, contents) = (&self.device, None, bytemuck::cast_slice(values));
        let [io, readback] =
            [BufferUsages::STORAGE | BufferUsages::COPY_SRC, BufferUsages::COPY_DST | BufferUsages::MAP_READ]
                .map(|usage| device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage }));
        let ty = wgpu::BufferBindingType::Storage { read_only: false };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let first = self.bind_one(ty, io.as_entire_binding());
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&first.0), Some(second.0)],
            ..Default::default()
        };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layout)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label,
                source: wgpu::ShaderSource::Wgsl(wgsl.into()),
            }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &first.1, &[]);
        pass.set_bind_group(1, second.1, &[]);
        pass.dispatch_workgroups(values.len() as u32, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&io, 0, &readback, 0, None);
        encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.wait();
        bytemuck::pod_collect_to_vec(&readback.get_mapped_range(..))
    }
}

pub fn texture(device: &wgpu::Device, format: TextureFormat, usage: TextureUsages, sample_count: u32) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

/// Looks along the roof's edge, under an even white sky.
pub fn target<'a>(colour: &'a wgpu::Texture, depth: &'a wgpu::Texture) -> Target<'a> {
    let camera =
        Camera::new(DMat4::from_translation(-EYE), directx::perspective_infinite_reverse(0.3, 16.0 / 9.0, 0.1));
    Target::new(colour, depth, camera, Lighting::new(Vec3::Y, Vec3::ZERO, Vec3::ONE, Vec3::ONE))
}
