//! The town's scene file: its model, its weather, its smoke and fire, and its heaters.

use std::fmt::Write;

use anyhow::Result;
use glam::EulerRot;
use pluvia::{Clip, Heater, Volume, VolumeMaterial};

/// The scene file's TOML. A volume's material lists only the fields that differ from the defaults.
pub fn describe(model: &str, volumes: &[Volume], heaters: &[Heater]) -> Result<String> {
    let mut text = format!("version = 1\nbakes = \"bakes\"\n\n[[model]]\nfile = {model:?}\n");
    write!(text, "\n[weather]\n{}", pluvia_town::RAIN)?;
    for volume in volumes {
        let Volume { file, keep_origin, priority, flame_lights, .. } = volume;
        let (scale, rotation, position) = volume.world_from_volume.to_scale_rotation_translation();
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        writeln!(text, "\n[[volume]]\nfile = {:?}", file.path())?;
        // Adding zero turns -0 into 0.
        let rotation = [x, y, z].map(|radians| radians.to_degrees() + 0.0);
        for (key, numbers) in [("position", position.into()), ("rotation", rotation), ("scale", scale.into())] {
            writeln!(text, "{key} = {numbers:.4?}")?;
        }
        writeln!(text, "keep_origin = {keep_origin}\npriority = {priority}\nflame_lights = {flame_lights}")?;
        for (name, _) in VolumeMaterial::FIELDS {
            match &volume.material.get(name)?[..] {
                numbers if numbers == VolumeMaterial::default().get(name)? => {}
                [number] => writeln!(text, "material.{name} = {number:?}")?,
                numbers => writeln!(text, "material.{name} = {numbers:?}")?,
            }
        }
        for Clip { start, speed, looping, .. } in &volume.clips {
            writeln!(text, "\n[[volume.clip]]\nstart = {start:.4}\nspeed = {speed:.4}\nloop = {looping}")?;
        }
    }
    for Heater { position, radius, power, .. } in heaters {
        writeln!(text, "\n[[heater]]\nposition = {:.4?}\nradius = {radius:?}\npower = {power:?}", position.to_array())?;
    }
    Ok(text)
}
