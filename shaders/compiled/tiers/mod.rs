// Written by `cargo shaders`.

/// `tiers/atlases.glsl`
pub mod atlases {
    /// The instance's field is in an atlas.
    pub const INSTANCE_RESIDENT: u32 = 1;
    /// The instance is one cell of a cut mesh, and answers only between its outermost voxel centres.
    pub const INSTANCE_CELL: u32 = 2;
    /// The instance's source has no triangles.
    pub const INSTANCE_FIELD_ONLY: u32 = 4;
    /// The instance has moved, so the bricks that it is near remember that.
    pub const INSTANCE_RESTLESS: u32 = 8;
    plain_struct! { Instance, 128 bytes, pub low: glam::Vec3, pub flags: u32, pub high: glam::Vec3, pub tier: u32, pub voxel_from_scene: [glam::Vec4; 3], pub first_texel: glam::Vec3, pub value_scale: f32, pub texel_size: glam::Vec3, pub voxel_size: f32, pub padding: glam::Vec3, pub slack: f32 }
    resources! { { pub instances: &'a pluvia_gpu::Buffer<crate::tiers::atlases::Instance>, pub atlas16: &'a pluvia_gpu::Image, pub atlas32: &'a pluvia_gpu::Image, pub atlas64: &'a pluvia_gpu::Image, pub atlas128: &'a pluvia_gpu::Image, pub atlas256: &'a pluvia_gpu::Image }, |self, set| { set.buffer(21, pluvia_gpu::Access::Read, self.instances); set.sampled_image(22, self.atlas16); set.sampled_image(23, self.atlas32); set.sampled_image(24, self.atlas64); set.sampled_image(25, self.atlas128); set.sampled_image(26, self.atlas256); } }
}
