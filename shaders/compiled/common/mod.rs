// Written by `cargo shaders`.

/// `common/daylight.glsl`
pub mod daylight {
    plain_struct! { Daylight, 96 bytes, pub sun_direction: glam::Vec3, pub unit: f32, pub sun: glam::Vec3, pub exposure: f32, pub sky: glam::Vec3, pub lamp_count: u32, pub ground: glam::Vec3, pub shadows_layered: u32, pub eye: glam::Vec3, pub lamp_unit: f32, pub sun_shadows: glam::UVec2, pub _pad88: [u32; 2] }
}

/// `common/lens.glsl`
pub mod lens {
    plain_struct! { Lens, 96 bytes, pub view_from_scene: [glam::Vec4; 3], pub distance_from_depth: glam::Vec4, pub focal: glam::Vec2, pub centre: glam::Vec2, pub size: glam::Vec2, pub perspective: f32, pub near: f32 }
}

/// `common/lights.glsl`
pub mod lights {
    /// Bins along each axis. A bin has a bit for each lamp that reaches into it, and a point is lit by those in all three of its bins.
    pub const LAMP_BINS: u32 = 64;
    /// Half of the bins lie within this many metres of the camera, and the others widen without end.
    pub const LAMP_BIN_SCALE: f32 = 24.0;
    plain_struct! { LocalLight, 64 bytes, pub position: glam::Vec3, pub range: f32, pub intensity: glam::Vec3, pub radius: f32, pub cone: glam::Vec4, pub shadows: glam::UVec2, pub spares_volumes: u32, pub _pad60: [u32; 1] }
    plain_struct! { ShadowTile, 96 bytes, pub clip_from_scene: glam::Mat4, pub area: glam::Vec4, pub layer: f32, pub towards_light: f32, pub bias: f32, pub _pad92: [u32; 1] }
    resources! { { pub daylight: &'a pluvia_gpu::Buffer<crate::common::daylight::Daylight>, pub local_lights: &'a pluvia_gpu::Buffer<crate::common::lights::LocalLight>, pub lamp_bins: &'a pluvia_gpu::Buffer<u32>, pub shadow_tiles: &'a pluvia_gpu::Buffer<crate::common::lights::ShadowTile>, pub shadow_atlas: &'a pluvia_gpu::Image, pub shadow_layers: &'a pluvia_gpu::Image }, |self, set| { set.buffer(90, pluvia_gpu::Access::Read, self.daylight); set.buffer(91, pluvia_gpu::Access::Read, self.local_lights); set.buffer(92, pluvia_gpu::Access::Read, self.lamp_bins); set.buffer(93, pluvia_gpu::Access::Read, self.shadow_tiles); set.sampled_image(94, self.shadow_atlas); set.sampled_image(95, self.shadow_layers); } }
}

/// `common/work.glsl`
pub mod work {
    /// Threads in a workgroup that takes one item each.
    pub const WORK_GROUP: u32 = 128;
    /// Long dispatches fold into rows of this many workgroups, since an axis may end at 65,535.
    pub const GROUPS_IN_ROW: u32 = 32768;
    plain_struct! { Work, 16 bytes, pub groups: glam::UVec3, pub count: u32 }
}
