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
//! Hosts reach the part that is promised to them through `pluvia::assets`. The rest may change in any release.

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

pub use aabb::{Aabb, box_round};
pub use animation::{Clip, Interpolation, Property, Track};
pub use atomic::{DraftFile, DraftFolder, abandon_drafts, write_atomically};
pub use backdrop::BACKDROP_NOTICE;
pub use bake::BakeJob;
pub use bvh::{Bvh, BvhNode};
pub use cache::{CacheEntry, FieldCache};
pub use cover_file::CoverFile;
pub use error::{Error, Result, unknown_version};
pub use field::{Field, TIERS};
pub use files::destination;
pub use layout::{Layout, REACH};
pub use light::{Light, LightShape};
pub use limits::NESTING;
pub use marks::{Marks, Passage, Role};
pub use material::{Material, Sampler, Texture, TextureSlot, Wrap};
pub use mesh::{Hit, Mesh};
pub use names::folded;
pub use outline::SourceOutline;
pub use paths::NodePaths;
pub use plan::{Fields, SourcePlan};
pub use scene::{Model, Node, Primitive, Scene, Surface};
pub use scene_file::SceneFile;
pub use table::Table;
pub use tree::{Branch, Skin, Transform};
#[cfg(feature = "import")]
pub use volume::convert::{Conversion, ConversionOptions, ConversionReport};
pub use volume::frame::{BRICK_SIDE, Brick};
pub use volume::stream::Stream;
pub use wide_tree::WideNode;
pub use winding::DipoleNode;
