// Written by `cargo shaders`.

/// `collision/tiers/atlases.glsl`
pub mod atlases {
    /// The instance's field is in an atlas.
    pub const INSTANCE_RESIDENT: u32 = 1;
    /// The instance is one cell of a mesh that was cut up, and is valid only between its outermost voxel centres.
    pub const INSTANCE_CELL: u32 = 2;
    /// The instance's source has no triangles.
    pub const INSTANCE_FIELD_ONLY: u32 = 4;
    /// The instance has moved, so the bricks near it get `BRICK_MOVED`.
    pub const INSTANCE_MOVED: u32 = 8;
    plain_struct! { Instance, 128 bytes, pub low: glam::Vec3, pub flags: u32, pub high: glam::Vec3, pub tier: u32, pub voxel_from_scene: [glam::Vec4; 3], pub first_texel: glam::Vec3, pub value_scale: f32, pub texel_size: glam::Vec3, pub voxel_size: f32, pub padding: glam::Vec3, pub slack: f32 }
    resources! { { pub instances: &'a pluvia_gpu::Buffer<crate::collision::tiers::atlases::Instance>, pub atlas16: &'a pluvia_gpu::Image, pub atlas32: &'a pluvia_gpu::Image, pub atlas64: &'a pluvia_gpu::Image, pub atlas128: &'a pluvia_gpu::Image, pub atlas256: &'a pluvia_gpu::Image }, |self, set| { set.buffer(21, pluvia_gpu::Access::Read, self.instances); set.sampled_image(22, self.atlas16); set.sampled_image(23, self.atlas32); set.sampled_image(24, self.atlas64); set.sampled_image(25, self.atlas128); set.sampled_image(26, self.atlas256); } }
}

/// `collision/tiers/bake.comp`
pub mod bake {
    plain_struct! { BoxNode, 32 bytes, pub low: glam::Vec3, pub skip: u32, pub high: glam::Vec3, pub items: u32 }
    plain_struct! { DipoleNode, 48 bytes, pub centre: glam::Vec3, pub far_squared: f32, pub moment: glam::Vec3, pub skip: u32, pub items: u32, pub _pad36: [u32; 3] }
    plain_struct! { Corners, 48 bytes, pub a: glam::Vec3, pub _pad12: [u32; 1], pub b: glam::Vec3, pub _pad28: [u32; 1], pub c: glam::Vec3, pub _pad44: [u32; 1] }
    /// The low bits of a node's `items`, which hold their number.
    pub const COUNT_BITS: u32 = 3;
    /// Voxels along a workgroup's side. A thread also stores the voxel after its own, to fill a word.
    pub const SIDE: u32 = 4;
    plain_struct! { Constants, 80 bytes, pub mesh_from_voxels: [glam::Vec4; 3], pub resolution: u32, pub first_layer: u32, pub surface_nodes: u32, pub solid_nodes: u32, pub voxel: f32, pub band: f32, pub _pad72: [u32; 2] }
    bindings! {
        "collision/tiers/bake", "collision/tiers/bake.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 STORAGE_BUFFER 1],
        { pub surface: &'a pluvia_gpu::Buffer<crate::collision::tiers::bake::BoxNode>, pub solids: &'a pluvia_gpu::Buffer<crate::collision::tiers::bake::BoxNode>, pub dipoles: &'a pluvia_gpu::Buffer<crate::collision::tiers::bake::DipoleNode>, pub triangles: &'a pluvia_gpu::Buffer<crate::collision::tiers::bake::Corners>, pub halves: &'a pluvia_gpu::Buffer<u32> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.surface); set.buffer(1, pluvia_gpu::Access::Read, self.solids); set.buffer(2, pluvia_gpu::Access::Read, self.dipoles); set.buffer(3, pluvia_gpu::Access::Read, self.triangles); set.buffer(4, pluvia_gpu::Access::Write, self.halves); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&bake::SHADER];
