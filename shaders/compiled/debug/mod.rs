// Written by `cargo shaders`.

/// `debug/inspect.comp`
pub mod inspect {
    /// The field's distances on a level plane.
    pub const VIEW_SLICE: u32 = 1;
    /// The field's zero surface.
    pub const VIEW_SURFACE: u32 = 2;
    /// What became of each brick.
    pub const VIEW_BRICKS: u32 = 3;
    /// The aquarium, the culling wedge and the rain box.
    pub const VIEW_BOUNDS: u32 = 4;
    /// The four masks' heights.
    pub const VIEW_MASKS: u32 = 5;
    /// Which of their pages have memory.
    pub const VIEW_PAGES: u32 = 6;
    plain_struct! { Inspection, 176 bytes, pub lens: crate::common::lens::Lens, pub rain: crate::rain::particle::RainBox, pub eye: glam::Vec3, pub slice: f32, pub apex: glam::Vec2, pub facing: glam::Vec2, pub half_angle: f32, pub always_kept: f32, pub view: u32, pub _pad172: [u32; 1] }
    bindings! {
        "debug/inspect", "debug/inspect.comp.spv", [8, 8, 1], (),
        { pub inspection: &'a pluvia_gpu::Uniform<'a, crate::debug::inspect::Inspection>, pub overlay: &'a pluvia_gpu::Image, pub field: crate::aquarium::field::Resources<'a>, pub marks: crate::aquarium::marks::Resources<'a>, pub heights: crate::masks::heights::Resources<'a> },
        |self, set| { set.uniform(0, self.inspection); set.storage_image(2, pluvia_gpu::Access::Write, self.overlay); self.field.describe(set); self.marks.describe(set); self.heights.describe(set); }
    }
}

/// `debug/show.comp`
pub mod show {
    plain_struct! { Constants, 112 bytes, pub lens: crate::common::lens::Lens, pub layered: u32, pub _pad100: [u32; 3] }
    bindings! {
        "debug/show", "debug/show.comp.spv", [8, 8, 1], Constants,
        { pub overlay: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub daylight: &'a pluvia_gpu::Buffer<crate::common::daylight::Daylight> },
        |self, set| { set.sampled_image(0, self.overlay); set.sampled_image(1, self.depth); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); set.buffer(3, pluvia_gpu::Access::Read, self.daylight); }
    }
}
