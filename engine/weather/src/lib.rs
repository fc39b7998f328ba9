//! A Vulkan weather renderer whose rain never comes through the roof.
//!
//! A [`World`] holds the weather and its [`Source`]s, the meshes that stop rain. Each of its views follows a camera.
//! A [`Runner`] simulates on the compute queue while the main queue draws.
//!
//! ```no_run
//! use pluvia::glam::{DVec3, Vec3};
//! use pluvia::{Runner, Step, Target, Tracking, World, WorldOptions};
//!
//! # fn frame(device: &pluvia::gpu::Device, scene: &pluvia::assets::Scene, target: &Target) -> pluvia::Result<()> {
//! let mut world = World::new(device, WorldOptions::default())?;
//! pluvia::SceneSources::add(&mut world, scene)?;
//! let view = world.add_view();
//! let mut runner = Runner::new(device)?;
//!
//! // Each frame:
//! world.track(view, Tracking::new(DVec3::new(0.0, 1.7, 0.0), Vec3::NEG_Z))?;
//! runner.simulate(&mut world, Step::new(1.0 / 60.0))?;
//! runner.draw(|commands| world.draw(commands, view, target))?;
//! # Ok(())
//! # }
//! ```
//!
//! Lengths are metres and Y is up, unless the world is given another [`Space`]. World positions are `f64`.

mod aquarium;
mod camera;
mod chance;
mod climate;
mod clouds;
mod composite;
mod debug;
mod draw;
mod drawing;
mod enclosures;
mod error;
mod flags;
mod fog;
mod id;
mod light;
mod masks;
mod probe;
mod questions;
mod rain;
mod runner;
mod scene;
mod scroll;
pub mod settings;
mod sky;
mod sources;
mod space;
pub mod stats;
mod step;
mod target;
mod tiers;
mod view;
mod volumes;
mod water;
mod waves;
mod wet;
mod world;

pub use camera::{Camera, Tracking};
pub use clouds::Flash;
pub use composite::{AirInputs, INCLUDES};
pub use error::{Error, Result};
pub use fog::{FogBank, FogBankId};
pub use glam;
pub use light::{Light, Lighting, ShadowView, Shadows};
pub use probe::Probe;
pub use rain::{Impact, PathPoint, Taps};
pub use runner::Runner;
pub use scene::SceneSources;
pub use settings::Settings;
pub use sources::{Source, SourceId};
pub use space::{Space, Up};
pub use step::{Progress, Step};
pub use target::{Glass, Output, Part, Target, Viewport};
pub use view::ViewId;
pub use volumes::{Clip, Standing, Volume, VolumeId, VolumeMaterial, VolumeState, WaterMode};
pub use waves::WaterHeights;
pub use wet::{BakedCover, CoverVolume, CoverVolumeId, GBuffer, NormalEncoding, WetAnswer, WetInputs, WetQuery};
pub use world::{ImpactBuffers, World, WorldOptions};

/// Meshes, distance fields, scenes and volume files. Nothing here needs Vulkan.
pub mod assets {
    pub use pluvia_assets::{
        Aabb, Branch, Clip, Error, Field, Light, LightShape, Marks, Material, Mesh, Model, Node, Passage, Primitive,
        Result, Role, Sampler, Scene, Skin, SourcePlan, Surface, Texture, TextureSlot, Transform, Wrap,
    };

    /// Smoke and fire: `.pvol` files, and how to write them.
    pub mod volume {
        pub use pluvia_assets::volume::{Frame, Grid, Header, Quality, Role, VolumeFile, Voxels, Writer};
    }
}

/// The host's device, images and command buffers, as Pluvia takes them.
pub mod gpu {
    pub use pluvia_gpu::{
        AllocatorKind, Buffer, Capabilities, Commands, Device, DeviceOptions, Error, HostAllocator, HostDevice,
        HostImage, Image, ImageDesc, ImageState, Instance, InstanceOptions, MemoryBlock, MemoryLocation, MemoryRequest,
        MemoryUse, PassTime, Queue, QueueId, QueuePlan, QueueRole, Recorder, Requirements, Result, Sampling,
        SparseBinder, SparseBinds, Stream, SyncPoint, Trace, ash, vk,
    };
}
