//! The weather that the demo opens with.

use glam::{Vec2, Vec3, Vec3Swizzles};
use pluvia::{Result, Settings};

use crate::deferred::Quality;
use crate::level::Level;
use crate::stage::Stage;

/// A scene that is wider than this many metres has its fog thinned. Otherwise one that was authored in centimetres, and
/// so is seen from kilometres away, would vanish.
const WIDEST_IN_FOG: f32 = 300.0;
/// The same for an object, all of which is seen from about its own size away.
const LARGEST_IN_FOG: f32 = 25.0;

/// The opening weather for a level. `is_software` says that the driver runs on the CPU.
pub fn opening_weather(quality: Quality, is_software: bool, level: &Level) -> Result<Settings> {
    let (scene, is_town) = (&level.scene, pluvia_town::is_town(&level.scene));
    let mut settings = if is_town { pluvia_town::weather()? } else { pluvia_town::styled()? };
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
    if !is_town {
        // The sun is then behind the camera that faces a model, and to its left.
        (settings.sky.time_of_day, settings.sky.north) = (15.5, 0.0);
        level.stage.inspect(|stage| fit_to_stage(&mut settings, stage));
        level.sun().inspect(|sun| aim_sun(&mut settings, sun.towards));
    }
    Ok(settings)
}

fn fit_to_stage(settings: &mut Settings, stage: &Stage) {
    let Settings { sky, clouds, fog, drops, splashes, distant, .. } = settings;
    let width = stage.size().length() as f32;
    let thinning = (if stage.is_environment() { WIDEST_IN_FOG } else { LARGEST_IN_FOG } / width).min(1.0);
    sky.ground_level = (stage.floor() as f32).clamp(-1e5, 1e5);
    (fog.base, fog.density, fog.rain_haze) = (sky.ground_level, fog.density * thinning, 0.6 * thinning);
    distant.sheets *= thinning.sqrt();
    clouds.base = (2.0 * width).clamp(clouds.base, 12_000.0);
    // Few of the simulated drops would pass a small thing, so they are gathered round it, and splash at their true size.
    let gathering = stage.scale().clamp(0.35, 1.0);
    (drops.area, drops.density) = (drops.area * gathering, (drops.density / gathering.powi(2)).min(500.0));
    splashes.size *= gathering.sqrt();
}

/// Chooses a place on the Earth and an afternoon at the equinox that put the sun in a direction.
fn aim_sun(settings: &mut Settings, towards: Vec3) {
    let latitude = towards.y.min(1.0).acos().min(45_f32.to_radians());
    let hour_angle = (towards.y / latitude.cos()).min(1.0).acos();
    let unturned = Vec2::new(-hour_angle.sin(), hour_angle.cos() * latitude.sin());
    let sky = &mut settings.sky;
    (sky.day, sky.latitude, sky.time_of_day) = (80.0, latitude.to_degrees(), 12.0 + hour_angle.to_degrees() / 15.0);
    sky.north = f32::atan2(unturned.perp_dot(towards.xz()), unturned.dot(towards.xz())).to_degrees();
    // So that the sun is usually out.
    settings.clouds.coverage = 0.3;
}

/// A CPU driver needs far less than any GPU's `low`. The rain stays as dense, but only near the camera.
fn fit_to_software(settings: &mut Settings) {
    (settings.drops.area, settings.drops.height) = (Vec2::splat(22.0), 7.0);
    (settings.splashes.range, settings.splashes.substeps, settings.splashes.lifetime) = (8.0, 2, 1.0);
    (settings.flow.distance, settings.distant.spray) = (16.0, 0.0);
    (settings.ripples.range, settings.mist.range) = (12.0, 8.0);
    (settings.hailstones.range, settings.snow.distance) = (8.0, 26.0);
    (settings.wind.resolution, settings.wind.cell_size) = (32, 2.0);
    settings.aquarium.resolution = 128;
    (settings.volumes.step, settings.volumes.steps) = (2.0, 24);
    let Settings { cover, clouds, fog, water, .. } = settings;
    (cover.near_distance, cover.near_resolution, cover.far_distance, cover.far_resolution) = (26.0, 104, 120.0, 96);
    (cover.rays, cover.tiles_per_step) = (4, 2);
    (clouds.cell, clouds.steps, fog.cell, fog.slices, fog.blur, water.reflection_steps) = (3, 28, 16, 28, 0.0, 8);
}

/// Leaves out the effects that a CPU driver is slowest to compile and to run, and that show least in a small picture.
pub fn fit_to_draft(settings: &mut Settings) {
    let Settings { splashes, ripples, mist, crowns, flow, glass, volumes, distant, cover, tiers, wind, .. } = settings;
    (splashes.enabled, ripples.enabled, mist.enabled, crowns.enabled) = (false, false, false, false);
    (flow.enabled, glass.enabled, volumes.enabled, distant.sheets) = (false, false, false, 0.0);
    wind.local = false;
    (cover.near_resolution, cover.far_resolution, cover.rays, tiers.budget_mib) = (64, 48, 1, 1);
}
