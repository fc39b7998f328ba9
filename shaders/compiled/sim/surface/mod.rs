// Written by `cargo shaders`.

/// `sim/surface/commit.comp`
pub mod commit {
    plain_struct! { Constants, 12 bytes, pub hollow_lines: u32, pub raining: u32, pub first_job: u32 }
    bindings! {
        "sim/surface/commit", "sim/surface/commit.comp.spv", [64, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 51 STORAGE_BUFFER 1, 52 STORAGE_BUFFER 1, 53 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub floor_pool: crate::sim::surface::floor_pool::Resources<'a>, pub tiles: crate::sim::surface::tiles::Resources<'a>, pub trace: crate::collision::trace::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.floor_pool.describe(set); self.tiles.describe(set); self.trace.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/expose.comp`
pub mod expose {
    /// Lines across a floor along which its hollowness is measured.
    pub const HOLLOW_LINES: u32 = 4;
    /// The longest such line reaches this many metres each way.
    pub const HOLLOW_REACH: f32 = 1.6;
    /// Paths that test whether a covered floor is enclosed. Each goes level, and then straight up.
    pub const ESCAPE_LINES: u32 = 6;
    plain_struct! { Constants, 4 bytes, pub first_job: u32 }
    bindings! {
        "sim/surface/expose", "sim/surface/expose.comp.spv", [64, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 50 UNIFORM_BUFFER 1, 51 STORAGE_BUFFER 1, 52 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub shower: crate::sim::surface::shower::Resources<'a>, pub tiles: crate::sim::surface::tiles::Resources<'a>, pub trace: crate::collision::trace::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.shower.describe(set); self.tiles.describe(set); self.trace.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/find_floors.comp`
pub mod find_floors {
    plain_struct! { Constants, 12 bytes, pub first_pooled: u32, pub pool_capacity: u32, pub first_job: u32 }
    bindings! {
        "sim/surface/find_floors", "sim/surface/find_floors.comp.spv", [64, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 51 STORAGE_BUFFER 1, 52 STORAGE_BUFFER 1, 53 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub floor_pool: crate::sim::surface::floor_pool::Resources<'a>, pub tiles: crate::sim::surface::tiles::Resources<'a>, pub trace: crate::collision::trace::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.floor_pool.describe(set); self.tiles.describe(set); self.trace.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/floor_pool.glsl`
pub mod floor_pool {
    /// The index of the word that counts the floors on the free stack.
    pub const FREE_FLOORS: u32 = 0;
    /// The index of the word that counts the floors ever taken from the unused end of the pool.
    pub const TAKEN_FLOORS: u32 = 1;
    /// The index of the word that counts failed allocations.
    pub const MISSING_FLOORS: u32 = 2;
    /// The index at which the free stack starts.
    pub const FLOOR_STACK: u32 = 3;
    resources! { { pub floor_pool: &'a pluvia_gpu::Buffer<i32> }, |self, set| { set.buffer(53, pluvia_gpu::Access::Write, self.floor_pool); } }
}

/// `sim/surface/gauge_impacts.comp`
pub mod gauge_impacts {
    bindings! {
        "sim/surface/gauge_impacts", "sim/surface/gauge_impacts.comp.spv", [128, 1, 1], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub impacts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::Impact>, pub list_counts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::ListCounts>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.impacts); set.buffer(1, pluvia_gpu::Access::Read, self.list_counts); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/query.comp`
pub mod query {
    plain_struct! { Question, 32 bytes, pub position: glam::Vec3, pub porosity: f32, pub normal: glam::Vec3, pub height: f32 }
    plain_struct! { Answer, 48 bytes, pub exposure: f32, pub soak: f32, pub film: f32, pub puddle_depth: f32, pub flow: glam::Vec3, pub liquid: f32, pub enclosure: f32, pub snow_depth: f32, pub slush: f32, pub ice: f32 }
    bindings! {
        "sim/surface/query", "sim/surface/query.comp.spv", [64, 1, 1], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 50 UNIFORM_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub questions: &'a pluvia_gpu::Buffer<crate::sim::surface::query::Question>, pub answers: &'a pluvia_gpu::Buffer<crate::sim::surface::query::Answer>, pub shower: crate::sim::surface::shower::Resources<'a>, pub trace: crate::collision::trace::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.questions); set.buffer(1, pluvia_gpu::Access::Write, self.answers); self.shower.describe(set); self.trace.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/release.comp`
pub mod release {
    plain_struct! { Constants, 4 bytes, pub tile_count: u32 }
    bindings! {
        "sim/surface/release", "sim/surface/release.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 53 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub tiles: &'a pluvia_gpu::Buffer<u32>, pub floor_pool: crate::sim::surface::floor_pool::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); self.floor_pool.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/replay.comp`
pub mod replay {
    plain_struct! { Constants, 4 bytes, pub tile_count: u32 }
    bindings! {
        "sim/surface/replay", "sim/surface/replay.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub tiles: &'a pluvia_gpu::Buffer<u32>, pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); set.buffer(1, pluvia_gpu::Access::Write, self.state); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/shower.glsl`
pub mod shower {
    /// Entries in the table of slants.
    pub const SLANTS: u32 = 16;
    plain_struct! { Shower, 272 bytes, pub slants: [glam::Vec4; 16], pub spread: f32, pub _pad260: [u32; 3] }
    /// The fall speed of the drops that bring the most water, in metres a second.
    pub const FALL_SPEED: f32 = 6.5;
    resources! { { pub shower: &'a pluvia_gpu::Uniform<'a, crate::sim::surface::shower::Shower> }, |self, set| { set.uniform(50, self.shower); } }
}

/// `sim/surface/start_rings.comp`
pub mod start_rings {
    bindings! {
        "sim/surface/start_rings", "sim/surface/start_rings.comp.spv", [128, 1, 1], (),
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub impacts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::Impact>, pub living: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.state); set.buffer(1, pluvia_gpu::Access::Read, self.impacts); set.buffer(2, pluvia_gpu::Access::Read, self.living); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/tiles.glsl`
pub mod tiles {
    /// The tile has scrolled to a new place, so its old content is invalid.
    pub const JOB_FRESH: u32 = 1;
    /// The tile leaves out moving sources.
    pub const JOB_STILL: u32 = 2;
    /// The tile is fresh, and takes its water from the next coarser window.
    pub const JOB_INHERITS: u32 = 4;
    /// The tile may lie in the rain shadow of a mesh's stand-in, and will be drawn again once that is gone.
    pub const JOB_PROVISIONAL: u32 = 8;
    plain_struct! { Job, 40 bytes, pub corner: glam::Vec2, pub place: glam::UVec2, pub spacing: f32, pub first: u32, pub flags: u32, pub window: u32, pub rays: u32, pub _pad36: [u32; 1] }
    resources! { { pub jobs: &'a pluvia_gpu::Buffer<crate::sim::surface::tiles::Job>, pub state: &'a pluvia_gpu::Buffer<glam::UVec4> }, |self, set| { set.buffer(51, pluvia_gpu::Access::Read, self.jobs); set.buffer(52, pluvia_gpu::Access::Write, self.state); } }
}

/// `sim/surface/walls.comp`
pub mod walls {
    /// One ray to each of the eight neighbours just above the floor, and another higher up.
    pub const WALL_RAYS: u32 = 16;
    plain_struct! { Constants, 4 bytes, pub first_job: u32 }
    bindings! {
        "sim/surface/walls", "sim/surface/walls.comp.spv", [64, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 51 STORAGE_BUFFER 1, 52 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub tiles: crate::sim::surface::tiles::Resources<'a>, pub trace: crate::collision::trace::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.tiles.describe(set); self.trace.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/surface/wet_lens.comp`
pub mod wet_lens {
    plain_struct! { Constants, 32 bytes, pub eye: glam::Vec3, pub kept: f32, pub direction: glam::Vec3, pub settled: f32 }
    bindings! {
        "sim/surface/wet_lens", "sim/surface/wet_lens.comp.spv", [1, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 50 UNIFORM_BUFFER 1],
        { pub before: &'a pluvia_gpu::Buffer<glam::Vec2>, pub after: &'a pluvia_gpu::Buffer<glam::Vec2>, pub shower: crate::sim::surface::shower::Resources<'a>, pub trace: crate::collision::trace::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.before); set.buffer(1, pluvia_gpu::Access::Write, self.after); self.shower.describe(set); self.trace.describe(set); }
    }
}

/// `sim/surface/wet_movers.comp`
pub mod wet_movers {
    plain_struct! { Mover, 112 bytes, pub scene_from_box: [glam::Vec4; 3], pub scene_from_old_box: [glam::Vec4; 3], pub source: u32, pub body: u32, pub is_new: u32, pub deforms: u32 }
    plain_struct! { Constants, 32 bytes, pub kept: glam::Vec2, pub gained: glam::Vec2, pub has_history: u32, pub seconds: f32, pub drifting: f32, pub restarts_snow: u32 }
    bindings! {
        "sim/surface/wet_movers", "sim/surface/wet_movers.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 50 UNIFORM_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1],
        { pub movers: &'a pluvia_gpu::Buffer<crate::sim::surface::wet_movers::Mover>, pub bodies: &'a pluvia_gpu::Buffer<glam::UVec4>, pub shower: crate::sim::surface::shower::Resources<'a>, pub trace: crate::collision::trace::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.movers); set.buffer(1, pluvia_gpu::Access::Write, self.bodies); self.shower.describe(set); self.trace.describe(set); self.wet_inputs.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&commit::SHADER, &expose::SHADER, &find_floors::SHADER, &gauge_impacts::SHADER, &query::SHADER, &release::SHADER, &replay::SHADER, &start_rings::SHADER, &walls::SHADER, &wet_lens::SHADER, &wet_movers::SHADER];
