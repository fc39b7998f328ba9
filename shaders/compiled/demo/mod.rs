// Written by `cargo shaders`.

/// `demo/antialias.comp`
pub mod antialias {
    bindings! {
        "demo/antialias", "demo/antialias.comp.spv", [8, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 COMBINED_IMAGE_SAMPLER 1, 4 COMBINED_IMAGE_SAMPLER 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub light: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub motion: &'a pluvia_gpu::Image, pub water: &'a pluvia_gpu::Image, pub history: &'a pluvia_gpu::Image, pub next_history: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub view: crate::demo::view::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.light); set.sampled_image(1, self.depth); set.sampled_image(2, self.motion); set.sampled_image(3, self.water); set.sampled_image(4, self.history); set.storage_image(5, pluvia_gpu::Access::Write, self.next_history); set.storage_image(6, pluvia_gpu::Access::Write, self.colour); self.view.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `demo/bin_lamps.comp`
pub mod bin_lamps {
    plain_struct! { Constants, 4 bytes, pub lamp_count: u32 }
    bindings! {
        "demo/bin_lamps", "demo/bin_lamps.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 29 STORAGE_BUFFER 1],
        { pub lamp_bits: &'a pluvia_gpu::Buffer<u32>, pub lamps: crate::demo::lamps::Resources<'a>, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.lamp_bits); self.lamps.describe(set); self.view.describe(set); }
    }
}

/// `demo/bloom_down.comp`
pub mod bloom_down {
    bindings! {
        "demo/bloom_down", "demo/bloom_down.comp.spv", [8, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub finer: &'a pluvia_gpu::Image, pub coarser: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.finer); set.storage_image(1, pluvia_gpu::Access::Write, self.coarser); }
    }
}

/// `demo/bloom_up.comp`
pub mod bloom_up {
    bindings! {
        "demo/bloom_up", "demo/bloom_up.comp.spv", [8, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub coarser: &'a pluvia_gpu::Image, pub finer: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.coarser); set.storage_image(1, pluvia_gpu::Access::Write, self.finer); }
    }
}

/// `demo/bounce.comp`
pub mod bounce {
    plain_struct! { Constants, 8 bytes, pub adaptation: f32, pub reach: f32 }
    bindings! {
        "demo/bounce", "demo/bounce.comp.spv", [16, 16, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 26 UNIFORM_BUFFER 1, 27 COMBINED_IMAGE_SAMPLER 1, 28 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub bounce: &'a pluvia_gpu::Buffer<f32>, pub shadow_maps: crate::demo::shadow_maps::Resources<'a>, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.buffer(1, pluvia_gpu::Access::Write, self.bounce); self.shadow_maps.describe(set); self.view.describe(set); }
    }
}

/// `demo/cutout.frag`
pub mod cutout_frag {
    bindings! {
        "demo/cutout.frag", "demo/cutout.frag.spv", [1, 1, 1], (),
        [10 COMBINED_IMAGE_SAMPLER 1, 11 COMBINED_IMAGE_SAMPLER 1, 12 COMBINED_IMAGE_SAMPLER 1, 13 COMBINED_IMAGE_SAMPLER 1, 14 COMBINED_IMAGE_SAMPLER 1, 15 COMBINED_IMAGE_SAMPLER 1, 19 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1, 23 STORAGE_BUFFER 1, 24 COMBINED_IMAGE_SAMPLER 1, 25 COMBINED_IMAGE_SAMPLER 1],
        { pub geometry: crate::demo::geometry::Resources<'a>, pub view: crate::demo::view::Resources<'a>, pub materials: crate::demo::materials::Resources<'a> },
        |self, set| { self.geometry.describe(set); self.view.describe(set); self.materials.describe(set); }
    }
}

/// `demo/cutout.vert`
pub mod cutout_vert {
    plain_struct! { Constants, 64 bytes, pub clip_from_eye: glam::Mat4 }
    bindings! {
        "demo/cutout.vert", "demo/cutout.vert.spv", [1, 1, 1], Constants,
        [10 COMBINED_IMAGE_SAMPLER 1, 11 COMBINED_IMAGE_SAMPLER 1, 12 COMBINED_IMAGE_SAMPLER 1, 13 COMBINED_IMAGE_SAMPLER 1, 14 COMBINED_IMAGE_SAMPLER 1, 15 COMBINED_IMAGE_SAMPLER 1, 19 STORAGE_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1, 23 STORAGE_BUFFER 1, 24 COMBINED_IMAGE_SAMPLER 1, 25 COMBINED_IMAGE_SAMPLER 1],
        { pub geometry: crate::demo::geometry::Resources<'a>, pub materials: crate::demo::materials::Resources<'a> },
        |self, set| { self.geometry.describe(set); self.materials.describe(set); }
    }
}

/// `demo/cutout_shadow.frag`
pub mod cutout_shadow_frag {
    bindings! {
        "demo/cutout_shadow.frag", "demo/cutout_shadow.frag.spv", [1, 1, 1], (),
        [10 COMBINED_IMAGE_SAMPLER 1, 11 COMBINED_IMAGE_SAMPLER 1, 12 COMBINED_IMAGE_SAMPLER 1, 13 COMBINED_IMAGE_SAMPLER 1, 14 COMBINED_IMAGE_SAMPLER 1, 15 COMBINED_IMAGE_SAMPLER 1, 19 STORAGE_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1, 23 STORAGE_BUFFER 1, 24 COMBINED_IMAGE_SAMPLER 1, 25 COMBINED_IMAGE_SAMPLER 1],
        { pub geometry: crate::demo::geometry::Resources<'a>, pub materials: crate::demo::materials::Resources<'a> },
        |self, set| { self.geometry.describe(set); self.materials.describe(set); }
    }
}

/// `demo/denoise.comp`
pub mod denoise {
    plain_struct! { Constants, 8 bytes, pub axis: glam::IVec2 }
    bindings! {
        "demo/denoise", "demo/denoise.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1],
        { pub noisy: &'a pluvia_gpu::Image, pub smoothed: &'a pluvia_gpu::Image, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.sampled_image(0, self.noisy); set.storage_image(1, pluvia_gpu::Access::Write, self.smoothed); self.view.describe(set); }
    }
}

/// `demo/direct_light.glsl`
pub mod direct_light {
    resources! { { pub lamp_bits: &'a pluvia_gpu::Buffer<u32> }, |self, set| { set.buffer(30, pluvia_gpu::Access::Read, self.lamp_bits); } }
}

/// `demo/field.comp`
pub mod field {
    plain_struct! { Constants, 96 bytes, pub grid_from_eye: glam::Mat4, pub slice: glam::Vec4, pub surface_opacity: f32, pub _pad84: [u32; 3] }
    bindings! {
        "demo/field", "demo/field.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1],
        { pub depth: &'a pluvia_gpu::Image, pub distances: &'a pluvia_gpu::Image, pub display: &'a pluvia_gpu::Image, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.distances); set.storage_image(2, pluvia_gpu::Access::Write, self.display); self.view.describe(set); }
    }
}

/// `demo/fit_picture.comp`
pub mod fit_picture {
    plain_struct! { Constants, 16 bytes, pub area: glam::Vec4 }
    bindings! {
        "demo/fit_picture", "demo/fit_picture.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1],
        { pub picture: &'a pluvia_gpu::Image, pub screen: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.picture); set.storage_image(1, pluvia_gpu::Access::Write, self.screen); }
    }
}

/// `demo/gbuffer.glsl`
pub mod gbuffer {
    resources! { { pub depth: &'a pluvia_gpu::Image, pub albedo: &'a pluvia_gpu::Image, pub normal: &'a pluvia_gpu::Image, pub finish: &'a pluvia_gpu::Image, pub openness: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(31, self.depth); set.sampled_image(32, self.albedo); set.sampled_image(33, self.normal); set.sampled_image(34, self.finish); set.sampled_image(35, self.openness); } }
}

/// `demo/geometry.glsl`
pub mod geometry {
    plain_struct! { Vertex, 32 bytes, pub position: glam::Vec3, pub colour: u32, pub uv: glam::Vec2, pub normal: glam::UVec2 }
    plain_struct! { Instance, 160 bytes, pub eye_from_model: glam::Mat4, pub previous_eye_from_model: glam::Mat4, pub material: u32, pub kind: f32, pub facing: f32, pub shadow_facing: f32, pub first_other_uv: u32, pub vertex_count: u32, pub is_selected: u32, pub _pad156: [u32; 1] }
    resources! { { pub vertices: &'a pluvia_gpu::Buffer<crate::demo::geometry::Vertex>, pub instances: &'a pluvia_gpu::Buffer<crate::demo::geometry::Instance>, pub other_uvs: &'a pluvia_gpu::Buffer<glam::Vec2> }, |self, set| { set.buffer(21, pluvia_gpu::Access::Read, self.vertices); set.buffer(22, pluvia_gpu::Access::Read, self.instances); set.buffer(19, pluvia_gpu::Access::Read, self.other_uvs); } }
}

/// `demo/glass_beads.comp`
pub mod glass_beads {
    plain_struct! { Constants, 16 bytes, pub eye: glam::Vec3, pub seconds: f32 }
    bindings! {
        "demo/glass_beads", "demo/glass_beads.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_IMAGE 1, 4 STORAGE_IMAGE 1, 5 STORAGE_IMAGE 1, 19 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub ids: &'a pluvia_gpu::Image, pub corners: &'a pluvia_gpu::Buffer<u32>, pub normal: &'a pluvia_gpu::Image, pub bend: &'a pluvia_gpu::Image, pub dimming: &'a pluvia_gpu::Image, pub geometry: crate::demo::geometry::Resources<'a>, pub view: crate::demo::view::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.ids); set.buffer(2, pluvia_gpu::Access::Read, self.corners); set.storage_image(3, pluvia_gpu::Access::Write, self.normal); set.storage_image(4, pluvia_gpu::Access::Write, self.bend); set.storage_image(5, pluvia_gpu::Access::Write, self.dimming); self.geometry.describe(set); self.view.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `demo/glass_blend.comp`
pub mod glass_blend {
    plain_struct! { Constants, 8 bytes, pub jitter: glam::Vec2 }
    bindings! {
        "demo/glass_blend", "demo/glass_blend.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 STORAGE_IMAGE 1, 4 STORAGE_IMAGE 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 7 STORAGE_IMAGE 1, 8 STORAGE_IMAGE 1, 9 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub pane: &'a pluvia_gpu::Image, pub picture: &'a pluvia_gpu::Image, pub normal: &'a pluvia_gpu::Image, pub inside: &'a pluvia_gpu::Image, pub light: &'a pluvia_gpu::Image, pub transmittance: &'a pluvia_gpu::Image, pub bend: &'a pluvia_gpu::Image, pub dimming: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub view: crate::demo::view::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.pane); set.sampled_image(2, self.picture); set.storage_image(3, pluvia_gpu::Access::Read, self.normal); set.storage_image(4, pluvia_gpu::Access::Read, self.inside); set.storage_image(5, pluvia_gpu::Access::Read, self.light); set.storage_image(6, pluvia_gpu::Access::Read, self.transmittance); set.storage_image(7, pluvia_gpu::Access::Read, self.bend); set.storage_image(8, pluvia_gpu::Access::Read, self.dimming); set.storage_image(9, pluvia_gpu::Access::Write, self.colour); self.view.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `demo/glass_shade.comp`
pub mod glass_shade {
    plain_struct! { Constants, 12 bytes, pub sun_tint: glam::Vec3 }
    bindings! {
        "demo/glass_shade", "demo/glass_shade.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 2 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1, 26 UNIFORM_BUFFER 1, 27 COMBINED_IMAGE_SAMPLER 1, 28 COMBINED_IMAGE_SAMPLER 1, 29 STORAGE_BUFFER 1, 30 STORAGE_BUFFER 1, 31 COMBINED_IMAGE_SAMPLER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 COMBINED_IMAGE_SAMPLER 1, 35 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub facet: &'a pluvia_gpu::Image, pub light: &'a pluvia_gpu::Image, pub transmittance: &'a pluvia_gpu::Image, pub direct_light: crate::demo::direct_light::Resources<'a>, pub gbuffer: crate::demo::gbuffer::Resources<'a>, pub lamps: crate::demo::lamps::Resources<'a>, pub shadow_maps: crate::demo::shadow_maps::Resources<'a>, pub view: crate::demo::view::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.facet); set.storage_image(1, pluvia_gpu::Access::Write, self.light); set.storage_image(2, pluvia_gpu::Access::Write, self.transmittance); self.direct_light.describe(set); self.gbuffer.describe(set); self.lamps.describe(set); self.shadow_maps.describe(set); self.view.describe(set); self.sky.describe(set); }
    }
}

/// `demo/lamps.glsl`
pub mod lamps {
    /// Pixels along the side of a tile.
    pub const LAMP_TILE: u32 = 16;
    /// Each tile has a bit for each lamp, in this many words.
    pub const LAMP_WORDS: u32 = 8;
    plain_struct! { Lamp, 64 bytes, pub position: glam::Vec3, pub range: f32, pub intensity: glam::Vec3, pub radius: f32, pub cone: glam::Vec4, pub shadow: glam::Vec4 }
    resources! { { pub lamps: &'a pluvia_gpu::Buffer<crate::demo::lamps::Lamp> }, |self, set| { set.buffer(29, pluvia_gpu::Access::Read, self.lamps); } }
}

/// `demo/materials.glsl`
pub mod materials {
    /// The layer of a texture that a material does not have.
    pub const NO_LAYER: i32 = -1;
    /// The `alpha_cutoff` of a blended material whose alpha only softens the edges of holes. Those edges are dithered.
    pub const SOFT_EDGED: f32 = -1.0;
    /// The `alpha_cutoff` of any other blended material.
    pub const BLENDED: f32 = -2.0;
    /// Where a material is less opaque than this, it is glass, and not in the G-buffer.
    pub const OPAQUE: f32 = 0.97;
    /// There are this many arrays of colour maps, and as many of data maps.
    pub const MAP_ARRAYS: u32 = 4;
    /// A wrap mode: the texture repeats.
    pub const REPEAT: u32 = 0;
    /// The texture is clamped to its edge.
    pub const CLAMP: u32 = 1;
    /// The texture repeats, mirrored.
    pub const MIRROR: u32 = 2;
    plain_struct! { Map, 24 bytes, pub layer: i32, pub uv_set: u32, pub wrap: u32, pub sharp_size: u32, pub array: u32, pub size: u32 }
    plain_struct! { Material, 272 bytes, pub base_colour: glam::Vec4, pub emissive: glam::Vec3, pub roughness: f32, pub metallic: f32, pub normal_scale: f32, pub alpha_cutoff: f32, pub occlusion_strength: f32, pub transmission: f32, pub unlit: u32, pub _pad56: [u32; 2], pub water: glam::Vec4, pub absorption: glam::Vec3, pub porosity: f32, pub refractive_index: f32, pub thickness: f32, pub base_colour_map: crate::demo::materials::Map, pub alpha_map: crate::demo::materials::Map, pub emissive_map: crate::demo::materials::Map, pub normal_map: crate::demo::materials::Map, pub metallic_roughness_map: crate::demo::materials::Map, pub occlusion_map: crate::demo::materials::Map, pub transmission_map: crate::demo::materials::Map }
    resources! { { pub materials: &'a pluvia_gpu::Buffer<crate::demo::materials::Material>, pub colour_maps_0: &'a pluvia_gpu::Image, pub colour_maps_1: &'a pluvia_gpu::Image, pub colour_maps_2: &'a pluvia_gpu::Image, pub colour_maps_3: &'a pluvia_gpu::Image, pub data_maps_0: &'a pluvia_gpu::Image, pub data_maps_1: &'a pluvia_gpu::Image, pub data_maps_2: &'a pluvia_gpu::Image, pub data_maps_3: &'a pluvia_gpu::Image }, |self, set| { set.buffer(23, pluvia_gpu::Access::Read, self.materials); set.sampled_image(10, self.colour_maps_0); set.sampled_image(11, self.colour_maps_1); set.sampled_image(12, self.colour_maps_2); set.sampled_image(13, self.colour_maps_3); set.sampled_image(14, self.data_maps_0); set.sampled_image(15, self.data_maps_1); set.sampled_image(24, self.data_maps_2); set.sampled_image(25, self.data_maps_3); } }
}

/// `demo/meter.comp`
pub mod meter {
    plain_struct! { Constants, 4 bytes, pub adaptation: f32 }
    bindings! {
        "demo/meter", "demo/meter.comp.spv", [16, 16, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_BUFFER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 COMBINED_IMAGE_SAMPLER 1],
        { pub blurred: &'a pluvia_gpu::Image, pub exposure: &'a pluvia_gpu::Buffer<f32>, pub albedo: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.blurred); set.buffer(1, pluvia_gpu::Access::Write, self.exposure); set.sampled_image(2, self.albedo); set.sampled_image(3, self.depth); }
    }
}

/// `demo/occlusion.comp`
pub mod occlusion {
    plain_struct! { Constants, 12 bytes, pub crease_samples: u32, pub sky_stride: u32, pub scale: f32 }
    bindings! {
        "demo/occlusion", "demo/occlusion.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 3 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 26 UNIFORM_BUFFER 1, 27 COMBINED_IMAGE_SAMPLER 1, 28 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub facet: &'a pluvia_gpu::Image, pub openness: &'a pluvia_gpu::Image, pub bounce: &'a pluvia_gpu::Buffer<f32>, pub shadow_maps: crate::demo::shadow_maps::Resources<'a>, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.facet); set.storage_image(2, pluvia_gpu::Access::Write, self.openness); set.buffer(3, pluvia_gpu::Access::Read, self.bounce); self.shadow_maps.describe(set); self.view.describe(set); }
    }
}

/// `demo/outline.comp`
pub mod outline {
    bindings! {
        "demo/outline", "demo/outline.comp.spv", [8, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 19 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1],
        { pub depth: &'a pluvia_gpu::Image, pub ids: &'a pluvia_gpu::Image, pub display: &'a pluvia_gpu::Image, pub geometry: crate::demo::geometry::Resources<'a>, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.ids); set.storage_image(2, pluvia_gpu::Access::Write, self.display); self.geometry.describe(set); self.view.describe(set); }
    }
}

/// `demo/overlay.comp`
pub mod overlay {
    /// Pixels along a tile's side.
    pub const OVERLAY_TILE: u32 = 16;
    plain_struct! { OverlayVertex, 24 bytes, pub position: glam::Vec2, pub uv: glam::Vec2, pub colour: u32, pub unused: u32 }
    plain_struct! { OverlayTriangle, 96 bytes, pub clip: glam::Vec4, pub corners: [crate::demo::overlay::OverlayVertex; 3], pub _pad88: [u32; 2] }
    bindings! {
        "demo/overlay", "demo/overlay.comp.spv", [16, 16, 1], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 COMBINED_IMAGE_SAMPLER 1, 4 STORAGE_IMAGE 1],
        { pub tiles: &'a pluvia_gpu::Buffer<glam::UVec4>, pub entries: &'a pluvia_gpu::Buffer<u32>, pub triangles: &'a pluvia_gpu::Buffer<crate::demo::overlay::OverlayTriangle>, pub glyphs: &'a pluvia_gpu::Image, pub display: &'a pluvia_gpu::Image },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); set.buffer(1, pluvia_gpu::Access::Read, self.entries); set.buffer(2, pluvia_gpu::Access::Read, self.triangles); set.sampled_image(3, self.glyphs); set.storage_image(4, pluvia_gpu::Access::Write, self.display); }
    }
}

/// `demo/peel.frag`
pub mod peel_frag {
    bindings! {
        "demo/peel.frag", "demo/peel.frag.spv", [1, 1, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 10 COMBINED_IMAGE_SAMPLER 1, 11 COMBINED_IMAGE_SAMPLER 1, 12 COMBINED_IMAGE_SAMPLER 1, 13 COMBINED_IMAGE_SAMPLER 1, 14 COMBINED_IMAGE_SAMPLER 1, 15 COMBINED_IMAGE_SAMPLER 1, 19 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1, 23 STORAGE_BUFFER 1, 24 COMBINED_IMAGE_SAMPLER 1, 25 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub pane_before: &'a pluvia_gpu::Image, pub geometry: crate::demo::geometry::Resources<'a>, pub view: crate::demo::view::Resources<'a>, pub materials: crate::demo::materials::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.pane_before); self.geometry.describe(set); self.view.describe(set); self.materials.describe(set); }
    }
}

/// `demo/reflect.comp`
pub mod reflect {
    plain_struct! { Constants, 4 bytes, pub neighbours: u32 }
    bindings! {
        "demo/reflect", "demo/reflect.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1, 31 COMBINED_IMAGE_SAMPLER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 COMBINED_IMAGE_SAMPLER 1, 35 COMBINED_IMAGE_SAMPLER 1],
        { pub reflection: &'a pluvia_gpu::Image, pub light: &'a pluvia_gpu::Image, pub gbuffer: crate::demo::gbuffer::Resources<'a>, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.sampled_image(0, self.reflection); set.storage_image(1, pluvia_gpu::Access::Write, self.light); self.gbuffer.describe(set); self.view.describe(set); }
    }
}

/// `demo/shade.comp`
pub mod shade {
    plain_struct! { Constants, 28 bytes, pub plain_sky: glam::Vec3, pub scale: f32, pub sun_tint: glam::Vec3 }
    bindings! {
        "demo/shade", "demo/shade.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1, 26 UNIFORM_BUFFER 1, 27 COMBINED_IMAGE_SAMPLER 1, 28 COMBINED_IMAGE_SAMPLER 1, 29 STORAGE_BUFFER 1, 30 STORAGE_BUFFER 1, 31 COMBINED_IMAGE_SAMPLER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 COMBINED_IMAGE_SAMPLER 1, 35 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub facet: &'a pluvia_gpu::Image, pub light: &'a pluvia_gpu::Image, pub direct_light: crate::demo::direct_light::Resources<'a>, pub gbuffer: crate::demo::gbuffer::Resources<'a>, pub lamps: crate::demo::lamps::Resources<'a>, pub shadow_maps: crate::demo::shadow_maps::Resources<'a>, pub view: crate::demo::view::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.facet); set.storage_image(1, pluvia_gpu::Access::Write, self.light); self.direct_light.describe(set); self.gbuffer.describe(set); self.lamps.describe(set); self.shadow_maps.describe(set); self.view.describe(set); self.sky.describe(set); }
    }
}

/// `demo/shadow_maps.glsl`
pub mod shadow_maps {
    /// The number of the sun's cascades. The finest is first.
    pub const CASCADES: u32 = 4;
    /// The number of directions over the sky. The zenith is first.
    pub const SKY_DIRECTIONS: u32 = 16;
    /// Metres to the near plane of a lamp's shadow map. Depth is this over the distance along a face's axis.
    pub const LAMP_NEAR: f32 = 0.01;
    plain_struct! { Tile, 96 bytes, pub clip_from_eye: glam::Mat4, pub area: glam::Vec4, pub towards_light: glam::Vec3, pub texel: f32 }
    plain_struct! { Tiles, 1920 bytes, pub sun: [crate::demo::shadow_maps::Tile; 4], pub sky: [crate::demo::shadow_maps::Tile; 16] }
    resources! { { pub tiles: &'a pluvia_gpu::Uniform<'a, crate::demo::shadow_maps::Tiles>, pub light_atlas: &'a pluvia_gpu::Image, pub sky_atlas: &'a pluvia_gpu::Image }, |self, set| { set.uniform(26, self.tiles); set.sampled_image(27, self.light_atlas); set.sampled_image(28, self.sky_atlas); } }
}

/// `demo/single_sided.frag`
pub mod single_sided_frag {
    bindings! {
        "demo/single_sided.frag", "demo/single_sided.frag.spv", [1, 1, 1], (),
        [19 STORAGE_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1],
        { pub geometry: crate::demo::geometry::Resources<'a> },
        |self, set| { self.geometry.describe(set); }
    }
}

/// `demo/solid.frag`
pub mod solid_frag {
    bindings! {
        "demo/solid.frag", "demo/solid.frag.spv", [1, 1, 1], (),
        [19 STORAGE_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1],
        { pub geometry: crate::demo::geometry::Resources<'a> },
        |self, set| { self.geometry.describe(set); }
    }
}

/// `demo/solid.vert`
pub mod solid_vert {
    plain_struct! { Constants, 64 bytes, pub clip_from_eye: glam::Mat4 }
    bindings! {
        "demo/solid.vert", "demo/solid.vert.spv", [1, 1, 1], Constants,
        [19 STORAGE_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1],
        { pub geometry: crate::demo::geometry::Resources<'a> },
        |self, set| { self.geometry.describe(set); }
    }
}

/// `demo/surfaces.comp`
pub mod surfaces {
    plain_struct! { Constants, 4 bytes, pub is_glass: u32 }
    bindings! {
        "demo/surfaces", "demo/surfaces.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_IMAGE 1, 4 STORAGE_IMAGE 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 7 STORAGE_IMAGE 1, 8 STORAGE_IMAGE 1, 9 STORAGE_IMAGE 1, 10 COMBINED_IMAGE_SAMPLER 1, 11 COMBINED_IMAGE_SAMPLER 1, 12 COMBINED_IMAGE_SAMPLER 1, 13 COMBINED_IMAGE_SAMPLER 1, 14 COMBINED_IMAGE_SAMPLER 1, 15 COMBINED_IMAGE_SAMPLER 1, 19 STORAGE_BUFFER 1, 20 UNIFORM_BUFFER 1, 21 STORAGE_BUFFER 1, 22 STORAGE_BUFFER 1, 23 STORAGE_BUFFER 1, 24 COMBINED_IMAGE_SAMPLER 1, 25 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub ids: &'a pluvia_gpu::Image, pub corners: &'a pluvia_gpu::Buffer<u32>, pub albedo: &'a pluvia_gpu::Image, pub normal: &'a pluvia_gpu::Image, pub finish: &'a pluvia_gpu::Image, pub facet: &'a pluvia_gpu::Image, pub motion: &'a pluvia_gpu::Image, pub emitted: &'a pluvia_gpu::Image, pub puddles: &'a pluvia_gpu::Image, pub geometry: crate::demo::geometry::Resources<'a>, pub materials: crate::demo::materials::Resources<'a>, pub view: crate::demo::view::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.ids); set.buffer(2, pluvia_gpu::Access::Read, self.corners); set.storage_image(3, pluvia_gpu::Access::Write, self.albedo); set.storage_image(4, pluvia_gpu::Access::Write, self.normal); set.storage_image(5, pluvia_gpu::Access::Write, self.finish); set.storage_image(6, pluvia_gpu::Access::Write, self.facet); set.storage_image(7, pluvia_gpu::Access::Write, self.motion); set.storage_image(8, pluvia_gpu::Access::Write, self.emitted); set.storage_image(9, pluvia_gpu::Access::Write, self.puddles); self.geometry.describe(set); self.materials.describe(set); self.view.describe(set); }
    }
}

/// `demo/tonemap.comp`
pub mod tonemap {
    bindings! {
        "demo/tonemap", "demo/tonemap.comp.spv", [8, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_IMAGE 1],
        { pub colour: &'a pluvia_gpu::Image, pub bloom: &'a pluvia_gpu::Image, pub exposure: &'a pluvia_gpu::Buffer<f32>, pub display: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.colour); set.sampled_image(1, self.bloom); set.buffer(2, pluvia_gpu::Access::Read, self.exposure); set.storage_image(3, pluvia_gpu::Access::Write, self.display); }
    }
}

/// `demo/trace.comp`
pub mod trace {
    plain_struct! { Constants, 4 bytes, pub steps: u32 }
    bindings! {
        "demo/trace", "demo/trace.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 2 COMBINED_IMAGE_SAMPLER 1, 3 STORAGE_IMAGE 1, 20 UNIFORM_BUFFER 1, 31 COMBINED_IMAGE_SAMPLER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 COMBINED_IMAGE_SAMPLER 1, 35 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub light: &'a pluvia_gpu::Image, pub facet: &'a pluvia_gpu::Image, pub reflection: &'a pluvia_gpu::Image, pub gbuffer: crate::demo::gbuffer::Resources<'a>, pub view: crate::demo::view::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.light); set.sampled_image(2, self.facet); set.storage_image(3, pluvia_gpu::Access::Write, self.reflection); self.gbuffer.describe(set); self.view.describe(set); self.sky.describe(set); }
    }
}

/// `demo/view.glsl`
pub mod view {
    /// Metres to the near plane. Depth is this over the distance ahead: one there, and zero at infinity.
    pub const NEAR: f32 = 0.05;
    /// Metres after which patterns anchored to the world repeat.
    pub const ANCHOR_PERIOD: f32 = 512.0;
    plain_struct! { View, 160 bytes, pub previous_clip_from_previous_eye: glam::Mat4, pub right: glam::Vec3, pub time: f32, pub down: glam::Vec3, pub frame: u32, pub forward: glam::Vec3, pub _pad108: [u32; 1], pub anchor: glam::Vec3, pub _pad124: [u32; 1], pub travel: glam::Vec3, pub _pad140: [u32; 1], pub size: glam::Vec2, pub jitter: glam::Vec2 }
    resources! { { pub view: &'a pluvia_gpu::Uniform<'a, crate::demo::view::View> }, |self, set| { set.uniform(20, self.view); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&antialias::SHADER, &bin_lamps::SHADER, &bloom_down::SHADER, &bloom_up::SHADER, &bounce::SHADER, &denoise::SHADER, &field::SHADER, &fit_picture::SHADER, &glass_beads::SHADER, &glass_blend::SHADER, &glass_shade::SHADER, &meter::SHADER, &occlusion::SHADER, &outline::SHADER, &overlay::SHADER, &reflect::SHADER, &shade::SHADER, &surfaces::SHADER, &tonemap::SHADER, &trace::SHADER];
