//! The running water as a saved state holds it. Its pipes' links are left out, and are found again.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use glam::{UVec4, Vec4};
use pluvia_gpu::{Commands, Readback};
use pluvia_shaders::include::wet_flow::PLUVIA_FLOW_LAYERS;
use pluvia_shaders::sim::flow::cells::{Basin, Cell};
use serde::{Deserialize, Serialize};

use super::Flow;
use crate::frame::{Result, require};
use crate::sim::surface::window::SavedWindow;

/// Its part of the document. Its arrays are the cells, the basins and the outflows.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedFlow {
    window: SavedWindow,
    carried: f64,
    owed: u32,
}

/// The running water on its way from the GPU.
pub struct CapturedFlow {
    saved: SavedFlow,
    arrays: [Readback<u32>; 3],
}

impl CapturedFlow {
    /// Its part of the document, after adding its arrays to `arrays`.
    pub fn pack(&self, arrays: &mut Vec<Vec<UVec4>>) -> SavedFlow {
        arrays.extend(self.arrays.iter().flat_map(Readback::arrived).map(|((), words)| pod_collect_to_vec(words)));
        self.saved.clone()
    }
}

/// Saved running water, checked.
pub struct RestoredFlow {
    saved: SavedFlow,
    cells: Vec<Cell>,
    basins: Vec<Basin>,
    outflows: Vec<Vec4>,
}

impl RestoredFlow {
    /// Takes its arrays from the front of `arrays`.
    pub fn new(saved: SavedFlow, arrays: &mut impl Iterator<Item = Vec<UVec4>>) -> Result<Self> {
        fn take<T: Pod>(arrays: &mut impl Iterator<Item = Vec<UVec4>>) -> Vec<T> {
            pod_collect_to_vec(&arrays.next().unwrap_or_default())
        }
        let restored = Self { cells: take(arrays), basins: take(arrays), outflows: take(arrays), saved };
        let Self { saved, cells, basins, outflows } = &restored;
        let is_amount = |amount: &f32| (0.0..1e4).contains(amount);
        let is_sound = saved.window.is_sound()
            && [cells.len(), basins.len(), outflows.len()] == [saved.window.columns() * PLUVIA_FLOW_LAYERS as usize; 3]
            && (0.0..1.0).contains(&saved.carried)
            && cells.iter().all(|cell| {
                cell.bed.is_finite() && is_amount(&cell.depth) && is_amount(&f32::from_bits(cell.step_and_margin))
            })
            && cast_slice(outflows).iter().all(is_amount);
        require(is_sound, "the saved weather", "has running water that is damaged")?;
        Ok(restored)
    }
}

impl Flow {
    /// Records a readback of the water that this step leaves.
    pub fn capture(&self, commands: &mut Commands<'_>) -> CapturedFlow {
        let saved = SavedFlow { window: self.tiles.window.saved(), carried: self.clock.carried, owed: self.clock.owed };
        let words = [
            (self.cells.words(), size_of::<Cell>()),
            (self.basins.words(), size_of::<Basin>()),
            (self.outflows.words(), size_of::<Vec4>()),
        ];
        let arrays = words.map(|(words, bytes)| {
            let mut readback = Readback::new("flow/saved state");
            readback.request(commands, &words, self.entries() * bytes / size_of::<u32>(), ());
            readback
        });
        CapturedFlow { saved, arrays }
    }

    /// Fills running water that was just made, unless the settings now size its window differently.
    pub fn restore(
        &mut self,
        commands: &mut Commands<'_>,
        RestoredFlow { saved, cells, basins, outflows }: &RestoredFlow,
    ) {
        if saved.window.has_grid_of(&self.tiles.window) {
            self.tiles.window.restore(&saved.window);
            (self.clock.carried, self.clock.owed) = (saved.carried, saved.owed.min(self.clock.settling));
            commands.write(&self.cells, 0, cells);
            commands.write(&self.basins, 0, basins);
            commands.write(&self.outflows, 0, outflows);
        }
    }
}
