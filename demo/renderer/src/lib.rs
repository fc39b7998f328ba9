//! The demo's levels and its deferred renderer, with no window. The benchmarks draw the same frames through it.
//!
//! Start at `frame.rs`, which has a frame's calls to Pluvia.
#![allow(missing_docs)]

mod camera;
mod deferred;
mod frame;
mod level;
mod stage;
mod sunlight;
mod weather;

pub use camera::{CameraPose, HALF_HEIGHT};
pub use deferred::{FieldOverlay, GpuScene, Quality, Renderer};
pub use frame::{Frame, WEATHER_LAP};
pub use level::{CANDELAS, Level};
pub use stage::Stage;
pub use weather::{fit_to_draft, opening_weather};
