//! Geometry for Pluvia, with no Vulkan in it.
//!
//! A [`Scene`] holds models as authored. A [`Mesh`] is one model's triangles, cleaned and indexed for collision, and a
//! [`Field`] is the distance to them. [`volume`] has smoke and fire. Lengths are metres and Y is up.
//!
//! ```
//! use std::sync::Arc;
//!
//! use glam::Vec3;
//! use pluvia_assets::{Field, Mesh};
//!
//! let corners = [Vec3::new(-2.0, 0.0, -2.0), Vec3::new(0.0, 0.0, 2.0), Vec3::new(2.0, 0.0, -2.0)];
//! let roof = Arc::new(Mesh::new(&corners, &[[0, 1, 2]])?);
//! let field = Field::bake(roof, 32)?;
//! assert!((field.sample(Vec3::Y * 0.3) - 0.3).abs() < 0.002);
//! # Ok::<(), pluvia_assets::Error>(())
//! ```
//!
//! The `import` feature adds `Scene::load`, which reads glTF, OBJ and [scene files](SceneFile).
//!
//! Later releases keep to what these pages show. What is `#[doc(hidden)]`, such as the module `internal`, is there for
//! Pluvia's other crates and may change in any release.

#![forbid(unsafe_code)]

mod aabb;
mod animation;
mod atomic;
mod backdrop;
mod bake;
mod bvh;
mod cache;
mod cover_file;
mod deform;
mod error;
mod field;
mod field_file;
mod files;
mod ground;
#[cfg(feature = "import")]
mod import;
mod layout;
mod light;
mod limits;
mod marking;
mod marks;
mod material;
mod mesh;
mod names;
mod outline;
mod paths;
mod plan;
mod proxy;
mod scene;
mod scene_file;
mod solids;
mod stretched;
mod table;
mod terrain;
mod tree;
mod triangle;
pub mod volume;
mod wide_tree;
mod winding;

pub use aabb::Aabb;
pub use animation::{Clip, Interpolation, Property, Track};
pub use error::{Error, Result};
pub use field::{Field, TIERS};
pub use light::{Light, LightShape};
pub use marks::{Marks, Passage, Role};
pub use material::{Material, Sampler, Texture, TextureSlot, Wrap};
pub use mesh::{Hit, Mesh};
pub use plan::SourcePlan;
pub use scene::{Model, Node, Primitive, Scene, Surface};
pub use scene_file::SceneFile;
pub use tree::{Branch, Skin, Transform};

/// What Pluvia's own crates share. None of it is promised to hosts: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::aabb::box_round;
    pub use crate::atomic::{DraftFile, DraftFolder, abandon_drafts, write_atomically};
    pub use crate::backdrop::BACKDROP_NOTICE;
    pub use crate::bake::BakeJob;
    pub use crate::bvh::{Bvh, BvhNode};
    pub use crate::cache::{CacheEntry, FieldCache};
    pub use crate::cover_file::CoverFile;
    pub use crate::error::unknown_version;
    pub use crate::files::destination;
    pub use crate::layout::{Layout, REACH};
    pub use crate::limits::NESTING;
    pub use crate::names::folded;
    pub use crate::outline::SourceOutline;
    pub use crate::paths::NodePaths;
    pub use crate::plan::Fields;
    pub use crate::table::Table;
    #[cfg(feature = "import")]
    pub use crate::volume::convert::{Conversion, ConversionOptions, ConversionReport};
    pub use crate::volume::frame::{BRICK_SIDE, Brick};
    pub use crate::volume::stream::Stream;
    pub use crate::wide_tree::WideNode;
    pub use crate::winding::DipoleNode;
}
