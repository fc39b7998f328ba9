//! The part of drawing that all of a world's views share.

use std::sync::Arc;

use super::fog::FogBanks;
use super::particles::Looks;
use super::volumes::{Players, VolumeCache};
use crate::frame::{Result, Settings};

/// All that a world has been given to draw, and that the simulation never sees.
pub struct Drawables {
    pub particle_looks: Arc<Looks>,
    pub fog_banks: FogBanks,
    pub players: Players,
    /// The volumes' frames on the GPU. The first drawing that needs them creates it.
    pub volume_cache: Option<VolumeCache>,
}

impl Drawables {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (particle_looks, (fog_banks, players)) = (Looks::new(settings, None)?.into(), Default::default());
        Ok(Self { particle_looks, fog_banks, players, volume_cache: None })
    }

    pub fn volumes(&self) -> (&Players, Option<&VolumeCache>) {
        (&self.players, self.volume_cache.as_ref())
    }
}
