// Written by `cargo shaders`.

/// `render/debug_view.comp`
pub mod debug_view {
    plain_struct! { Constants, 112 bytes, pub lens: crate::frame::lens::Lens, pub layered: u32, pub _pad100: [u32; 3] }
    bindings! {
        "render/debug_view", "render/debug_view.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 3 STORAGE_BUFFER 1],
        { pub overlay: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub daylight: &'a pluvia_gpu::Buffer<crate::render::lighting::daylight::Daylight> },
        |self, set| { set.sampled_image(0, self.overlay); set.sampled_image(1, self.depth); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); set.buffer(3, pluvia_gpu::Access::Read, self.daylight); }
    }
}

/// `render/distant_rain.comp`
pub mod distant_rain {
    /// The width of one repeat of the gusts' pattern, in metres.
    pub const GUST_PERIOD: f32 = 128.0;
    plain_struct! { Constants, 56 bytes, pub falling: glam::Vec3, pub nearest: f32, pub gusts: glam::Vec2, pub downwards: glam::Vec2, pub sheets: f32, pub spray: f32, pub gustiness: f32, pub pixel: f32, pub frame: u32, pub layered: u32 }
    bindings! {
        "render/distant_rain", "render/distant_rain.comp.spv", [16, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 90 STORAGE_BUFFER 1, 91 STORAGE_BUFFER 1, 92 STORAGE_BUFFER 1, 93 STORAGE_BUFFER 1, 94 COMBINED_IMAGE_SAMPLER 1, 95 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub lights: crate::render::lighting::lights::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.colour); self.air.describe(set); self.sky.describe(set); self.wet_inputs.describe(set); self.lights.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&debug_view::SHADER, &distant_rain::SHADER];
