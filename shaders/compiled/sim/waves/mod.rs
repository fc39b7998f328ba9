// Written by `cargo shaders`.

/// `sim/waves/sum_heights.comp`
pub mod sum_heights {
    plain_struct! { Constants, 12 bytes, pub corner: glam::Vec2, pub texel_size: f32 }
    bindings! {
        "sim/waves/sum_heights", "sim/waves/sum_heights.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 53 UNIFORM_BUFFER 1, 54 COMBINED_IMAGE_SAMPLER 1],
        { pub earlier: &'a pluvia_gpu::Image, pub map: &'a pluvia_gpu::Image, pub wave_bands: crate::sim::waves::wave_bands::Resources<'a> },
        |self, set| { set.sampled_image(0, self.earlier); set.storage_image(1, pluvia_gpu::Access::Write, self.map); self.wave_bands.describe(set); }
    }
}

/// `sim/waves/synthesise.comp`
pub mod synthesise {
    /// Waves in a band.
    pub const WAVES: u32 = 40;
    plain_struct! { Constants, 48 bytes, pub tiles_per_metre: glam::Vec4, pub wavenumbers: glam::Vec4, pub deviations: glam::Vec4 }
    bindings! {
        "sim/waves/synthesise", "sim/waves/synthesise.comp.spv", [8, 8, 1], Constants,
        [0 UNIFORM_BUFFER 1, 1 STORAGE_IMAGE 1],
        { pub waves: &'a pluvia_gpu::Uniform<'a, [glam::Vec4; 160]>, pub maps: &'a pluvia_gpu::Image },
        |self, set| { set.uniform(0, self.waves); set.storage_image(1, pluvia_gpu::Access::Write, self.maps); }
    }
}

/// `sim/waves/wave_bands.glsl`
pub mod wave_bands {
    /// Bands of waves.
    pub const BANDS: u32 = 4;
    /// The bands that displace the surface.
    pub const RAISED_BANDS: u32 = 2;
    plain_struct! { WaveBands, 80 bytes, pub bands: [glam::Vec4; 4], pub highest: f32, pub wavelength: f32, pub _pad72: [u32; 2] }
    resources! { { pub wave_bands: &'a pluvia_gpu::Uniform<'a, crate::sim::waves::wave_bands::WaveBands>, pub band_maps: &'a pluvia_gpu::Image }, |self, set| { set.uniform(53, self.wave_bands); set.sampled_image(54, self.band_maps); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&sum_heights::SHADER, &synthesise::SHADER];
