//! The bottom layer: plain data and small types that all the others share.

mod camera;
mod context;
mod error;
mod features;
mod flags;
mod gpu_queries;
mod ids;
mod images;
mod overrides;
mod ping_pong;
mod rain_bounds;
mod random;
mod schedule;
mod scroll;
pub mod sea_state;
pub mod settings;
mod space;
pub mod stats;
mod step;

pub use camera::{Camera, Tracking, WORLD_RADIUS, downwards, rows};
pub use context::{DrawContext, StepContext, Viewpoint};
pub use error::{Error, Result, require};
pub use features::ViewFeatures;
pub use flags::flags;
pub use gpu_queries::GpuQueries;
pub use ids::{CoverVolumeId, DrainId, FogBankId, SourceId, ViewId, VolumeId, ZoneId};
pub use images::{HDR_FORMAT, filtered, filtered_volume, load_texture, sized};
pub use overrides::WeatherOverrides;
pub use ping_pong::PingPong;
pub use rain_bounds::RainBounds;
pub use random::random4;
pub use schedule::{Blend, SavedBlend, Schedule, WeatherKey};
pub use scroll::{ScrollWindow, strips};
pub use settings::Settings;
pub use space::{Space, Up};
pub use step::{Progress, Step};
