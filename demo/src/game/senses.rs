//! What the player feels of the weather. Each step asks Pluvia, and the answers come a few frames later.

use glam::{DVec3, Vec3};
use pluvia::{Result, ViewId, WetQuery, World};

use crate::player::EYE_HEIGHT;

/// Snow this many metres deep halves the player's speed.
const HALVING_DEPTH: f32 = 0.3;

#[derive(Clone, Copy, Default)]
pub struct Senses {
    /// How muffled the rain sounds, from 0 to 1.
    pub shelter: f32,
    /// The share of the rain that reaches the parcel.
    pub exposure: f32,
    /// The metres of snow underfoot.
    pub snow_depth: f32,
    /// The wind at the player's head, in metres a second.
    pub wind: Vec3,
}

impl Senses {
    /// Asks about the player's head and feet, and the top of the parcel.
    pub fn ask_wetness(world: &mut World, view: ViewId, head: DVec3, parcel: DVec3) -> Result<()> {
        if !world.settings().wet.enabled {
            return Ok(());
        }
        world.ask_wetness(view, &[head + DVec3::Y * 0.9, parcel, head - DVec3::Y * EYE_HEIGHT].map(WetQuery::new))
    }

    /// Takes the latest answers that have come.
    pub fn update(&mut self, world: &mut World, view: ViewId) -> Result<()> {
        if let Some([ears, parcel, feet]) = world.take_wetness(view)?.last_chunk() {
            (self.shelter, self.exposure, self.snow_depth) = (ears.shelter, parcel.exposure, feet.snow_depth);
        }
        if !world.settings().wet.enabled {
            self.snow_depth = 0.0;
        }
        self.wind = world.take_wind(view)?.last().map_or(self.wind, |answer| answer.velocity);
        Ok(())
    }

    /// The share of the player's speed that the snow leaves.
    pub fn pace(&self) -> f32 {
        1.0 / (1.0 + self.snow_depth / HALVING_DEPTH)
    }
}
