//! One frame: Pluvia's passes, interleaved with the renderer's.

use anyhow::{Context, Result};
use glam::Vec3;
use pluvia::{Camera, Light, Part, ShadowView, Shadows, Target, ViewId, World};
use pluvia_gpu::{Commands, Image};
use pluvia_town::Lamp;

use crate::camera::CameraPose;
use crate::deferred::{FrameInputs, GBuffer, GpuScene, Quality, Renderer, for_weather};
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
    pub fn draw(
        &self,
        commands: &mut Commands<'_>,
        (renderer, gpu_scene): (&mut Renderer, &mut GpuScene),
        (world, view): (&mut World, ViewId),
    ) -> Result<Image> {
        let &Self { level, eye, quality, time, step } = self;
        let mut lamps = level.lamps();
        let first_flame = lamps.len();
        for Light { position, intensity, radius, range, .. } in world.flame_lights() {
            lamps.push(Lamp { position, intensity, radius, range, cone: None });
        }
        let lighting = sunlight::lighting(world.sun_direction(), world.settings().sky.enabled);
        let (scene, scale, sun_tint) = (&level.scene, level.scale(), level.sun().map_or(Vec3::ONE, |sun| sun.tint));
        let inputs = FrameInputs { eye, scene, lamps: &lamps, time, step, lighting, sun_tint, scale };
        let camera = renderer.rasterise(commands, gpu_scene, &inputs)?;
        commands.lap(SCENE_LAP);

        let (light, depth, panes) =
            (&renderer.gbuffer.light.clone(), &renderer.gbuffer.depth.clone(), renderer.panes.depths());
        let (atlas, mut views) = renderer.shadows.of_sun(eye)?;
        let cascades = 0..views.len() as u32;
        let lights = weather_lights(renderer, quality, first_flame, &mut views);
        let mut target = Target::new(light, depth, camera, lighting);
        (target.lights, target.shadows) = (&lights, Some(Shadows::new(&atlas, &views, cascades)));
        target.glass = for_weather(&panes);
        let air = world.prepare(commands, view, &target)?.context("the weather has not taken a step")?;
        if !world.wet_gbuffer(commands, view, &wet_surfaces(&renderer.gbuffer, camera))? {
            commands.clear_image(&renderer.gbuffer.water, [0.0; 4]);
        }
        commands.lap(WEATHER_LAP);
        renderer.light(commands, &inputs, &air);
        commands.lap(SCENE_LAP);
        // Sky and water have edges to smooth, so they go before TAA. Rain would be smeared, so it goes after.
        target.part = Part::Media;
        world.draw(commands, view, &target)?;
        commands.lap(WEATHER_LAP);
        let smoothed = renderer.antialias(commands, &air);
        commands.lap(SCENE_LAP);
        target.colour = &smoothed;
        let has_beads = world.settings().glass.enabled;
        // Each part of the rain, and then the layers of glass that are in front of it.
        for (part, layers) in [(Part::BehindGlass, 1..usize::MAX), (Part::BetweenPanes, 0..1), (Part::InFront, 0..0)] {
            target.part = part;
            world.draw(commands, view, &target)?;
            commands.lap(WEATHER_LAP);
            for layer in (0..panes.len()).rev().filter(|layer| layers.contains(layer)) {
                let wet = world.wet_inputs(view)?.filter(|_| has_beads);
                renderer.draw_pane(commands, (gpu_scene, &inputs), (&air, wet), layer);
                commands.lap(SCENE_LAP);
            }
        }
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

/// The lamps that look brightest from the camera, as lights for the weather. Their shadows are added to `views`.
fn weather_lights(
    renderer: &Renderer,
    quality: Quality,
    first_flame: usize,
    views: &mut Vec<ShadowView>,
) -> Vec<Light> {
    let lights = renderer.shadows.lamps().take(if quality == Quality::Low { 6 } else { 128 }).map(|shadowed| {
        let (lamp, first_view) = (shadowed.lamp, views.len() as u32);
        views.extend(renderer.shadows.of_lamp(&shadowed));
        let mut light = Light::new(lamp.position, lamp.intensity, lamp.range);
        (light.radius, light.shadows) = (lamp.radius.max(0.4), first_view..views.len() as u32);
        light.spares_volumes = shadowed.index >= first_flame;
        lamp.cone.into_iter().fold(light, |light, (axis, angle)| light.spot(axis, 0.6 * angle, angle))
    });
    lights.collect()
}
