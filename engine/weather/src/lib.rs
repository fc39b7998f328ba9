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
//!
//! The source is in five layers, each of which imports only those after it: `api`, `render`, `sim`, `collision` and
//! `frame`.

mod api;
mod collision;
mod frame;
mod render;
mod sim;

pub use api::{
    CollisionInputs, INCLUDES, ImpactBuffers, Runner, SavedState, SceneSources, VolumeState, WetInputs, WindInputs,
    World, WorldOptions,
};
pub use collision::sources::{HostVertices, Source};
pub use collision::{CoverVolume, Probe};
pub use frame::{
    Camera, CoverVolumeId, DrainId, Error, FanId, FogBankId, HeaterId, Progress, Result, Settings, SourceId, Space,
    Step, Tracking, Up, ViewFeatures, ViewId, VolumeId, WeatherKey, WeatherOverrides, ZoneId, settings, stats,
};
pub use glam;
pub use render::volumes::{Clip, Standing, Volume, VolumeMaterial, WaterMode};
pub use render::{
    AirInputs, Eye, FogBank, GBuffer, Glass, HostWater, Light, Lighting, NormalEncoding, Output, Pane, Part,
    ShadowView, Shadows, Target, Viewport, WaterHeights,
};
pub use sim::precipitation::{DropKind, Impact, PathPoint, Taps};
pub use sim::surface::{BakedCover, Disturbance, Drain, Heater, WetAnswer, WetQuery, Wipe};
pub use sim::wind::{Blast, Fan, WindAnswer};
pub use sim::{Flash, WeatherZone};

/// Meshes, distance fields, scenes and volume files. Nothing here needs Vulkan.
pub mod assets {
    pub use pluvia_assets::{
        Aabb, Branch, Clip, DeformingMesh, Drainage, Error, Field, Influences, Light, LightShape, Marks, Material,
        Mesh, MeshPose, Model, Node, Passage, Primitive, Result, Role, Sampler, Scene, Skin, SourcePlan, Surface,
        Texture, TextureSlot, Transform, Wrap,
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
        SparseBinder, SparseBinds, Stream, SyncPoint, Trace, WarmUp, ash, vk,
    };
}
