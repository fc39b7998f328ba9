//! The weather that the demo opens with.

use glam::{Vec2, vec3};
use pluvia::assets::Scene;
use pluvia::{Result, Settings};

use crate::renderer::Quality;
use crate::town;

/// A scene that is wider than this many metres has its fog thinned. Otherwise one that was authored in centimetres, and
/// so is seen from kilometres away, would vanish.
const WIDEST_IN_FOG: f32 = 300.0;

/// A preset, as it looks best over a scene. The lowest quality keeps it as dense, but nearer the camera.
pub fn tuned(preset: &str, quality: Quality, scene: &Scene) -> Result<Settings> {
    let mut settings = Settings::preset(preset)?;
    // At full opacity so many streaks hide the scene.
    settings.drops.tint.w = 0.55;
    // The water has rings of its own.
    settings.ripples.tint.w = 0.5;
    // Life-size droplets are lost at a few metres.
    settings.splashes.size *= 1.7;
    (settings.sky.north, settings.sky.night) = (72.0, vec3(0.9, 1.3, 2.3));
    (settings.clouds.coverage, settings.clouds.storminess) = (0.62, 0.3);
    (settings.clouds.size, settings.clouds.base) = (1300.0, 1000.0);
    if town::is_town(scene) {
        harbour(&mut settings)
    } else {
        fit(&mut settings, scene)
    }

    match quality {
        Quality::Low => cheapen(&mut settings),
        Quality::Medium => (settings.clouds.cell, settings.fog.cell, settings.water.reflection_steps) = (3, 16, 16),
        Quality::High => (settings.fog.cell, settings.water.reflection_steps) = (8, 32),
    }
    Ok(settings)
}

fn harbour(Settings { sky, fog, water, .. }: &mut Settings) {
    (sky.time_of_day, sky.ground_level, sky.ground_colour) = (18.22, -6.0, vec3(0.03, 0.04, 0.045));
    // More ozone makes the hour after sunset blue, where it would be purple.
    (sky.gas, sky.ozone) = (vec3(6.4, 12.6, 30.0), vec3(2.4, 1.6, 0.03));
    (fog.density, fog.base, fog.falloff, fog.rain_haze, fog.lamps) = (0.003, -1.5, 9.0, 0.6, 2.0);
    (water.wave_height, water.wave_length, water.wind_gain) = (0.09, 3.6, 0.2);
}

fn fit(Settings { sky, clouds, fog, .. }: &mut Settings, scene: &Scene) {
    let bounds = scene.bounds();
    let (floor, width) = if bounds.is_empty() { (0.0, 0.0) } else { (bounds.min.y, bounds.size().length()) };
    let thinning = (WIDEST_IN_FOG / width).min(1.0);
    (sky.time_of_day, sky.ground_level) = (16.6, floor.clamp(-1e5, 1e5));
    (fog.base, fog.density, fog.rain_haze) = (sky.ground_level, fog.density * thinning, thinning);
    clouds.base = (2.0 * width).clamp(clouds.base, 12_000.0);
}

fn cheapen(settings: &mut Settings) {
    (settings.drops.area, settings.drops.height) = (Vec2::splat(22.0), 7.0);
    (settings.splashes.range, settings.splashes.substeps, settings.splashes.lifetime) = (8.0, 2, 1.0);
    (settings.ripples.range, settings.mist.range) = (12.0, 8.0);
    settings.aquarium.resolution = 128;
    (settings.volumes.step, settings.volumes.steps) = (2.0, 24);
    let Settings { cover, clouds, fog, water, .. } = settings;
    (cover.near_distance, cover.near_resolution, cover.far_distance, cover.far_resolution) = (26.0, 104, 120.0, 96);
    (cover.rays, cover.tiles_per_step) = (4, 8);
    (clouds.cell, clouds.steps, fog.cell, fog.slices, fog.blur, water.reflection_steps) = (3, 28, 16, 28, 0.0, 8);
}
