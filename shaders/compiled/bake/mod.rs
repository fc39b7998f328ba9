// Written by `cargo shaders`.

/// `bake/voxels.comp`
pub mod voxels {
    plain_struct! { BoxNode, 32 bytes, pub low: glam::Vec3, pub skip: u32, pub high: glam::Vec3, pub items: u32 }
    plain_struct! { DipoleNode, 48 bytes, pub centre: glam::Vec3, pub far_squared: f32, pub moment: glam::Vec3, pub skip: u32, pub items: u32, pub _pad36: [u32; 3] }
    plain_struct! { Corners, 48 bytes, pub a: glam::Vec3, pub _pad12: [u32; 1], pub b: glam::Vec3, pub _pad28: [u32; 1], pub c: glam::Vec3, pub _pad44: [u32; 1] }
    /// The low bits of a node's `items`.
    pub const COUNT_BITS: u32 = 3;
    /// Voxels along a workgroup's side. A thread also stores the voxel after its own, to fill a word.
    pub const SIDE: u32 = 4;
    plain_struct! { Constants, 80 bytes, pub mesh_from_voxels: [glam::Vec4; 3], pub resolution: u32, pub first_layer: u32, pub surface_nodes: u32, pub solid_nodes: u32, pub voxel: f32, pub band: f32, pub _pad72: [u32; 2] }
    bindings! {
        "bake/voxels", "bake/voxels.comp.spv", [64, 1, 1], Constants,
        { pub surface: &'a pluvia_gpu::Buffer<crate::bake::voxels::BoxNode>, pub solids: &'a pluvia_gpu::Buffer<crate::bake::voxels::BoxNode>, pub dipoles: &'a pluvia_gpu::Buffer<crate::bake::voxels::DipoleNode>, pub triangles: &'a pluvia_gpu::Buffer<crate::bake::voxels::Corners>, pub halves: &'a pluvia_gpu::Buffer<u32> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.surface); set.buffer(1, pluvia_gpu::Access::Read, self.solids); set.buffer(2, pluvia_gpu::Access::Read, self.dipoles); set.buffer(3, pluvia_gpu::Access::Read, self.triangles); set.buffer(4, pluvia_gpu::Access::Write, self.halves); }
    }
}
