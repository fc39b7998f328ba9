// Written by `cargo shaders`.

/// `water/find.comp`
pub mod find {
    plain_struct! { Constants, 32 bytes, pub near_plane: glam::Vec4, pub port: f32, pub _pad20: [u32; 3] }
    bindings! {
        "water/find", "water/find.comp.spv", [8, 8, 1], Constants,
        { pub depth: &'a pluvia_gpu::Image, pub distances: &'a pluvia_gpu::Image, pub dry: crate::enclosures::dry::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sheets: crate::water::sheets::Resources<'a>, pub swell: crate::water::swell::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.distances); self.dry.describe(set); self.air.describe(set); self.sheets.describe(set); self.swell.describe(set); self.sky.describe(set); }
    }
}

/// `water/rise.comp`
pub mod rise {
    plain_struct! { Constants, 12 bytes, pub corner: glam::Vec2, pub texel_size: f32 }
    bindings! {
        "water/rise", "water/rise.comp.spv", [8, 8, 1], Constants,
        { pub earlier: &'a pluvia_gpu::Image, pub map: &'a pluvia_gpu::Image, pub swell: crate::water::swell::Resources<'a> },
        |self, set| { set.sampled_image(0, self.earlier); set.storage_image(1, pluvia_gpu::Access::Write, self.map); self.swell.describe(set); }
    }
}

/// `water/shade.comp`
pub mod shade {
    plain_struct! { Constants, 92 bytes, pub heavens: crate::sky::space::Heavens, pub glazing: crate::composite::glass::Glazing, pub roughness: f32, pub refraction: f32, pub caustics: f32, pub foam: f32, pub rings: f32, pub port: f32, pub steps: u32, pub frame: u32, pub layered: u32, pub has_rain: u32, pub has_rims: u32 }
    bindings! {
        "water/shade", "water/shade.comp.spv", [8, 8, 1], Constants,
        { pub colour: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub rain: &'a pluvia_gpu::Image, pub shaded: &'a pluvia_gpu::Image, pub lights: crate::common::lights::Resources<'a>, pub glass: crate::composite::glass::Resources<'a>, pub sheets: crate::water::sheets::Resources<'a>, pub swell: crate::water::swell::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.sampled_image(0, self.colour); set.sampled_image(1, self.depth); set.sampled_image(2, self.rain); set.storage_image(3, pluvia_gpu::Access::Write, self.shaded); self.lights.describe(set); self.glass.describe(set); self.sheets.describe(set); self.swell.describe(set); self.air.describe(set); self.sky.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `water/sheets.glsl`
pub mod sheets {
    plain_struct! { WaterNode, 48 bytes, pub low: glam::Vec3, pub skip: u32, pub high: glam::Vec3, pub first: u32, pub count: u32, pub _pad36: [u32; 3] }
    plain_struct! { Body, 64 bytes, pub mesh_from_scene: [glam::Vec4; 3], pub first_node: u32, pub end_node: u32, pub _pad56: [u32; 2] }
    resources! { { pub bodies: &'a pluvia_gpu::Buffer<crate::water::sheets::Body>, pub body_nodes: &'a pluvia_gpu::Buffer<crate::water::sheets::WaterNode>, pub mesh_nodes: &'a pluvia_gpu::Buffer<crate::water::sheets::WaterNode>, pub corners: &'a pluvia_gpu::Buffer<glam::Vec4> }, |self, set| { set.buffer(74, pluvia_gpu::Access::Read, self.bodies); set.buffer(75, pluvia_gpu::Access::Read, self.body_nodes); set.buffer(76, pluvia_gpu::Access::Read, self.mesh_nodes); set.buffer(77, pluvia_gpu::Access::Read, self.corners); } }
}

/// `water/swell.glsl`
pub mod swell {
    /// Layers of waves.
    pub const BANDS: u32 = 4;
    /// Those that have height.
    pub const RAISED_BANDS: u32 = 2;
    plain_struct! { Swell, 80 bytes, pub bands: [glam::Vec4; 4], pub highest: f32, pub wavelength: f32, pub _pad72: [u32; 2] }
    resources! { { pub swell: &'a pluvia_gpu::Uniform<'a, crate::water::swell::Swell>, pub swell_maps: &'a pluvia_gpu::Image }, |self, set| { set.uniform(53, self.swell); set.sampled_image(54, self.swell_maps); } }
}

/// `water/waves.comp`
pub mod waves {
    /// Waves in a band.
    pub const WAVES: u32 = 40;
    plain_struct! { Constants, 48 bytes, pub tiles_per_metre: glam::Vec4, pub wavenumbers: glam::Vec4, pub deviations: glam::Vec4 }
    bindings! {
        "water/waves", "water/waves.comp.spv", [8, 8, 1], Constants,
        { pub waves: &'a pluvia_gpu::Uniform<'a, [glam::Vec4; 160]>, pub maps: &'a pluvia_gpu::Image },
        |self, set| { set.uniform(0, self.waves); set.storage_image(1, pluvia_gpu::Access::Write, self.maps); }
    }
}
