// Written by `cargo shaders`.

/// `render/feedback/copy_depth.comp`
pub mod copy_depth {
    plain_struct! { Constants, 96 bytes, pub lens: crate::frame::lens::Lens }
    bindings! {
        "render/feedback/copy_depth", "render/feedback/copy_depth.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub depth: &'a pluvia_gpu::Image, pub distances: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.distances); }
    }
}

/// `render/feedback/copy_waves.comp`
pub mod copy_waves {
    plain_struct! { Constants, 48 bytes, pub across: glam::Vec4, pub first: glam::Vec2, pub shift: glam::IVec2, pub metres_per_unit: f32, pub repeats: u32, pub _pad40: [u32; 2] }
    bindings! {
        "render/feedback/copy_waves", "render/feedback/copy_waves.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1],
        { pub heights: &'a pluvia_gpu::Image, pub earlier: &'a pluvia_gpu::Image, pub kept: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.heights); set.sampled_image(1, self.earlier); set.storage_image(2, pluvia_gpu::Access::Write, self.kept); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&copy_depth::SHADER, &copy_waves::SHADER];
