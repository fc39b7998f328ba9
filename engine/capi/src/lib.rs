//! Pluvia's C interface. cbindgen makes `include/pluvia.h` from this crate, and the header's first comment holds the
//! rules that every function relies on.
//!
//! A struct may grow only at its end, by fields that lie past its old size and whose zero means the old behaviour.
//! Where one would lie in the old padding, a field named `_padding` goes first.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "nearly every line reads a pointer that the host vouches for")]
#![allow(clippy::missing_safety_doc, reason = "all functions share the contract at the top of the header")]
#![allow(clippy::enum_variant_names, reason = "C has no scopes")]

mod air;
mod allocator;
mod boundary;
mod camera;
mod collision;
mod cover;
mod deforming;
mod device;
mod frame;
mod handles;
mod image;
mod impacts;
mod light;
mod log;
mod meshes;
mod pointers;
mod profiling;
mod reports;
mod running_water;
mod saving;
mod scenes;
mod settings;
mod snow;
mod sources;
mod submitter;
mod target;
mod vertex_data;
mod volumes;
/// cbindgen:ignore
mod vulkan;
mod warm_up;
mod weather;
mod wet;
mod wind;
mod world;
