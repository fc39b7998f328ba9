// Written by `cargo shaders`.

/// `collision/aquarium/bin.comp`
pub mod bin {
    plain_struct! { Constants, 72 bytes, pub grid: crate::collision::aquarium::grid::Grid, pub eye: glam::Vec2, pub apex: glam::Vec2, pub facing: glam::Vec2, pub half_angle: f32, pub always_kept: f32, pub ground_culling: u32, pub instance_count: u32 }
    bindings! {
        "collision/aquarium/bin", "collision/aquarium/bin.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 STORAGE_BUFFER 1, 21 STORAGE_BUFFER 1, 22 COMBINED_IMAGE_SAMPLER 1, 23 COMBINED_IMAGE_SAMPLER 1, 24 COMBINED_IMAGE_SAMPLER 1, 25 COMBINED_IMAGE_SAMPLER 1, 26 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1],
        { pub bricks: &'a pluvia_gpu::Buffer<u32>, pub lists: &'a pluvia_gpu::Buffer<crate::collision::aquarium::lists::BrickList>, pub counts: &'a pluvia_gpu::Buffer<crate::collision::aquarium::lists::BrickCounts>, pub block_lists: &'a pluvia_gpu::Buffer<crate::collision::aquarium::lists::BlockList>, pub marks: crate::collision::aquarium::marks::Resources<'a>, pub heights: crate::collision::masks::heights::Resources<'a>, pub atlases: crate::collision::tiers::atlases::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.bricks); set.buffer(2, pluvia_gpu::Access::Write, self.lists); set.buffer(3, pluvia_gpu::Access::Write, self.counts); set.buffer(4, pluvia_gpu::Access::Write, self.block_lists); self.marks.describe(set); self.heights.describe(set); self.atlases.describe(set); }
    }
}

/// `collision/aquarium/composite.comp`
pub mod composite {
    plain_struct! { Constants, 36 bytes, pub grid: crate::collision::aquarium::grid::Grid, pub instance_count: u32 }
    bindings! {
        "collision/aquarium/composite", "collision/aquarium/composite.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_IMAGE 1, 3 STORAGE_BUFFER 1, 21 STORAGE_BUFFER 1, 22 COMBINED_IMAGE_SAMPLER 1, 23 COMBINED_IMAGE_SAMPLER 1, 24 COMBINED_IMAGE_SAMPLER 1, 25 COMBINED_IMAGE_SAMPLER 1, 26 COMBINED_IMAGE_SAMPLER 1],
        { pub lists: &'a pluvia_gpu::Buffer<crate::collision::aquarium::lists::BrickList>, pub counts: &'a pluvia_gpu::Buffer<crate::collision::aquarium::lists::BrickCounts>, pub field: &'a pluvia_gpu::Image, pub block_lists: &'a pluvia_gpu::Buffer<crate::collision::aquarium::lists::BlockList>, pub atlases: crate::collision::tiers::atlases::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.lists); set.buffer(1, pluvia_gpu::Access::Read, self.counts); set.storage_image(2, pluvia_gpu::Access::Write, self.field); set.buffer(3, pluvia_gpu::Access::Read, self.block_lists); self.atlases.describe(set); }
    }
}

/// `collision/aquarium/field.glsl`
pub mod field {
    resources! { { pub grid: &'a pluvia_gpu::Uniform<'a, crate::collision::aquarium::grid::Grid>, pub bricks: &'a pluvia_gpu::Buffer<u32>, pub field: &'a pluvia_gpu::Image }, |self, set| { set.uniform(27, self.grid); set.buffer(28, pluvia_gpu::Access::Read, self.bricks); set.sampled_image(29, self.field); } }
}

/// `collision/aquarium/grid.glsl`
pub mod grid {
    /// Voxels along a brick's side.
    pub const BRICK: u32 = 8;
    /// Distances are clamped at this many voxels.
    pub const CLAMP_VOXELS: f32 = 4.0;
    /// The brick was skipped by culling, and holds nothing.
    pub const BRICK_CULLED: u32 = 0;
    /// No surface is within the clamp distance of the brick. Its voxels are not written.
    pub const BRICK_EMPTY: u32 = 1;
    /// The brick's voxels are up to date.
    pub const BRICK_READY: u32 = 2;
    /// A source near the brick has no field in an atlas.
    pub const BRICK_NO_FIELD: u32 = 3;
    /// The bits of a brick's word that hold one of the states above. The word's upper half is a half float, the slack: the
    /// most by which the brick's voxels may overstate a distance.
    pub const BRICK_STATE: u32 = 3;
    /// A source with no triangles is near the brick.
    pub const BRICK_FIELD_ONLY: u32 = 4;
    /// An instance that has moved is near the brick.
    pub const BRICK_MOVED: u32 = 8;
    plain_struct! { Grid, 32 bytes, pub low: glam::Vec3, pub voxel: f32, pub wrap: glam::UVec3, pub bricks: u32 }
}

/// `collision/aquarium/lists.glsl`
pub mod lists {
    /// A brick with more instances than this is crowded, and falls back on its block's list.
    pub const LIST_LENGTH: u32 = 32;
    /// Bricks along a block's side.
    pub const BLOCK: u32 = 4;
    /// A block with more instances than this falls back on testing every instance.
    pub const MOST_CANDIDATES: u32 = 1024;
    plain_struct! { BlockList, 2052 bytes, pub count: u32, pub pairs: [u32; 512] }
    plain_struct! { BrickList, 72 bytes, pub brick: u32, pub count: u32, pub pairs: [u32; 16] }
    plain_struct! { BrickCounts, 32 bytes, pub groups: glam::UVec3, pub rebuilt: u32, pub found_empty: u32, pub without_field: u32, pub camera_culled: u32, pub ground_culled: u32 }
}

/// `collision/aquarium/marks.glsl`
pub mod marks {
    resources! { { pub marked_rows: &'a pluvia_gpu::Buffer<glam::UVec2> }, |self, set| { set.buffer(1, pluvia_gpu::Access::Read, self.marked_rows); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&bin::SHADER, &composite::SHADER];
