//! The snow and its tracks as a saved state holds them.

use glam::UVec4;
use pluvia_gpu::{Commands, Readback};
use pluvia_shaders::include::wet_inputs::PLUVIA_TILE;
use pluvia_shaders::include::wet_snow::PLUVIA_SNOW_LAYERS;
use serde::{Deserialize, Serialize};

use super::{SHORTEST_TICK, Snow, entries_for};
use crate::frame::{Result, require};
use crate::sim::surface::window::SavedWindow;

/// Its part of the document. Its one array is the cells and the tracks.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedSnow {
    window: SavedWindow,
    pending: f64,
    ticks: u32,
}

/// The snow on its way from the GPU.
pub struct CapturedSnow {
    saved: SavedSnow,
    entries: Readback<UVec4>,
}

impl CapturedSnow {
    /// Its part of the document, after adding its array to `arrays`.
    pub fn pack(&self, arrays: &mut Vec<Vec<UVec4>>) -> SavedSnow {
        arrays.extend(self.entries.arrived().map(|((), entries)| entries.to_vec()));
        self.saved.clone()
    }
}

/// Saved snow, checked.
pub struct RestoredSnow {
    saved: SavedSnow,
    entries: Vec<UVec4>,
}

impl RestoredSnow {
    /// Takes its array from the front of `arrays`.
    pub fn new(saved: SavedSnow, arrays: &mut impl Iterator<Item = Vec<UVec4>>) -> Result<Self> {
        let (entries, in_tile) = (arrays.next().unwrap_or_default(), PLUVIA_TILE.pow(2) as usize);
        let mut cells = entries
            .chunks(entries_for(in_tile))
            .flat_map(|tile| tile.iter().take(PLUVIA_SNOW_LAYERS as usize * in_tile));
        let is_sound = saved.window.is_sound()
            && entries.len() == entries_for(saved.window.columns())
            && (0.0..SHORTEST_TICK).contains(&saved.pending)
            && cells.all(|cell| f32::from_bits(cell.x).is_finite() && (0.0..1e9).contains(&f32::from_bits(cell.y)));
        require(is_sound, "the saved weather", "has snow that is damaged")?;
        Ok(Self { saved, entries })
    }
}

impl Snow {
    /// Records a readback of the snow that this step leaves.
    pub fn capture(&self, commands: &mut Commands<'_>) -> CapturedSnow {
        let mut entries = Readback::new("snow/saved state");
        entries.request(commands, &self.entries, self.entries(), ());
        CapturedSnow {
            saved: SavedSnow { window: self.window.saved(), pending: self.pending, ticks: self.ticks },
            entries,
        }
    }

    /// Fills snow that was just made, unless the settings now size its window differently.
    pub fn restore(&mut self, commands: &mut Commands<'_>, RestoredSnow { saved, entries }: &RestoredSnow) {
        if saved.window.has_grid_of(&self.window) {
            self.window.restore(&saved.window);
            (self.pending, self.ticks) = (saved.pending, saved.ticks);
            commands.write(&self.entries, 0, entries);
        }
    }
}
