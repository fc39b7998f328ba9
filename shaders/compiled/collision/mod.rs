// Written by `cargo shaders`.

/// `collision/for_hosts.glsl`
pub mod for_hosts {
    /// Equals `pluvia_collision.version` when this include matches the library.
    pub const PLUVIA_COLLIDE_VERSION: u32 = 1;
    /// The number of storage buffers that are bound first.
    pub const PLUVIA_COLLIDE_BUFFERS: u32 = 11;
    /// The number of combined image samplers that are bound after them.
    pub const PLUVIA_COLLIDE_IMAGES: u32 = 2;
    plain_struct! { PluviaCollision, 112 bytes, pub scene_from_world: [glam::Vec4; 3], pub world_from_scene: [glam::Vec4; 3], pub version: u32, pub _pad100: [u32; 3] }
    resources! { { pub pluvia_collision: &'a pluvia_gpu::Buffer<crate::collision::for_hosts::PluviaCollision> }, |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.pluvia_collision); } }
}

/// `collision/probe.comp`
pub mod probe {
    plain_struct! { Answer, 32 bytes, pub heights: glam::Vec4, pub distance: f32, pub known: u32, pub _pad24: [u32; 2] }
    plain_struct! { Constants, 4 bytes, pub count: u32 }
    bindings! {
        "collision/probe", "collision/probe.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub points: &'a pluvia_gpu::Buffer<glam::Vec4>, pub answers: &'a pluvia_gpu::Buffer<crate::collision::probe::Answer>, pub scene: crate::collision::scene::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.points); set.buffer(1, pluvia_gpu::Access::Write, self.answers); self.scene.describe(set); }
    }
}

/// `collision/scene.glsl`
pub mod scene {
    resources! { { pub field: crate::collision::aquarium::field::Resources<'a>, pub heights: crate::collision::masks::heights::Resources<'a>, pub trace: crate::collision::trace::Resources<'a> }, |self, set| { self.field.describe(set); self.heights.describe(set); self.trace.describe(set); } }
}

/// `collision/trace.glsl`
pub mod trace {
    resources! { { pub dry: crate::collision::enclosures::dry::Resources<'a>, pub wave_heights: crate::collision::wave_heights::Resources<'a>, pub bvh: crate::collision::sources::bvh::Resources<'a>, pub geometry: crate::collision::sources::geometry::Resources<'a> }, |self, set| { self.dry.describe(set); self.wave_heights.describe(set); self.bvh.describe(set); self.geometry.describe(set); } }
}

/// `collision/wave_heights.glsl`
pub mod wave_heights {
    plain_struct! { WaveWindow, 16 bytes, pub corner: glam::Vec2, pub per_metre: f32, pub texel: f32 }
    resources! { { pub wave_window: &'a pluvia_gpu::Buffer<crate::collision::wave_heights::WaveWindow>, pub wave_map: &'a pluvia_gpu::Image }, |self, set| { set.buffer(47, pluvia_gpu::Access::Read, self.wave_window); set.sampled_image(48, self.wave_map); } }
}

/// `collision/wave_map.glsl`
pub mod wave_map {
    /// Texels along the map's side.
    pub const WAVE_TEXELS: u32 = 512;
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&probe::SHADER];
