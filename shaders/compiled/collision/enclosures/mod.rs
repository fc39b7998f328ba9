// Written by `cargo shaders`.

/// `collision/enclosures/dry.glsl`
pub mod dry {
    /// A basin's triangles are grown by this many metres when tested, so that they reach just through its walls.
    pub const BASIN_MARGIN: f32 = 0.006;
    resources! { { pub enclosures: &'a pluvia_gpu::Buffer<glam::UVec4> }, |self, set| { set.buffer(49, pluvia_gpu::Access::Read, self.enclosures); } }
}

/// `collision/enclosures/hull.comp`
pub mod hull {
    plain_struct! { NewHull, 128 bytes, pub scene_from_texels: [glam::Vec4; 3], pub texels_from_scene: [glam::Vec4; 3], pub size: glam::UVec4, pub members: glam::UVec2, pub _pad120: [u32; 2] }
    bindings! {
        "collision/enclosures/hull", "collision/enclosures/hull.comp.spv", [64, 1, 1], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1],
        { pub hulls: &'a pluvia_gpu::Buffer<crate::collision::enclosures::hull::NewHull>, pub members: &'a pluvia_gpu::Buffer<u32>, pub enclosures: &'a pluvia_gpu::Buffer<glam::UVec4>, pub bvh: crate::collision::sources::bvh::Resources<'a>, pub geometry: crate::collision::sources::geometry::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.hulls); set.buffer(1, pluvia_gpu::Access::Read, self.members); set.buffer(2, pluvia_gpu::Access::Write, self.enclosures); self.bvh.describe(set); self.geometry.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&hull::SHADER];
