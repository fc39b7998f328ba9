//! The demo's scene renderer. It knows nothing of Pluvia's weather, which is drawn between its two halves.
//!
//! Only depth and triangle identifiers are rasterised; all shading is compute. Positions reach the GPU relative to
//! the camera, so a scene is as steady 1,000 km out as at the origin.

mod antialias;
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
mod sky;
mod textures;

use glam::{Mat4, Vec2, Vec3};
use pluvia::assets::Node;
use pluvia::gpu::{Commands, Device, Image, ImageDesc, Result, Sampling, vk};
use pluvia_shaders::demo::{daylight, view};

use self::antialias::History;
use self::film::Film;
pub use self::gbuffer::GBuffer;
pub use self::lamps::Lamp;
use self::lamps::LampBins;
use self::lens::Lens;
use self::lighting::Reflections;
use self::occlusion::Occlusion;
use self::quality::Budget;
pub use self::quality::Quality;
pub use self::scenery::Scenery;
use self::shadows::ShadowMaps;
use self::sky::Sky;
use crate::eye::Eye;

/// All that changes from one frame to the next.
pub struct Shot<'a> {
    pub eye: Eye,
    /// Those of the scene that the [`Scenery`] was made from, where they now stand.
    pub nodes: &'a [Node],
    pub lamps: &'a [Lamp],
    /// Seconds since the start.
    pub time: f64,
    /// Seconds since the last frame.
    pub step: f32,
    /// Millimetres of rain in an hour.
    pub rain: f32,
    /// Metres a second.
    pub wind: Vec3,
    /// 1 at dusk, and less as night falls.
    pub twilight: f32,
}

/// The lit scene, for weather to be drawn over.
pub struct Picture<'a> {
    /// Linear light, anti-aliased.
    pub colour: &'a Image,
    pub depth: &'a Image,
    /// Without jitter.
    pub clip_from_view: Mat4,
    /// Pixels right and down by which `depth` is shifted.
    pub jitter: Vec2,
    pub daylight: daylight::Daylight,
}

/// Draws pictures of one size.
pub struct Renderer {
    budget: Budget,
    lens: Lens,
    shadows: ShadowMaps,
    sky: Sky,
    lamp_bins: LampBins,
    gbuffer: GBuffer,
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
            shadows: ShadowMaps::new(device, &budget)?,
            sky: Sky::new(device, &budget)?,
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

    /// The first half of a frame: everything up to anti-aliasing. `wet` may edit the G-buffer before it is lit, and is
    /// given the projection and the jitter.
    pub fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        scenery: &mut Scenery,
        shot: &Shot<'_>,
        wet: impl FnOnce(&mut Commands<'_>, &GBuffer, Mat4, Vec2) -> pluvia::Result<()>,
    ) -> pluvia::Result<Picture<'_>> {
        let Self { budget, lens, shadows, sky, lamp_bins, gbuffer, occlusion, reflections, history, film } = self;
        let (camera, clip_from_eye) = lens.advance(shot);
        scenery.place(commands, shot, camera.frame);
        let air = sky::daylight(shot.rain, shot.twilight, scenery.clearance());
        let (view, daylight) = (commands.uniform(&camera), commands.uniform(&air));
        let (view, daylight) = (view::Resources { view: &view }, daylight::Resources { daylight: &daylight });
        film.adapt(shot.step, camera.frame);

        let tiles = shadows.update(commands, scenery, shot.eye, air.towards_sun, camera.frame);
        let tiles = commands.uniform(&tiles);
        gbuffer.draw(commands, scenery, view, clip_from_eye);
        sky.paint(commands, daylight, shot);
        let lamps = lamps::choose(commands, shot, budget);
        let lamps = lamp_bins.fill(commands, &lamps, view);

        let openness = occlusion.estimate(commands, gbuffer, view, shadows.resources(&tiles), budget);
        wet(commands, gbuffer, lens.clip_from_view(), camera.jitter)?;
        let surfaces = lighting::Inputs { gbuffer, openness, view, daylight };
        lighting::shade(commands, &surfaces, lamps);
        reflections.add(commands, &surfaces, sky.dome(), budget);
        sky.haze(commands, gbuffer, lamps, view, daylight);

        let colour = history.resolve(commands, gbuffer, view);
        Ok(Picture {
            colour,
            depth: &gbuffer.depth,
            clip_from_view: lens.clip_from_view(),
            jitter: camera.jitter,
            daylight: air,
        })
    }

    /// The second half: turns the picture into 8-bit sRGB.
    pub fn develop(&self, commands: &mut Commands<'_>) -> &Image {
        self.film.develop(commands, self.history.colour())
    }
}

/// A filtered storage image of four half floats.
fn half_float_image(device: &Device, name: &'static str, size: [u32; 2]) -> Result<Image> {
    Image::new(device, ImageDesc::flat(name, vk::Format::R16G16B16A16_SFLOAT, size).sampling(Sampling::Linear))
}
