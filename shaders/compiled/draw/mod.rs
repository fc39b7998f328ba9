// Written by `cargo shaders`.

/// `draw/allocate.comp`
pub mod allocate {
    bindings! {
        "draw/allocate", "draw/allocate.comp.spv", [128, 1, 1], (),
        { pub list_lengths: &'a pluvia_gpu::Buffer<u32>, pub list_ends: &'a pluvia_gpu::Buffer<u32>, pub counts: &'a pluvia_gpu::Buffer<crate::draw::sprite::SpriteCounts>, pub picture: crate::draw::picture::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.list_lengths); set.buffer(1, pluvia_gpu::Access::Write, self.list_ends); set.buffer(2, pluvia_gpu::Access::Write, self.counts); self.picture.describe(set); }
    }
}

/// `draw/keep_depth.comp`
pub mod keep_depth {
    plain_struct! { Constants, 96 bytes, pub lens: crate::common::lens::Lens }
    bindings! {
        "draw/keep_depth", "draw/keep_depth.comp.spv", [8, 8, 1], Constants,
        { pub depth: &'a pluvia_gpu::Image, pub distances: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.distances); }
    }
}

/// `draw/picture.glsl`
pub mod picture {
    /// Entries in each curve over a particle's life.
    pub const CURVE_STEPS: u32 = 32;
    plain_struct! { Look, 64 bytes, pub tint: glam::Vec4, pub sizes: glam::Vec2, pub lifetimes: glam::Vec2, pub scale: glam::Vec2, pub turn: glam::Vec2, pub smoothness: f32, pub soft_distance: f32, pub alpha_threshold: f32, pub textured: u32 }
    plain_struct! { Picture, 432 bytes, pub lens: crate::common::lens::Lens, pub bounds: crate::rain::particle::RainBox, pub looks: [crate::draw::picture::Look; 4], pub camera_velocity: glam::Vec3, pub shutter: f32, pub stylised: u32, pub entry_capacity: u32, pub tiles: glam::UVec2, pub jitter: glam::Vec2, pub sprite_capacity: u32, pub _pad428: [u32; 1] }
    resources! { { pub picture: &'a pluvia_gpu::Uniform<'a, crate::draw::picture::Picture> }, |self, set| { set.uniform(45, self.picture); } }
}

/// `draw/project.comp`
pub mod project {
    plain_struct! { CurvePoint, 32 bytes, pub colour: glam::Vec4, pub size: f32, pub _pad20: [u32; 3] }
    plain_struct! { Constants, 4 bytes, pub shows_drops: u32 }
    bindings! {
        "draw/project", "draw/project.comp.spv", [128, 1, 1], Constants,
        { pub living: &'a pluvia_gpu::Buffer<crate::common::work::Work>, pub curves: &'a pluvia_gpu::Buffer<crate::draw::project::CurvePoint>, pub sprites: &'a pluvia_gpu::Buffer<crate::draw::sprite::Sprite>, pub counts: &'a pluvia_gpu::Buffer<crate::draw::sprite::SpriteCounts>, pub list_lengths: &'a pluvia_gpu::Buffer<u32>, pub footprints: &'a pluvia_gpu::Buffer<glam::UVec2>, pub depth: &'a pluvia_gpu::Image, pub drops: &'a pluvia_gpu::Buffer<crate::rain::particle::Particle>, pub splashes: &'a pluvia_gpu::Buffer<crate::rain::particle::Particle>, pub ripples: &'a pluvia_gpu::Buffer<crate::rain::particle::Particle>, pub mist: &'a pluvia_gpu::Buffer<crate::rain::particle::Particle>, pub picture: crate::draw::picture::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub lights: crate::common::lights::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.buffer(1, pluvia_gpu::Access::Read, self.living); set.buffer(2, pluvia_gpu::Access::Read, self.curves); set.buffer(3, pluvia_gpu::Access::Write, self.sprites); set.buffer(4, pluvia_gpu::Access::Write, self.counts); set.buffer(5, pluvia_gpu::Access::Write, self.list_lengths); set.buffer(6, pluvia_gpu::Access::Write, self.footprints); set.sampled_image(7, self.depth); set.buffer(8, pluvia_gpu::Access::Read, self.drops); set.buffer(9, pluvia_gpu::Access::Read, self.splashes); set.buffer(10, pluvia_gpu::Access::Read, self.ripples); set.buffer(11, pluvia_gpu::Access::Read, self.mist); self.picture.describe(set); self.air.describe(set); self.lights.describe(set); self.sky.describe(set); }
    }
}

/// `draw/raster.comp`
pub mod raster {
    plain_struct! { Constants, 40 bytes, pub canvas: crate::draw::tile::Surface }
    bindings! {
        "draw/raster", "draw/raster.comp.spv", [512, 1, 1], Constants,
        { pub tile: crate::draw::tile::Resources<'a>, pub glass: crate::composite::glass::Resources<'a>, pub shapes: crate::draw::shapes::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub picture: crate::draw::picture::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { self.tile.describe(set); self.glass.describe(set); self.shapes.describe(set); self.air.describe(set); self.picture.describe(set); self.sky.describe(set); }
    }
}

/// `draw/raster_behind.comp`
pub mod raster_behind {
    plain_struct! { Constants, 40 bytes, pub canvas: crate::draw::tile::Surface }
    bindings! {
        "draw/raster_behind", "draw/raster_behind.comp.spv", [512, 1, 1], Constants,
        { pub tile: crate::draw::tile::Resources<'a>, pub glass: crate::composite::glass::Resources<'a>, pub shapes: crate::draw::shapes::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub picture: crate::draw::picture::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { self.tile.describe(set); self.glass.describe(set); self.shapes.describe(set); self.air.describe(set); self.picture.describe(set); self.sky.describe(set); }
    }
}

/// `draw/scatter.comp`
pub mod scatter {
    bindings! {
        "draw/scatter", "draw/scatter.comp.spv", [128, 1, 1], (),
        { pub footprints: &'a pluvia_gpu::Buffer<glam::UVec2>, pub counts: &'a pluvia_gpu::Buffer<crate::draw::sprite::SpriteCounts>, pub list_ends: &'a pluvia_gpu::Buffer<u32>, pub entries: &'a pluvia_gpu::Buffer<u32>, pub picture: crate::draw::picture::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.footprints); set.buffer(1, pluvia_gpu::Access::Read, self.counts); set.buffer(2, pluvia_gpu::Access::Write, self.list_ends); set.buffer(3, pluvia_gpu::Access::Write, self.entries); self.picture.describe(set); }
    }
}

/// `draw/shapes.glsl`
pub mod shapes {
    resources! { { pub textures: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(46, self.textures); } }
}

/// `draw/sprite.glsl`
pub mod sprite {
    /// Pixels along a tile's side.
    pub const SCREEN_TILE: u32 = 32;
    /// Words from one tile's counter to the next. Atomics on one line of the cache wait for one another.
    pub const COUNTER_STRIDE: u32 = 32;
    plain_struct! { Sprite, 32 bytes, pub centre: glam::Vec2, pub axes: glam::UVec2, pub distance_and_kind: u32, pub slope: u32, pub colour: glam::UVec2 }
    plain_struct! { SpriteCounts, 32 bytes, pub groups: glam::UVec3, pub sprites: u32, pub entries: u32, pub _pad20: [u32; 3] }
}

/// `draw/tile.glsl`
pub mod tile {
    plain_struct! { Surface, 40 bytes, pub glazing: crate::composite::glass::Glazing, pub corner: glam::UVec2, pub layered: u32, pub masking: u32, pub beyond_water: u32, pub _pad36: [u32; 1] }
    resources! { { pub sprites: &'a pluvia_gpu::Buffer<crate::draw::sprite::Sprite>, pub list_lengths: &'a pluvia_gpu::Buffer<u32>, pub list_ends: &'a pluvia_gpu::Buffer<u32>, pub entries: &'a pluvia_gpu::Buffer<u32>, pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub reactive: &'a pluvia_gpu::Image, pub daylight: &'a pluvia_gpu::Buffer<crate::common::daylight::Daylight> }, |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.sprites); set.buffer(1, pluvia_gpu::Access::Read, self.list_lengths); set.buffer(2, pluvia_gpu::Access::Read, self.list_ends); set.buffer(3, pluvia_gpu::Access::Read, self.entries); set.sampled_image(4, self.depth); set.storage_image(5, pluvia_gpu::Access::Write, self.colour); set.storage_image(6, pluvia_gpu::Access::Write, self.reactive); set.buffer(7, pluvia_gpu::Access::Read, self.daylight); } }
}
