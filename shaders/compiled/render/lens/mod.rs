// Written by `cargo shaders`.

/// `render/lens/beads.comp`
pub mod beads {
    plain_struct! { Constants, 8 bytes, pub downwards: glam::Vec2 }
    bindings! {
        "render/lens/beads", "render/lens/beads.comp.spv", [16, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 2 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub colour: &'a pluvia_gpu::Image, pub refracted: &'a pluvia_gpu::Image, pub lens_water: &'a pluvia_gpu::Buffer<glam::Vec2>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.sampled_image(0, self.colour); set.storage_image(1, pluvia_gpu::Access::Write, self.refracted); set.buffer(2, pluvia_gpu::Access::Read, self.lens_water); self.wet_inputs.describe(set); }
    }
}

/// `render/lens/blend.comp`
pub mod blend {
    bindings! {
        "render/lens/blend", "render/lens/blend.comp.spv", [16, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub refracted: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.refracted); set.storage_image(1, pluvia_gpu::Access::Write, self.colour); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&beads::SHADER, &blend::SHADER];
