//! The settings of the debug views.

use super::declare::{choice, groups};

choice! {
    /// What a debug view shows.
    DebugView {
        /// Nothing, at no cost.
        Off,
        /// The aquarium's signed distances on a level plane: orange outside, blue inside, a band for each voxel.
        Slice,
        /// The aquarium's zero isosurface, coloured by its normal.
        Surface,
        /// Bricks rebuilt in this step as red boxes. On the plane: ready in green, empty in grey, culled in blue, and
        /// lacking a field in magenta.
        Bricks,
        /// The aquarium's bounds in green, the rain box in blue, and on the plane the culling wedge in orange.
        Bounds,
        /// The heights in the near roof, far roof, water and ground masks.
        Masks,
        /// The masks' pages: green where they have fine texels, blue where they have only coarse ones.
        Pages,
    }
}

groups! {
    /// Overlays that show the collision structures.
    debug: DebugSettings {
        /// What to draw over the picture: `off`, `slice`, `surface`, `bricks`, `bounds`, `masks` or `pages`.
        view: DebugView = DebugView::Off;
        /// The height of the level plane that debug views draw on, over the tracked position.
        slice_height: f32 = -1.0, -100 to 100 "m";
    }
}
