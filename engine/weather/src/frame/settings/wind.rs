//! The settings of the wind round the scene.

use super::declare::groups;

groups! {
    /// How `rain.wind` flows round the scene near each view.
    wind: WindSettings {
        /// Makes the wind flow round the scene, and gusts travel. Off, the wind is the same everywhere, indoors too.
        local: bool = true;
        /// The side of a cell of the wind's grid. A building has its full eddy if it is about six cells high.
        cell_size: f32 = 1.0, 0.25 to 8 "m";
        /// Cells along each level side of the grid. It is half as high.
        resolution: u32 = 64, 16 to 128 "" by 16;
    }
}
