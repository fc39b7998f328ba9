//! Volumetric clouds: their picture, which settles over frames, their shadows, and their lightning.

mod layer;
mod lightning;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use pluvia_gpu::{Buffer, Commands, Image, ImageDesc, Sampling, Uniform, vk};
use pluvia_shaders::clouds::bolt::{self, Spark};
use pluvia_shaders::clouds::shape::{self, Deck};
use pluvia_shaders::clouds::{noise, resolve, shade, trace};
use pluvia_shaders::composite::open_air;
use pluvia_shaders::include::sky::PluviaAir;

pub(crate) use layer::Layer;
pub use lightning::Flash;
pub(crate) use lightning::Lightning;

use crate::composite::{Bound, History, Outlook, projection};
use crate::settings::CloudSettings;
use crate::target::{Canvas, filtered};
use crate::{Result, Settings};

/// Clouds along the side of the weather map.
const CLOUDS_IN_A_PERIOD: f64 = 16.0;
/// Metres a second at which billows rise through a cloud, so that it changes even in still air.
const UPDRAUGHT: f64 = 0.7;
const SHADE_TEXELS: u32 = 384;
/// Clouds from the middle of the shadow map to its edge.
const SHADE_REACH: f32 = 5.0;
/// The order in which the four texels of a square are marched.
const TURNS: [[f32; 2]; 4] = [[0.25, 0.25], [0.75, 0.75], [0.75, 0.25], [0.25, 0.75]];
/// The weight of a new ray in the texel that it passes through.
const FRESHNESS: f32 = 0.14;
/// Pixels round a bolt that its glow reaches, in a picture 1,400 high.
const BOLT_GLOW: f32 = 32.0;

pub struct Clouds {
    billows: Image,
    weather: Image,
    pub shade: Image,
    /// Light and knots: the new rays, then the two pictures that take turns.
    images: [[Image; 2]; 3],
    sparks: Buffer<Spark>,
    /// Its origins are places among the clouds.
    pub history: History,
}

impl Clouds {
    /// Texels of their picture.
    pub fn size(pixels: UVec2, settings: &CloudSettings) -> [u32; 2] {
        pixels.to_array().map(|side| 2 * side.div_ceil(2 * settings.cell))
    }

    pub fn new(commands: &mut Commands<'_>, size: [u32; 2]) -> Result<Self> {
        let image = |desc| Image::new(commands.device(), desc);
        let pair = |size| Result::Ok([image(filtered("clouds/light", size))?, image(filtered("clouds/knots", size))?]);
        let two_channels = |name, side| ImageDesc::flat(name, vk::Format::R16G16_SFLOAT, [side; 2]);
        let clouds = Self {
            billows: image(
                ImageDesc::volume("clouds/billows", vk::Format::R8G8B8A8_UNORM, [64; 3]).sampling(Sampling::Repeat),
            )?,
            weather: image(two_channels("clouds/weather", 256).sampling(Sampling::Repeat))?,
            shade: image(two_channels("clouds/shade", SHADE_TEXELS.min(size[1].max(64))).sampling(Sampling::Linear))?,
            images: [pair(size.map(|side| side / 2))?, pair(size)?, pair(size)?],
            sparks: Buffer::new(commands.device(), "clouds/bolt", 0)?,
            history: History::default(),
        };
        let (billows, weather) = (&clouds.billows, &clouds.weather);
        commands.pass(noise::Bindings { billows, weather }).dispatch(billows.size());
        Ok(clouds)
    }

    /// This frame's light and knots.
    pub fn picture(&self) -> &[Image; 2] {
        &self.images[1 + self.history.frame as usize % 2]
    }

    pub fn shape<'a>(&'a self, deck: &'a Uniform<'a, Deck>) -> shape::Resources<'a> {
        shape::Resources { deck, billows: &self.billows, weather: &self.weather }
    }

    /// Fills in the layer and its shadow map, and returns the middle of that map. Its texels stay put among the clouds.
    pub fn describe(&self, air: &mut PluviaAir, outlook: &Outlook<'_>) -> Vec3 {
        let (reach, (u, v)) = (SHADE_REACH * outlook.settings.clouds.size, air.sun_direction.any_orthonormal_pair());
        let below = air.eye - Vec3::Y * (air.altitude - air.cloud_layer.x).max(0.0);
        let texel = 2.0 * f64::from(reach) / f64::from(self.shade.size()[0]);
        let among_clouds = drifted(outlook) + below.as_dvec3();
        let slip = |axis: Vec3| axis * among_clouds.dot(axis.as_dvec3()).rem_euclid(texel) as f32;
        let centre = below - slip(u) - slip(v);
        (air.shade_from_scene, air.shade_reach) = ([u, v].map(|axis| axis.extend(-axis.dot(centre)) / reach), reach);
        centre
    }

    pub fn cast_shade(&self, commands: &mut Commands<'_>, bound: Bound<'_>, deck: &Uniform<'_, Deck>, centre: Vec3) {
        let pass = commands.pass(shade::Bindings { shade: &self.shade, shape: self.shape(deck), sky: bound.sky });
        pass.constants(shade::Constants { centre }).dispatch(self.shade.size());
    }

    pub fn march(
        &mut self,
        commands: &mut Commands<'_>,
        Bound { sky, air, glow, scene, .. }: Bound<'_>,
        (deck, open_air): (&Uniform<'_, Deck>, open_air::Resources<'_>),
        outlook: &Outlook<'_>,
        exposure: f32,
    ) {
        let earlier = self.history.replace(scene, drifted(outlook), exposure);
        let ([new_light, new_knots], [light, knots]) = (&self.images[0], self.picture());
        let [old_light, old_knots] = &self.images[2 - self.history.frame as usize % 2];
        let offset = if earlier.exists { TURNS[self.history.frame as usize % 4].into() } else { Vec2::splat(0.5) };
        commands
            .pass(trace::Bindings {
                light: new_light,
                knots: new_knots,
                open_air,
                air,
                shape: self.shape(deck),
                glow,
                sky,
            })
            .constants(trace::Constants { offset, frame: self.history.frame / 4, steps: outlook.settings.clouds.steps })
            .dispatch(new_light.size());
        commands
            .pass(resolve::Bindings { new_light, new_knots, old_light, old_knots, light, knots, air, sky })
            .constants(resolve::Constants {
                earlier_from_scene: earlier.from_scene,
                offset,
                least_new: if earlier.exists { FRESHNESS.max(1.0 / (1.0 + self.history.frame as f32)) } else { 1.0 },
                rescale: earlier.rescale,
            })
            .dispatch(light.size());
    }

    /// Draws the bolt, if there is one in the picture.
    pub fn draw_bolt(
        &mut self,
        commands: &mut Commands<'_>,
        Bound { sky, air, scene, .. }: Bound<'_>,
        canvas: &Canvas,
        outlook: &Outlook<'_>,
    ) -> Result<()> {
        let rows = projection(scene, Vec3::ZERO);
        let spark = |(ends, strength): ([DVec3; 2], f32)| {
            let points = ends.map(|end| (end - outlook.origin).as_vec3().extend(1.0));
            let [a, b] = points.map(|point| Vec3::from(rows.map(|row| row.dot(point))));
            let (ends, ahead) = (Vec4::from((a.xy() / a.z, b.xy() / b.z)), scene.view_from_scene[2].dot(points[0]));
            let ends = ends * Vec4::from((scene.size, scene.size));
            (a.z.min(b.z).min(ahead) > 0.0).then_some(Spark { ends, ahead, strength, ..Spark::default() })
        };
        let sparks: Vec<_> = outlook.climate.lightning.bolt(outlook.settings).into_iter().filter_map(spark).collect();
        let points = sparks.iter().flat_map(|spark| [spark.ends.xy(), spark.ends.zw()]);
        let glow = BOLT_GLOW * (scene.size.y / 1400.0).max(0.6);
        let corner = (points.clone().fold(Vec2::MAX, Vec2::min) - glow).clamp(Vec2::ZERO, scene.size);
        let size = (points.fold(Vec2::MIN, Vec2::max) + glow + 1.0).clamp(corner, scene.size) - corner;
        commands.mirror(&mut self.sparks, &sparks, 0)?;
        commands
            .pass(bolt::Bindings { sparks: &self.sparks, depth: &canvas.depth, colour: &canvas.colour, air, sky })
            .constants(bolt::Constants { corner: corner.as_ivec2(), count: sparks.len() as u32 })
            .dispatch(size.ceil().as_uvec2().extend(1).into());
        Ok(())
    }
}

/// `host_sky` lights them if there is no atmosphere.
pub fn deck(outlook: &Outlook<'_>, host_sky: Vec3) -> Deck {
    let Settings { clouds, .. } = outlook.settings;
    let period = CLOUDS_IN_A_PERIOD * f64::from(clouds.size);
    Deck {
        drift: (drifted(outlook).xz().extend(-UPDRAUGHT * outlook.climate.time) / period)
            .rem_euclid(DVec3::splat(shape::FRONT_PERIODS.into()))
            .as_vec3(),
        per_metre: period.recip() as f32,
        host_sky,
        coverage: Layer::of(outlook.settings).coverage,
        colour: clouds.colour,
        extinction: clouds.density,
        detail: clouds.detail,
        ..Deck::default()
    }
}

/// Where the view's origin is, in a frame that moves with the clouds.
fn drifted(outlook: &Outlook<'_>) -> DVec3 {
    let DVec2 { x, y: z } = outlook.climate.drift;
    outlook.origin - DVec3::new(x, 0.0, z)
}
