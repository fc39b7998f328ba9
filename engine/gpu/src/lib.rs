//! Pluvia's Vulkan back end: devices, buffers and images, and compute passes with automatic barriers.
//!
//! **A host should not depend on this crate.** What it needs is re-exported as `pluvia::gpu`, and the manual's
//! compatibility promise applies there. The rest serves Pluvia's own passes and the demo's renderer, and may change in
//! any release.
//!
//! # Recording a frame
//!
//! A [`Device`] creates [`Buffer`]s and [`Image`]s. [`Commands`] records transfers and passes on them. A [`Stream`]
//! opens `Commands` on a command buffer of its own and submits it; a [`Recorder`] opens them on a host's.
//!
//! ```no_run
//! # use pluvia_gpu::{Buffer, Device, Instance, QueueRole, Readback, Stream};
//! let device = Device::new(&Instance::new(&Default::default())?, &Default::default())?;
//! let mut stream = Stream::new(&device, QueueRole::Compute, "example")?;
//! let (numbers, mut readback) = (Buffer::new(&device, "example/numbers", 3)?, Readback::new("example/result"));
//! stream.submit([], |commands| {
//!     commands.write(&numbers, 0, &[1_u32, 2, 3]);
//!     readback.request(commands, &numbers, 3, ());
//!     commands.status()
//! })?;
//! stream.finish()?;
//! assert_eq!(readback.take(), Some(vec![1, 2, 3]));
//! # Ok::<(), pluvia_gpu::Error>(())
//! ```
//!
//! To run a shader, give [`Commands::pass`] its [`Bindings`]: a struct with a field for each descriptor, which
//! `cargo shaders` generates from the GLSL. The pipeline, the descriptor set, the barrier, the debug label and the
//! timestamp all follow from that struct, and its resources stay alive until the GPU has finished with them.
//!
//! Every image created here stays in the `GENERAL` layout, and every resource is shared by the device's queue
//! families, so passes need only global memory barriers.
//!
//! # Layers
//!
//! Each folder imports only those below it.
//!
//! | Folder | Contents |
//! |---|---|
//! | `submit` | Frames in flight, queue submission, timeline semaphores and traces |
//! | `commands` | Compute and raster passes, transfers, readbacks, descriptor sets, barriers and timestamps |
//! | `resources` | Buffers, images, sparse images and a host's images |
//! | `device` | The instance, the choice of device and queues, memory allocators, and the caches of pipelines and samplers |
//!
//! # Features
//!
//! - `raster` adds `Commands::raster`, which draws depth and a visibility buffer.
//! - `vk-mem` offers the Vulkan Memory Allocator beside gpu-allocator.
//!
//! # Safety
//!
//! A safe function checks every size, offset, format and handle that it is given, and that each resource belongs to
//! its device. It cannot check what happens on the GPU. What a shader does with its inputs is covered by the contract
//! of the unsafe trait [`Bindings`], and work on two queues is ordered only by the [`SyncPoint`]s that it waits for.
#![allow(unsafe_code)]

mod commands;
mod device;
mod error;
mod lock;
mod resources;
mod submit;

pub use ash::{self, vk};
pub use commands::{Access, Bindings, Commands, Descriptors, Pass, PassTime, Readback, Receipt, Uniform};
#[cfg(feature = "raster")]
pub use commands::{Draw, RasterPass, RenderTarget};
pub use device::{
    AllocatorKind, Capabilities, Device, DeviceOptions, HostAllocator, HostDevice, Instance, InstanceOptions,
    MemoryBlock, MemoryLocation, MemoryRequest, MemoryUse, Queue, QueueId, QueuePlan, QueueRole, Requirements,
    Sampling, Shader, WarmUp,
};
pub use error::{Error, Result};
pub use resources::{Buffer, HostImage, Image, ImageDesc, ImageState, Region, SparseBinds, SparseImage};
pub use submit::{Recorder, SparseBinder, Stream, SyncPoint, Trace};
