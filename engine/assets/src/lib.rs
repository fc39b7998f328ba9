//! Geometry for Pluvia, with no Vulkan in it.
//!
//! A [`Scene`] holds models as authored. A [`Mesh`] is one model's triangles, cleaned and indexed for collision.
//! A [`Layout`] decides which cubic cells cover a mesh and bakes each into a distance [`Field`], which a
//! [`FieldCache`] keeps on disk. Lengths are metres and Y is up.
//!
//! ```
//! use std::sync::Arc;
//!
//! use glam::{Mat3, Vec3};
//! use pluvia_assets::{Aabb, Layout, Mesh};
//!
//! let corners = [Vec3::new(-900.0, 0.0, -900.0), Vec3::new(0.0, 0.0, 900.0), Vec3::new(900.0, 0.0, -900.0)];
//! let ground = Arc::new(Mesh::new(&corners, &[[0, 1, 2]])?);
//! let layout = Layout::automatic(ground, Mat3::IDENTITY, 0.1);
//!
//! let eye = Vec3::new(0.0, 0.3, 0.0);
//! let cells = layout.cells(Aabb::new(eye, eye));
//! assert!((layout.bake(cells[0]).sample(eye) - 0.3).abs() < 0.002);
//! # Ok::<(), pluvia_assets::Error>(())
//! ```
//!
//! The `import` feature adds `Scene::load`, which reads glTF, OBJ and [scene files](SceneFile).

#![forbid(unsafe_code)]

mod aabb;
mod animation;
mod atomic;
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
pub mod limits;
mod marks;
mod mesh;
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
mod winding;

pub use aabb::Aabb;
pub use animation::{Clip, Interpolation, Property, Track};
pub use atomic::write_atomically;
pub use bake::BakeJob;
pub use bvh::{Bvh, BvhNode};
pub use cache::{CacheEntry, FieldCache};
pub use cover_file::CoverFile;
pub use error::{Error, Result};
pub use field::{Field, TIERS};
pub use layout::{Layout, REACH};
pub use light::{Light, LightShape};
pub use marks::{Marks, Passage, Role};
pub use mesh::{Hit, Mesh};
pub use paths::NodePaths;
pub use plan::{Fields, SourcePlan};
pub use scene::{Material, Model, Node, Primitive, Scene, Surface, Texture};
pub use scene_file::{MarkRule, PlacedModel, SceneFile};
pub use table::Table;
pub use tree::{Branch, Skin, Transform};
pub use winding::DipoleNode;
