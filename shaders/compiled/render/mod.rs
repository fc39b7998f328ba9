// Written by `cargo shaders`.

/// `render/debug_view.comp`
pub mod debug_view {
    plain_struct! { Constants, 112 bytes, pub lens: crate::frame::lens::Lens, pub layered: u32, pub _pad100: [u32; 3] }
    bindings! {
        "render/debug_view", "render/debug_view.comp.spv", [8, 8, 1], Constants,
        { pub overlay: &'a pluvia_gpu::Image, pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub daylight: &'a pluvia_gpu::Buffer<crate::render::lighting::daylight::Daylight> },
        |self, set| { set.sampled_image(0, self.overlay); set.sampled_image(1, self.depth); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); set.buffer(3, pluvia_gpu::Access::Read, self.daylight); }
    }
}
