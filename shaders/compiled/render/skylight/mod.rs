// Written by `cargo shaders`.

/// `render/skylight/dome.comp`
pub mod dome {
    bindings! {
        "render/skylight/dome", "render/skylight/dome.comp.spv", [8, 8, 1], (),
        { pub dome: &'a pluvia_gpu::Image, pub shape: crate::render::clouds::shape::Resources<'a>, pub glow: crate::render::sky::glow::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.dome); self.shape.describe(set); self.glow.describe(set); self.sky.describe(set); }
    }
}

/// `render/skylight/gather.comp`
pub mod gather {
    plain_struct! { Constants, 12 bytes, pub ground_albedo: glam::Vec3 }
    bindings! {
        "render/skylight/gather", "render/skylight/gather.comp.spv", [256, 1, 1], Constants,
        { pub gathered: &'a pluvia_gpu::Buffer<crate::include::sky::PluviaSkylight>, pub daylight: &'a pluvia_gpu::Buffer<crate::render::lighting::daylight::Daylight>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.gathered); set.buffer(1, pluvia_gpu::Access::Write, self.daylight); self.sky.describe(set); }
    }
}
