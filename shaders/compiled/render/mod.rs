// Written by `cargo shaders`.

/// `render/debug_view.comp`
pub mod debug_view {
    plain_struct! { Constants, 112 bytes, pub lens: crate::frame::lens::Lens, pub layered: u32, pub _pad100: [u32; 3] }
    bindings! {
        "render/debug_view", "render/debug_view.comp.spv", [8, 8, 1], Constants,
        [0 COMBINED_IMAGE_SAMPLER 1, 1 COMBINED_IMAGE_SAMPLER 1, 2 STORAGE_IMAGE 1, 3 STORAGE_BUFFER 1],
        { pub overlay: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub daylight: &'a pluvia_gpu::Buffer<crate::render::lighting::daylight::Daylight> },
        |self, set| { set.sampled_image(0, self.overlay); set.sampled_image(1, self.depth); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); set.buffer(3, pluvia_gpu::Access::Read, self.daylight); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&debug_view::SHADER];
