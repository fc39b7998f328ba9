// Written by `cargo shaders`.

/// `wet/carry.comp`
pub mod carry {
    plain_struct! { Passenger, 112 bytes, pub scene_from_box: [glam::Vec4; 3], pub scene_from_old_box: [glam::Vec4; 3], pub source: u32, pub body: u32, pub is_new: u32, pub _pad108: [u32; 1] }
    plain_struct! { Constants, 24 bytes, pub kept: glam::Vec2, pub gained: glam::Vec2, pub has_history: u32, pub surveys: u32 }
    bindings! {
        "wet/carry", "wet/carry.comp.spv", [8, 8, 1], Constants,
        { pub passengers: &'a pluvia_gpu::Buffer<crate::wet::carry::Passenger>, pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub shower: crate::wet::shower::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.passengers); set.buffer(1, pluvia_gpu::Access::Write, self.state); self.shower.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.wet_inputs.describe(set); self.geometry.describe(set); }
    }
}

/// `wet/commit.comp`
pub mod commit {
    plain_struct! { Constants, 12 bytes, pub hollow_lines: u32, pub raining: u32, pub first_job: u32 }
    bindings! {
        "wet/commit", "wet/commit.comp.spv", [64, 1, 1], Constants,
        { pub floor_pool: crate::wet::floor_pool::Resources<'a>, pub tiles: crate::wet::tiles::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { self.floor_pool.describe(set); self.tiles.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.wet_inputs.describe(set); self.geometry.describe(set); }
    }
}

/// `wet/drain.comp`
pub mod drain {
    plain_struct! { Constants, 24 bytes, pub corner: glam::Vec2, pub place: glam::UVec2, pub spacing: f32, pub map: u32 }
    bindings! {
        "wet/drain", "wet/drain.comp.spv", [8, 8, 1], Constants,
        { pub sites: &'a pluvia_gpu::Buffer<crate::rain::drips::DripSite>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.sites); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.wet_inputs.describe(set); self.geometry.describe(set); }
    }
}

/// `wet/expose.comp`
pub mod expose {
    /// Lines across a floor along which its hollowness is measured.
    pub const HOLLOW_LINES: u32 = 4;
    /// The longest reaches this many metres each way.
    pub const HOLLOW_REACH: f32 = 1.6;
    /// Nearly level lines that look for a way out from under cover.
    pub const ESCAPE_LINES: u32 = 6;
    plain_struct! { Constants, 4 bytes, pub first_job: u32 }
    bindings! {
        "wet/expose", "wet/expose.comp.spv", [64, 1, 1], Constants,
        { pub shower: crate::wet::shower::Resources<'a>, pub tiles: crate::wet::tiles::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.shower.describe(set); self.tiles.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.geometry.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `wet/fade_rings.comp`
pub mod fade_rings {
    bindings! {
        "wet/fade_rings", "wet/fade_rings.comp.spv", [128, 1, 1], (),
        { pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.state); self.wet_inputs.describe(set); }
    }
}

/// `wet/floor_pool.glsl`
pub mod floor_pool {
    /// The word that counts the floors on the stack of free ones.
    pub const FREE_FLOORS: u32 = 0;
    /// The one that counts those which have ever been taken.
    pub const TAKEN_FLOORS: u32 = 1;
    /// The one that counts those for which there was no room.
    pub const MISSING_FLOORS: u32 = 2;
    /// The word at which the stack starts.
    pub const FLOOR_STACK: u32 = 3;
    resources! { { pub floor_pool: &'a pluvia_gpu::Buffer<i32> }, |self, set| { set.buffer(53, pluvia_gpu::Access::Write, self.floor_pool); } }
}

/// `wet/gbuffer.comp`
pub mod gbuffer {
    bindings! {
        "wet/gbuffer", "wet/gbuffer.comp.spv", [16, 8, 1], (),
        { pub weather: &'a pluvia_gpu::Uniform<'a, crate::include::wet_inputs::PluviaWet>, pub depth: &'a pluvia_gpu::Image, pub facets: &'a pluvia_gpu::Image, pub dry_albedo: &'a pluvia_gpu::Image, pub dry_normal: &'a pluvia_gpu::Image, pub dry_material: &'a pluvia_gpu::Image, pub albedo: &'a pluvia_gpu::Image, pub normal: &'a pluvia_gpu::Image, pub material: &'a pluvia_gpu::Image, pub water_out: &'a pluvia_gpu::Image, pub bottoms: &'a pluvia_gpu::Image, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub gbuffer_layout: crate::wet::gbuffer_layout::Resources<'a> },
        |self, set| { set.uniform(10, self.weather); set.sampled_image(0, self.depth); set.sampled_image(1, self.facets); set.sampled_image(2, self.dry_albedo); set.sampled_image(3, self.dry_normal); set.sampled_image(4, self.dry_material); set.storage_image(5, pluvia_gpu::Access::Write, self.albedo); set.storage_image(6, pluvia_gpu::Access::Write, self.normal); set.storage_image(7, pluvia_gpu::Access::Write, self.material); set.storage_image(8, pluvia_gpu::Access::Write, self.water_out); set.storage_image(9, pluvia_gpu::Access::Write, self.bottoms); self.wet_inputs.describe(set); self.gbuffer_layout.describe(set); }
    }
}

/// `wet/gbuffer_layout.glsl`
pub mod gbuffer_layout {
    /// Normals are stored from 0 to 1, not from -1.
    pub const NORMALS_UNSIGNED: u32 = 1;
    /// Normals are octahedral, in two channels.
    pub const NORMALS_OCTAHEDRAL: u32 = 2;
    /// The albedo image holds sRGB values in a format that does not decode them.
    pub const ALBEDO_SRGB: u32 = 4;
    /// The roughness channel holds smoothness.
    pub const SMOOTHNESS: u32 = 8;
    /// There is an image of geometric normals.
    pub const HAS_FACETS: u32 = 16;
    /// There is an image to write the water to.
    pub const WRITES_WATER: u32 = 32;
    /// Puddles' pixels are left for the refraction pass to finish.
    pub const REFRACTS: u32 = 64;
    /// The facets' last channel tells what stays dry and what is open water.
    pub const HAS_KINDS: u32 = 128;
    /// The material image is the albedo image.
    pub const MATERIAL_IN_ALBEDO: u32 = 256;
    /// The material image is the normal image.
    pub const MATERIAL_IN_NORMAL: u32 = 512;
    /// A channel that the G-buffer lacks.
    pub const NO_CHANNEL: u32 = 4;
    plain_struct! { Screen, 128 bytes, pub lens: crate::common::lens::Lens, pub channels: glam::UVec4, pub corner: glam::IVec2, pub flags: u32, pub _pad124: [u32; 1] }
    resources! { { pub screen: &'a pluvia_gpu::Uniform<'a, crate::wet::gbuffer_layout::Screen> }, |self, set| { set.uniform(53, self.screen); } }
}

/// `wet/query.comp`
pub mod query {
    plain_struct! { Question, 32 bytes, pub position: glam::Vec3, pub porosity: f32, pub normal: glam::Vec3, pub height: f32 }
    plain_struct! { Answer, 20 bytes, pub exposure: f32, pub soak: f32, pub film: f32, pub puddle_depth: f32, pub enclosure: f32 }
    bindings! {
        "wet/query", "wet/query.comp.spv", [64, 1, 1], (),
        { pub questions: &'a pluvia_gpu::Buffer<crate::wet::query::Question>, pub answers: &'a pluvia_gpu::Buffer<crate::wet::query::Answer>, pub shower: crate::wet::shower::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.questions); set.buffer(1, pluvia_gpu::Access::Write, self.answers); self.shower.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.geometry.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `wet/refract.comp`
pub mod refract {
    bindings! {
        "wet/refract", "wet/refract.comp.spv", [16, 16, 1], (),
        { pub bottoms: &'a pluvia_gpu::Image, pub old_albedo: &'a pluvia_gpu::Image, pub albedo: &'a pluvia_gpu::Image, pub gbuffer_layout: crate::wet::gbuffer_layout::Resources<'a> },
        |self, set| { set.sampled_image(0, self.bottoms); set.sampled_image(1, self.old_albedo); set.storage_image(2, pluvia_gpu::Access::Write, self.albedo); self.gbuffer_layout.describe(set); }
    }
}

/// `wet/release.comp`
pub mod release {
    bindings! {
        "wet/release", "wet/release.comp.spv", [64, 1, 1], (),
        { pub tiles: &'a pluvia_gpu::Buffer<u32>, pub floor_pool: crate::wet::floor_pool::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); self.floor_pool.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `wet/replay.comp`
pub mod replay {
    bindings! {
        "wet/replay", "wet/replay.comp.spv", [64, 1, 1], (),
        { pub tiles: &'a pluvia_gpu::Buffer<u32>, pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); set.buffer(1, pluvia_gpu::Access::Write, self.state); self.wet_inputs.describe(set); }
    }
}

/// `wet/shower.glsl`
pub mod shower {
    /// Entries in the table of slants.
    pub const SLANTS: u32 = 16;
    plain_struct! { Shower, 272 bytes, pub slants: [glam::Vec4; 16], pub spread: f32, pub _pad260: [u32; 3] }
    resources! { { pub shower: &'a pluvia_gpu::Uniform<'a, crate::wet::shower::Shower> }, |self, set| { set.uniform(50, self.shower); } }
}

/// `wet/strike.comp`
pub mod strike {
    bindings! {
        "wet/strike", "wet/strike.comp.spv", [128, 1, 1], (),
        { pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub impacts: &'a pluvia_gpu::Buffer<crate::rain::tally::Impact>, pub living: &'a pluvia_gpu::Buffer<crate::common::work::Work>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.state); set.buffer(1, pluvia_gpu::Access::Read, self.impacts); set.buffer(2, pluvia_gpu::Access::Read, self.living); self.wet_inputs.describe(set); }
    }
}

/// `wet/survey.comp`
pub mod survey {
    plain_struct! { Constants, 12 bytes, pub first_pooled: u32, pub pool_capacity: u32, pub first_job: u32 }
    bindings! {
        "wet/survey", "wet/survey.comp.spv", [64, 1, 1], Constants,
        { pub floor_pool: crate::wet::floor_pool::Resources<'a>, pub tiles: crate::wet::tiles::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { self.floor_pool.describe(set); self.tiles.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.wet_inputs.describe(set); self.geometry.describe(set); }
    }
}

/// `wet/tiles.glsl`
pub mod tiles {
    /// The tile stands for a new place, so its old content means nothing.
    pub const JOB_FRESH: u32 = 1;
    /// It leaves out what moves.
    pub const JOB_STILL: u32 = 2;
    /// It is fresh, and takes its history from the next coarser window.
    pub const JOB_INHERITS: u32 = 4;
    plain_struct! { Job, 40 bytes, pub corner: glam::Vec2, pub place: glam::UVec2, pub spacing: f32, pub first: u32, pub flags: u32, pub window: u32, pub rays: u32, pub _pad36: [u32; 1] }
    resources! { { pub jobs: &'a pluvia_gpu::Buffer<crate::wet::tiles::Job>, pub state: &'a pluvia_gpu::Buffer<glam::UVec4> }, |self, set| { set.buffer(51, pluvia_gpu::Access::Read, self.jobs); set.buffer(52, pluvia_gpu::Access::Write, self.state); } }
}

/// `wet/walls.comp`
pub mod walls {
    /// One to each neighbour just over the floor, and one more higher up.
    pub const WALL_RAYS: u32 = 16;
    plain_struct! { Constants, 4 bytes, pub first_job: u32 }
    bindings! {
        "wet/walls", "wet/walls.comp.spv", [64, 1, 1], Constants,
        { pub tiles: crate::wet::tiles::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { self.tiles.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.wet_inputs.describe(set); self.geometry.describe(set); }
    }
}
