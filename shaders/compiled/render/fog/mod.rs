// Written by `cargo shaders`.

/// `render/fog/blocks.glsl`
pub mod blocks {
    /// Columns across a block.
    pub const FOG_BLOCK_WIDTH: u32 = 8;
    /// Columns down a block.
    pub const FOG_BLOCK_HEIGHT: u32 = 4;
}

/// `render/fog/blur.comp`
pub mod blur {
    plain_struct! { Constants, 8 bytes, pub factor: i32, pub strength: f32 }
    bindings! {
        "render/fog/blur", "render/fog/blur.comp.spv", [16, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1],
        { pub spread: &'a pluvia_gpu::Image, pub fogged: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.spread); set.sampled_image(1, self.fogged); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); }
    }
}

/// `render/fog/integrate.comp`
pub mod integrate {
    bindings! {
        "render/fog/integrate", "render/fog/integrate.comp.spv", [8, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub froxels: &'a pluvia_gpu::Image, pub sums: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.froxels); set.storage_image(1, pluvia_gpu::Access::Write, self.sums); }
    }
}

/// `render/fog/light.comp`
pub mod light {
    plain_struct! { FogBank, 80 bytes, pub unit_from_scene: [glam::Vec4; 3], pub colour: glam::Vec3, pub extinction: f32, pub softness: f32, pub ellipsoid: u32, pub _pad72: [u32; 2] }
    plain_struct! { Constants, 20 bytes, pub bank_count: u32, pub has_cover: u32, pub forwardness: f32, pub lamp_gain: f32, pub shafts: f32 }
    bindings! {
        "render/fog/light", "render/fog/light.comp.spv", [8, 4, 2], Constants,
        [0 STORAGE_IMAGE 1, 1 STORAGE_BUFFER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 COMBINED_IMAGE_SAMPLER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 73 COMBINED_IMAGE_SAMPLER 1, 90 STORAGE_BUFFER 1, 91 STORAGE_BUFFER 1, 92 STORAGE_BUFFER 1, 93 STORAGE_BUFFER 1, 94 COMBINED_IMAGE_SAMPLER 1, 95 COMBINED_IMAGE_SAMPLER 1],
        { pub froxels: &'a pluvia_gpu::Image, pub banks: &'a pluvia_gpu::Buffer<crate::render::fog::light::FogBank>, pub reaches: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub lights: crate::render::lighting::lights::Resources<'a>, pub air_start: crate::render::open_air::air_start::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.froxels); set.buffer(1, pluvia_gpu::Access::Read, self.banks); set.sampled_image(2, self.reaches); set.sampled_image(3, self.depth); self.lights.describe(set); self.air_start.describe(set); self.wet_inputs.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/fog/reach.comp`
pub mod reach {
    plain_struct! { Constants, 8 bytes, pub column_pixels: glam::Vec2 }
    bindings! {
        "render/fog/reach", "render/fog/reach.comp.spv", [16, 16, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub reaches: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.reaches); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/fog/shrink.comp`
pub mod shrink {
    plain_struct! { Constants, 4 bytes, pub factor: i32 }
    bindings! {
        "render/fog/shrink", "render/fog/shrink.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1],
        { pub colour: &'a pluvia_gpu::Image, pub fogged: &'a pluvia_gpu::Image, pub small: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.colour); set.sampled_image(1, self.fogged); set.storage_image(2, pluvia_gpu::Access::Write, self.small); }
    }
}

/// `render/fog/spread.comp`
pub mod spread {
    plain_struct! { Constants, 4 bytes, pub radius: f32 }
    bindings! {
        "render/fog/spread", "render/fog/spread.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub small: &'a pluvia_gpu::Image, pub spread: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.small); set.storage_image(1, pluvia_gpu::Access::Write, self.spread); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&blur::SHADER, &integrate::SHADER, &light::SHADER, &reach::SHADER, &shrink::SHADER, &spread::SHADER];
