// Written by `cargo shaders`.

/// `render/clouds/bolt.comp`
pub mod bolt {
    plain_struct! { BoltSegment, 32 bytes, pub ends: glam::Vec4, pub ahead: f32, pub strength: f32, pub _pad24: [u32; 2] }
    plain_struct! { Constants, 12 bytes, pub corner: glam::IVec2, pub count: u32 }
    bindings! {
        "render/clouds/bolt", "render/clouds/bolt.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub segments: &'a pluvia_gpu::Buffer<crate::render::clouds::bolt::BoltSegment>, pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.segments); set.sampled_image(1, self.depth); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/clouds/noise.comp`
pub mod noise {
    bindings! {
        "render/clouds/noise", "render/clouds/noise.comp.spv", [8, 8, 1], (),
        [0 STORAGE_IMAGE 1, 1 STORAGE_IMAGE 1],
        { pub billows: &'a pluvia_gpu::Image, pub weather: &'a pluvia_gpu::Image },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.billows); set.storage_image(1, pluvia_gpu::Access::Write, self.weather); }
    }
}

/// `render/clouds/resolve.comp`
pub mod resolve {
    plain_struct! { Constants, 64 bytes, pub earlier_from_scene: [glam::Vec4; 3], pub offset: glam::Vec2, pub least_new: f32, pub rescale: f32 }
    bindings! {
        "render/clouds/resolve", "render/clouds/resolve.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 COMBINED_IMAGE_SAMPLER 1, 4 STORAGE_IMAGE 1, 5 STORAGE_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub new_light: &'a pluvia_gpu::Image, pub new_knots: &'a pluvia_gpu::Image, pub old_light: &'a pluvia_gpu::Image, pub old_knots: &'a pluvia_gpu::Image, pub light: &'a pluvia_gpu::Image, pub knots: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.new_light); set.sampled_image(1, self.new_knots); set.sampled_image(2, self.old_light); set.sampled_image(3, self.old_knots); set.storage_image(4, pluvia_gpu::Access::Write, self.light); set.storage_image(5, pluvia_gpu::Access::Write, self.knots); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/clouds/shade.comp`
pub mod shade {
    plain_struct! { Constants, 12 bytes, pub centre: glam::Vec3 }
    bindings! {
        "render/clouds/shade", "render/clouds/shade.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_IMAGE 1, 50 UNIFORM_BUFFER 1, 51 COMBINED_IMAGE_SAMPLER 1, 52 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub shade: &'a pluvia_gpu::Image, pub shape: crate::render::clouds::shape::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.shade); self.shape.describe(set); self.sky.describe(set); }
    }
}

/// `render/clouds/shape.glsl`
pub mod shape {
    plain_struct! { CloudDeck, 64 bytes, pub drift: glam::Vec3, pub per_metre: f32, pub host_sky: glam::Vec3, pub coverage: f32, pub colour: glam::Vec3, pub extinction: f32, pub detail: f32, pub _pad52: [u32; 3] }
    /// Weather fronts repeat after this many periods.
    pub const FRONT_PERIODS: f32 = 64.0;
    resources! { { pub deck: &'a pluvia_gpu::Uniform<'a, crate::render::clouds::shape::CloudDeck>, pub billows: &'a pluvia_gpu::Image, pub weather: &'a pluvia_gpu::Image }, |self, set| { set.uniform(50, self.deck); set.sampled_image(51, self.billows); set.sampled_image(52, self.weather); } }
}

/// `render/clouds/trace.comp`
pub mod trace {
    plain_struct! { Constants, 16 bytes, pub offset: glam::Vec2, pub frame: u32, pub steps: u32 }
    bindings! {
        "render/clouds/trace", "render/clouds/trace.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_IMAGE 1, 1 STORAGE_IMAGE 1, 50 UNIFORM_BUFFER 1, 51 COMBINED_IMAGE_SAMPLER 1, 52 COMBINED_IMAGE_SAMPLER 1, 58 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 73 COMBINED_IMAGE_SAMPLER 1],
        { pub light: &'a pluvia_gpu::Image, pub knots: &'a pluvia_gpu::Image, pub air_start: crate::render::open_air::air_start::Resources<'a>, pub shape: crate::render::clouds::shape::Resources<'a>, pub glow: crate::render::sky::glow::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.light); set.storage_image(1, pluvia_gpu::Access::Write, self.knots); self.air_start.describe(set); self.shape.describe(set); self.glow.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&bolt::SHADER, &noise::SHADER, &resolve::SHADER, &shade::SHADER, &trace::SHADER];
