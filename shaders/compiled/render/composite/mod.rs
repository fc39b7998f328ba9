// Written by `cargo shaders`.

/// `render/composite/blend_glass.comp`
pub mod blend_glass {
    plain_struct! { Constants, 20 bytes, pub glass_layout: crate::render::target::glass::GlassLayout, pub layered: u32 }
    bindings! {
        "render/composite/blend_glass", "render/composite/blend_glass.comp.spv", [16, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 42 SAMPLED_IMAGE 1, 43 SAMPLED_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 86 SAMPLED_IMAGE 1, 87 SAMPLED_IMAGE 1],
        { pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub glass: crate::render::target::glass::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.colour); self.glass.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/composite/resolve.comp`
pub mod resolve {
    plain_struct! { Constants, 48 bytes, pub celestial: crate::render::sky::celestial::Celestial, pub layered: u32, pub blurs: u32, pub room_cell: u32, pub has_banks: u32 }
    bindings! {
        "render/composite/resolve", "render/composite/resolve.comp.spv", [16, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 3 STORAGE_IMAGE 1, 4 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub shaded_water: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub fogged: &'a pluvia_gpu::Image, pub room_entries: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.shaded_water); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); set.storage_image(3, pluvia_gpu::Access::Write, self.fogged); set.sampled_image(4, self.room_entries); self.air.describe(set); self.sky.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&blend_glass::SHADER, &resolve::SHADER];
