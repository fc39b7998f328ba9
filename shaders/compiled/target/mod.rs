// Written by `cargo shaders`.

/// `target/colour_in.comp`
pub mod colour_in {
    plain_struct! { Constants, 8 bytes, pub corner: glam::UVec2 }
    bindings! {
        "target/colour_in", "target/colour_in.comp.spv", [8, 8, 1], Constants,
        { pub host: &'a pluvia_gpu::Image, pub canvas: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.host); set.storage_image(1, pluvia_gpu::Access::Write, self.canvas); }
    }
}

/// `target/colour_out.comp`
pub mod colour_out {
    plain_struct! { Constants, 8 bytes, pub corner: glam::UVec2 }
    bindings! {
        "target/colour_out", "target/colour_out.comp.spv", [8, 8, 1], Constants,
        { pub canvas: &'a pluvia_gpu::Image, pub before: &'a pluvia_gpu::Image, pub host: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.canvas); set.sampled_image(1, self.before); set.storage_image(2, pluvia_gpu::Access::Write, self.host); }
    }
}

/// `target/depth.glsl`
pub mod depth {
    plain_struct! { DepthMap, 48 bytes, pub dividend: glam::Vec4, pub divisor: glam::Vec4, pub is_oblique: u32, pub _pad36: [u32; 3] }
}

/// `target/depth_in.comp`
pub mod depth_in {
    plain_struct! { Constants, 64 bytes, pub map: crate::target::depth::DepthMap, pub corner: glam::UVec2, pub _pad56: [u32; 2] }
    bindings! {
        "target/depth_in", "target/depth_in.comp.spv", [8, 8, 1], Constants,
        { pub host: &'a pluvia_gpu::Image, pub canvas: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.host); set.storage_image(1, pluvia_gpu::Access::Write, self.canvas); }
    }
}

/// `target/depth_resolve.comp`
pub mod depth_resolve {
    plain_struct! { Constants, 64 bytes, pub map: crate::target::depth::DepthMap, pub corner: glam::UVec2, pub samples: u32, pub is_reversed: u32 }
    bindings! {
        "target/depth_resolve", "target/depth_resolve.comp.spv", [8, 8, 1], Constants,
        { pub host: &'a pluvia_gpu::Image, pub canvas: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.host); set.storage_image(1, pluvia_gpu::Access::Write, self.canvas); }
    }
}

/// `target/layer_out.comp`
pub mod layer_out {
    plain_struct! { Constants, 8 bytes, pub corner: glam::UVec2 }
    bindings! {
        "target/layer_out", "target/layer_out.comp.spv", [8, 8, 1], Constants,
        { pub canvas: &'a pluvia_gpu::Image, pub host: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.canvas); set.storage_image(1, pluvia_gpu::Access::Write, self.host); }
    }
}
