//! A world's volumes.

use slotmap::{DefaultKey, SecondaryMap, SlotMap};

use super::Volume;
use super::flames::{SmoothedLights, flame_lights};
use super::player::{Pace, Player};
use crate::frame::Result;
use crate::render::Light;

#[derive(Default)]
pub struct Players {
    pub all: SlotMap<DefaultKey, Player>,
    smoothed: SecondaryMap<DefaultKey, SmoothedLights>,
}

impl Players {
    pub fn add(&mut self, volume: Volume) -> DefaultKey {
        let number = self.all.values().map(|player| player.number + 1).max().unwrap_or(0);
        self.all.insert(Player::new(number, volume))
    }

    /// In the order in which they were added.
    pub fn in_order(&mut self) -> Vec<&mut Player> {
        let mut players: Vec<_> = self.all.values_mut().collect();
        players.sort_by_key(|player| player.number);
        players
    }

    /// Takes a step of `seconds`, which ends at `timeline`.
    pub fn advance(
        &mut self,
        (timeline, seconds): (f64, f32),
        enabled: bool,
        threaded: bool,
        waits: bool,
    ) -> Result<()> {
        let pace = Pace { seconds: seconds.into(), enabled, threaded, waits: waits || !threaded };
        for (key, player) in &mut self.all {
            let speed = player.advance(timeline, pace)?;
            if let Some(smoothed) = self.smoothed.entry(key) {
                smoothed.or_default().follow(player, (speed * pace.seconds).abs());
            }
        }
        Ok(())
    }

    pub fn flame_lights(&self) -> impl Iterator<Item = Light> {
        self.all.iter().flat_map(|(key, player)| flame_lights(player, self.smoothed.get(key)))
    }
}
