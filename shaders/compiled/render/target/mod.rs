// Written by `cargo shaders`.

/// `render/target/colour_in.comp`
pub mod colour_in {
    plain_struct! { Constants, 8 bytes, pub corner: glam::UVec2 }
    bindings! {
        "render/target/colour_in", "render/target/colour_in.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub host: &'a pluvia_gpu::Image, pub canvas: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.host); set.storage_image(1, pluvia_gpu::Access::Write, self.canvas); }
    }
}

/// `render/target/colour_out.comp`
pub mod colour_out {
    plain_struct! { Constants, 8 bytes, pub corner: glam::UVec2 }
    bindings! {
        "render/target/colour_out", "render/target/colour_out.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1],
        { pub canvas: &'a pluvia_gpu::Image, pub before: &'a pluvia_gpu::Image, pub host: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.canvas); set.sampled_image(1, self.before); set.storage_image(2, pluvia_gpu::Access::Write, self.host); }
    }
}

/// `render/target/depth.glsl`
pub mod depth {
    plain_struct! { DepthMap, 48 bytes, pub dividend: glam::Vec4, pub divisor: glam::Vec4, pub is_oblique: u32, pub _pad36: [u32; 3] }
}

/// `render/target/depth_enlarge.comp`
pub mod depth_enlarge {
    plain_struct! { Constants, 112 bytes, pub lens: crate::frame::lens::Lens, pub jitter: glam::Vec2, pub _pad104: [u32; 2] }
    bindings! {
        "render/target/depth_enlarge", "render/target/depth_enlarge.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub small: &'a pluvia_gpu::Image, pub canvas: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.small); set.storage_image(1, pluvia_gpu::Access::Write, self.canvas); }
    }
}

/// `render/target/depth_in.comp`
pub mod depth_in {
    plain_struct! { Constants, 64 bytes, pub map: crate::render::target::depth::DepthMap, pub corner: glam::UVec2, pub _pad56: [u32; 2] }
    bindings! {
        "render/target/depth_in", "render/target/depth_in.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub host: &'a pluvia_gpu::Image, pub canvas: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.host); set.storage_image(1, pluvia_gpu::Access::Write, self.canvas); }
    }
}

/// `render/target/depth_resolve.comp`
pub mod depth_resolve {
    plain_struct! { Constants, 64 bytes, pub map: crate::render::target::depth::DepthMap, pub corner: glam::UVec2, pub samples: u32, pub is_reversed: u32 }
    bindings! {
        "render/target/depth_resolve", "render/target/depth_resolve.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub host: &'a pluvia_gpu::Image, pub canvas: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.host); set.storage_image(1, pluvia_gpu::Access::Write, self.canvas); }
    }
}

/// `render/target/glass.glsl`
pub mod glass {
    plain_struct! { GlassLayout, 16 bytes, pub corner: glam::IVec2, pub panes: u32, pub has_layer: u32 }
    resources! { { pub glass_depth: &'a pluvia_gpu::Image, pub glass_layer: &'a pluvia_gpu::Image, pub second_depth: &'a pluvia_gpu::Image, pub second_layer: &'a pluvia_gpu::Image }, |self, set| { set.texture(42, self.glass_depth); set.texture(43, self.glass_layer); set.texture(86, self.second_depth); set.texture(87, self.second_layer); } }
}

/// `render/target/layer_out.comp`
pub mod layer_out {
    plain_struct! { Constants, 8 bytes, pub corner: glam::UVec2 }
    bindings! {
        "render/target/layer_out", "render/target/layer_out.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub canvas: &'a pluvia_gpu::Image, pub host: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.canvas); set.storage_image(1, pluvia_gpu::Access::Write, self.host); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&colour_in::SHADER, &colour_out::SHADER, &depth_enlarge::SHADER, &depth_in::SHADER, &depth_resolve::SHADER, &layer_out::SHADER];
