//! The demo's scene renderer. Pluvia lights it, and draws the weather between its stages.
//!
//! Only depth and triangle identifiers are rasterised; all shading is compute. Positions reach the GPU relative to
//! the camera, so a scene is as steady 1,000 km out as at the origin.

mod antialias;
mod bending;
mod film;
mod gbuffer;
mod geometry;
mod lamps;
mod lens;
mod lighting;
mod materials;
mod occlusion;
mod quality;
mod scenery;
mod shadows;
mod textures;

use pluvia::{AirInputs, Camera, Lighting, ShadowView};
use pluvia_assets::Scene;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, Result, Sampling, Uniform, vk};
use pluvia_shaders::demo::view;
use pluvia_shaders::include::{air, sky};
use pluvia_town::Lamp;

use self::antialias::History;
use self::film::Film;
pub use self::gbuffer::GBuffer;
use self::lamps::LampBins;
use self::lens::Lens;
use self::lighting::Reflections;
use self::occlusion::Occlusion;
use self::quality::Budget;
pub use self::quality::Quality;
pub use self::scenery::Scenery;
use self::shadows::ShadowMaps;
use crate::eye::Eye;

/// All that changes from one frame to the next.
pub struct Shot<'a> {
    pub eye: Eye,
    /// The one that the [`Scenery`] was made from, as it now stands.
    pub scene: &'a Scene,
    pub lamps: &'a [Lamp],
    /// Seconds since the start.
    pub time: f64,
    /// Seconds since the last frame.
    pub step: f32,
    pub lighting: Lighting,
}

/// Draws pictures of one size.
pub struct Renderer {
    budget: Budget,
    lens: Lens,
    /// This frame's.
    view: view::View,
    shadows: ShadowMaps,
    lamp_bins: LampBins,
    pub gbuffer: GBuffer,
    occlusion: Occlusion,
    reflections: Reflections,
    history: History,
    film: Film,
}

impl Renderer {
    pub fn new(device: &Device, quality: Quality, size: [u32; 2]) -> Result<Self> {
        let budget = quality.budget();
        Ok(Self {
            gbuffer: GBuffer::new(device, size)?,
            lens: Lens::new(size),
            view: view::View::default(),
            shadows: ShadowMaps::new(device, &budget)?,
            lamp_bins: LampBins::new(device, size)?,
            occlusion: Occlusion::new(device, size)?,
            reflections: Reflections::new(device, size)?,
            history: History::new(device, size)?,
            film: Film::new(device, size)?,
            budget,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.lens.size()
    }

    /// Forgets earlier frames, after a jump of the camera or a change of scene.
    pub fn cut(&mut self) {
        self.lens = Lens::new(self.size());
    }

    /// Begins a frame with the shadows and the G-buffer, and returns its camera.
    pub fn rasterise(&mut self, commands: &mut Commands<'_>, scenery: &mut Scenery, shot: &Shot<'_>) -> Camera {
        let (view, clip_from_eye) = self.lens.advance(shot);
        self.view = view;
        scenery.place(commands, shot, view.frame);
        self.film.adapt(shot.step, view.frame);
        self.shadows.update(commands, scenery, shot.eye, shot.lighting.sun_direction, view.frame);
        let uniform = &commands.uniform(&view);
        self.gbuffer.draw(commands, scenery, view::Resources { view: uniform }, clip_from_eye);
        let mut camera = Camera::new(shot.eye.view_from_world(), self.lens.clip_from_view());
        camera.jitter = view.jitter;
        camera
    }

    /// The sun's shadow atlas, and its cascades.
    pub fn sun_shadows(&self, eye: Eye) -> Result<(Image, Vec<ShadowView>)> {
        self.shadows.of_sun(eye).map(|(atlas, views)| (atlas, views.into()))
    }

    /// Lights the G-buffer, into its `light`.
    pub fn light(&mut self, commands: &mut Commands<'_>, shot: &Shot<'_>, air: &AirInputs) {
        let Self { budget, shadows, lamp_bins, gbuffer, occlusion, reflections, .. } = self;
        let (view, weather) = (&commands.uniform(&self.view), commands.uniform(&air.constants));
        let (view, tiles) = (view::Resources { view }, commands.uniform(&shadows.tiles(shot.eye)));
        let lamps = lamps::choose(commands, shot, budget);
        let lamps = lamp_bins.fill(commands, &lamps, view);
        let openness = occlusion.estimate(commands, gbuffer, view, shadows.resources(&tiles), budget);
        let surfaces = lighting::Inputs { gbuffer, openness, view, sky: bind(air, &weather).0 };
        lighting::shade(commands, &surfaces, lamps, shot.lighting.sky);
        reflections.add(commands, &surfaces, budget);
    }

    /// Blends that into the frames before, and returns the result.
    pub fn antialias(&mut self, commands: &mut Commands<'_>, air: &AirInputs) -> Image {
        let (view, weather) = (&commands.uniform(&self.view), commands.uniform(&air.constants));
        self.history.resolve(commands, &self.gbuffer, view::Resources { view }, bind(air, &weather));
        self.history.colour().clone()
    }

    /// Turns that into 8-bit sRGB.
    pub fn develop(&self, commands: &mut Commands<'_>) -> &Image {
        self.film.develop(commands, self.history.colour())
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
