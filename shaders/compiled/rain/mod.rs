// Written by `cargo shaders`.

/// `rain/birth.glsl`
pub mod birth {
    /// Three faces, and the six slabs by which one box can pass another.
    pub const MOST_INLETS: u32 = 9;
    /// Entries in the table of sizes.
    pub const SIZE_STEPS: u32 = 64;
    /// The table reaches the sizes that one drop in e to this power passes.
    pub const SIZE_RARITY: f32 = 12.0;
    plain_struct! { Inlet, 48 bytes, pub low: glam::Vec3, pub end: u32, pub size: glam::Vec3, pub bound: f32, pub inward: glam::Vec3, pub _pad44: [u32; 1] }
    plain_struct! { Births, 768 bytes, pub inlets: [crate::rain::birth::Inlet; 9], pub old_bounds: crate::rain::particle::RainBox, pub aquarium: glam::Vec4, pub sizes: [f32; 64], pub first_id: u32, pub candidates: u32, pub outside_chance: f32, pub raindrops: u32, pub drip_chance: f32, pub drip_size: f32, pub _pad760: [u32; 2] }
    resources! { { pub births: &'a pluvia_gpu::Buffer<crate::rain::birth::Births>, pub drip_sites: &'a pluvia_gpu::Buffer<crate::rain::drips::DripSite> }, |self, set| { set.buffer(42, pluvia_gpu::Access::Read, self.births); set.buffer(54, pluvia_gpu::Access::Read, self.drip_sites); } }
}

/// `rain/depth.glsl`
pub mod depth {
    resources! { { pub old_distances: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(41, self.old_distances); } }
}

/// `rain/drips.glsl`
pub mod drips {
    /// Sites along the side of their square.
    pub const DRIP_SIDE: u32 = 64;
    plain_struct! { DripSite, 16 bytes, pub outlet: glam::Vec3, pub share: f32 }
}

/// `rain/lists.glsl`
pub mod lists {
    plain_struct! { PathPoint, 32 bytes, pub position: glam::Vec3, pub drop: u32, pub time_left: f32, pub hit: u32, pub _pad24: [u32; 2] }
    resources! { { pub traffic: &'a pluvia_gpu::Buffer<crate::rain::tally::Traffic>, pub path_points: &'a pluvia_gpu::Buffer<crate::rain::lists::PathPoint> }, |self, set| { set.buffer(38, pluvia_gpu::Access::Write, self.traffic); set.buffer(39, pluvia_gpu::Access::Write, self.path_points); } }
}

/// `rain/mist.comp`
pub mod mist {
    plain_struct! { Constants, 48 bytes, pub least_velocity: glam::Vec3, pub lift: f32, pub most_velocity: glam::Vec3, pub turbulence: f32, pub lifetimes: glam::Vec2, pub wind_share: f32, pub most_children: u32 }
    bindings! {
        "rain/mist", "rain/mist.comp.spv", [128, 1, 1], Constants,
        { pub offspring: crate::rain::offspring::Resources<'a>, pub pool: crate::rain::pool::Resources<'a>, pub field: crate::aquarium::field::Resources<'a>, pub heights: crate::masks::heights::Resources<'a>, pub weather: crate::rain::weather::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { self.offspring.describe(set); self.pool.describe(set); self.field.describe(set); self.heights.describe(set); self.weather.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.geometry.describe(set); }
    }
}

/// `rain/offspring.glsl`
pub mod offspring {
    resources! { { pub impacts: &'a pluvia_gpu::Buffer<crate::rain::tally::Impact>, pub traffic: &'a pluvia_gpu::Buffer<crate::rain::tally::Traffic> }, |self, set| { set.buffer(43, pluvia_gpu::Access::Read, self.impacts); set.buffer(44, pluvia_gpu::Access::Read, self.traffic); } }
}

/// `rain/particle.glsl`
pub mod particle {
    /// The number of the drops' pool.
    pub const DROPS: u32 = 0;
    /// The number of the splashes' pool.
    pub const SPLASHES: u32 = 1;
    /// The number of the ripples' pool.
    pub const RIPPLES: u32 = 2;
    /// The number of the mist's pool.
    pub const MIST: u32 = 3;
    /// How many pools there are.
    pub const KINDS: u32 = 4;
    /// After those of the kinds, the dispatch over all particles, in which each kind starts a workgroup.
    pub const ALL_KINDS: u32 = KINDS;
    /// The last dispatch is over the impacts.
    pub const IMPACTS: u32 = KINDS + 1;
    /// Ages are counted in steps of one over this many seconds, up to 256 seconds.
    pub const TICKS_PER_SECOND: f32 = 65536.0;
    /// The diameter of a physical drop of size 0, in millimetres.
    pub const SMALLEST_DROP: f32 = 0.5;
    /// The diameter of a physical drop of size 1. Larger ones break up as they fall.
    pub const LARGEST_DROP: f32 = 6.0;
    plain_struct! { Particle, 32 bytes, pub position: glam::Vec3, pub id: u32, pub velocity: glam::Vec3, pub age_and_size: u32 }
    plain_struct! { RainBox, 32 bytes, pub centre: glam::Vec3, pub cos_yaw: f32, pub half_size: glam::Vec3, pub sin_yaw: f32 }
}

/// `rain/pool.glsl`
pub mod pool {
    resources! { { pub old_particles: &'a pluvia_gpu::Buffer<crate::rain::particle::Particle>, pub particles: &'a pluvia_gpu::Buffer<crate::rain::particle::Particle>, pub tally: &'a pluvia_gpu::Buffer<crate::rain::tally::Tally> }, |self, set| { set.buffer(35, pluvia_gpu::Access::Read, self.old_particles); set.buffer(36, pluvia_gpu::Access::Write, self.particles); set.buffer(37, pluvia_gpu::Access::Write, self.tally); } }
}

/// `rain/publish.comp`
pub mod publish {
    plain_struct! { Report, 176 bytes, pub traffic: crate::rain::tally::Traffic, pub tallies: [crate::rain::tally::Tally; 4], pub lost: [u32; 4] }
    bindings! {
        "rain/publish", "rain/publish.comp.spv", [4, 1, 1], (),
        { pub drop_tally: &'a pluvia_gpu::Buffer<crate::rain::tally::Tally>, pub splash_tally: &'a pluvia_gpu::Buffer<crate::rain::tally::Tally>, pub ripple_tally: &'a pluvia_gpu::Buffer<crate::rain::tally::Tally>, pub mist_tally: &'a pluvia_gpu::Buffer<crate::rain::tally::Tally>, pub traffic: &'a pluvia_gpu::Buffer<crate::rain::tally::Traffic>, pub settling: &'a pluvia_gpu::Buffer<crate::common::work::Work>, pub broods: &'a pluvia_gpu::Buffer<crate::common::work::Work>, pub living: &'a pluvia_gpu::Buffer<crate::common::work::Work>, pub report: &'a pluvia_gpu::Buffer<crate::rain::publish::Report>, pub weather: crate::rain::weather::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.drop_tally); set.buffer(1, pluvia_gpu::Access::Write, self.splash_tally); set.buffer(2, pluvia_gpu::Access::Write, self.ripple_tally); set.buffer(3, pluvia_gpu::Access::Write, self.mist_tally); set.buffer(4, pluvia_gpu::Access::Write, self.traffic); set.buffer(5, pluvia_gpu::Access::Write, self.settling); set.buffer(6, pluvia_gpu::Access::Write, self.broods); set.buffer(7, pluvia_gpu::Access::Write, self.living); set.buffer(8, pluvia_gpu::Access::Write, self.report); self.weather.describe(set); }
    }
}

/// `rain/ripples.comp`
pub mod ripples {
    plain_struct! { Constants, 12 bytes, pub lifetimes: glam::Vec2, pub lift: f32 }
    bindings! {
        "rain/ripples", "rain/ripples.comp.spv", [128, 1, 1], Constants,
        { pub dry: crate::enclosures::dry::Resources<'a>, pub heights: crate::masks::heights::Resources<'a>, pub offspring: crate::rain::offspring::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub pool: crate::rain::pool::Resources<'a>, pub weather: crate::rain::weather::Resources<'a> },
        |self, set| { self.dry.describe(set); self.heights.describe(set); self.offspring.describe(set); self.rise.describe(set); self.pool.describe(set); self.weather.describe(set); }
    }
}

/// `rain/settle.comp`
pub mod settle {
    plain_struct! { Constants, 80 bytes, pub chances: glam::Vec4, pub ranges: glam::Vec4, pub fewest: glam::UVec4, pub most: glam::UVec4, pub depth_reach: glam::Vec2, pub ripple_flatness: f32, pub contact_offset: f32 }
    bindings! {
        "rain/settle", "rain/settle.comp.spv", [128, 1, 1], Constants,
        { pub contacts: &'a pluvia_gpu::Buffer<u32>, pub impacts: &'a pluvia_gpu::Buffer<crate::rain::tally::Impact>, pub broods: &'a pluvia_gpu::Buffer<crate::common::work::Work>, pub birth: crate::rain::birth::Resources<'a>, pub depth: crate::rain::depth::Resources<'a>, pub lists: crate::rain::lists::Resources<'a>, pub pool: crate::rain::pool::Resources<'a>, pub weather: crate::rain::weather::Resources<'a>, pub field: crate::aquarium::field::Resources<'a>, pub heights: crate::masks::heights::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.contacts); set.buffer(1, pluvia_gpu::Access::Write, self.impacts); set.buffer(2, pluvia_gpu::Access::Write, self.broods); self.birth.describe(set); self.depth.describe(set); self.lists.describe(set); self.pool.describe(set); self.weather.describe(set); self.field.describe(set); self.heights.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.geometry.describe(set); }
    }
}

/// `rain/splashes.comp`
pub mod splashes {
    plain_struct! { Constants, 84 bytes, pub gravity: glam::Vec3, pub lifetime: f32, pub speeds: glam::Vec2, pub lifts: glam::Vec2, pub spread: f32, pub drag: f32, pub slipperiness: f32, pub max_slide_speed: f32, pub contact_offset: f32, pub friction: f32, pub bounce: f32, pub roughness: f32, pub lifetime_loss: f32, pub depth_thickness: f32, pub mask_offset: f32, pub substeps: u32, pub most_children: u32 }
    bindings! {
        "rain/splashes", "rain/splashes.comp.spv", [128, 1, 1], Constants,
        { pub depth: crate::rain::depth::Resources<'a>, pub offspring: crate::rain::offspring::Resources<'a>, pub weather: crate::rain::weather::Resources<'a>, pub pool: crate::rain::pool::Resources<'a>, pub field: crate::aquarium::field::Resources<'a>, pub heights: crate::masks::heights::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { self.depth.describe(set); self.offspring.describe(set); self.weather.describe(set); self.pool.describe(set); self.field.describe(set); self.heights.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.geometry.describe(set); }
    }
}

/// `rain/step.comp`
pub mod step {
    plain_struct! { Constants, 12 bytes, pub depth_reach: glam::Vec2, pub candidates: u32 }
    bindings! {
        "rain/step", "rain/step.comp.spv", [128, 1, 1], Constants,
        { pub contacts: &'a pluvia_gpu::Buffer<u32>, pub settling: &'a pluvia_gpu::Buffer<crate::common::work::Work>, pub depth: crate::rain::depth::Resources<'a>, pub lists: crate::rain::lists::Resources<'a>, pub pool: crate::rain::pool::Resources<'a>, pub field: crate::aquarium::field::Resources<'a>, pub heights: crate::masks::heights::Resources<'a>, pub weather: crate::rain::weather::Resources<'a>, pub dry: crate::enclosures::dry::Resources<'a>, pub walk: crate::sources::walk::Resources<'a>, pub rise: crate::waves::rise::Resources<'a>, pub geometry: crate::sources::geometry::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.contacts); set.buffer(1, pluvia_gpu::Access::Write, self.settling); self.depth.describe(set); self.lists.describe(set); self.pool.describe(set); self.field.describe(set); self.heights.describe(set); self.weather.describe(set); self.dry.describe(set); self.walk.describe(set); self.rise.describe(set); self.geometry.describe(set); }
    }
}

/// `rain/tally.glsl`
pub mod tally {
    plain_struct! { Demand, 12 bytes, pub offered_rate: f32, pub admitted_rate: f32, pub mean_count: f32 }
    plain_struct! { Tally, 32 bytes, pub old_count: u32, pub count: u32, pub born: u32, pub died: u32, pub thinned: u32, pub demand: crate::rain::tally::Demand }
    plain_struct! { Traffic, 32 bytes, pub offered: glam::UVec4, pub contacts: u32, pub impacts: u32, pub path_points: u32, pub _pad28: [u32; 1] }
    plain_struct! { Impact, 64 bytes, pub position: glam::Vec3, pub diameter: f32, pub normal: glam::Vec3, pub age: f32, pub velocity: glam::Vec3, pub drop: u32, pub source: glam::UVec2, pub water: u32, pub offspring: u32 }
}

/// `rain/weather.glsl`
pub mod weather {
    /// Triangles make the impacts inside the aquarium.
    pub const EXACT_INSIDE: u32 = 1;
    /// Triangles make the impacts outside it too.
    pub const EXACT_BEYOND: u32 = 2;
    /// Neither field nor masks clear any step.
    pub const TRIANGLES_ONLY: u32 = 4;
    /// Some source has no triangles.
    pub const FIELD_ONLY_SOURCES: u32 = 8;
    /// There is an earlier depth buffer to collide with.
    pub const DEPTH_COLLISION: u32 = 16;
    /// Drops start from rest, under the given gravity and drag.
    pub const STYLISED: u32 = 32;
    /// Every particle of the step before is dropped.
    pub const RESTART: u32 = 64;
    /// Drops write their paths.
    pub const RECORD_PATHS: u32 = 128;
    plain_struct! { Weather, 240 bytes, pub bounds: crate::rain::particle::RainBox, pub wind: glam::Vec3, pub seconds: f32, pub acceleration: glam::Vec3, pub drag: f32, pub origin_shift: glam::Vec3, pub seed: u32, pub eye: glam::Vec3, pub flags: u32, pub capacities: glam::UVec4, pub lifetimes: glam::Vec4, pub stylised_sizes: glam::Vec2, pub drop_lifetime: f32, pub impact_capacity: u32, pub old_lens: crate::common::lens::Lens }
    resources! { { pub weather: &'a pluvia_gpu::Uniform<'a, crate::rain::weather::Weather> }, |self, set| { set.uniform(34, self.weather); } }
}
