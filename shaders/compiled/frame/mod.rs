// Written by `cargo shaders`.

/// `frame/copy.comp`
pub mod copy {
    plain_struct! { Constants, 8 bytes, pub first: u32, pub count: u32 }
    bindings! {
        "frame/copy", "frame/copy.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1],
        { pub source: &'a pluvia_gpu::Buffer<glam::UVec4>, pub copy: &'a pluvia_gpu::Buffer<glam::UVec4> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.source); set.buffer(1, pluvia_gpu::Access::Write, self.copy); }
    }
}

/// `frame/lens.glsl`
pub mod lens {
    plain_struct! { Lens, 96 bytes, pub view_from_scene: [glam::Vec4; 3], pub distance_from_depth: glam::Vec4, pub focal: glam::Vec2, pub centre: glam::Vec2, pub size: glam::Vec2, pub perspective: f32, pub near: f32 }
}

/// `frame/work.glsl`
pub mod work {
    /// Threads in a workgroup that takes one item each.
    pub const WORK_GROUP: u32 = 128;
    /// Long dispatches fold into rows of this many workgroups, since a device may allow only 65,535 along an axis.
    pub const GROUPS_IN_ROW: u32 = 32768;
    plain_struct! { Work, 16 bytes, pub groups: glam::UVec3, pub count: u32 }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&copy::SHADER];
