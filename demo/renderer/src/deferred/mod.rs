//! The demo's deferred renderer. Pluvia's sky lights the scene, and the weather is drawn between its stages.
//!
//! Only depth and a visibility buffer are rasterised; all shading is in compute. Positions reach the GPU relative to
//! the camera, which is called eye space here, so a scene is as precise 1,000 km out as at the origin.

mod gbuffer;
mod geometry;
mod glass;
mod gpu_scene;
mod lamps;
mod lighting;
mod materials;
mod occlusion;
mod overlays;
mod post_process;
mod projection;
mod quality;
mod shadows;
mod skinning;
mod taa;
mod textures;
mod transparency;

use pluvia::{AirInputs, Camera, Lighting};
use pluvia_assets::Scene;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Result, Sampling, Uniform, vk};
use pluvia_shaders::demo::{shadow_maps, view};
use pluvia_shaders::include::{air, sky};
use pluvia_town::Lamp;

pub use self::gbuffer::GBuffer;
use self::glass::Panes;
pub use self::glass::for_weather;
pub use self::gpu_scene::GpuScene;
use self::lighting::DeferredLighting;
pub use self::overlays::FieldOverlay;
use self::post_process::PostProcess;
use self::projection::Projection;
use self::quality::Budget;
pub use self::quality::Quality;
use self::shadows::ShadowMaps;
use self::taa::Taa;
use crate::camera::CameraPose;

/// All that changes from one frame to the next.
pub struct FrameInputs<'a> {
    pub eye: CameraPose,
    /// The scene that the [`GpuScene`] was uploaded from, in its current pose.
    pub scene: &'a Scene,
    pub lamps: &'a [Lamp],
    /// Seconds since the start.
    pub time: f64,
    /// Seconds since the last frame.
    pub step: f32,
    pub lighting: Lighting,
    /// Multiplies the sunlight on surfaces.
    pub sun_tint: glam::Vec3,
    /// The level's scale.
    pub scale: f32,
}

/// What the lighting passes read.
struct LightingInputs<'a> {
    frame: &'a FrameInputs<'a>,
    /// Whether it is the first after a cut.
    is_cut: bool,
    budget: &'a Budget,
    gbuffer: &'a GBuffer,
    view: view::Resources<'a>,
    sky: sky::Resources<'a>,
    shadow_maps: shadow_maps::Resources<'a>,
}

/// Draws pictures of one size.
pub struct Renderer {
    budget: Budget,
    projection: Projection,
    /// This frame's view uniform.
    view: view::View,
    pub shadows: ShadowMaps,
    pub gbuffer: GBuffer,
    pub panes: Panes,
    lighting: DeferredLighting,
    taa: Taa,
    post_process: PostProcess,
}

impl Renderer {
    pub fn new(device: &Device, quality: Quality, size: [u32; 2]) -> Result<Self> {
        let budget = quality.budget();
        Ok(Self {
            gbuffer: GBuffer::new(device, size)?,
            panes: Panes::new(device, size)?,
            projection: Projection::new(size),
            view: view::View::default(),
            shadows: ShadowMaps::new(device, &budget, 0)?,
            lighting: DeferredLighting::new(device, size)?,
            taa: Taa::new(device, size)?,
            post_process: PostProcess::new(device, size)?,
            budget,
        })
    }

    /// Changes the size of its pictures. The shadow maps stay.
    pub fn resize(&mut self, device: &Device, quality: Quality, size: [u32; 2]) -> Result<()> {
        if size != self.size() {
            let old = std::mem::replace(self, Self::new(device, quality, size)?);
            self.shadows = old.shadows;
        }
        Ok(())
    }

    pub fn size(&self) -> [u32; 2] {
        self.projection.size.into()
    }

    /// Discards temporal history, after a camera cut or a change of scene.
    pub fn cut(&mut self) {
        self.projection = Projection::new(self.size());
    }

    /// As [`cut`](Self::cut), after a change to the scene other than a movement.
    pub fn change_scene(&mut self) {
        self.shadows.forget_lamps();
        self.cut();
    }

    /// Begins a frame with the shadows, the G-buffer and the panes of glass, and returns its camera.
    pub fn rasterise(
        &mut self,
        commands: &mut Commands<'_>,
        gpu_scene: &mut GpuScene,
        inputs: &FrameInputs<'_>,
    ) -> Result<Camera> {
        let (view, clip_from_eye) = self.projection.advance(inputs);
        self.view = view;
        gpu_scene.place(commands, inputs, view.frame);
        self.shadows.update(commands, (gpu_scene, inputs), &self.budget, view.frame)?;
        self.gbuffer.draw(commands, gpu_scene, &view, clip_from_eye);
        self.panes.peel(commands, (gpu_scene, &self.gbuffer.depth), (&view, clip_from_eye), self.budget.panes)?;
        let mut camera = Camera::new(inputs.eye.view_from_world(), self.projection.clip_from_view());
        camera.jitter = view.jitter;
        Ok(camera)
    }

    /// Lights the G-buffer, into its `light`.
    pub fn light(&self, commands: &mut Commands<'_>, frame: &FrameInputs<'_>, air: &AirInputs) {
        let Self { budget, shadows, gbuffer, lighting, .. } = self;
        let (view, weather) = (&commands.uniform(&self.view), commands.uniform(&air.constants));
        let (view, tiles) = (view::Resources { view }, commands.uniform(&shadows.tiles(frame.eye)));
        let (sky, shadow_maps) = (bind(air, &weather).0, shadows.resources(&tiles));
        lighting.lamps.fill(commands, shadows, frame.eye, view);
        lighting.add(
            commands,
            &LightingInputs { frame, is_cut: self.view.frame == 0, budget, gbuffer, view, sky, shadow_maps },
        );
    }

    /// Runs TAA on the lit picture, and returns the result.
    pub fn antialias(&mut self, commands: &mut Commands<'_>, air: &AirInputs) -> Image {
        self.taa.resolve(commands, &self.gbuffer, &self.view, air);
        self.taa.colour.clone()
    }

    /// Runs bloom, exposure and tone mapping on the result of TAA, and returns the 8-bit sRGB picture.
    pub fn post_process(&self, commands: &mut Commands<'_>, inputs: &FrameInputs<'_>) -> Image {
        self.post_process.post_process(commands, &self.taa.colour, &self.gbuffer, inputs.step, self.view.frame).clone()
    }
}

/// The bindings of `include/air.glsl`.
fn bind<'a>(air: &'a AirInputs, weather: &'a Uniform<'a, sky::PluviaAir>) -> (sky::Resources<'a>, air::Resources<'a>) {
    let image = |index: usize| &air.images[index];
    let sky = sky::Resources {
        pluvia_air: weather,
        pluvia_skylight: &air.skylight,
        pluvia_optical_depths: image(0),
        pluvia_aerial: image(1),
        pluvia_dome: image(2),
        pluvia_cloud_shade: image(3),
        pluvia_volume_shade: image(4),
    };
    let air = air::Resources {
        pluvia_cloud_light: image(5),
        pluvia_cloud_knots: image(6),
        pluvia_fog: image(7),
        pluvia_water_distances: image(8),
        pluvia_volume_light: image(9),
        pluvia_volume_spans: image(10),
    };
    (sky, air)
}

/// A filtered storage image of four half floats.
fn half_float_image(device: &Device, name: &'static str, size: [u32; 2]) -> Result<Image> {
    Image::new(device, ImageDesc::flat(name, vk::Format::R16G16B16A16_SFLOAT, size).sampling(Sampling::Linear))
}
