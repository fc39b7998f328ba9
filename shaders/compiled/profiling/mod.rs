// Written by `cargo shaders`.

/// `profiling/atomic_streaks.comp`
pub mod atomic_streaks {
    plain_struct! { Constants, 12 bytes, pub streak_size: glam::UVec2, pub count: u32 }
    bindings! {
        "profiling/atomic_streaks", "profiling/atomic_streaks.comp.spv", [128, 1, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_BUFFER 1],
        { pub depth: &'a pluvia_gpu::Image, pub sums: &'a pluvia_gpu::Buffer<u32> },
        |self, set| { set.sampled_image(0, self.depth); set.buffer(1, pluvia_gpu::Access::Write, self.sums); }
    }
}

/// `profiling/dense_composite.comp`
pub mod dense_composite {
    plain_struct! { DenseInstance, 64 bytes, pub unit_from_scene: [glam::Vec4; 3], pub slot: f32, pub scale: f32, pub _pad56: [u32; 2] }
    plain_struct! { Constants, 24 bytes, pub low: glam::Vec3, pub voxel: f32, pub count: u32, pub slots: f32 }
    bindings! {
        "profiling/dense_composite", "profiling/dense_composite.comp.spv", [8, 8, 4], Constants,
        [0 STORAGE_BUFFER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1],
        { pub instances: &'a pluvia_gpu::Buffer<crate::profiling::dense_composite::DenseInstance>, pub atlas: &'a pluvia_gpu::Image, pub field: &'a pluvia_gpu::Image },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.instances); set.sampled_image(1, self.atlas); set.storage_image(2, pluvia_gpu::Access::Write, self.field); }
    }
}

/// `profiling/depth_map.glsl`
pub mod depth_map {
    /// Texels along each side.
    pub const MAP_SIDE: u32 = 1024;
    /// The height of the map's top. Its bottom is at zero.
    pub const MAP_TOP: u32 = 0xffff;
    plain_struct! { MapTexel, 8 bytes, pub still: u32, pub moving: u32 }
}

/// `profiling/draw_depth_map.comp`
pub mod draw_depth_map {
    /// Threads for each patch.
    pub const PATCH_LANES: u32 = 8;
    /// Long dispatches fold into rows of this many threads.
    pub const ROW_THREADS: u32 = 65536;
    plain_struct! { Patch, 48 bytes, pub a: glam::Vec3, pub source: u32, pub b: glam::Vec3, pub part: u32, pub c: glam::Vec3, pub parts: u32 }
    plain_struct! { Constants, 8 bytes, pub count: u32, pub stamp: u32 }
    bindings! {
        "profiling/draw_depth_map", "profiling/draw_depth_map.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1],
        { pub patches: &'a pluvia_gpu::Buffer<crate::profiling::draw_depth_map::Patch>, pub map_from_mesh: &'a pluvia_gpu::Buffer<glam::Mat4>, pub texels: &'a pluvia_gpu::Buffer<crate::profiling::depth_map::MapTexel> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.patches); set.buffer(1, pluvia_gpu::Access::Read, self.map_from_mesh); set.buffer(2, pluvia_gpu::Access::Write, self.texels); }
    }
}

/// `profiling/host_shading.comp`
pub mod host_shading {
    plain_struct! { Constants, 16 bytes, pub focal: glam::Vec2, pub near: f32, pub lamps: u32 }
    bindings! {
        "profiling/host_shading", "profiling/host_shading.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.colour); }
    }
}

/// `profiling/mapped_drops.comp`
pub mod mapped_drops {
    plain_struct! { Constants, 128 bytes, pub map_from_stage: glam::Mat4, pub step: crate::profiling::rival_pool::RivalStep, pub stamp: u32, pub _pad116: [u32; 3] }
    bindings! {
        "profiling/mapped_drops", "profiling/mapped_drops.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1],
        { pub texels: &'a pluvia_gpu::Buffer<crate::profiling::depth_map::MapTexel>, pub rival_pool: crate::profiling::rival_pool::Resources<'a> },
        |self, set| { set.buffer(3, pluvia_gpu::Access::Read, self.texels); self.rival_pool.describe(set); }
    }
}

/// `profiling/move_drops.comp`
pub mod move_drops {
    plain_struct! { Constants, 20 bytes, pub terminal: glam::Vec3, pub seconds: f32, pub count: u32 }
    bindings! {
        "profiling/move_drops", "profiling/move_drops.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1],
        { pub before: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle>, pub after: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.before); set.buffer(1, pluvia_gpu::Access::Write, self.after); }
    }
}

/// `profiling/rival_pool.glsl`
pub mod rival_pool {
    /// The drop is in the air.
    pub const FALLING: u32 = 0;
    /// The drop has hit something, at its position. The slot spawns another in the next step.
    pub const STOPPED: u32 = 1;
    /// The drop has left the rain box, or was spawned under shelter. The slot spawns another in the next step.
    pub const GONE: u32 = 2;
    plain_struct! { RivalDrop, 32 bytes, pub position: glam::Vec3, pub id: u32, pub velocity: glam::Vec3, pub state: u32 }
    plain_struct! { RivalImpact, 48 bytes, pub position: glam::Vec3, pub age: f32, pub normal: glam::Vec3, pub drop: u32, pub velocity: glam::Vec3, pub _pad44: [u32; 1] }
    plain_struct! { RivalStep, 48 bytes, pub centre: glam::Vec3, pub seconds: f32, pub half_size: glam::Vec3, pub slots: u32, pub wind: glam::Vec2, pub _pad40: [u32; 2] }
    resources! { { pub drops: &'a pluvia_gpu::Buffer<crate::profiling::rival_pool::RivalDrop>, pub impacts: &'a pluvia_gpu::Buffer<crate::profiling::rival_pool::RivalImpact>, pub impact_count: &'a pluvia_gpu::Buffer<u32> }, |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.drops); set.buffer(1, pluvia_gpu::Access::Write, self.impacts); set.buffer(2, pluvia_gpu::Access::Write, self.impact_count); } }
}

/// `profiling/traced_drops.rchit`
pub mod traced_drops_rchit {
    pub const SPIRV: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/compiled/profiling/traced_drops.rchit.spv"));
}

/// `profiling/traced_drops.rgen`
pub mod traced_drops_rgen {
    pub const SPIRV: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/compiled/profiling/traced_drops.rgen.spv"));
}

/// `profiling/traced_drops.rmiss`
pub mod traced_drops_rmiss {
    pub const SPIRV: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/compiled/profiling/traced_drops.rmiss.spv"));
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&atomic_streaks::SHADER, &dense_composite::SHADER, &draw_depth_map::SHADER, &host_shading::SHADER, &mapped_drops::SHADER, &move_drops::SHADER];
