//! One frame: Pluvia's passes, interleaved with the renderer's.

use anyhow::{Context, Result};
use pluvia::{Camera, Light, Part, Shadows, Target, ViewId, World};
use pluvia_gpu::{Commands, Image};
use pluvia_town::Lamp;

use crate::camera::CameraPose;
use crate::deferred::{FrameInputs, GBuffer, GpuScene, Quality, Renderer};
use crate::level::Level;
use crate::sunlight;

/// When passes are not timed one by one, a frame's times under this name are the weather's.
pub const WEATHER_LAP: &str = "weather";
const SCENE_LAP: &str = "scene";

/// What a frame shows.
pub struct Frame<'a> {
    pub level: &'a Level,
    pub eye: CameraPose,
    pub quality: Quality,
    /// Seconds since the start, and in the last step.
    pub time: f64,
    pub step: f32,
}

impl Frame<'_> {
    /// Records the frame, and returns its 8-bit sRGB picture.
    pub fn draw<'a>(
        &self,
        commands: &mut Commands<'_>,
        (renderer, gpu_scene): (&'a mut Renderer, &mut GpuScene),
        (world, view): (&mut World, ViewId),
    ) -> Result<&'a Image> {
        let &Self { level, eye, quality, time, step } = self;
        let (mut lamps, flames) = (level.lamps(), world.flame_lights());
        let lights = [weather_lights(&lamps, eye, quality), flames.clone()].concat();
        for &Light { position, intensity, radius, range, .. } in &flames {
            lamps.push(Lamp { position, intensity, radius, range, cone: None });
        }
        let lighting = sunlight::lighting(world.sun_direction(), world.settings().sky.enabled);
        let has_beads = world.settings().glass.enabled && world.wet_inputs(view)?.is_some();
        let inputs = FrameInputs { eye, scene: &level.scene, lamps: &lamps, time, step, lighting, has_beads };

        let camera = renderer.rasterise(commands, gpu_scene, &inputs);
        commands.lap(SCENE_LAP);
        let (light, depth) = (&renderer.gbuffer.light.clone(), &renderer.gbuffer.depth.clone());
        let (atlas, cascades) = &renderer.shadows.of_sun(eye)?;
        let mut target = Target::new(light, depth, camera, lighting);
        (target.lights, target.shadows) = (&lights, Some(Shadows::new(atlas, cascades, 0..cascades.len() as u32)));
        let air = world.prepare(commands, view, &target)?.context("the weather has not taken a step")?;
        if !world.wet_gbuffer(commands, view, &wet_surfaces(&renderer.gbuffer, camera))? {
            commands.clear_image(&renderer.gbuffer.water, [0.0; 4]);
        }
        commands.lap(WEATHER_LAP);
        renderer.light(commands, &inputs, &air);
        commands.lap(SCENE_LAP);
        // Sky and water have edges to smooth, so they go before TAA. Rain would be smeared, so it goes after.
        target.part = Part::Behind;
        world.draw(commands, view, &target)?;
        commands.lap(WEATHER_LAP);
        let smoothed = renderer.antialias(commands, &air);
        commands.lap(SCENE_LAP);
        if let Some(wet) = world.wet_inputs(view)?.filter(|_| has_beads) {
            renderer.wet_glass(commands, (gpu_scene, &inputs), &air, &wet);
        }
        (target.colour, target.part) = (&smoothed, Part::InFront);
        world.draw(commands, view, &target)?;
        commands.lap(WEATHER_LAP);
        Ok(renderer.post_process(commands, &inputs))
    }
}

/// Describes the renderer's G-buffer to Pluvia.
fn wet_surfaces(gbuffer: &GBuffer, camera: Camera) -> pluvia::GBuffer<'_> {
    let mut surfaces = pluvia::GBuffer::new(&gbuffer.depth, &gbuffer.albedo, &gbuffer.normal, &gbuffer.finish, camera);
    (surfaces.metallic, surfaces.porosity, surfaces.height) = (Some(1), Some(2), Some(3));
    (surfaces.facets, surfaces.facet_kinds, surfaces.water) = (Some(&gbuffer.facet), true, Some(&gbuffer.water));
    surfaces.puddles = Some(&gbuffer.puddles);
    surfaces
}

/// The lamps that look brightest from the camera, as lights for the weather.
fn weather_lights(lamps: &[Lamp], eye: CameraPose, quality: Quality) -> Vec<Light> {
    let faintness =
        |lamp: &&Lamp| (lamp.position.distance_squared(eye.position) as f32 + 25.0) / lamp.intensity.max_element();
    let mut lamps: Vec<_> = lamps.iter().collect();
    lamps.sort_by(|a, b| faintness(a).total_cmp(&faintness(b)));
    let light = |lamp: &Lamp| {
        let mut light = Light::new(lamp.position, lamp.intensity, lamp.range);
        light.radius = lamp.radius.max(0.4);
        lamp.cone.into_iter().fold(light, |light, (axis, angle)| light.spot(axis, 0.6 * angle, angle))
    };
    lamps.into_iter().take(if quality == Quality::Low { 6 } else { 128 }).map(light).collect()
}
