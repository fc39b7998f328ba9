//! Pluvia's weather in any app on wgpu's Vulkan back end.
//!
//! A [`Weather`] holds a [`pluvia::World`] on a wgpu device, and records its work as command buffers.
//!
//! ```no_run
//! use pluvia_wgpu::pluvia::{Camera, Lighting, Step, WorldOptions};
//! use pluvia_wgpu::{Target, Weather};
//!
//! # fn frame(
//! #     (adapter, device, queue): (&wgpu::Adapter, &wgpu::Device, &wgpu::Queue),
//! #     (colour, depth, scene): (&wgpu::Texture, &wgpu::Texture, wgpu::CommandBuffer),
//! #     (camera, lighting): (Camera, Lighting),
//! # ) -> pluvia_wgpu::Result<()> {
//! let mut weather = Weather::new(adapter, device, WorldOptions::default())?;
//! let view = weather.world_mut().add_view();
//!
//! // Each frame:
//! queue.submit(weather.simulate(Step::new(1.0 / 60.0))?);
//! queue.submit([scene]);
//! queue.submit(weather.draw(view, &Target::new(colour, depth, camera, lighting))?);
//! # Ok(())
//! # }
//! ```
//!
//! For wet materials, put [`wgsl`] in your shader, and bind [`Weather::bind_group`]; or call
//! [`Weather::wet_gbuffer`].
#![allow(unsafe_code)]

mod bindings;
mod device;
mod error;
mod gbuffer;
mod layout;
mod mirror;
mod recorder;
mod target;
mod textures;
mod vertices;
mod weather;

pub use device::request_device;
pub use error::{Error, Result};
pub use gbuffer::GBuffer;
pub use layout::{layout_entries, required_limits, wgsl};
pub use pluvia;
pub use recorder::CommandBuffers;
pub use target::{Shadows, Target};
pub use vertices::Vertices;
pub use weather::Weather;
