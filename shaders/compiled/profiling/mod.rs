// Written by `cargo shaders`.

/// `profiling/atomic_streaks.comp`
pub mod atomic_streaks {
    plain_struct! { Constants, 12 bytes, pub streak_size: glam::UVec2, pub count: u32 }
    bindings! {
        "profiling/atomic_streaks", "profiling/atomic_streaks.comp.spv", [128, 1, 1], Constants,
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
        { pub instances: &'a pluvia_gpu::Buffer<crate::profiling::dense_composite::DenseInstance>, pub atlas: &'a pluvia_gpu::Image, pub field: &'a pluvia_gpu::Image },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.instances); set.sampled_image(1, self.atlas); set.storage_image(2, pluvia_gpu::Access::Write, self.field); }
    }
}

/// `profiling/host_shading.comp`
pub mod host_shading {
    plain_struct! { Constants, 16 bytes, pub focal: glam::Vec2, pub near: f32, pub lamps: u32 }
    bindings! {
        "profiling/host_shading", "profiling/host_shading.comp.spv", [8, 8, 1], Constants,
        { pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.colour); }
    }
}

/// `profiling/move_drops.comp`
pub mod move_drops {
    plain_struct! { Constants, 20 bytes, pub terminal: glam::Vec3, pub seconds: f32, pub count: u32 }
    bindings! {
        "profiling/move_drops", "profiling/move_drops.comp.spv", [128, 1, 1], Constants,
        { pub before: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle>, pub after: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.before); set.buffer(1, pluvia_gpu::Access::Write, self.after); }
    }
}
