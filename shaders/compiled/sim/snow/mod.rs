// Written by `cargo shaders`.

/// `sim/snow/cells.glsl`
pub mod cells {
    plain_struct! { SnowCell, 16 bytes, pub bed: f32, pub water: f32, pub traits: u32, pub marks: u32 }
    plain_struct! { SnowTick, 16 bytes, pub hours: glam::Vec2, pub drifting: f32, pub far_scour: f32 }
    resources! { { pub snow_entries: &'a pluvia_gpu::Buffer<glam::UVec4>, pub lifted: &'a pluvia_gpu::Buffer<glam::Vec2>, pub shed: &'a pluvia_gpu::Buffer<u32> }, |self, set| { set.buffer(104, pluvia_gpu::Access::Write, self.snow_entries); set.buffer(105, pluvia_gpu::Access::Write, self.lifted); set.buffer(106, pluvia_gpu::Access::Write, self.shed); } }
}

/// `sim/snow/lift.comp`
pub mod lift {
    /// In place of a cover window: the cells stay as they are, and none is made.
    pub const NO_MAP: u32 = 255;
    plain_struct! { Constants, 28 bytes, pub tick: crate::sim::snow::cells::SnowTick, pub scrolled: glam::IVec2, pub map: u32 }
    bindings! {
        "sim/snow/lift", "sim/snow/lift.comp.spv", [8, 8, 1], Constants,
        [55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1, 104 STORAGE_BUFFER 1, 105 STORAGE_BUFFER 1, 106 STORAGE_BUFFER 1],
        { pub wind: crate::include::wind::Resources<'a>, pub cells: crate::sim::snow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.wind.describe(set); self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/snow/publish.comp`
pub mod publish {
    bindings! {
        "sim/snow/publish", "sim/snow/publish.comp.spv", [8, 8, 1], (),
        [0 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 104 STORAGE_BUFFER 1, 105 STORAGE_BUFFER 1, 106 STORAGE_BUFFER 1],
        { pub state: &'a pluvia_gpu::Buffer<glam::UVec4>, pub cells: crate::sim::snow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.state); self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/snow/scour.glsl`
pub mod scour {
    /// Dry snow starts to drift in a wind of this many metres a second.
    pub const DRIFTING_WIND: f32 = 7.0;
    /// The far wind lifts no more than this share of the snow in an hour, with `snow.drifting` at one.
    pub const FASTEST_SCOUR: f32 = 3.0;
}

/// `sim/snow/settle.comp`
pub mod settle {
    /// The most heaters that a view feels at once.
    pub const MOST_HEATERS: u32 = 32;
    /// A new cell starts as if its heaters had been on for this many hours.
    pub const HEATED_HOURS: f32 = 1.0;
    plain_struct! { Heater, 32 bytes, pub position: glam::Vec3, pub radius: f32, pub power: f32, pub _pad20: [u32; 3] }
    plain_struct! { Constants, 32 bytes, pub tick: crate::sim::snow::cells::SnowTick, pub carry: glam::Vec2, pub heater_count: u32, pub dither: f32 }
    bindings! {
        "sim/snow/settle", "sim/snow/settle.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_BUFFER 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 104 STORAGE_BUFFER 1, 105 STORAGE_BUFFER 1, 106 STORAGE_BUFFER 1],
        { pub heaters: &'a pluvia_gpu::Buffer<crate::sim::snow::settle::Heater>, pub cells: crate::sim::snow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.heaters); self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `sim/snow/tread.comp`
pub mod tread {
    plain_struct! { Constants, 4 bytes, pub count: u32 }
    bindings! {
        "sim/snow/tread", "sim/snow/tread.comp.spv", [8, 8, 1], Constants,
        [55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 65 STORAGE_BUFFER 1, 104 STORAGE_BUFFER 1, 105 STORAGE_BUFFER 1, 106 STORAGE_BUFFER 1],
        { pub disturbance: crate::sim::flow::disturbance::Resources<'a>, pub cells: crate::sim::snow::cells::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { self.disturbance.describe(set); self.cells.describe(set); self.wet_inputs.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&lift::SHADER, &publish::SHADER, &settle::SHADER, &tread::SHADER];
