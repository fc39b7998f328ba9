//! The `[[volume]]` tables of a scene file.

use std::collections::HashMap;

use pluvia_assets::volume::VolumeFile;
use pluvia_assets::{Scene, Table};

use super::{Clip, Volume, VolumeMaterial, WaterMode};
use crate::frame::Result;
use crate::frame::settings::Proxy;

const KEYS: [&str; 16] = [
    "file",
    "keep_origin",
    "material",
    "active",
    "playing",
    "loop",
    "speed",
    "fps",
    "clip",
    "hold",
    "priority",
    "pinned",
    "water",
    "proxy",
    "ram_mib",
    "flame_lights",
];

impl Volume {
    /// Those of a scene's file. Each `.pvol` file is opened once.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        let mut files = HashMap::new();
        let read = |table: &Table| {
            table.allow(&[&Table::TRANSFORM[..], &KEYS].concat())?;
            let path = table.require("file", Table::path)?;
            let open = || VolumeFile::open(&path).map_err(|cause| table.fault("file", cause));
            let file = files.get(&path).cloned().map_or_else(open, Ok)?;
            files.insert(path, file.clone());
            Self::read(table, file)
        };
        scene.tables("volume")?.into_iter().map(read).collect()
    }

    fn read(table: &Table, file: VolumeFile) -> Result<Self> {
        let mut volume = Self::new(file, table.transform()?);
        let Self { keep_origin, active, playing, looping, holds, pinned, .. } = &mut volume;
        let flags = [
            ("keep_origin", keep_origin),
            ("active", active),
            ("playing", playing),
            ("loop", looping),
            ("hold", holds),
            ("pinned", pinned),
        ];
        for (key, flag) in flags {
            *flag = table.flag(key)?.unwrap_or(*flag);
        }
        (volume.speed, volume.frame_rate) =
            (table.number_in("speed", -1e3..=1e3)?.unwrap_or(1.0), table.number_in("fps", 0.01..=1e4)?);
        volume.priority = table.number_in("priority", -1e9..=1e9)?.unwrap_or(0.0) as i32;
        volume.flame_lights = table.number_in("flame_lights", 0.0..=16.0)?.unwrap_or(0.0) as u32;
        volume.ram_budget =
            table.number_in("ram_mib", 0.0..=1e6)?.map_or(volume.ram_budget, |mib| (mib * 1_048_576.0) as usize);
        let modes: Vec<_> = WaterMode::ALL.iter().map(|mode| mode.1).collect();
        volume.water = table.choice("water", &modes)?.map_or(volume.water, |index| WaterMode::ALL[index].0);
        let proxy = table.choice("proxy", &["full", "preview", "bricks", "bounds"])?;
        volume.proxy = proxy.map(|index| [Proxy::Full, Proxy::Preview, Proxy::Bricks, Proxy::Bounds][index]);
        for material in table.tables("material")? {
            material.allow(&VolumeMaterial::FIELDS.iter().map(|field| field.0).collect::<Vec<_>>())?;
            for key in material.keys() {
                let numbers = match (material.number(key), volume.material.get(key)?.len()) {
                    (Ok(number), _) => Vec::from_iter(number),
                    (Err(error), 1) => return Err(error.into()),
                    (_, 2) => material.require(key, Table::vector::<2>)?.into(),
                    _ => material.require(key, Table::vector::<3>)?.into(),
                };
                let numbers: Vec<_> = numbers.into_iter().map(|number| number as f32).collect();
                volume.material.set(key, &numbers).map_err(|cause| material.fault(key, cause))?;
            }
        }
        volume.clips =
            table.tables("clip")?.into_iter().map(|clip| read_clip(clip, volume.duration())).collect::<Result<_>>()?;
        volume.check().map_err(|cause| table.fault("scale", cause))?;
        Ok(volume)
    }
}

/// With no duration it lasts to the sequence's end, or in a loop for ever.
fn read_clip(table: &Table, sequence: f64) -> Result<Clip> {
    table.allow(&["start", "duration", "clip_in", "speed", "loop"])?;
    let (speed, looping) = (table.number_in("speed", -1e3..=1e3)?.unwrap_or(1.0), table.flag("loop")?.unwrap_or(false));
    let clip_in = table.number_in("clip_in", 0.0..=1e9)?.unwrap_or(if speed < 0.0 { sequence } else { 0.0 });
    let left = if speed < 0.0 { clip_in } else { (sequence - clip_in).max(0.0) };
    let duration = table.number_in("duration", 0.0..=1e9)?.unwrap_or(if looping || speed == 0.0 {
        f64::INFINITY
    } else {
        left / speed.abs()
    });
    Ok(Clip { start: table.number_in("start", -1e9..=1e9)?.unwrap_or(0.0), duration, clip_in, speed, looping })
}
