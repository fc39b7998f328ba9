// Written by `cargo shaders`.

/// `render/skylight/dome.comp`
pub mod dome {
    bindings! {
        "render/skylight/dome", "render/skylight/dome.comp.spv", [8, 8, 1], (),
        [0 STORAGE_IMAGE 1, 50 UNIFORM_BUFFER 1, 51 COMBINED_IMAGE_SAMPLER 1, 52 COMBINED_IMAGE_SAMPLER 1, 58 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub dome: &'a pluvia_gpu::Image, pub shape: crate::render::clouds::shape::Resources<'a>, pub glow: crate::render::sky::glow::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.dome); self.shape.describe(set); self.glow.describe(set); self.sky.describe(set); }
    }
}

/// `render/skylight/gather.comp`
pub mod gather {
    plain_struct! { Constants, 12 bytes, pub ground_albedo: glam::Vec3 }
    bindings! {
        "render/skylight/gather", "render/skylight/gather.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub gathered: &'a pluvia_gpu::Buffer<crate::include::sky::PluviaSkylight>, pub daylight: &'a pluvia_gpu::Buffer<crate::render::lighting::daylight::Daylight>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.gathered); set.buffer(1, pluvia_gpu::Access::Write, self.daylight); self.sky.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&dome::SHADER, &gather::SHADER];
