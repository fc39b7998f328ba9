// Written by `cargo shaders`.

/// `collision/sources/bvh.glsl`
pub mod bvh {
    /// Cells along each side of the map of moving sources.
    pub const MOTION_CELLS: u32 = 64;
    /// The root of an empty BVH.
    pub const NO_ROOT: u32 = 0xffffffff;
    /// The greatest depth of any BVH.
    pub const MOST_LEVELS: u32 = 12;
    plain_struct! { Scene, 576 bytes, pub motion: [glam::UVec4; 32], pub roots: glam::UVec3, pub still_leaves: u32, pub motion_corner: glam::Vec2, pub motion_cells_per_metre: glam::Vec2, pub motion_bottom: f32, pub motion_top: f32, pub top: f32, pub water_top: f32, pub rotation_margin: f32, pub any_deformed: u32, pub _pad568: [u32; 2] }
    resources! { { pub mesh_nodes: &'a pluvia_gpu::Buffer<crate::collision::sources::nodes::Node>, pub source_nodes: &'a pluvia_gpu::Buffer<crate::collision::sources::nodes::Node>, pub source_leaves: &'a pluvia_gpu::Buffer<u32>, pub scene: &'a pluvia_gpu::Buffer<crate::collision::sources::bvh::Scene> }, |self, set| { set.buffer(18, pluvia_gpu::Access::Read, self.mesh_nodes); set.buffer(19, pluvia_gpu::Access::Read, self.source_nodes); set.buffer(40, pluvia_gpu::Access::Read, self.source_leaves); set.buffer(20, pluvia_gpu::Access::Read, self.scene); } }
}

/// `collision/sources/geometry.glsl`
pub mod geometry {
    /// The source is water.
    pub const SOURCE_WATER: u32 = 1;
    /// The source moved during this step.
    pub const SOURCE_MOVED: u32 = 2;
    /// The source is in the BVH of resting or of moving sources, so any leaf of the static BVH that names it is stale.
    pub const SOURCE_LOOSE: u32 = 4;
    /// The source has moved recently, so the far roof mask and the far cover windows leave it out.
    pub const SOURCE_MOVING: u32 = 8;
    /// The source never gets wet.
    pub const SOURCE_STAYS_DRY: u32 = 16;
    /// The source is a cover volume: drops vanish on it with no splash.
    pub const SOURCE_COVER_VOLUME: u32 = 32;
    /// The source keeps no water out; or if it is water, nothing keeps it out.
    pub const SOURCE_FLOODS: u32 = 64;
    /// The source is solid, and was added or teleported in the latest step in which any source changed.
    pub const SOURCE_ARRIVED: u32 = 128;
    /// The source's vertices moved during this step. It has `SOURCE_MOVED` too.
    pub const SOURCE_DEFORMED: u32 = 256;
    /// The source has been given a porosity.
    pub const SOURCE_POROUS: u32 = 512;
    /// The lowest of the four bits that hold it, in fifteenths.
    pub const SOURCE_POROSITY: u32 = 1024;
    plain_struct! { Source, 208 bytes, pub scene_from_mesh: [glam::Vec4; 3], pub mesh_from_scene: [glam::Vec4; 3], pub end_from_start: [glam::Vec4; 3], pub margin: glam::Vec3, pub flags: u32, pub low: glam::Vec3, pub first_node: u32, pub high: glam::Vec3, pub first_triangle: u32, pub id: glam::UVec2, pub first_earlier_triangle: u32, pub _pad204: [u32; 1] }
    resources! { { pub triangles: &'a pluvia_gpu::Buffer<crate::collision::sources::nodes::Triangle>, pub sources: &'a pluvia_gpu::Buffer<crate::collision::sources::geometry::Source> }, |self, set| { set.buffer(16, pluvia_gpu::Access::Read, self.triangles); set.buffer(17, pluvia_gpu::Access::Read, self.sources); } }
}

/// `collision/sources/intersect.glsl`
pub mod intersect {
    /// A triangle's skin: it is this many metres thicker and wider than drawn, so that rounding opens no seam in a mesh.
    pub const SKIN: f32 = 0.0005;
    /// The skin grows by this fraction of a triangle's distance from the origin, as rounding does.
    pub const ROUNDING: f32 = 0.000001;
}

/// `collision/sources/nodes.glsl`
pub mod nodes {
    /// A node's children are sources or triangles, and not nodes.
    pub const NODE_HAS_LEAVES: u32 = 256;
    plain_struct! { Node, 80 bytes, pub low: glam::Vec3, pub first: u32, pub size: glam::Vec3, pub children: u32, pub sides: [glam::UVec4; 3] }
    plain_struct! { Triangle, 36 bytes, pub corners: [f32; 9] }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[];
