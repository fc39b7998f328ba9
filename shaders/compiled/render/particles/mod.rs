// Written by `cargo shaders`.

/// `render/particles/allocate.comp`
pub mod allocate {
    bindings! {
        "render/particles/allocate", "render/particles/allocate.comp.spv", [128, 1, 1], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 45 UNIFORM_BUFFER 1],
        { pub list_lengths: &'a pluvia_gpu::Buffer<u32>, pub list_ends: &'a pluvia_gpu::Buffer<u32>, pub counts: &'a pluvia_gpu::Buffer<crate::render::particles::sprite::SpriteCounts>, pub picture: crate::render::particles::picture::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.list_lengths); set.buffer(1, pluvia_gpu::Access::Write, self.list_ends); set.buffer(2, pluvia_gpu::Access::Write, self.counts); self.picture.describe(set); }
    }
}

/// `render/particles/picture.glsl`
pub mod picture {
    /// Entries in each curve over a particle's life.
    pub const CURVE_STEPS: u32 = 32;
    /// A droplet, smeared along its motion.
    pub const STREAK: u32 = 0;
    /// Concentric rings that lie flat. The particle's velocity holds their plane's normal.
    pub const RING: u32 = 1;
    /// A soft disc that faces the camera.
    pub const PUFF: u32 = 2;
    /// A crown, a jet or a bubble. The particle's velocity holds its surface's normal.
    pub const CROWN: u32 = 3;
    /// A ball of ice, which stands on the particle's position.
    pub const STONE: u32 = 4;
    plain_struct! { Look, 80 bytes, pub tint: glam::Vec4, pub sizes: glam::Vec2, pub lifetimes: glam::Vec2, pub scale: glam::Vec2, pub angles: glam::Vec2, pub smoothness: f32, pub soft_distance: f32, pub alpha_threshold: f32, pub textured: u32, pub shape: u32, pub near_scale: f32, pub _pad72: [u32; 2] }
    plain_struct! { Picture, 704 bytes, pub lens: crate::frame::lens::Lens, pub bounds: crate::sim::precipitation::particle::RainBox, pub looks: [crate::render::particles::picture::Look; 6], pub ice_tint: glam::Vec4, pub camera_velocity: glam::Vec3, pub shutter: f32, pub stylised: u32, pub entry_capacity: u32, pub tiles: glam::UVec2, pub jitter: glam::Vec2, pub sprite_capacity: u32, pub highlights: f32, pub aperture: f32, pub focus: f32, pub flake_scale: f32, pub _pad700: [u32; 1] }
    resources! { { pub picture: &'a pluvia_gpu::Uniform<'a, crate::render::particles::picture::Picture> }, |self, set| { set.uniform(45, self.picture); } }
}

/// `render/particles/project.comp`
pub mod project {
    plain_struct! { CurvePoint, 32 bytes, pub colour: glam::Vec4, pub size: f32, pub _pad20: [u32; 3] }
    plain_struct! { Constants, 4 bytes, pub shows_drops: u32 }
    bindings! {
        "render/particles/project", "render/particles/project.comp.spv", [128, 1, 1], Constants,
        [1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 STORAGE_BUFFER 1, 5 STORAGE_BUFFER 1, 6 STORAGE_BUFFER 1, 7 COMBINED_IMAGE_SAMPLER 1, 8 STORAGE_BUFFER 6, 45 UNIFORM_BUFFER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 90 STORAGE_BUFFER 1, 91 STORAGE_BUFFER 1, 92 STORAGE_BUFFER 1, 93 STORAGE_BUFFER 1, 94 COMBINED_IMAGE_SAMPLER 1, 95 COMBINED_IMAGE_SAMPLER 1],
        { pub living: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub curves: &'a pluvia_gpu::Buffer<crate::render::particles::project::CurvePoint>, pub sprites: &'a pluvia_gpu::Buffer<crate::render::particles::sprite::Sprite>, pub counts: &'a pluvia_gpu::Buffer<crate::render::particles::sprite::SpriteCounts>, pub list_lengths: &'a pluvia_gpu::Buffer<u32>, pub footprints: &'a pluvia_gpu::Buffer<glam::UVec2>, pub depth: &'a pluvia_gpu::Image, pub pools: [&'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle>; 6], pub air: crate::include::air::Resources<'a>, pub picture: crate::render::particles::picture::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub lights: crate::render::lighting::lights::Resources<'a> },
        |self, set| { set.buffer(1, pluvia_gpu::Access::Read, self.living); set.buffer(2, pluvia_gpu::Access::Read, self.curves); set.buffer(3, pluvia_gpu::Access::Write, self.sprites); set.buffer(4, pluvia_gpu::Access::Write, self.counts); set.buffer(5, pluvia_gpu::Access::Write, self.list_lengths); set.buffer(6, pluvia_gpu::Access::Write, self.footprints); set.sampled_image(7, self.depth); set.buffers(8, pluvia_gpu::Access::Read, self.pools); self.air.describe(set); self.picture.describe(set); self.sky.describe(set); self.lights.describe(set); }
    }
}

/// `render/particles/raster.comp`
pub mod raster {
    plain_struct! { Constants, 40 bytes, pub canvas: crate::render::particles::tile::Surface }
    bindings! {
        "render/particles/raster", "render/particles/raster.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 COMBINED_IMAGE_SAMPLER 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 7 STORAGE_BUFFER 1, 42 SAMPLED_IMAGE 1, 43 SAMPLED_IMAGE 1, 45 UNIFORM_BUFFER 1, 46 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 86 SAMPLED_IMAGE 1, 87 SAMPLED_IMAGE 1],
        { pub tile: crate::render::particles::tile::Resources<'a>, pub shapes: crate::render::particles::shapes::Resources<'a>, pub glass: crate::render::target::glass::Resources<'a>, pub picture: crate::render::particles::picture::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { self.tile.describe(set); self.shapes.describe(set); self.glass.describe(set); self.picture.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/particles/raster_behind.comp`
pub mod raster_behind {
    plain_struct! { Constants, 40 bytes, pub canvas: crate::render::particles::tile::Surface }
    bindings! {
        "render/particles/raster_behind", "render/particles/raster_behind.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 COMBINED_IMAGE_SAMPLER 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 7 STORAGE_BUFFER 1, 42 SAMPLED_IMAGE 1, 43 SAMPLED_IMAGE 1, 45 UNIFORM_BUFFER 1, 46 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 86 SAMPLED_IMAGE 1, 87 SAMPLED_IMAGE 1],
        { pub tile: crate::render::particles::tile::Resources<'a>, pub shapes: crate::render::particles::shapes::Resources<'a>, pub glass: crate::render::target::glass::Resources<'a>, pub picture: crate::render::particles::picture::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { self.tile.describe(set); self.shapes.describe(set); self.glass.describe(set); self.picture.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/particles/raster_crowns.comp`
pub mod raster_crowns {
    plain_struct! { Constants, 40 bytes, pub canvas: crate::render::particles::tile::Surface }
    bindings! {
        "render/particles/raster_crowns", "render/particles/raster_crowns.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 COMBINED_IMAGE_SAMPLER 1, 5 STORAGE_IMAGE 1, 6 STORAGE_IMAGE 1, 7 STORAGE_BUFFER 1, 42 SAMPLED_IMAGE 1, 43 SAMPLED_IMAGE 1, 45 UNIFORM_BUFFER 1, 46 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 86 SAMPLED_IMAGE 1, 87 SAMPLED_IMAGE 1],
        { pub tile: crate::render::particles::tile::Resources<'a>, pub shapes: crate::render::particles::shapes::Resources<'a>, pub glass: crate::render::target::glass::Resources<'a>, pub picture: crate::render::particles::picture::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { self.tile.describe(set); self.shapes.describe(set); self.glass.describe(set); self.picture.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `render/particles/scatter.comp`
pub mod scatter {
    bindings! {
        "render/particles/scatter", "render/particles/scatter.comp.spv", [128, 1, 1], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 45 UNIFORM_BUFFER 1],
        { pub footprints: &'a pluvia_gpu::Buffer<glam::UVec2>, pub counts: &'a pluvia_gpu::Buffer<crate::render::particles::sprite::SpriteCounts>, pub list_ends: &'a pluvia_gpu::Buffer<u32>, pub entries: &'a pluvia_gpu::Buffer<u32>, pub picture: crate::render::particles::picture::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.footprints); set.buffer(1, pluvia_gpu::Access::Read, self.counts); set.buffer(2, pluvia_gpu::Access::Write, self.list_ends); set.buffer(3, pluvia_gpu::Access::Write, self.entries); self.picture.describe(set); }
    }
}

/// `render/particles/shapes.glsl`
pub mod shapes {
    resources! { { pub textures: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(46, self.textures); } }
}

/// `render/particles/sprite.glsl`
pub mod sprite {
    /// Pixels along a tile's side.
    pub const SCREEN_TILE: u32 = 32;
    /// Words from one tile's counter to the next, since atomics on the same cache line are serialised.
    pub const COUNTER_STRIDE: u32 = 32;
    plain_struct! { Sprite, 32 bytes, pub centre: glam::Vec2, pub axes: glam::UVec2, pub distance_and_species: u32, pub slope: u32, pub colour: glam::UVec2 }
    plain_struct! { SpriteCounts, 32 bytes, pub groups: glam::UVec3, pub sprites: u32, pub entries: u32, pub _pad20: [u32; 3] }
}

/// `render/particles/tile.glsl`
pub mod tile {
    plain_struct! { Surface, 40 bytes, pub glass_layout: crate::render::target::glass::GlassLayout, pub corner: glam::UVec2, pub layered: u32, pub masking: u32, pub beyond_water: u32, pub between_panes: u32 }
    resources! { { pub sprites: &'a pluvia_gpu::Buffer<crate::render::particles::sprite::Sprite>, pub list_lengths: &'a pluvia_gpu::Buffer<u32>, pub list_ends: &'a pluvia_gpu::Buffer<u32>, pub entries: &'a pluvia_gpu::Buffer<u32>, pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub reactive: &'a pluvia_gpu::Image, pub daylight: &'a pluvia_gpu::Buffer<crate::render::lighting::daylight::Daylight> }, |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.sprites); set.buffer(1, pluvia_gpu::Access::Read, self.list_lengths); set.buffer(2, pluvia_gpu::Access::Read, self.list_ends); set.buffer(3, pluvia_gpu::Access::Read, self.entries); set.sampled_image(4, self.depth); set.storage_image(5, pluvia_gpu::Access::Write, self.colour); set.storage_image(6, pluvia_gpu::Access::Write, self.reactive); set.buffer(7, pluvia_gpu::Access::Read, self.daylight); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&allocate::SHADER, &project::SHADER, &raster::SHADER, &raster_behind::SHADER, &raster_crowns::SHADER, &scatter::SHADER];
