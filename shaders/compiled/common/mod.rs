// Written by `cargo shaders`.

/// `common/work.glsl`
pub mod work {
    /// Threads in a workgroup that takes one item each.
    pub const WORK_GROUP: u32 = 64;
    /// Every device can dispatch this many workgroups along one axis.
    pub const MOST_GROUPS: u32 = 65535;
    plain_struct! { Work, 16 bytes, pub groups: glam::UVec3, pub count: u32 }
}
