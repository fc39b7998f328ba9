//! Keeps in a world what a scene has besides meshes: the things that its file's tables place, and its keys.

use pluvia_assets::Scene;

use super::World;
use crate::collision::CoverVolume;
use crate::frame::{CoverVolumeId, DrainId, FanId, FogBankId, HeaterId, Result, VolumeId, WeatherKey, ZoneId};
use crate::render::FogBank;
use crate::render::volumes::Volume;
use crate::sim::WeatherZone;
use crate::sim::surface::{Drain, Heater};
use crate::sim::wind::Fan;

/// All of it, read and checked.
#[derive(Debug, Default)]
pub struct SceneTables {
    covers: Vec<CoverVolume>,
    drains: Vec<Drain>,
    fans: Vec<Fan>,
    heaters: Vec<Heater>,
    fog_banks: Vec<FogBank>,
    zones: Vec<WeatherZone>,
    volumes: Vec<Volume>,
    keys: Vec<WeatherKey>,
}

impl SceneTables {
    pub fn of(scene: &Scene) -> Result<Self> {
        Ok(Self {
            covers: CoverVolume::all_of(scene)?,
            drains: Drain::all_of(scene)?,
            fans: Fan::all_of(scene)?,
            heaters: Heater::all_of(scene)?,
            fog_banks: FogBank::all_of(scene)?,
            zones: WeatherZone::all_of(scene)?,
            volumes: Volume::all_of(scene)?,
            keys: WeatherKey::all_of(scene)?,
        })
    }
}

/// What a world holds of one scene's tables.
#[derive(Debug, Default)]
pub struct AddedTables {
    covers: Added<CoverVolume, CoverVolumeId>,
    drains: Added<Drain, DrainId>,
    fans: Added<Fan, FanId>,
    heaters: Added<Heater, HeaterId>,
    fog_banks: Added<FogBank, FogBankId>,
    zones: Added<WeatherZone, ZoneId>,
    pub volumes: Added<Volume, VolumeId>,
    keys: Vec<WeatherKey>,
}

#[derive(Debug)]
pub struct Added<T, Id> {
    things: Vec<T>,
    pub ids: Vec<Id>,
}

impl<T, Id> Default for Added<T, Id> {
    fn default() -> Self {
        Self { things: Vec::new(), ids: Vec::new() }
    }
}

/// The methods of [`World`] that add one kind of thing, and that remove it.
type Methods<T, Id> = (fn(&mut World, T) -> Result<Id>, fn(&mut World, Id) -> Result<()>);
type Setter<T, Id> = fn(&mut World, Id, T) -> Result<()>;

impl<T: Clone + PartialEq, Id: Copy> Added<T, Id> {
    /// Makes them equal to `wanted`. A thing that differs is changed by `set`, or with none is replaced.
    fn update(
        &mut self,
        world: &mut World,
        wanted: Vec<T>,
        (add, remove): Methods<T, Id>,
        set: Option<Setter<T, Id>>,
    ) -> Result<()> {
        self.things.truncate(wanted.len());
        let surplus = self.ids.split_off(self.things.len());
        let removed = surplus.into_iter().map(|id| remove(world, id)).fold(Ok(()), Result::and);
        for (index, thing) in wanted.into_iter().enumerate() {
            let Some(&id) = self.ids.get(index) else {
                self.ids.push(add(world, thing.clone())?);
                self.things.push(thing);
                continue;
            };
            match set {
                _ if self.things[index] == thing => {}
                Some(set) => set(world, id, thing.clone())?,
                None => {
                    self.ids[index] = add(world, thing.clone())?;
                    remove(world, id)?;
                }
            }
            self.things[index] = thing;
        }
        removed
    }
}

impl AddedTables {
    /// Changes only what differs. It goes on after an error, and returns the first.
    pub fn update(&mut self, world: &mut World, mut wanted: SceneTables) -> Result<()> {
        // A volume goes on playing only from the same open file.
        for (new, old) in wanted.volumes.iter_mut().zip(&self.volumes.things) {
            if new.file.path() == old.file.path() {
                new.file = old.file.clone();
            }
        }
        let SceneTables { covers, drains, fans, heaters, fog_banks, zones, volumes, keys } = wanted;
        let keyed = if keys == self.keys { Ok(()) } else { world.set_weather_keys(&keys).map(|()| self.keys = keys) };
        keyed
            .and(self.covers.update(world, covers, (World::add_cover_volume, World::remove_cover_volume), None))
            .and(self.drains.update(world, drains, (World::add_drain, World::remove_drain), None))
            .and(self.fans.update(world, fans, (World::add_fan, World::remove_fan), Some(World::set_fan)))
            .and(self.heaters.update(
                world,
                heaters,
                (World::add_heater, World::remove_heater),
                Some(World::set_heater),
            ))
            .and(self.fog_banks.update(
                world,
                fog_banks,
                (World::add_fog_bank, World::remove_fog_bank),
                Some(World::set_fog_bank),
            ))
            .and(self.zones.update(world, zones, (World::add_zone, World::remove_zone), Some(World::set_zone)))
            .and(self.volumes.update(
                world,
                volumes,
                (World::add_volume, World::remove_volume),
                Some(World::set_volume),
            ))
    }
}
