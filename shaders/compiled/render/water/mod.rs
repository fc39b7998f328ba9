// Written by `cargo shaders`.

/// `render/water/enter.comp`
pub mod enter {
    plain_struct! { Constants, 12 bytes, pub corner: glam::Vec2, pub spacing: f32 }
    bindings! {
        "render/water/enter", "render/water/enter.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 49 STORAGE_BUFFER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub bottoms: &'a pluvia_gpu::Image, pub entries: &'a pluvia_gpu::Image, pub dry: crate::collision::enclosures::dry::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.bottoms); set.storage_image(2, pluvia_gpu::Access::Write, self.entries); self.dry.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/water/find.comp`
pub mod find {
    plain_struct! { Constants, 32 bytes, pub near_plane: glam::Vec4, pub port: f32, pub has_entries: u32, pub _pad24: [u32; 2] }
    bindings! {
        "render/water/find", "render/water/find.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 2 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 53 UNIFORM_BUFFER 1, 54 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 74 STORAGE_BUFFER 1, 75 STORAGE_BUFFER 1, 76 STORAGE_BUFFER 1, 77 STORAGE_BUFFER 1],
        { pub depth: &'a pluvia_gpu::Image, pub distances: &'a pluvia_gpu::Image, pub entries: &'a pluvia_gpu::Image, pub dry: crate::collision::enclosures::dry::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sheets: crate::render::water::sheets::Resources<'a>, pub wave_bands: crate::sim::waves::wave_bands::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.distances); set.sampled_image(2, self.entries); self.dry.describe(set); self.air.describe(set); self.sheets.describe(set); self.wave_bands.describe(set); self.sky.describe(set); }
    }
}

/// `render/water/shade.comp`
pub mod shade {
    plain_struct! { Constants, 112 bytes, pub dry_span_eye: glam::Vec3, pub has_dry_spans: u32, pub celestial: crate::render::sky::celestial::Celestial, pub glass_layout: crate::render::target::glass::GlassLayout, pub roughness: f32, pub refraction: f32, pub caustics: f32, pub foam: f32, pub rings: f32, pub port: f32, pub steps: u32, pub frame: u32, pub layered: u32, pub has_rain: u32, pub has_entries: u32, pub has_rims: u32 }
    bindings! {
        "render/water/shade", "render/water/shade.comp.spv", [8, 8, 1], Constants,
        [0 SAMPLED_IMAGE 1, 1 SAMPLED_IMAGE 1, 2 SAMPLED_IMAGE 1, 3 STORAGE_IMAGE 1, 4 SAMPLED_IMAGE 1, 5 COMBINED_IMAGE_SAMPLER 1, 42 SAMPLED_IMAGE 1, 43 SAMPLED_IMAGE 1, 53 UNIFORM_BUFFER 1, 54 COMBINED_IMAGE_SAMPLER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 74 STORAGE_BUFFER 1, 75 STORAGE_BUFFER 1, 76 STORAGE_BUFFER 1, 77 STORAGE_BUFFER 1, 86 SAMPLED_IMAGE 1, 87 SAMPLED_IMAGE 1, 90 STORAGE_BUFFER 1, 91 STORAGE_BUFFER 1, 92 STORAGE_BUFFER 1, 93 STORAGE_BUFFER 1, 94 COMBINED_IMAGE_SAMPLER 1, 95 COMBINED_IMAGE_SAMPLER 1],
        { pub colour: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub rain: &'a pluvia_gpu::Image, pub shaded: &'a pluvia_gpu::Image, pub entries: &'a pluvia_gpu::Image, pub dry_spans: &'a pluvia_gpu::Image, pub lights: crate::render::lighting::lights::Resources<'a>, pub glass: crate::render::target::glass::Resources<'a>, pub sheets: crate::render::water::sheets::Resources<'a>, pub wave_bands: crate::sim::waves::wave_bands::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.texture(0, self.colour); set.texture(1, self.depth); set.texture(2, self.rain); set.storage_image(3, pluvia_gpu::Access::Write, self.shaded); set.texture(4, self.entries); set.sampled_image(5, self.dry_spans); self.lights.describe(set); self.glass.describe(set); self.sheets.describe(set); self.wave_bands.describe(set); self.sky.describe(set); self.air.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `render/water/sheets.glsl`
pub mod sheets {
    plain_struct! { WaterNode, 48 bytes, pub low: glam::Vec3, pub skip: u32, pub high: glam::Vec3, pub first: u32, pub count: u32, pub _pad36: [u32; 3] }
    plain_struct! { Body, 64 bytes, pub mesh_from_scene: [glam::Vec4; 3], pub first_node: u32, pub end_node: u32, pub _pad56: [u32; 2] }
    resources! { { pub bodies: &'a pluvia_gpu::Buffer<crate::render::water::sheets::Body>, pub body_nodes: &'a pluvia_gpu::Buffer<crate::render::water::sheets::WaterNode>, pub mesh_nodes: &'a pluvia_gpu::Buffer<crate::render::water::sheets::WaterNode>, pub corners: &'a pluvia_gpu::Buffer<glam::Vec4> }, |self, set| { set.buffer(74, pluvia_gpu::Access::Read, self.bodies); set.buffer(75, pluvia_gpu::Access::Read, self.body_nodes); set.buffer(76, pluvia_gpu::Access::Read, self.mesh_nodes); set.buffer(77, pluvia_gpu::Access::Read, self.corners); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&enter::SHADER, &find::SHADER, &shade::SHADER];
