//! The weather that the demo opens with.

use glam::Vec2;
use pluvia::{Result, Settings};
use pluvia_assets::Scene;

use crate::deferred::Quality;

/// A scene that is wider than this many metres has its fog thinned. Otherwise one that was authored in centimetres, and
/// so is seen from kilometres away, would vanish.
const WIDEST_IN_FOG: f32 = 300.0;

/// The opening weather for a scene. `is_software` says that the driver runs on the CPU.
pub fn opening_weather(quality: Quality, is_software: bool, scene: &Scene) -> Result<Settings> {
    let mut settings =
        if pluvia_town::is_town(scene) { pluvia_town::weather()? } else { fitted(pluvia_town::styled()?, scene) };
    // The `pluvia` command bakes cover maps for the default settings, so a scene file gets the default rain and wind. A
    // bare model keeps the preset's heavier rain, in the default wind.
    if !scene.files.is_empty() {
        settings.rain.wind = Settings::default().rain.wind;
    }
    if scene.file.is_some() {
        settings.rain.intensity = Settings::default().rain.intensity;
    }
    (settings.fog.cell, settings.water.reflection_steps) = (8, 32);
    match quality {
        Quality::Low if is_software => fit_to_software(&mut settings),
        Quality::Low => settings.quality = pluvia::settings::Quality::Low,
        Quality::Medium => settings.quality = pluvia::settings::Quality::Medium,
        Quality::High => settings.quality = pluvia::settings::Quality::High,
    }
    Ok(settings)
}

fn fitted(mut settings: Settings, scene: &Scene) -> Settings {
    let Settings { sky, clouds, fog, .. } = &mut settings;
    let bounds = scene.level_bounds();
    let (floor, width) = if bounds.is_empty() { (0.0, 0.0) } else { (bounds.min.y, bounds.size().length()) };
    let thinning = (WIDEST_IN_FOG / width).min(1.0);
    (sky.time_of_day, sky.ground_level) = (16.6, floor.clamp(-1e5, 1e5));
    (fog.base, fog.density, fog.rain_haze) = (sky.ground_level, fog.density * thinning, thinning);
    clouds.base = (2.0 * width).clamp(clouds.base, 12_000.0);
    settings
}

/// A CPU driver needs far less than any GPU's `low`. The rain stays as dense, but only near the camera.
fn fit_to_software(settings: &mut Settings) {
    (settings.drops.area, settings.drops.height) = (Vec2::splat(22.0), 7.0);
    (settings.splashes.range, settings.splashes.substeps, settings.splashes.lifetime) = (8.0, 2, 1.0);
    (settings.flow.distance, settings.distant.spray) = (16.0, 0.0);
    (settings.ripples.range, settings.mist.range) = (12.0, 8.0);
    settings.aquarium.resolution = 128;
    (settings.volumes.step, settings.volumes.steps) = (2.0, 24);
    let Settings { cover, clouds, fog, water, .. } = settings;
    (cover.near_distance, cover.near_resolution, cover.far_distance, cover.far_resolution) = (26.0, 104, 120.0, 96);
    (cover.rays, cover.tiles_per_step) = (4, 2);
    (clouds.cell, clouds.steps, fog.cell, fog.slices, fog.blur, water.reflection_steps) = (3, 28, 16, 28, 0.0, 8);
}
