//! Heat that a host places, which melts the snow near it. No Vulkan call is made here.

use glam::DVec3;
use pluvia_assets::{Scene, Table};
use pluvia_shaders::sim::snow::settle::{self, MOST_HEATERS};
use slotmap::{DefaultKey, SlotMap};

use crate::frame::{Error, Fault, HeaterId, Result, Viewpoint, check_key, is_in_world, nearest};

/// A fire, a vent or a warm pipe. It melts the snow and thaws the ice within a sphere, through walls and roofs too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heater {
    /// The sphere's centre.
    pub position: DVec3,
    /// Its radius, from 0.1 to 100 m. The heat fades to nothing there.
    pub radius: f32,
    /// The watts that a floor through its centre takes up, to 10⁸. A kilowatt melts 11 kg of snow in an hour.
    pub power: f32,
}

impl Heater {
    /// A view feels this many at once, the nearest.
    pub const MOST_FELT: usize = MOST_HEATERS as usize;

    /// A heater with the given sphere.
    pub fn new(position: DVec3, radius: f32, power: f32) -> Self {
        Self { position, radius, power }
    }

    /// The `[[heater]]` tables of a scene's file.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            position: [f64; 3],
            radius: Option<f32>,
            power: Option<f32>,
        }
        let read = |table: &Table| {
            let Keys { position, radius, power } = table.read(&[])?;
            let heater = Self::new(position.into(), radius.unwrap_or(1.5), power.unwrap_or(5000.0));
            heater.check().map_err(|(key, cause)| table.fault(key, cause))?;
            Ok(heater)
        };
        scene.tables("heater")?.into_iter().map(read).collect()
    }

    fn check(&self) -> std::result::Result<(), Fault> {
        check_key("position", is_in_world(self.position), "a heater", "is not finite, or too far out")?;
        check_key("radius", (0.1..=100.0).contains(&self.radius), "a heater's radius", "is not from 0.1 to 100 m")?;
        check_key("power", (0.0..=1e8).contains(&self.power), "a heater's power", "is not from 0 to 1e8 W")
    }
}

#[derive(Default)]
pub struct Heaters(SlotMap<DefaultKey, Heater>);

impl Heaters {
    pub fn add(&mut self, heater: Heater) -> Result<HeaterId> {
        heater.check().map(|()| HeaterId(self.0.insert(heater))).map_err(|(_, error)| error)
    }

    pub fn set(&mut self, id: HeaterId, heater: Heater) -> Result<()> {
        heater.check().map_err(|(_, error)| error)?;
        self.0.get_mut(id.0).map(|old| *old = heater).ok_or(Error::UnknownHeater(id))
    }

    pub fn remove(&mut self, id: HeaterId) -> Result<()> {
        self.0.remove(id.0).map(drop).ok_or(Error::UnknownHeater(id))
    }

    /// Those that are nearest to a view, and how many they are.
    pub fn near(&self, viewpoint: &Viewpoint) -> ([settle::Heater; MOST_HEATERS as usize], u32) {
        let describe = |&Heater { position, radius, power }: &Heater| settle::Heater {
            position: viewpoint.in_scene(position),
            radius,
            power,
            ..Default::default()
        };
        let eye = viewpoint.in_scene(viewpoint.eye);
        nearest(self.0.values().map(describe), |heater| heater.position.distance(eye) - heater.radius)
    }
}
