// Written by `cargo shaders`.

/// `render/lighting/daylight.glsl`
pub mod daylight {
    plain_struct! { Daylight, 96 bytes, pub sun_direction: glam::Vec3, pub unit: f32, pub sun: glam::Vec3, pub exposure: f32, pub sky: glam::Vec3, pub lamp_count: u32, pub ground: glam::Vec3, pub shadows_layered: u32, pub eye: glam::Vec3, pub lamp_unit: f32, pub sun_shadows: glam::UVec2, pub _pad88: [u32; 2] }
}

/// `render/lighting/lights.glsl`
pub mod lights {
    /// Light culling bins along each axis. A bin is a slab, with a bit for each lamp that overlaps it. A point is lit by
    /// the lamps that are in all three of its bins.
    pub const LAMP_BINS: u32 = 64;
    /// Half of the bins lie within this many metres of the camera. The rest grow wider, out to infinity.
    pub const LAMP_BIN_SCALE: f32 = 24.0;
    plain_struct! { LocalLight, 64 bytes, pub position: glam::Vec3, pub range: f32, pub intensity: glam::Vec3, pub radius: f32, pub cone: glam::Vec4, pub shadows: glam::UVec2, pub spares_volumes: u32, pub first_faces: u32 }
    plain_struct! { ShadowTile, 96 bytes, pub clip_from_scene: glam::Mat4, pub area: glam::Vec4, pub layer: f32, pub towards_light: f32, pub bias: f32, pub _pad92: [u32; 1] }
    resources! { { pub daylight: &'a pluvia_gpu::Buffer<crate::render::lighting::daylight::Daylight>, pub local_lights: &'a pluvia_gpu::Buffer<crate::render::lighting::lights::LocalLight>, pub lamp_bins: &'a pluvia_gpu::Buffer<u32>, pub shadow_tiles: &'a pluvia_gpu::Buffer<crate::render::lighting::lights::ShadowTile>, pub shadow_atlas: &'a pluvia_gpu::Image, pub shadow_layers: &'a pluvia_gpu::Image }, |self, set| { set.buffer(90, pluvia_gpu::Access::Read, self.daylight); set.buffer(91, pluvia_gpu::Access::Read, self.local_lights); set.buffer(92, pluvia_gpu::Access::Read, self.lamp_bins); set.buffer(93, pluvia_gpu::Access::Read, self.shadow_tiles); set.sampled_image(94, self.shadow_atlas); set.sampled_image(95, self.shadow_layers); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[];
