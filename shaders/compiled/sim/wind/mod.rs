// Written by `cargo shaders`.

/// `sim/wind/connect.comp`
pub mod connect {
    plain_struct! { Constants, 48 bytes, pub grid: crate::sim::wind::grid::WindGrid }
    bindings! {
        "sim/wind/connect", "sim/wind/connect.comp.spv", [16, 4, 2], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1],
        { pub obstacles: &'a pluvia_gpu::Buffer<u32>, pub roofs: &'a pluvia_gpu::Buffer<f32>, pub old_statuses: &'a pluvia_gpu::Buffer<u32>, pub statuses: &'a pluvia_gpu::Buffer<u32> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.obstacles); set.buffer(1, pluvia_gpu::Access::Read, self.roofs); set.buffer(2, pluvia_gpu::Access::Read, self.old_statuses); set.buffer(3, pluvia_gpu::Access::Write, self.statuses); }
    }
}

/// `sim/wind/grid.glsl`
pub mod grid {
    /// Cells along the side of a brick, by which the grid scrolls and is surveyed.
    pub const WIND_BRICK: u32 = 4;
    /// A cell that is this many links from the open sky, or has no way to it, holds still air.
    pub const SEALED: u32 = 31;
    plain_struct! { WindGrid, 48 bytes, pub corner: glam::Vec3, pub cell_size: f32, pub size: glam::UVec3, pub lift: f32, pub wrap: glam::UVec3, pub _pad44: [u32; 1] }
}

/// `sim/wind/momentum.comp`
pub mod momentum {
    plain_struct! { Constants, 64 bytes, pub grid: crate::sim::wind::grid::WindGrid, pub heading: glam::Vec2, pub veer: glam::Vec2 }
    bindings! {
        "sim/wind/momentum", "sim/wind/momentum.comp.spv", [16, 4, 2], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1],
        { pub statuses: &'a pluvia_gpu::Buffer<u32>, pub old_airs: &'a pluvia_gpu::Buffer<glam::UVec2>, pub divergences: &'a pluvia_gpu::Buffer<f32>, pub airs: &'a pluvia_gpu::Buffer<glam::UVec2> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.statuses); set.buffer(1, pluvia_gpu::Access::Read, self.old_airs); set.buffer(2, pluvia_gpu::Access::Read, self.divergences); set.buffer(3, pluvia_gpu::Access::Write, self.airs); }
    }
}

/// `sim/wind/pressure.comp`
pub mod pressure {
    plain_struct! { Constants, 48 bytes, pub grid: crate::sim::wind::grid::WindGrid }
    bindings! {
        "sim/wind/pressure", "sim/wind/pressure.comp.spv", [16, 4, 2], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1],
        { pub old_airs: &'a pluvia_gpu::Buffer<glam::UVec2>, pub airs: &'a pluvia_gpu::Buffer<glam::UVec2>, pub divergences: &'a pluvia_gpu::Buffer<f32> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.old_airs); set.buffer(1, pluvia_gpu::Access::Write, self.airs); set.buffer(2, pluvia_gpu::Access::Write, self.divergences); }
    }
}

/// `sim/wind/publish.comp`
pub mod publish {
    plain_struct! { Constants, 56 bytes, pub grid: crate::sim::wind::grid::WindGrid, pub heading: glam::Vec2 }
    bindings! {
        "sim/wind/publish", "sim/wind/publish.comp.spv", [16, 4, 2], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 STORAGE_IMAGE 1],
        { pub obstacles: &'a pluvia_gpu::Buffer<u32>, pub statuses: &'a pluvia_gpu::Buffer<u32>, pub airs: &'a pluvia_gpu::Buffer<glam::UVec2>, pub words: &'a pluvia_gpu::Buffer<u32>, pub field: &'a pluvia_gpu::Image },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.obstacles); set.buffer(1, pluvia_gpu::Access::Read, self.statuses); set.buffer(2, pluvia_gpu::Access::Read, self.airs); set.buffer(3, pluvia_gpu::Access::Write, self.words); set.storage_image(4, pluvia_gpu::Access::Write, self.field); }
    }
}

/// `sim/wind/query.comp`
pub mod query {
    plain_struct! { Constants, 8 bytes, pub count: u32, pub is_local: u32 }
    bindings! {
        "sim/wind/query", "sim/wind/query.comp.spv", [128, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub points: &'a pluvia_gpu::Buffer<glam::Vec4>, pub answers: &'a pluvia_gpu::Buffer<glam::Vec4>, pub trace: crate::collision::trace::Resources<'a>, pub wind: crate::include::wind::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.points); set.buffer(1, pluvia_gpu::Access::Write, self.answers); self.trace.describe(set); self.wind.describe(set); }
    }
}

/// `sim/wind/sight_blowers.comp`
pub mod sight_blowers {
    plain_struct! { Constants, 48 bytes, pub grid: crate::sim::wind::grid::WindGrid }
    bindings! {
        "sim/wind/sight_blowers", "sim/wind/sight_blowers.comp.spv", [4, 4, 4], Constants,
        [0 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1, 100 STORAGE_BUFFER 1, 101 STORAGE_BUFFER 1, 102 COMBINED_IMAGE_SAMPLER 1],
        { pub words: &'a pluvia_gpu::Buffer<u32>, pub trace: crate::collision::trace::Resources<'a>, pub wind: crate::include::wind::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Write, self.words); self.trace.describe(set); self.wind.describe(set); }
    }
}

/// `sim/wind/survey.comp`
pub mod survey {
    /// The brick has scrolled to a new place, so its air starts as the far wind.
    pub const BRICK_FRESH: u32 = 1;
    /// A source has appeared in the brick, and may have closed a room round its air.
    pub const BRICK_BUILT_ON: u32 = 2;
    plain_struct! { Constants, 56 bytes, pub grid: crate::sim::wind::grid::WindGrid, pub heading: glam::Vec2 }
    bindings! {
        "sim/wind/survey", "sim/wind/survey.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_BUFFER 1, 4 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub bricks: &'a pluvia_gpu::Buffer<glam::UVec4>, pub obstacles: &'a pluvia_gpu::Buffer<u32>, pub roofs: &'a pluvia_gpu::Buffer<f32>, pub statuses: &'a pluvia_gpu::Buffer<u32>, pub airs: &'a pluvia_gpu::Buffer<glam::UVec2>, pub trace: crate::collision::trace::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.bricks); set.buffer(1, pluvia_gpu::Access::Write, self.obstacles); set.buffer(2, pluvia_gpu::Access::Write, self.roofs); set.buffer(3, pluvia_gpu::Access::Write, self.statuses); set.buffer(4, pluvia_gpu::Access::Write, self.airs); self.trace.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&connect::SHADER, &momentum::SHADER, &pressure::SHADER, &publish::SHADER, &query::SHADER, &sight_blowers::SHADER, &survey::SHADER];
