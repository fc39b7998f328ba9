//! Pluvia's explicit Vulkan back end.
//!
//! A [`Device`] makes [`Buffer`]s and [`Image`]s. [`Commands`] records passes over them, planning barriers from each
//! pass's reads and writes and keeping whatever it touches alive until the GPU is done. A [`Recorder`] opens `Commands`
//! on a host's command buffer; a [`Stream`] also owns the command buffers and submits them.
//!
//! Every image of ours stays in the `GENERAL` layout, and every resource is shared between the device's queue families, so a
//! barrier never names a resource.
//!
//! Shader passes take generated bindings, so they are hidden and not promised. A host records its own in [`Commands::raw`].
//!
//! A safe function checks each size, offset, format and handle that it is given, and that every resource is its own
//! device's. Two things happen on the GPU, where it cannot look: what a shader does with its inputs, which the contract of
//! the unsafe trait `Bindings` covers, and the order of work on two queues, which is that of the [`SyncPoint`]s given.
#![allow(unsafe_code)]

mod adapter;
mod barrier;
mod buffer;
mod commands;
mod descriptors;
mod device;
mod error;
mod host;
mod host_image;
mod image;
mod image_desc;
mod instance;
mod memory;
mod pass;
mod pipeline;
mod queue;
#[cfg(feature = "raster")]
mod raster;
mod readback;
mod recorder;
mod requirements;
mod sparse;
mod staging;
mod stream;
mod timer;
mod trace;
mod transfer;

pub use adapter::{Capabilities, DeviceOptions, QueueId, QueuePlan};
pub use ash::{self, vk};
pub use barrier::Access;
pub use buffer::Buffer;
pub use commands::Commands;
pub use descriptors::Descriptors;
pub use device::Device;
pub use error::{Error, Result};
pub use host::HostDevice;
pub use host_image::{HostImage, ImageState};
pub use image::Image;
pub use image_desc::{ImageDesc, Sampling};
pub use instance::{Instance, InstanceOptions};
pub use memory::{AllocatorKind, HostAllocator, MemoryBlock, MemoryLocation, MemoryRequest, MemoryUse};
pub use pass::Pass;
pub use pipeline::{Bindings, Shader};
pub use queue::{Queue, QueueRole, SyncPoint};
#[cfg(feature = "raster")]
pub use raster::{Canvas, Draw, RasterPass};
pub use readback::Readback;
pub use recorder::Receipt;
pub use recorder::Recorder;
pub use requirements::Requirements;
pub use sparse::SparseImage;
pub use sparse::{SparseBinder, SparseBinds};
pub use staging::Uniform;
pub use stream::Stream;
pub use timer::PassTime;
pub use trace::Trace;
pub use transfer::Region;
