// Written by `cargo shaders`.

/// `render/volumes/batch.glsl`
pub mod batch {
    /// Volumes in a batch.
    pub const BATCH_SIZE: u32 = 8;
    /// `WaterMode::Split`.
    pub const WATER_SPLIT: u32 = 0;
    /// `WaterMode::Sorted`.
    pub const WATER_SORTED: u32 = 1;
    /// `WaterMode::Above`.
    pub const WATER_ABOVE: u32 = 2;
    /// `WaterMode::Below`.
    pub const WATER_BELOW: u32 = 3;
    /// `Proxy::Full`.
    pub const PROXY_FULL: u32 = 0;
    /// `Proxy::Preview`.
    pub const PROXY_PREVIEW: u32 = 1;
    /// `Proxy::Bricks`.
    pub const PROXY_BRICKS: u32 = 2;
    /// `Proxy::Bounds`.
    pub const PROXY_BOUNDS: u32 = 3;
    plain_struct! { VolumeInstance, 272 bytes, pub window: crate::render::volumes::cells::CellWindow, pub cell_from_scene: [glam::Vec4; 3], pub scene_from_unit: [glam::Vec4; 3], pub albedo: glam::Vec3, pub extinction: f32, pub emission: glam::Vec3, pub forwardness: f32, pub glow: glam::Vec3, pub voxel: f32, pub light_corner: glam::Vec3, pub node: f32, pub nodes_a_cell: glam::Vec3, pub glow_radius: f32, pub near_glow: glam::Vec3, pub emitter_radius: f32, pub scattering: f32, pub powder: f32, pub ambient: f32, pub shadow: f32, pub water: u32, pub proxy: u32, pub _pad264: [u32; 2] }
    plain_struct! { Batch, 2192 bytes, pub instances: [crate::render::volumes::batch::VolumeInstance; 8], pub count: u32, pub _pad2180: [u32; 3] }
    resources! { { pub batch: &'a pluvia_gpu::Uniform<'a, crate::render::volumes::batch::Batch>, pub coarse: &'a pluvia_gpu::Image }, |self, set| { set.uniform(22, self.batch); set.sampled_image(23, self.coarse); } }
}

/// `render/volumes/bricks.glsl`
pub mod bricks {
    /// Words in a stored brick: its minimum value, its quantisation step, and eight bits for each of 8³ voxels.
    pub const BRICK_WORDS: u32 = 130;
    /// Workgroups in a row of a long dispatch.
    pub const ROW: u32 = 1024;
}

/// `render/volumes/cells.glsl`
pub mod cells {
    /// Texels along a cell's side.
    pub const CELL_TEXELS: u32 = 9;
    /// Texels, called nodes, along each side of a volume's coarse copy.
    pub const NODES: u32 = 32;
    /// Coarse copies are tiles of a 3D atlas, with this many along x and along y.
    pub const TILES: u32 = 4;
    /// Emitters along each side of a volume. They are the point lights that stand for its fire.
    pub const EMITTERS: u32 = 4;
    /// Volumes that one dispatch decodes, or downsamples.
    pub const VOLUMES_AT_ONCE: u32 = 16;
    plain_struct! { CellWindow, 48 bytes, pub size: glam::UVec3, pub table: u32, pub unit_scale: glam::Vec3, pub tile: u32, pub unit_bias: glam::Vec3, pub _pad44: [u32; 1] }
    plain_struct! { Emitter, 32 bytes, pub centre: glam::Vec3, pub _pad12: [u32; 1], pub light: glam::Vec3, pub _pad28: [u32; 1] }
    resources! { { pub tables: &'a pluvia_gpu::Buffer<u32>, pub atlas: &'a pluvia_gpu::Image }, |self, set| { set.buffer(20, pluvia_gpu::Access::Read, self.tables); set.sampled_image(21, self.atlas); } }
}

/// `render/volumes/coarsen.comp`
pub mod coarsen {
    plain_struct! { Coarsening, 64 bytes, pub window: crate::render::volumes::cells::CellWindow, pub taps: u32, pub _pad52: [u32; 3] }
    bindings! {
        "render/volumes/coarsen", "render/volumes/coarsen.comp.spv", [8, 8, 4], (),
        [0 STORAGE_IMAGE 1, 1 STORAGE_BUFFER 1, 2 UNIFORM_BUFFER 1, 20 STORAGE_BUFFER 1, 21 COMBINED_IMAGE_SAMPLER 1],
        { pub coarse: &'a pluvia_gpu::Image, pub emitters: &'a pluvia_gpu::Buffer<crate::render::volumes::cells::Emitter>, pub coarsenings: &'a pluvia_gpu::Uniform<'a, [crate::render::volumes::coarsen::Coarsening; 16]>, pub cells: crate::render::volumes::cells::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.coarse); set.buffer(1, pluvia_gpu::Access::Write, self.emitters); set.uniform(2, self.coarsenings); self.cells.describe(set); }
    }
}

/// `render/volumes/composite.comp`
pub mod composite {
    plain_struct! { Constants, 12 bytes, pub layered: u32, pub host_water_side: f32, pub is_far_side: u32 }
    bindings! {
        "render/volumes/composite", "render/volumes/composite.comp.spv", [16, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 24 SAMPLED_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub host_water: crate::render::volumes::host_water::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.colour); self.air.describe(set); self.host_water.describe(set); self.sky.describe(set); }
    }
}

/// `render/volumes/expand.comp`
pub mod expand {
    plain_struct! { Expansion, 96 bytes, pub window: crate::render::volumes::cells::CellWindow, pub scales: glam::Vec3, pub share: f32, pub kelvins: glam::Vec2, pub count: u32, pub threshold: f32, pub falloff: f32, pub soot: f32, pub by_temperature: u32, pub _pad92: [u32; 1] }
    bindings! {
        "render/volumes/expand", "render/volumes/expand.comp.spv", [9, 9, 3], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_IMAGE 1, 2 UNIFORM_BUFFER 1, 20 STORAGE_BUFFER 1, 21 COMBINED_IMAGE_SAMPLER 1],
        { pub bricks: &'a pluvia_gpu::Buffer<u32>, pub texels: &'a pluvia_gpu::Image, pub expansions: &'a pluvia_gpu::Uniform<'a, [crate::render::volumes::expand::Expansion; 16]>, pub cells: crate::render::volumes::cells::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.bricks); set.storage_image(1, pluvia_gpu::Access::Write, self.texels); set.uniform(2, self.expansions); self.cells.describe(set); }
    }
}

/// `render/volumes/host_water.glsl`
pub mod host_water {
    resources! { { pub host_water_depth: &'a pluvia_gpu::Image }, |self, set| { set.texture(24, self.host_water_depth); } }
}

/// `render/volumes/light.comp`
pub mod light {
    plain_struct! { Constants, 8 bytes, pub crosses: u32, pub layers: u32 }
    bindings! {
        "render/volumes/light", "render/volumes/light.comp.spv", [4, 4, 4], Constants,
        [0 STORAGE_IMAGE 1, 1 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 21 COMBINED_IMAGE_SAMPLER 1, 22 UNIFORM_BUFFER 1, 23 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 90 STORAGE_BUFFER 1, 91 STORAGE_BUFFER 1, 92 STORAGE_BUFFER 1, 93 STORAGE_BUFFER 1, 94 COMBINED_IMAGE_SAMPLER 1, 95 COMBINED_IMAGE_SAMPLER 1],
        { pub cache: &'a pluvia_gpu::Image, pub emitters: &'a pluvia_gpu::Buffer<crate::render::volumes::cells::Emitter>, pub sky: crate::include::sky::Resources<'a>, pub lights: crate::render::lighting::lights::Resources<'a>, pub batch: crate::render::volumes::batch::Resources<'a>, pub cells: crate::render::volumes::cells::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.cache); set.buffer(1, pluvia_gpu::Access::Read, self.emitters); self.sky.describe(set); self.lights.describe(set); self.batch.describe(set); self.cells.describe(set); }
    }
}

/// `render/volumes/march.comp`
pub mod march {
    plain_struct! { Constants, 36 bytes, pub glass_layout: crate::render::target::glass::GlassLayout, pub host_water_side: f32, pub step_voxels: f32, pub steps: u32, pub frame: u32, pub merges: u32 }
    bindings! {
        "render/volumes/march", "render/volumes/march.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 3 STORAGE_IMAGE 1, 20 STORAGE_BUFFER 1, 21 COMBINED_IMAGE_SAMPLER 1, 22 UNIFORM_BUFFER 1, 23 COMBINED_IMAGE_SAMPLER 1, 24 SAMPLED_IMAGE 1, 42 SAMPLED_IMAGE 1, 43 SAMPLED_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 86 SAMPLED_IMAGE 1, 87 SAMPLED_IMAGE 1, 90 STORAGE_BUFFER 1, 91 STORAGE_BUFFER 1, 92 STORAGE_BUFFER 1, 93 STORAGE_BUFFER 1, 94 COMBINED_IMAGE_SAMPLER 1, 95 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub cache: &'a pluvia_gpu::Image, pub marched: &'a pluvia_gpu::Image, pub spans: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub lights: crate::render::lighting::lights::Resources<'a>, pub glass: crate::render::target::glass::Resources<'a>, pub batch: crate::render::volumes::batch::Resources<'a>, pub host_water: crate::render::volumes::host_water::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub cells: crate::render::volumes::cells::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.cache); set.storage_image(2, pluvia_gpu::Access::Write, self.marched); set.storage_image(3, pluvia_gpu::Access::Write, self.spans); self.air.describe(set); self.lights.describe(set); self.glass.describe(set); self.batch.describe(set); self.host_water.describe(set); self.sky.describe(set); self.cells.describe(set); }
    }
}

/// `render/volumes/place.comp`
pub mod place {
    plain_struct! { Constants, 4 bytes, pub count: u32 }
    bindings! {
        "render/volumes/place", "render/volumes/place.comp.spv", [130, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1],
        { pub sent: &'a pluvia_gpu::Buffer<u32>, pub words: &'a pluvia_gpu::Buffer<u32> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.sent); set.buffer(1, pluvia_gpu::Access::Write, self.words); }
    }
}

/// `render/volumes/resolve.comp`
pub mod resolve {
    plain_struct! { Constants, 80 bytes, pub earlier_from_scene: [glam::Vec4; 3], pub earlier_area: glam::IVec4, pub kept: f32, pub rescale: f32, pub _pad72: [u32; 2] }
    bindings! {
        "render/volumes/resolve", "render/volumes/resolve.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub marched: &'a pluvia_gpu::Image, pub history: &'a pluvia_gpu::Image, pub settled: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.marched); set.sampled_image(1, self.history); set.storage_image(2, pluvia_gpu::Access::Write, self.settled); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/volumes/shade.comp`
pub mod shade {
    bindings! {
        "render/volumes/shade", "render/volumes/shade.comp.spv", [8, 8, 1], (),
        [0 STORAGE_IMAGE 1, 20 STORAGE_BUFFER 1, 21 COMBINED_IMAGE_SAMPLER 1, 22 UNIFORM_BUFFER 1, 23 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1],
        { pub shade: &'a pluvia_gpu::Image, pub sky: crate::include::sky::Resources<'a>, pub batch: crate::render::volumes::batch::Resources<'a>, pub cells: crate::render::volumes::cells::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.shade); self.sky.describe(set); self.batch.describe(set); self.cells.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&coarsen::SHADER, &composite::SHADER, &expand::SHADER, &light::SHADER, &march::SHADER, &place::SHADER, &resolve::SHADER, &shade::SHADER];
