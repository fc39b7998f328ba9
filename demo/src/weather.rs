//! The weather that the demo opens with.

use glam::Vec2;
use pluvia::{Result, Settings};

use crate::renderer::Quality;

/// A preset, as it looks best here. The lowest quality keeps it as dense, but nearer the camera.
pub fn tuned(preset: &str, quality: Quality) -> Result<Settings> {
    let mut settings = Settings::preset(preset)?;
    // At full opacity so many streaks hide the scene.
    settings.drops.tint.w = 0.7;
    // Life-size droplets are lost at a few metres.
    settings.splashes.size *= 1.7;
    if quality == Quality::Low {
        (settings.drops.area, settings.drops.height) = (Vec2::splat(22.0), 7.0);
        (settings.splashes.range, settings.splashes.substeps, settings.splashes.lifetime) = (8.0, 2, 1.0);
        (settings.ripples.range, settings.mist.range) = (12.0, 8.0);
        settings.aquarium.resolution = 128;
        let cover = &mut settings.cover;
        (cover.near_distance, cover.near_resolution, cover.far_distance, cover.far_resolution) = (26.0, 104, 120.0, 96);
        (cover.rays, cover.tiles_per_step) = (4, 8);
    }
    Ok(settings)
}
