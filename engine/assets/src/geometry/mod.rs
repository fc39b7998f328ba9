//! Boxes, triangles, meshes and their BVHs, with the ray, distance and inside queries on them.

mod aabb;
mod bvh;
mod deforming;
mod mesh;
mod solids;
mod stand_in;
mod stretched;
mod triangle;
mod wide_bvh;
mod winding;

pub use aabb::{Aabb, union_of_boxes};
pub use bvh::{Bvh, BvhNode};
pub use deforming::{DeformingMesh, Influences};
pub use mesh::{Hit, Mesh};
pub(crate) use mesh::{TriangleSoup, validate_triangles};
pub(crate) use solids::Solids;
pub(crate) use stretched::Stretched;
pub(crate) use triangle::Triangle;
pub use wide_bvh::WideBvhNode;
pub use winding::DipoleNode;
pub(crate) use winding::{Solid, WINDING_ERROR};
