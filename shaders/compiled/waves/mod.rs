// Written by `cargo shaders`.

/// `waves/keep.comp`
pub mod keep {
    /// Texels along the map's side.
    pub const WAVE_TEXELS: u32 = 512;
    plain_struct! { Constants, 48 bytes, pub across: glam::Vec4, pub first: glam::Vec2, pub shift: glam::IVec2, pub metres_per_unit: f32, pub repeats: u32, pub _pad40: [u32; 2] }
    bindings! {
        "waves/keep", "waves/keep.comp.spv", [8, 8, 1], Constants,
        { pub heights: &'a pluvia_gpu::Image, pub earlier: &'a pluvia_gpu::Image, pub kept: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.heights); set.sampled_image(1, self.earlier); set.storage_image(2, pluvia_gpu::Access::Write, self.kept); }
    }
}

/// `waves/rise.glsl`
pub mod rise {
    plain_struct! { WaveWindow, 16 bytes, pub corner: glam::Vec2, pub per_metre: f32, pub texel: f32 }
    resources! { { pub wave_window: &'a pluvia_gpu::Buffer<crate::waves::rise::WaveWindow>, pub wave_map: &'a pluvia_gpu::Image }, |self, set| { set.buffer(47, pluvia_gpu::Access::Read, self.wave_window); set.sampled_image(48, self.wave_map); } }
}
