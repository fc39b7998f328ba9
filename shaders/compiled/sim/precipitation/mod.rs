// Written by `cargo shaders`.

/// `sim/precipitation/admit_drops.comp`
pub mod admit_drops {
    bindings! {
        "sim/precipitation/admit_drops", "sim/precipitation/admit_drops.comp.spv", [128, 1, 1], (),
        [0 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 40 STORAGE_BUFFER 1, 42 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 53 STORAGE_BUFFER 1, 54 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub admitted: &'a pluvia_gpu::Buffer<u32>, pub spawn: crate::sim::precipitation::spawn::Resources<'a>, pub scene: crate::collision::scene::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a>, pub wind: crate::include::wind::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.admitted); self.spawn.describe(set); self.scene.describe(set); self.weather.describe(set); self.wind.describe(set); }
    }
}

/// `sim/precipitation/collide_drops.comp`
pub mod collide_drops {
    plain_struct! { Constants, 12 bytes, pub depth_reach: glam::Vec2, pub contact_offset: f32 }
    bindings! {
        "sim/precipitation/collide_drops", "sim/precipitation/collide_drops.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 35 STORAGE_BUFFER 1, 36 STORAGE_BUFFER 1, 37 STORAGE_BUFFER 1, 38 STORAGE_BUFFER 1, 39 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 41 COMBINED_IMAGE_SAMPLER 1, 42 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 53 STORAGE_BUFFER 1, 54 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub contacts: &'a pluvia_gpu::Buffer<u32>, pub impacts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::Impact>, pub species_work: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub admitted: &'a pluvia_gpu::Buffer<u32>, pub depth: crate::sim::precipitation::depth::Resources<'a>, pub lists: crate::sim::precipitation::lists::Resources<'a>, pub pool: crate::sim::precipitation::pool::Resources<'a>, pub spawn: crate::sim::precipitation::spawn::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a>, pub scene: crate::collision::scene::Resources<'a>, pub wind: crate::include::wind::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.contacts); set.buffer(1, pluvia_gpu::Access::Write, self.impacts); set.buffer(2, pluvia_gpu::Access::Write, self.species_work); set.buffer(3, pluvia_gpu::Access::Read, self.admitted); self.depth.describe(set); self.lists.describe(set); self.pool.describe(set); self.spawn.describe(set); self.weather.describe(set); self.scene.describe(set); self.wind.describe(set); }
    }
}

/// `sim/precipitation/crowns.comp`
pub mod crowns {
    plain_struct! { Constants, 20 bytes, pub lifetimes: glam::Vec2, pub duration: f32, pub bubble_chance: f32, pub species: u32 }
    bindings! {
        "sim/precipitation/crowns", "sim/precipitation/crowns.comp.spv", [128, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 35 STORAGE_BUFFER 1, 36 STORAGE_BUFFER 1, 37 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 43 STORAGE_BUFFER 1, 44 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub offspring: crate::sim::precipitation::offspring::Resources<'a>, pub pool: crate::sim::precipitation::pool::Resources<'a>, pub scene: crate::collision::scene::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a> },
        |self, set| { self.offspring.describe(set); self.pool.describe(set); self.scene.describe(set); self.weather.describe(set); }
    }
}

/// `sim/precipitation/depth.glsl`
pub mod depth {
    resources! { { pub old_distances: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(41, self.old_distances); } }
}

/// `sim/precipitation/evict.comp`
pub mod evict {
    plain_struct! { Constants, 4 bytes, pub species: u32 }
    bindings! {
        "sim/precipitation/evict", "sim/precipitation/evict.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub particles: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle>, pub living: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub scene: crate::collision::scene::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a>, pub wind: crate::include::wind::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.particles); set.buffer(1, pluvia_gpu::Access::Read, self.living); self.scene.describe(set); self.weather.describe(set); self.wind.describe(set); }
    }
}

/// `sim/precipitation/hailstones.comp`
pub mod hailstones {
    plain_struct! { Constants, 20 bytes, pub lifetimes: glam::Vec2, pub bounce: f32, pub melting: f32, pub species: u32 }
    bindings! {
        "sim/precipitation/hailstones", "sim/precipitation/hailstones.comp.spv", [128, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 35 STORAGE_BUFFER 1, 36 STORAGE_BUFFER 1, 37 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 43 STORAGE_BUFFER 1, 44 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub offspring: crate::sim::precipitation::offspring::Resources<'a>, pub pool: crate::sim::precipitation::pool::Resources<'a>, pub scene: crate::collision::scene::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a> },
        |self, set| { self.offspring.describe(set); self.pool.describe(set); self.scene.describe(set); self.weather.describe(set); }
    }
}

/// `sim/precipitation/lists.glsl`
pub mod lists {
    plain_struct! { PathPoint, 32 bytes, pub position: glam::Vec3, pub drop: u32, pub time_left: f32, pub hit: u32, pub _pad24: [u32; 2] }
    resources! { { pub list_counts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::ListCounts>, pub path_points: &'a pluvia_gpu::Buffer<crate::sim::precipitation::lists::PathPoint> }, |self, set| { set.buffer(38, pluvia_gpu::Access::Write, self.list_counts); set.buffer(39, pluvia_gpu::Access::Write, self.path_points); } }
}

/// `sim/precipitation/mist.comp`
pub mod mist {
    plain_struct! { Constants, 48 bytes, pub least_velocity: glam::Vec3, pub lift: f32, pub most_velocity: glam::Vec3, pub turbulence: f32, pub lifetimes: glam::Vec2, pub wind_share: f32, pub species: u32 }
    bindings! {
        "sim/precipitation/mist", "sim/precipitation/mist.comp.spv", [128, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 35 STORAGE_BUFFER 1, 36 STORAGE_BUFFER 1, 37 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 43 STORAGE_BUFFER 1, 44 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub offspring: crate::sim::precipitation::offspring::Resources<'a>, pub wind: crate::include::wind::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a>, pub pool: crate::sim::precipitation::pool::Resources<'a>, pub scene: crate::collision::scene::Resources<'a> },
        |self, set| { self.offspring.describe(set); self.wind.describe(set); self.weather.describe(set); self.pool.describe(set); self.scene.describe(set); }
    }
}

/// `sim/precipitation/move_drops.comp`
pub mod move_drops {
    plain_struct! { Constants, 12 bytes, pub depth_reach: glam::Vec2, pub candidates: u32 }
    bindings! {
        "sim/precipitation/move_drops", "sim/precipitation/move_drops.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 35 STORAGE_BUFFER 1, 36 STORAGE_BUFFER 1, 37 STORAGE_BUFFER 1, 38 STORAGE_BUFFER 1, 39 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 41 COMBINED_IMAGE_SAMPLER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub contacts: &'a pluvia_gpu::Buffer<u32>, pub contact_work: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub depth: crate::sim::precipitation::depth::Resources<'a>, pub lists: crate::sim::precipitation::lists::Resources<'a>, pub pool: crate::sim::precipitation::pool::Resources<'a>, pub scene: crate::collision::scene::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a>, pub wind: crate::include::wind::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.contacts); set.buffer(1, pluvia_gpu::Access::Write, self.contact_work); self.depth.describe(set); self.lists.describe(set); self.pool.describe(set); self.scene.describe(set); self.weather.describe(set); self.wind.describe(set); }
    }
}

/// `sim/precipitation/offspring.glsl`
pub mod offspring {
    resources! { { pub impacts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::Impact>, pub list_counts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::ListCounts> }, |self, set| { set.buffer(43, pluvia_gpu::Access::Read, self.impacts); set.buffer(44, pluvia_gpu::Access::Read, self.list_counts); } }
}

/// `sim/precipitation/particle.glsl`
pub mod particle {
    /// The rows of the species table, which is in `engine/weather/src/sim/precipitation/species.rs`.
    pub const SPECIES_COUNT: u32 = 6;
    /// The first species falls from the sky. Its impacts spawn all the others.
    pub const DROPS: u32 = 0;
    /// The two species that need to know what water their impacts landed in.
    pub const SPLASHES: u32 = 1;
    /// See `SPLASHES`.
    pub const CROWNS: u32 = 4;
    /// The species that flakes spawn in a strong wind, as spindrift.
    pub const MIST: u32 = 3;
    /// The kinds of drop. A drop's kind is in its id.
    pub const KINDS: u32 = 3;
    /// See `KINDS`.
    pub const RAINDROP: u32 = 0;
    /// See `KINDS`.
    pub const FLAKE: u32 = 1;
    /// See `KINDS`.
    pub const HAILSTONE: u32 = 2;
    /// The lowest of the two bits of a drop's id that hold its kind, unless it is a drip.
    pub const KIND_BITS: u32 = 29;
    /// The index, after those of the species, of the dispatch over all particles. Each species starts a new workgroup in
    /// it.
    pub const ALL_SPECIES: u32 = SPECIES_COUNT;
    /// The index of the dispatch over the impacts.
    pub const IMPACTS: u32 = SPECIES_COUNT + 1;
    /// The bit that is set in the id of a drip, and never in that of a raindrop.
    pub const DRIP_ID: u32 = 0x80000000;
    /// The resolution of a particle's age. Its 24 bits reach 256 seconds.
    pub const TICKS_PER_SECOND: f32 = 65536.0;
    /// The diameter of a physical drop of size 0, in millimetres.
    pub const SMALLEST_DROP: f32 = 0.5;
    /// The diameter of a physical drop of size 1. Larger ones break up as they fall.
    pub const LARGEST_DROP: f32 = 6.0;
    /// The diameter of a hailstone of size 1. Each is as many times wider than the raindrop of its size.
    pub const LARGEST_HAILSTONE: f32 = 30.0;
    plain_struct! { Particle, 32 bytes, pub position: glam::Vec3, pub id: u32, pub velocity: glam::Vec3, pub age_and_size: u32 }
    plain_struct! { RainBox, 48 bytes, pub rotation: glam::Vec4, pub centre: glam::Vec3, pub _pad28: [u32; 1], pub half_size: glam::Vec3, pub _pad44: [u32; 1] }
}

/// `sim/precipitation/pool.glsl`
pub mod pool {
    resources! { { pub old_particles: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle>, pub particles: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle>, pub tally: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::Tally> }, |self, set| { set.buffer(35, pluvia_gpu::Access::Read, self.old_particles); set.buffer(36, pluvia_gpu::Access::Write, self.particles); set.buffer(37, pluvia_gpu::Access::Write, self.tally); } }
}

/// `sim/precipitation/publish.comp`
pub mod publish {
    plain_struct! { Report, 252 bytes, pub list_counts: crate::sim::precipitation::tally::ListCounts, pub tallies: [crate::sim::precipitation::tally::Tally; 6], pub lost: [u32; 6] }
    bindings! {
        "sim/precipitation/publish", "sim/precipitation/publish.comp.spv", [6, 1, 1], (),
        [0 STORAGE_BUFFER 6, 4 STORAGE_BUFFER 1, 5 STORAGE_BUFFER 1, 6 STORAGE_BUFFER 1, 7 STORAGE_BUFFER 1, 8 STORAGE_BUFFER 1, 34 UNIFORM_BUFFER 1],
        { pub tallies: [&'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::Tally>; 6], pub list_counts: &'a pluvia_gpu::Buffer<crate::sim::precipitation::tally::ListCounts>, pub contact_work: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub species_work: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub living: &'a pluvia_gpu::Buffer<crate::frame::work::Work>, pub report: &'a pluvia_gpu::Buffer<crate::sim::precipitation::publish::Report>, pub weather: crate::sim::precipitation::weather::Resources<'a> },
        |self, set| { set.buffers(0, pluvia_gpu::Access::Write, self.tallies); set.buffer(4, pluvia_gpu::Access::Write, self.list_counts); set.buffer(5, pluvia_gpu::Access::Write, self.contact_work); set.buffer(6, pluvia_gpu::Access::Write, self.species_work); set.buffer(7, pluvia_gpu::Access::Write, self.living); set.buffer(8, pluvia_gpu::Access::Write, self.report); self.weather.describe(set); }
    }
}

/// `sim/precipitation/ripples.comp`
pub mod ripples {
    plain_struct! { Constants, 16 bytes, pub lifetimes: glam::Vec2, pub lift: f32, pub species: u32 }
    bindings! {
        "sim/precipitation/ripples", "sim/precipitation/ripples.comp.spv", [128, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 35 STORAGE_BUFFER 1, 36 STORAGE_BUFFER 1, 37 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 43 STORAGE_BUFFER 1, 44 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub scene: crate::collision::scene::Resources<'a>, pub offspring: crate::sim::precipitation::offspring::Resources<'a>, pub pool: crate::sim::precipitation::pool::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a> },
        |self, set| { self.scene.describe(set); self.offspring.describe(set); self.pool.describe(set); self.weather.describe(set); }
    }
}

/// `sim/precipitation/spawn.glsl`
pub mod spawn {
    /// Six faces, and the six slabs by which the new box can extend past the old one.
    pub const MOST_REGIONS: u32 = 12;
    /// Entries in the table of sizes.
    pub const SIZE_STEPS: u32 = 64;
    /// The table of sizes ends at the size that a drop exceeds with probability exp(-`SIZE_RARITY`).
    pub const SIZE_RARITY: f32 = 12.0;
    plain_struct! { SpawnRegion, 48 bytes, pub low: glam::Vec3, pub end: u32, pub size: glam::Vec3, pub bound: f32, pub inward: glam::Vec3, pub _pad44: [u32; 1] }
    plain_struct! { Spawns, 2464 bytes, pub regions: [crate::sim::precipitation::spawn::SpawnRegion; 12], pub old_bounds: crate::sim::precipitation::particle::RainBox, pub zones: [crate::include::zones::PluviaZone; 8], pub aquarium: glam::Vec4, pub sizes: [f32; 192], pub first_id: u32, pub candidates: u32, pub outside_chance: f32, pub raindrops: u32, pub zone_count: u32, pub unzoned_share: f32, pub flake_share: f32, pub hail_share: f32 }
    resources! { { pub spawns: &'a pluvia_gpu::Buffer<crate::sim::precipitation::spawn::Spawns>, pub drip_count: &'a pluvia_gpu::Buffer<u32>, pub drips: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle> }, |self, set| { set.buffer(42, pluvia_gpu::Access::Read, self.spawns); set.buffer(53, pluvia_gpu::Access::Read, self.drip_count); set.buffer(54, pluvia_gpu::Access::Read, self.drips); } }
}

/// `sim/precipitation/splashes.comp`
pub mod splashes {
    plain_struct! { Constants, 84 bytes, pub gravity: glam::Vec3, pub lifetime: f32, pub speeds: glam::Vec2, pub lifts: glam::Vec2, pub spread: f32, pub drag: f32, pub slipperiness: f32, pub max_slide_speed: f32, pub contact_offset: f32, pub friction: f32, pub bounce: f32, pub roughness: f32, pub lifetime_loss: f32, pub depth_thickness: f32, pub mask_offset: f32, pub substeps: u32, pub species: u32 }
    bindings! {
        "sim/precipitation/splashes", "sim/precipitation/splashes.comp.spv", [128, 1, 1], Constants,
        [16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 34 UNIFORM_BUFFER 1, 35 STORAGE_BUFFER 1, 36 STORAGE_BUFFER 1, 37 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 41 COMBINED_IMAGE_SAMPLER 1, 43 STORAGE_BUFFER 1, 44 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: crate::sim::precipitation::depth::Resources<'a>, pub offspring: crate::sim::precipitation::offspring::Resources<'a>, pub wind: crate::include::wind::Resources<'a>, pub weather: crate::sim::precipitation::weather::Resources<'a>, pub pool: crate::sim::precipitation::pool::Resources<'a>, pub scene: crate::collision::scene::Resources<'a> },
        |self, set| { self.depth.describe(set); self.offspring.describe(set); self.wind.describe(set); self.weather.describe(set); self.pool.describe(set); self.scene.describe(set); }
    }
}

/// `sim/precipitation/tally.glsl`
pub mod tally {
    plain_struct! { Demand, 12 bytes, pub offered_rate: f32, pub admitted_rate: f32, pub mean_count: f32 }
    plain_struct! { Tally, 32 bytes, pub old_count: u32, pub count: u32, pub born: u32, pub died: u32, pub thinned: u32, pub demand: crate::sim::precipitation::tally::Demand }
    plain_struct! { ListCounts, 36 bytes, pub offered: [u32; 6], pub contacts: u32, pub impacts: u32, pub path_points: u32 }
    plain_struct! { Impact, 64 bytes, pub position: glam::Vec3, pub diameter: f32, pub normal: glam::Vec3, pub age: f32, pub velocity: glam::Vec3, pub drop: u32, pub source: glam::UVec2, pub water: u32, pub offspring: u32 }
}

/// `sim/precipitation/weather.glsl`
pub mod weather {
    /// Collide with triangles inside the aquarium.
    pub const EXACT_INSIDE: u32 = 1;
    /// Collide with triangles outside the aquarium.
    pub const EXACT_BEYOND: u32 = 2;
    /// Skip the broad phase, so that every step is traced.
    pub const TRIANGLES_ONLY: u32 = 4;
    /// Some source has no triangles.
    pub const FIELD_ONLY_SOURCES: u32 = 8;
    /// There is an earlier depth buffer to collide with.
    pub const DEPTH_COLLISION: u32 = 16;
    /// Drops start from rest, under the given gravity and drag.
    pub const STYLISED: u32 = 32;
    /// Every particle of the previous step is discarded.
    pub const RESTART: u32 = 64;
    /// Drops write their paths.
    pub const RECORD_PATHS: u32 = 128;
    /// Some source has appeared in this step.
    pub const ARRIVALS: u32 = 256;
    /// The wind differs from place to place.
    pub const LOCAL_WIND: u32 = 512;
    /// The species spawns only on water.
    pub const SPECIES_NEEDS_WATER: u32 = 1;
    /// The species' particles may far outlive `lifetime`, so admission measures how long they live.
    pub const SPECIES_LINGERS: u32 = 2;
    /// An impact spawns more of the species the harder it is.
    pub const SPECIES_BY_ENERGY: u32 = 4;
    /// Only hail that lands on a solid spawns the species, and such hail spawns no other.
    pub const SPECIES_OF_HAIL: u32 = 8;
    /// Flakes spawn the species too, in a wind that whirls them up.
    pub const SPECIES_OF_FLAKES: u32 = 16;
    plain_struct! { Species, 32 bytes, pub capacity: u32, pub lifetime: f32, pub chance: f32, pub range: f32, pub children: glam::UVec2, pub least_normal_y: f32, pub flags: u32 }
    plain_struct! { Weather, 432 bytes, pub species: [crate::sim::precipitation::weather::Species; 6], pub bounds: crate::sim::precipitation::particle::RainBox, pub wind: glam::Vec3, pub seconds: f32, pub acceleration: glam::Vec3, pub drag: f32, pub origin_shift: glam::Vec3, pub seed: u32, pub eye: glam::Vec3, pub flags: u32, pub stylised_sizes: glam::Vec2, pub drop_lifetime: f32, pub impact_capacity: u32, pub flutter: f32, pub blowing_snow: f32, pub _pad328: [u32; 2], pub old_lens: crate::frame::lens::Lens }
    resources! { { pub weather: &'a pluvia_gpu::Uniform<'a, crate::sim::precipitation::weather::Weather> }, |self, set| { set.uniform(34, self.weather); } }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&admit_drops::SHADER, &collide_drops::SHADER, &crowns::SHADER, &evict::SHADER, &hailstones::SHADER, &mist::SHADER, &move_drops::SHADER, &publish::SHADER, &ripples::SHADER, &splashes::SHADER];
