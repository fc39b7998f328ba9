// Written by `cargo shaders`.

/// `render/sky/aerial.comp`
pub mod aerial {
    /// Azimuths, measured from the sun.
    pub const BEARINGS: u32 = 48;
    /// Elevations on each side of the horizon.
    pub const ELEVATIONS: u32 = 64;
    /// Slices along each ray.
    pub const SLICES: u32 = 32;
    plain_struct! { Constants, 72 bytes, pub air: crate::render::sky::atmosphere::Atmosphere, pub overcast: glam::Vec2 }
    bindings! {
        "render/sky/aerial", "render/sky/aerial.comp.spv", [4, 1, 32], Constants,
        [0 STORAGE_IMAGE 1, 58 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub table: &'a pluvia_gpu::Image, pub glow: crate::render::sky::glow::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.table); self.glow.describe(set); self.sky.describe(set); }
    }
}

/// `render/sky/atmosphere.glsl`
pub mod atmosphere {
    plain_struct! { Atmosphere, 64 bytes, pub gas: glam::Vec3, pub gas_height: f32, pub ozone: glam::Vec3, pub haze_height: f32, pub ground: glam::Vec3, pub haze: f32, pub forwardness: f32, pub _pad52: [u32; 3] }
}

/// `render/sky/celestial.glsl`
pub mod celestial {
    plain_struct! { Celestial, 32 bytes, pub ground: glam::Vec3, pub sun_radius: f32, pub stars: f32, pub _pad20: [u32; 3] }
}

/// `render/sky/glow.glsl`
pub mod glow {
    resources! { { pub scattering_lut: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(58, self.scattering_lut); } }
}

/// `render/sky/multiple_scattering.comp`
pub mod multiple_scattering {
    plain_struct! { Constants, 64 bytes, pub air: crate::render::sky::atmosphere::Atmosphere }
    bindings! {
        "render/sky/multiple_scattering", "render/sky/multiple_scattering.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub table: &'a pluvia_gpu::Image, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.table); self.sky.describe(set); }
    }
}

/// `render/sky/optical_depths.comp`
pub mod optical_depths {
    plain_struct! { Constants, 64 bytes, pub air: crate::render::sky::atmosphere::Atmosphere }
    bindings! {
        "render/sky/optical_depths", "render/sky/optical_depths.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub table: &'a pluvia_gpu::Image, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.table); self.sky.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&aerial::SHADER, &multiple_scattering::SHADER, &optical_depths::SHADER];
