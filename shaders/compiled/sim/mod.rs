// Written by `cargo shaders`.

/// `sim/debug_view.comp`
pub mod debug_view {
    /// The signed distance field on a horizontal plane.
    pub const VIEW_SLICE: u32 = 1;
    /// The field's zero surface.
    pub const VIEW_SURFACE: u32 = 2;
    /// Each brick's state.
    pub const VIEW_BRICKS: u32 = 3;
    /// The aquarium, the culling wedge and the rain box.
    pub const VIEW_BOUNDS: u32 = 4;
    /// The four masks' heights.
    pub const VIEW_MASKS: u32 = 5;
    /// Which of the masks' pages have memory.
    pub const VIEW_PAGES: u32 = 6;
    plain_struct! { Inspection, 192 bytes, pub lens: crate::frame::lens::Lens, pub rain: crate::sim::precipitation::particle::RainBox, pub eye: glam::Vec3, pub slice: f32, pub apex: glam::Vec2, pub facing: glam::Vec2, pub half_angle: f32, pub always_kept: f32, pub view: u32, pub _pad188: [u32; 1] }
    bindings! {
        "sim/debug_view", "sim/debug_view.comp.spv", [8, 8, 1], (),
        [0 UNIFORM_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_IMAGE 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub inspection: &'a pluvia_gpu::Uniform<'a, crate::sim::debug_view::Inspection>, pub overlay: &'a pluvia_gpu::Image, pub marks: crate::collision::aquarium::marks::Resources<'a>, pub scene: crate::collision::scene::Resources<'a> },
        |self, set| { set.uniform(0, self.inspection); set.storage_image(2, pluvia_gpu::Access::Write, self.overlay); self.marks.describe(set); self.scene.describe(set); }
    }
}

/// `sim/dry_span_map.glsl`
pub mod dry_span_map {
    /// Texels from pole to pole. There are twice as many round the equator.
    pub const DRY_SPAN_ROWS: u32 = 192;
    /// Slots in the hash table of windows that have water behind them.
    pub const FLOODED_WINDOWS: u32 = 65536;
}

/// `sim/dry_spans.comp`
pub mod dry_spans {
    plain_struct! { Constants, 20 bytes, pub eye: glam::Vec3, pub level: f32, pub step: u32 }
    bindings! {
        "sim/dry_spans", "sim/dry_spans.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_IMAGE 1, 1 STORAGE_BUFFER 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub spans: &'a pluvia_gpu::Image, pub flooded_windows: &'a pluvia_gpu::Buffer<u32>, pub trace: crate::collision::trace::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.spans); set.buffer(1, pluvia_gpu::Access::Write, self.flooded_windows); self.trace.describe(set); }
    }
}

/// `sim/flood_spans.comp`
pub mod flood_spans {
    bindings! {
        "sim/flood_spans", "sim/flood_spans.comp.spv", [8, 8, 1], (),
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_IMAGE 1],
        { pub candidates: &'a pluvia_gpu::Image, pub flooded_windows: &'a pluvia_gpu::Buffer<u32>, pub spans: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.candidates); set.buffer(1, pluvia_gpu::Access::Read, self.flooded_windows); set.storage_image(2, pluvia_gpu::Access::Write, self.spans); }
    }
}

/// `sim/soundings.comp`
pub mod soundings {
    /// Columns along each side of the map.
    pub const SOUNDINGS: u32 = 128;
    /// Metres between columns.
    pub const SOUNDING_SPACING: f32 = 0.5;
    plain_struct! { Constants, 16 bytes, pub corner: glam::Vec2, pub level: f32, pub deepest: f32 }
    bindings! {
        "sim/soundings", "sim/soundings.comp.spv", [8, 8, 1], Constants,
        [0 STORAGE_IMAGE 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1, 18 STORAGE_BUFFER 1, 19 STORAGE_BUFFER 1, 20 STORAGE_BUFFER 1, 27 UNIFORM_BUFFER 1, 28 STORAGE_BUFFER 1, 29 COMBINED_IMAGE_SAMPLER 1, 30 UNIFORM_BUFFER 1, 31 STORAGE_BUFFER 1, 32 COMBINED_IMAGE_SAMPLER 1, 33 COMBINED_IMAGE_SAMPLER 1, 40 STORAGE_BUFFER 1, 47 STORAGE_BUFFER 1, 48 COMBINED_IMAGE_SAMPLER 1, 49 STORAGE_BUFFER 1],
        { pub bottoms: &'a pluvia_gpu::Image, pub scene: crate::collision::scene::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.bottoms); self.scene.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&debug_view::SHADER, &dry_spans::SHADER, &flood_spans::SHADER, &soundings::SHADER];
