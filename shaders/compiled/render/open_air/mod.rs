// Written by `cargo shaders`.

/// `render/open_air/air_start.glsl`
pub mod air_start {
    resources! { { pub starts: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(73, self.starts); } }
}

/// `render/open_air/enclosed.comp`
pub mod enclosed {
    bindings! {
        "render/open_air/enclosed", "render/open_air/enclosed.comp.spv", [8, 8, 1], (),
        [0 STORAGE_IMAGE 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub reaches: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.reaches); self.air.describe(set); self.sky.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `render/open_air/find_rooms.comp`
pub mod find_rooms {
    plain_struct! { Constants, 4 bytes, pub cell: u32 }
    bindings! {
        "render/open_air/find_rooms", "render/open_air/find_rooms.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 55 UNIFORM_BUFFER 1, 56 STORAGE_BUFFER 1, 57 COMBINED_IMAGE_SAMPLER 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1, 73 COMBINED_IMAGE_SAMPLER 1],
        { pub depth: &'a pluvia_gpu::Image, pub room_entries: &'a pluvia_gpu::Image, pub air_start: crate::render::open_air::air_start::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.room_entries); self.air_start.describe(set); self.air.describe(set); self.sky.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `render/open_air/outdoors.comp`
pub mod outdoors {
    plain_struct! { Constants, 4 bytes, pub has_reaches: u32 }
    bindings! {
        "render/open_air/outdoors", "render/open_air/outdoors.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 STORAGE_IMAGE 1, 60 UNIFORM_BUFFER 1, 61 STORAGE_BUFFER 1, 62 COMBINED_IMAGE_SAMPLER 1, 63 COMBINED_IMAGE_SAMPLER 1, 64 COMBINED_IMAGE_SAMPLER 1, 65 COMBINED_IMAGE_SAMPLER 1, 66 COMBINED_IMAGE_SAMPLER 1, 67 COMBINED_IMAGE_SAMPLER 1, 68 COMBINED_IMAGE_SAMPLER 1, 69 COMBINED_IMAGE_SAMPLER 1, 70 COMBINED_IMAGE_SAMPLER 1, 71 COMBINED_IMAGE_SAMPLER 1, 72 COMBINED_IMAGE_SAMPLER 1],
        { pub reaches: &'a pluvia_gpu::Image, pub starts: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.reaches); set.storage_image(1, pluvia_gpu::Access::Write, self.starts); self.air.describe(set); self.sky.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&enclosed::SHADER, &find_rooms::SHADER, &outdoors::SHADER];
