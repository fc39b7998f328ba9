// Written by `cargo shaders`.

/// `render/gbuffer/gbuffer_layout.glsl`
pub mod gbuffer_layout {
    /// Normals are stored from 0 to 1, not from -1.
    pub const NORMALS_UNSIGNED: u32 = 1;
    /// Normals are octahedral, in two channels.
    pub const NORMALS_OCTAHEDRAL: u32 = 2;
    /// The albedo image holds sRGB values in a format that does not decode them.
    pub const ALBEDO_SRGB: u32 = 4;
    /// The roughness channel holds smoothness.
    pub const SMOOTHNESS: u32 = 8;
    /// There is an image of geometric normals.
    pub const HAS_FACETS: u32 = 16;
    /// There is an image to write the water to.
    pub const WRITES_WATER: u32 = 32;
    /// Puddles' pixels are left for the refraction pass to finish.
    pub const REFRACTS: u32 = 64;
    /// The last channel of the geometric normals marks what stays dry and what is open water.
    pub const HAS_KINDS: u32 = 128;
    /// The material image is the albedo image.
    pub const MATERIAL_IN_ALBEDO: u32 = 256;
    /// The material image is the normal image.
    pub const MATERIAL_IN_NORMAL: u32 = 512;
    /// There is an image of each material's own water.
    pub const HAS_PUDDLES: u32 = 1024;
    /// A channel that the G-buffer lacks.
    pub const NO_CHANNEL: u32 = 4;
    plain_struct! { Screen, 176 bytes, pub lens: crate::frame::lens::Lens, pub scene_from_normals: [glam::Vec4; 3], pub channels: glam::UVec4, pub corner: glam::IVec2, pub flags: u32, pub _pad172: [u32; 1] }
    resources! { { pub screen: &'a pluvia_gpu::Uniform<'a, crate::render::gbuffer::gbuffer_layout::Screen> }, |self, set| { set.uniform(53, self.screen); } }
}

/// `render/gbuffer/refract.comp`
pub mod refract {
    bindings! {
        "render/gbuffer/refract", "render/gbuffer/refract.comp.spv", [16, 16, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 53 UNIFORM_BUFFER 1],
        { pub bottoms: &'a pluvia_gpu::Image, pub old_albedo: &'a pluvia_gpu::Image, pub albedo: &'a pluvia_gpu::Image, pub gbuffer_layout: crate::render::gbuffer::gbuffer_layout::Resources<'a> },
        |self, set| { set.sampled_image(0, self.bottoms); set.sampled_image(1, self.old_albedo); set.storage_image(2, pluvia_gpu::Access::Write, self.albedo); self.gbuffer_layout.describe(set); }
    }
}

/// `render/gbuffer/wet.comp`
pub mod wet {
    bindings! {
        "render/gbuffer/wet", "render/gbuffer/wet.comp.spv", [16, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 COMBINED_IMAGE_SAMPLER 1, 4 COMBINED_IMAGE_SAMPLER 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 7 STORAGE_IMAGE 1, 8 STORAGE_IMAGE 1, 9 STORAGE_IMAGE 1, 10 COMBINED_IMAGE_SAMPLER 1, 53 UNIFORM_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub wet_pixels: crate::render::gbuffer::wet_pixels::Resources<'a>, pub gbuffer_layout: crate::render::gbuffer::gbuffer_layout::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.wet_pixels.describe(set); self.gbuffer_layout.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `render/gbuffer/wet_pixels.glsl`
pub mod wet_pixels {
    resources! { { pub depth: &'a pluvia_gpu::Image, pub facets: &'a pluvia_gpu::Image, pub dry_albedo: &'a pluvia_gpu::Image, pub dry_normal: &'a pluvia_gpu::Image, pub dry_material: &'a pluvia_gpu::Image, pub albedo: &'a pluvia_gpu::Image, pub normal: &'a pluvia_gpu::Image, pub material: &'a pluvia_gpu::Image, pub water_out: &'a pluvia_gpu::Image, pub bottoms: &'a pluvia_gpu::Image, pub puddles: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.facets); set.sampled_image(2, self.dry_albedo); set.sampled_image(3, self.dry_normal); set.sampled_image(4, self.dry_material); set.storage_image(5, pluvia_gpu::Access::Write, self.albedo); set.storage_image(6, pluvia_gpu::Access::Write, self.normal); set.storage_image(7, pluvia_gpu::Access::Write, self.material); set.storage_image(8, pluvia_gpu::Access::Write, self.water_out); set.storage_image(9, pluvia_gpu::Access::Write, self.bottoms); set.sampled_image(10, self.puddles); } }
}

/// `render/gbuffer/wintry.comp`
pub mod wintry {
    bindings! {
        "render/gbuffer/wintry", "render/gbuffer/wintry.comp.spv", [16, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 COMBINED_IMAGE_SAMPLER 1, 4 COMBINED_IMAGE_SAMPLER 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 7 STORAGE_IMAGE 1, 8 STORAGE_IMAGE 1, 9 STORAGE_IMAGE 1, 10 COMBINED_IMAGE_SAMPLER 1, 53 UNIFORM_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub wet_pixels: crate::render::gbuffer::wet_pixels::Resources<'a>, pub gbuffer_layout: crate::render::gbuffer::gbuffer_layout::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.wet_pixels.describe(set); self.gbuffer_layout.describe(set); self.wet_inputs.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&refract::SHADER, &wet::SHADER, &wintry::SHADER];
