//! The top layer: what a host calls. It checks the input, converts it from the host's axes and units, and owns the
//! other layers. A frame starts at `World::simulate`, in `world.rs`.

mod air;
mod bake_cover;
mod collision;
mod deforming;
mod readback;
mod runner;
mod running_water;
mod saved_state;
mod saving;
mod scene;
mod scene_tables;
mod snow;
mod view;
mod volumes;
mod weather;
mod wetness;
mod wind;
mod world;

pub use air::INCLUDES;
pub use collision::CollisionInputs;
pub use readback::ImpactBuffers;
pub use runner::Runner;
pub use saved_state::SavedState;
pub use scene::SceneSources;
pub use volumes::VolumeState;
pub use wetness::WetInputs;
pub use wind::WindInputs;
pub use world::{World, WorldOptions};
