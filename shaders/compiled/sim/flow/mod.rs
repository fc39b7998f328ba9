// Written by `cargo shaders`.

/// `sim/flow/balance.comp`
pub mod balance {
    plain_struct! { Constants, 56 bytes, pub tick: crate::sim::flow::tick::Tick }
    bindings! {
        "sim/flow/balance", "sim/flow/balance.comp.spv", [64, 1, 1], Constants,
        [55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 58 STORAGE_BUFFER 1, 59 STORAGE_BUFFER 1, 60 STORAGE_BUFFER 1, 61 STORAGE_BUFFER 1, 62 STORAGE_BUFFER 1],
        { pub cells: crate::sim::flow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/flow/cells.glsl`
pub mod cells {
    plain_struct! { Cell, 16 bytes, pub bed: f32, pub depth: f32, pub brim: u32, pub step_and_margin: u32 }
    plain_struct! { Basin, 20 bytes, pub inflow: u32, pub next_brim: u32, pub ticks: u32, pub last_wet: u32, pub traits: u32 }
    plain_struct! { Drain, 48 bytes, pub position: glam::Vec3, pub radius: f32, pub spout: glam::Vec3, pub has_spout: u32, pub velocity: glam::Vec3, pub _pad44: [u32; 1] }
    /// The most drains that one view's water can use at once.
    pub const MOST_DRAINS: u32 = 256;
    /// A drain takes the floors that are within this many metres of its height.
    pub const DRAIN_REACH: f32 = 0.15;
    resources! { { pub cells: &'a pluvia_gpu::Buffer<crate::sim::flow::cells::Cell>, pub basins: &'a pluvia_gpu::Buffer<crate::sim::flow::cells::Basin>, pub outflows: &'a pluvia_gpu::Buffer<glam::Vec4>, pub links: &'a pluvia_gpu::Buffer<glam::UVec4>, pub drains: &'a pluvia_gpu::Buffer<crate::sim::flow::cells::Drain> }, |self, set| { set.buffer(58, pluvia_gpu::Access::Write, self.cells); set.buffer(59, pluvia_gpu::Access::Write, self.basins); set.buffer(60, pluvia_gpu::Access::Write, self.outflows); set.buffer(61, pluvia_gpu::Access::Write, self.links); set.buffer(62, pluvia_gpu::Access::Read, self.drains); } }
}

/// `sim/flow/disturb.comp`
pub mod disturb {
    plain_struct! { Constants, 4 bytes, pub count: u32 }
    bindings! {
        "sim/flow/disturb", "sim/flow/disturb.comp.spv", [64, 1, 1], Constants,
        [55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 58 STORAGE_BUFFER 1, 59 STORAGE_BUFFER 1, 60 STORAGE_BUFFER 1, 61 STORAGE_BUFFER 1, 62 STORAGE_BUFFER 1, 65 STORAGE_BUFFER 1],
        { pub cells: crate::sim::flow::cells::Resources<'a>, pub disturbance: crate::sim::flow::disturbance::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.cells.describe(set); self.disturbance.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/flow/disturbance.glsl`
pub mod disturbance {
    plain_struct! { Disturbance, 48 bytes, pub position: glam::Vec3, pub radius: f32, pub velocity: glam::Vec3, pub _pad28: [u32; 1], pub travel: glam::Vec3, pub _pad44: [u32; 1] }
    resources! { { pub disturbances: &'a pluvia_gpu::Buffer<crate::sim::flow::disturbance::Disturbance> }, |self, set| { set.buffer(65, pluvia_gpu::Access::Read, self.disturbances); } }
}

/// `sim/flow/emit.glsl`
pub mod emit {
    plain_struct! { Emission, 8 bytes, pub capacity: u32, pub seed: u32 }
    resources! { { pub drips: &'a pluvia_gpu::Buffer<crate::sim::precipitation::particle::Particle>, pub drip_count: &'a pluvia_gpu::Buffer<u32> }, |self, set| { set.buffer(63, pluvia_gpu::Access::Write, self.drips); set.buffer(64, pluvia_gpu::Access::Write, self.drip_count); } }
}

/// `sim/flow/kick_up.comp`
pub mod kick_up {
    /// The most drops from one disturbance in a step.
    pub const MOST_SPRAY: u32 = 128;
    plain_struct! { Constants, 12 bytes, pub emission: crate::sim::flow::emit::Emission, pub drops_per_volume: f32 }
    bindings! {
        "sim/flow/kick_up", "sim/flow/kick_up.comp.spv", [32, 1, 1], Constants,
        [55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 63 STORAGE_BUFFER 1, 64 STORAGE_BUFFER 1, 65 STORAGE_BUFFER 1],
        { pub disturbance: crate::sim::flow::disturbance::Resources<'a>, pub emit: crate::sim::flow::emit::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.disturbance.describe(set); self.emit.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/flow/link.comp`
pub mod link {
    plain_struct! { Constants, 16 bytes, pub step_number: u32, pub deepest: f32, pub drain_count: u32, pub map: u32 }
    bindings! {
        "sim/flow/link", "sim/flow/link.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 58 STORAGE_BUFFER 1, 59 STORAGE_BUFFER 1, 60 STORAGE_BUFFER 1, 61 STORAGE_BUFFER 1, 62 STORAGE_BUFFER 1],
        { pub tiles: &'a pluvia_gpu::Buffer<u32>, pub changes: &'a pluvia_gpu::Buffer<u32>, pub trace: crate::collision::trace::Resources<'a>, pub cells: crate::sim::flow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); set.buffer(1, pluvia_gpu::Access::Read, self.changes); self.trace.describe(set); self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/flow/pipes.comp`
pub mod pipes {
    plain_struct! { Constants, 56 bytes, pub tick: crate::sim::flow::tick::Tick }
    bindings! {
        "sim/flow/pipes", "sim/flow/pipes.comp.spv", [64, 1, 1], Constants,
        [55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 58 STORAGE_BUFFER 1, 59 STORAGE_BUFFER 1, 60 STORAGE_BUFFER 1, 61 STORAGE_BUFFER 1, 62 STORAGE_BUFFER 1],
        { pub cells: crate::sim::flow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/flow/publish.comp`
pub mod publish {
    plain_struct! { Constants, 36 bytes, pub emission: crate::sim::flow::emit::Emission, pub drips_per_volume: glam::Vec2, pub shown_ages: glam::Vec2, pub deepest: f32, pub drip_range: f32, pub drip_size: f32 }
    bindings! {
        "sim/flow/publish", "sim/flow/publish.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 58 STORAGE_BUFFER 1, 59 STORAGE_BUFFER 1, 60 STORAGE_BUFFER 1, 61 STORAGE_BUFFER 1, 62 STORAGE_BUFFER 1, 63 STORAGE_BUFFER 1, 64 STORAGE_BUFFER 1],
        { pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub emit: crate::sim::flow::emit::Resources<'a>, pub cells: crate::sim::flow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.state); self.emit.describe(set); self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/flow/survey.comp`
pub mod survey {
    /// The tile has scrolled to a new place, so its old cells are invalid.
    pub const SURVEY_FRESH: u32 = 1;
    /// The cover map does not hold the tile yet.
    pub const SURVEY_BLANK: u32 = 2;
    /// Its pipes must be found again, even if its cells are as they were.
    pub const SURVEY_RELINKS: u32 = 4;
    plain_struct! { Constants, 16 bytes, pub step_number: u32, pub map: u32, pub fresh_age: u32, pub settled_age: u32 }
    bindings! {
        "sim/flow/survey", "sim/flow/survey.comp.spv", [64, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 58 STORAGE_BUFFER 1, 59 STORAGE_BUFFER 1, 60 STORAGE_BUFFER 1, 61 STORAGE_BUFFER 1, 62 STORAGE_BUFFER 1],
        { pub tiles: &'a pluvia_gpu::Buffer<glam::UVec2>, pub changes: &'a pluvia_gpu::Buffer<u32>, pub cells: crate::sim::flow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); set.buffer(1, pluvia_gpu::Access::Write, self.changes); self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/flow/tick.glsl`
pub mod tick {
    plain_struct! { Tick, 56 bytes, pub seconds: glam::Vec2, pub rain: glam::Vec2, pub filling_ages: glam::UVec2, pub friction: f32, pub soak: f32, pub drying: f32, pub deepest: f32, pub deficit: f32, pub fallen: f32, pub settled_age: u32, pub _pad52: [u32; 1] }
    /// Long steps leave waves in a stream whose bed is rough, so a cell's last settling ticks are short.
    pub const CALMING_TICKS: u32 = 176;
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&balance::SHADER, &disturb::SHADER, &kick_up::SHADER, &link::SHADER, &pipes::SHADER, &publish::SHADER, &survey::SHADER];
