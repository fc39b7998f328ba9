//! Volumetric clouds: their ray march with temporal reprojection, their shadow map, and the lightning bolt.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use pluvia_gpu::{Buffer, Commands, Image, ImageDesc, Sampling, Uniform, vk};
use pluvia_shaders::include::sky::PluviaAir;
use pluvia_shaders::render::clouds::bolt::{self, BoltSegment};
use pluvia_shaders::render::clouds::shape::{self, CloudDeck};
use pluvia_shaders::render::clouds::{noise, resolve, shade, trace};
use pluvia_shaders::render::open_air::air_start;

use super::air::{AirBindings, AirMaps, projection};
use super::canvas::Canvas;
use super::history::History;
use super::{PassInputs, Target};
use crate::frame::settings::CloudSettings;
use crate::frame::{DrawContext, PingPong, Result, Settings, filtered};
use crate::sim::{CloudLayer, SimSnapshot};

/// The side of the tiling weather map, in multiples of `clouds.size`.
const CLOUDS_IN_A_PERIOD: f64 = 16.0;
/// Metres a second at which the noise rises through a cloud, so that it changes even in still air.
const UPDRAUGHT: f64 = 0.7;
const SHADE_TEXELS: u32 = 384;
/// The distance from the middle of the shadow map to its edge, in multiples of `clouds.size`.
const SHADE_REACH: f32 = 5.0;
/// The order in which the four texels of a 2 × 2 block are marched, one in each frame.
const RAY_OFFSETS: [[f32; 2]; 4] = [[0.25, 0.25], [0.75, 0.75], [0.75, 0.25], [0.25, 0.75]];
/// The weight with which a new ray is blended into its texel's history.
const RAY_WEIGHT: f32 = 0.14;
/// The radius of a bolt's glow in pixels, in a picture 1,400 pixels high.
const BOLT_GLOW: f32 = 32.0;

pub struct Clouds {
    billows: Image,
    weather: Image,
    pub shade: Image,
    /// The middle of the shadow map.
    shade_centre: Vec3,
    /// This frame's rays; `pictures` has the accumulated result. Each is an image of light and opacity, and one of
    /// *knots*: four distances along the ray that say how the opacity builds up.
    rays: [Image; 2],
    pictures: PingPong<[Image; 2]>,
    segments: Buffer<BoltSegment>,
    /// Its origins are in the frame that drifts with the clouds, so that reprojection follows the wind.
    history: History,
}

impl Clouds {
    /// The size of the cloud buffer, in texels.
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
            shade_centre: Vec3::ZERO,
            rays: pair(size.map(|side| side / 2))?,
            pictures: PingPong::new(|| pair(size))?,
            segments: Buffer::new(commands.device(), "clouds/bolt", 0)?,
            history: History::default(),
        };
        let (billows, weather) = (&clouds.billows, &clouds.weather);
        commands.pass(noise::Bindings { billows, weather }).dispatch(billows.size());
        Ok(clouds)
    }

    pub fn begin_frame(&mut self, cut: bool) {
        self.history.begin_frame(cut);
        self.pictures.swap();
    }

    /// This frame's accumulated light and knots.
    pub fn picture(&self) -> &[Image; 2] {
        self.pictures.current()
    }

    fn shape<'a>(&'a self, deck: &'a Uniform<'a, CloudDeck>) -> shape::Resources<'a> {
        shape::Resources { deck, billows: &self.billows, weather: &self.weather }
    }

    /// Places the shadow map in `air`. It is snapped to texels that drift with the clouds, so that it does not shimmer.
    pub fn describe(&mut self, air: &mut PluviaAir, context: &DrawContext<'_>, sim: &SimSnapshot<'_>) {
        let (reach, (u, v)) = (SHADE_REACH * context.settings.clouds.size, air.sun_direction.any_orthonormal_pair());
        let below = air.eye - Vec3::Y * (air.altitude - air.cloud_layer.x).max(0.0);
        let texel = 2.0 * f64::from(reach) / f64::from(self.shade.size()[0]);
        let among_clouds = drifted(sim) + below.as_dvec3();
        let slip = |axis: Vec3| axis * among_clouds.dot(axis.as_dvec3()).rem_euclid(texel) as f32;
        let centre = below - slip(u) - slip(v);
        (air.shade_from_scene, air.shade_reach) = ([u, v].map(|axis| axis.extend(-axis.dot(centre)) / reach), reach);
        self.shade_centre = centre;
    }

    pub fn cast_shadows(&self, commands: &mut Commands<'_>, bindings: AirBindings<'_>, deck: &Uniform<'_, CloudDeck>) {
        let pass = commands.pass(shade::Bindings { shade: &self.shade, shape: self.shape(deck), sky: bindings.sky });
        pass.constants(shade::Constants { centre: self.shade_centre }).dispatch(self.shade.size());
    }

    pub fn march(
        &mut self,
        commands: &mut Commands<'_>,
        inputs: &PassInputs<'_>,
        target: &Target<'_>,
        air_start: air_start::Resources<'_>,
    ) {
        let &PassInputs { context, sim, bindings: AirBindings { sky, air, glow, scene, .. }, .. } = inputs;
        let deck = &commands.uniform(&deck(context, sim, target.lighting.sky));
        let earlier = self.history.replace(scene, drifted(sim), context.exposure);
        let ([new_light, new_knots], [light, knots]) = (&self.rays, self.picture());
        let [old_light, old_knots] = self.pictures.previous();
        let offset =
            if earlier.exists { RAY_OFFSETS[self.history.frame as usize % 4].into() } else { Vec2::splat(0.5) };
        commands
            .pass(trace::Bindings {
                light: new_light,
                knots: new_knots,
                air_start,
                air,
                shape: self.shape(deck),
                glow,
                sky,
            })
            .constants(trace::Constants { offset, frame: self.history.frame / 4, steps: context.settings.clouds.steps })
            .dispatch(new_light.size());
        commands
            .pass(resolve::Bindings { new_light, new_knots, old_light, old_knots, light, knots, air, sky })
            .constants(resolve::Constants {
                earlier_from_scene: earlier.from_scene,
                offset,
                least_new: if earlier.exists { RAY_WEIGHT.max(1.0 / (1.0 + self.history.frame as f32)) } else { 1.0 },
                rescale: earlier.rescale,
            })
            .dispatch(light.size());
    }

    /// Draws the bolt, if there is one in the picture.
    pub fn draw_bolt(&mut self, commands: &mut Commands<'_>, inputs: &PassInputs<'_>, canvas: &Canvas) -> Result<()> {
        let &PassInputs { context, sim, bindings: AirBindings { sky, air, scene, .. }, .. } = inputs;
        let rows = projection(scene, Vec3::ZERO);
        let segment = |(ends, strength): ([DVec3; 2], f32)| {
            let points = ends.map(|end| (end - context.origin).as_vec3().extend(1.0));
            let [a, b] = points.map(|point| Vec3::from(rows.map(|row| row.dot(point))));
            let (ends, ahead) = (Vec4::from((a.xy() / a.z, b.xy() / b.z)), scene.view_from_scene[2].dot(points[0]));
            let ends = ends * Vec4::from((scene.size, scene.size));
            (a.z.min(b.z).min(ahead) > 0.0).then_some(BoltSegment { ends, ahead, strength, ..BoltSegment::default() })
        };
        let segments: Vec<_> = sim.lightning.bolt(context.settings).into_iter().filter_map(segment).collect();
        let points = segments.iter().flat_map(|segment| [segment.ends.xy(), segment.ends.zw()]);
        let glow = BOLT_GLOW * (scene.size.y / 1400.0).max(0.6);
        let corner = (points.clone().fold(Vec2::MAX, Vec2::min) - glow).clamp(Vec2::ZERO, scene.size);
        let size = (points.fold(Vec2::MIN, Vec2::max) + glow + 1.0).clamp(corner, scene.size) - corner;
        commands.mirror(&mut self.segments, &segments, 0)?;
        commands
            .pass(bolt::Bindings { segments: &self.segments, depth: &canvas.depth, colour: &canvas.colour, air, sky })
            .constants(bolt::Constants { corner: corner.as_ivec2(), count: segments.len() as u32 })
            .dispatch(size.ceil().as_uvec2().extend(1).into());
        Ok(())
    }
}

/// The bindings for sampling cloud density in another effect's shader. With no clouds, `blank` gives placeholders.
pub fn shape<'a>(
    clouds: Option<&'a Clouds>,
    deck: &'a Uniform<'a, CloudDeck>,
    blank: &'a AirMaps,
) -> shape::Resources<'a> {
    clouds.map_or(shape::Resources { deck, billows: &blank.fog, weather: &blank.dome }, |clouds| clouds.shape(deck))
}

/// The cloud layer's constants. `host_sky` lights the clouds if there is no atmosphere.
pub fn deck(context: &DrawContext<'_>, sim: &SimSnapshot<'_>, host_sky: Vec3) -> CloudDeck {
    let Settings { clouds, .. } = context.settings;
    let period = CLOUDS_IN_A_PERIOD * f64::from(clouds.size);
    CloudDeck {
        drift: (drifted(sim).xz().extend(-UPDRAUGHT * context.time) / period)
            .rem_euclid(DVec3::splat(shape::FRONT_PERIODS.into()))
            .as_vec3(),
        per_metre: period.recip() as f32,
        host_sky: host_sky * context.exposure,
        coverage: CloudLayer::of(context.settings).coverage,
        colour: clouds.colour,
        extinction: clouds.density,
        detail: clouds.detail,
        ..CloudDeck::default()
    }
}

/// Where the view's origin is, in a frame that moves with the clouds.
fn drifted(sim: &SimSnapshot<'_>) -> DVec3 {
    let DVec2 { x, y: z } = sim.cloud_drift;
    sim.viewpoint.origin - DVec3::new(x, 0.0, z)
}

/// From one under the cloud layer to zero over it: how much of the rain is left at the eye.
pub fn share_below(
    air: &pluvia_shaders::include::sky::PluviaAir,
    clouds: &crate::frame::settings::CloudSettings,
) -> f32 {
    if !(clouds.enabled && clouds.dry_above) {
        return 1.0;
    }
    ((air.cloud_layer.y - air.altitude) / (air.cloud_layer.y - air.cloud_layer.x)).clamp(0.0, 1.0)
}
