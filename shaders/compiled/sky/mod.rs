// Written by `cargo shaders`.

/// `sky/aerial.comp`
pub mod aerial {
    /// Bearings from the sun.
    pub const BEARINGS: u32 = 48;
    /// Elevations on each side of the horizon.
    pub const ELEVATIONS: u32 = 64;
    /// Distances.
    pub const SLICES: u32 = 32;
    plain_struct! { Constants, 72 bytes, pub air: crate::sky::atmosphere::Atmosphere, pub overcast: glam::Vec2 }
    bindings! {
        "sky/aerial", "sky/aerial.comp.spv", [4, 1, 32], Constants,
        { pub table: &'a pluvia_gpu::Image, pub glow: crate::sky::glow::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.table); self.glow.describe(set); self.sky.describe(set); }
    }
}

/// `sky/atmosphere.glsl`
pub mod atmosphere {
    plain_struct! { Atmosphere, 64 bytes, pub gas: glam::Vec3, pub gas_height: f32, pub ozone: glam::Vec3, pub haze_height: f32, pub ground: glam::Vec3, pub haze: f32, pub forwardness: f32, pub _pad52: [u32; 3] }
}

/// `sky/dome.comp`
pub mod dome {
    bindings! {
        "sky/dome", "sky/dome.comp.spv", [8, 8, 1], (),
        { pub dome: &'a pluvia_gpu::Image, pub shape: crate::clouds::shape::Resources<'a>, pub glow: crate::sky::glow::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.dome); self.shape.describe(set); self.glow.describe(set); self.sky.describe(set); }
    }
}

/// `sky/gather.comp`
pub mod gather {
    plain_struct! { Constants, 12 bytes, pub ground_albedo: glam::Vec3 }
    bindings! {
        "sky/gather", "sky/gather.comp.spv", [256, 1, 1], Constants,
        { pub gathered: &'a pluvia_gpu::Buffer<crate::include::sky::PluviaSkylight>, pub daylight: &'a pluvia_gpu::Buffer<crate::common::daylight::Daylight>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.gathered); set.buffer(1, pluvia_gpu::Access::Write, self.daylight); self.sky.describe(set); }
    }
}

/// `sky/glow.glsl`
pub mod glow {
    resources! { { pub glows: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(58, self.glows); } }
}

/// `sky/multiple_scattering.comp`
pub mod multiple_scattering {
    plain_struct! { Constants, 64 bytes, pub air: crate::sky::atmosphere::Atmosphere }
    bindings! {
        "sky/multiple_scattering", "sky/multiple_scattering.comp.spv", [64, 1, 1], Constants,
        { pub table: &'a pluvia_gpu::Image, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.table); self.sky.describe(set); }
    }
}

/// `sky/optical_depths.comp`
pub mod optical_depths {
    plain_struct! { Constants, 64 bytes, pub air: crate::sky::atmosphere::Atmosphere }
    bindings! {
        "sky/optical_depths", "sky/optical_depths.comp.spv", [8, 8, 1], Constants,
        { pub table: &'a pluvia_gpu::Image, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.table); self.sky.describe(set); }
    }
}

/// `sky/space.glsl`
pub mod space {
    plain_struct! { Heavens, 32 bytes, pub ground: glam::Vec3, pub sun_radius: f32, pub stars: f32, pub _pad20: [u32; 3] }
}
