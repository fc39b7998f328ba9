//! Pluvia's assets, with no Vulkan in them: importing scenes, baking signed distance fields, and the file formats.
//!
//! A [`Scene`] holds models as authored. A [`Mesh`] is one model's triangles, cleaned and indexed for collision, and a
//! [`Field`] is their signed distance field. [`volume`] has smoke and fire. Lengths are metres and Y is up.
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
//!
//! Each folder of the source imports only those below it, and `error`, `limits` and `names`:
//!
//! | Folder | What it holds |
//! |---|---|
//! | `import` | The glTF and OBJ importers, and image decoding |
//! | `sources` | Turns a scene's nodes into *sources*: the meshes that rain collides with |
//! | `scene` | Models, materials, the node tree, animation, marks and the scene file |
//! | `volume` | Voxel sequences: `.pvol` files, streaming, and conversion from OpenVDB |
//! | `field` | Signed distance fields: layout, baking, KTX2 files and the cache |
//! | `geometry` | Boxes, triangles, BVHs, meshes and winding numbers |
//! | `io` | Finding files, atomic writes, the TOML reader, baked covers and saved states |

#![forbid(unsafe_code)]

mod error;
mod field;
mod geometry;
#[cfg(feature = "import")]
mod import;
mod io;
mod limits;
mod names;
mod scene;
mod sources;
pub mod volume;

pub use error::{Error, Result, unknown_version};
pub use field::{BakeJob, CacheEntry, Field, FieldCache, Layout, REACH, TIERS};
pub use geometry::{Aabb, Bvh, BvhNode, DeformingMesh, DipoleNode, Hit, Influences, Mesh, WideBvhNode, union_of_boxes};
pub use io::files::{destination, has_extension};
pub use io::{CoverFile, DraftFile, DraftFolder, StateFile, Table, abandon_drafts, toml_value, write_atomically};
pub use names::{folded, normal_key};
pub use scene::{
    BACKDROP_NOTICE, Branch, Clip, Drainage, Interpolation, Light, LightShape, Marks, Material, Model, Node, NodePaths,
    Passage, Primitive, Property, Role, Sampler, Scene, SceneFile, Skin, Surface, Texture, TextureSlot, Track,
    Transform, UNUSED_MARK_NOTICE, Wrap,
};
pub use sources::{Fields, MeshPose, SourceOutline, SourcePlan};
#[cfg(feature = "import")]
pub use volume::convert::{Conversion, ConversionOptions, ConversionReport};
pub use volume::frame::Brick;
pub use volume::stream::Stream;
pub use volume::voxels::BRICK_SIDE;
