// Written by `cargo shaders`.

/// `probe/sample.comp`
pub mod sample {
    plain_struct! { Answer, 32 bytes, pub heights: glam::Vec4, pub distance: f32, pub known: u32, pub _pad24: [u32; 2] }
    plain_struct! { Constants, 4 bytes, pub count: u32 }
    bindings! {
        "probe/sample", "probe/sample.comp.spv", [128, 1, 1], Constants,
        { pub points: &'a pluvia_gpu::Buffer<glam::Vec4>, pub answers: &'a pluvia_gpu::Buffer<crate::probe::sample::Answer>, pub field: crate::aquarium::field::Resources<'a>, pub heights: crate::masks::heights::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.points); set.buffer(1, pluvia_gpu::Access::Write, self.answers); self.field.describe(set); self.heights.describe(set); }
    }
}
