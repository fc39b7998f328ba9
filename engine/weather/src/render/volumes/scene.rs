//! The `[[volume]]` tables of a scene file.

use std::collections::HashMap;

use pluvia_assets::toml_value::{Within, number_in, one_of};
use pluvia_assets::volume::VolumeFile;
use pluvia_assets::{Scene, Table};
use serde::{Deserialize, Deserializer};

use super::{Clip, Volume, VolumeMaterial, WaterMode};
use crate::frame::Result;
use crate::frame::settings::Proxy;

/// The values of a `[[volume]]`. What is left out stays as [`Volume::new`] sets it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VolumeKeys {
    file: String,
    keep_origin: Option<bool>,
    active: Option<bool>,
    playing: Option<bool>,
    r#loop: Option<bool>,
    speed: Option<Within<-1000, 1000>>,
    #[serde(default, deserialize_with = "frame_rate")]
    fps: Option<f64>,
    hold: Option<bool>,
    priority: Option<Within<-1_000_000_000, 1_000_000_000>>,
    pinned: Option<bool>,
    #[serde(default, deserialize_with = "water_mode")]
    water: WaterMode,
    #[serde(default, deserialize_with = "proxy")]
    proxy: Option<Proxy>,
    ram_mib: Option<Within<0, 1_000_000>>,
    prewarm: Option<bool>,
    flame_lights: Option<Within<0, 16>>,
}

/// The values of a `[[volume.clip]]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ClipKeys {
    start: Within<-1_000_000_000, 1_000_000_000>,
    duration: Option<Within<0, 1_000_000_000>>,
    clip_in: Option<Within<0, 1_000_000_000>>,
    speed: Option<Within<-1000, 1000>>,
    r#loop: bool,
}

fn frame_rate<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Option<f64>, D::Error> {
    number_in(from, 0.01..=1e4).map(Some)
}

fn water_mode<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<WaterMode, D::Error> {
    one_of(from, &Vec::from_iter(WaterMode::ALL.iter().map(|mode| mode.1))).map(|index| WaterMode::ALL[index].0)
}

fn proxy<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Option<Proxy>, D::Error> {
    let index = one_of(from, &["full", "preview", "bricks", "bounds"])?;
    Ok(Some([Proxy::Full, Proxy::Preview, Proxy::Bricks, Proxy::Bounds][index]))
}

impl Volume {
    /// The volumes that a scene's file places. Each `.pvol` file is opened once.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        let mut files = HashMap::new();
        let read = |table: &Table| {
            let keys: VolumeKeys = table.read(&[&Table::TRANSFORM[..], &["material", "clip"]].concat())?;
            let path = table.locate("file", &keys.file)?;
            let open = || VolumeFile::open(&path).map_err(|cause| table.fault("file", cause));
            let file = files.get(&path).cloned().map_or_else(open, Ok)?;
            files.insert(path, file.clone());
            Self::read(table, keys, file)
        };
        scene.tables("volume")?.into_iter().map(read).collect()
    }

    fn read(table: &Table, keys: VolumeKeys, file: VolumeFile) -> Result<Self> {
        let default = Self::new(file, table.transform()?);
        let mut volume = Self {
            keep_origin: keys.keep_origin.unwrap_or(default.keep_origin),
            active: keys.active.unwrap_or(default.active),
            playing: keys.playing.unwrap_or(default.playing),
            looping: keys.r#loop.unwrap_or(default.looping),
            speed: keys.speed.map_or(default.speed, |speed| speed.0),
            frame_rate: keys.fps,
            holds: keys.hold.unwrap_or(default.holds),
            priority: keys.priority.map_or(default.priority, |priority| priority.0 as i32),
            pinned: keys.pinned.unwrap_or(default.pinned),
            water: keys.water,
            proxy: keys.proxy,
            ram_budget: keys.ram_mib.map_or(default.ram_budget, |mib| (mib.0 * 1_048_576.0) as usize),
            prewarm: keys.prewarm.unwrap_or(default.prewarm),
            flame_lights: keys.flame_lights.map_or(default.flame_lights, |count| count.0 as u32),
            ..default
        };
        table.tables("material")?.into_iter().try_for_each(|table| read_material(table, &mut volume.material))?;
        volume.clips =
            table.tables("clip")?.into_iter().map(|clip| read_clip(clip, volume.duration())).collect::<Result<_>>()?;
        volume.check().map_err(|cause| table.fault("scale", cause))?;
        Ok(volume)
    }
}

/// One number will do for all of a vector's components.
fn read_material(table: &Table, material: &mut VolumeMaterial) -> Result<()> {
    table.allow(&Vec::from_iter(VolumeMaterial::FIELDS.iter().map(|field| field.0)))?;
    for key in table.keys() {
        let numbers: Vec<f64> = match (table.get(key), material.get(key)?.len()) {
            (Ok(number), _) => Vec::from_iter(number),
            (Err(error), 1) => return Err(error.into()),
            (_, 2) => table.get::<[f64; 2]>(key)?.unwrap_or_default().into(),
            _ => table.get::<[f64; 3]>(key)?.unwrap_or_default().into(),
        };
        let numbers: Vec<_> = numbers.into_iter().map(|number| number as f32).collect();
        material.set(key, &numbers).map_err(|cause| table.fault(key, cause))?;
    }
    Ok(())
}

/// A clip with no duration lasts to the end of the sequence, which is `seconds` long, or for ever if it loops.
fn read_clip(table: &Table, seconds: f64) -> Result<Clip> {
    let ClipKeys { start, duration, clip_in, speed, r#loop: looping } = table.read(&[])?;
    let speed = speed.map_or(1.0, |speed| speed.0);
    let clip_in = clip_in.map_or(if speed < 0.0 { seconds } else { 0.0 }, |clip_in| clip_in.0);
    let left = if speed < 0.0 { clip_in } else { (seconds - clip_in).max(0.0) };
    let to_end = if looping || speed == 0.0 { f64::INFINITY } else { left / speed.abs() };
    Ok(Clip { start: start.0, duration: duration.map_or(to_end, |duration| duration.0), clip_in, speed, looping })
}
