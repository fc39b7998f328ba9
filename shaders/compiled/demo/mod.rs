// Written by `cargo shaders`.

/// `demo/tonemap.comp`
pub mod tonemap {
    plain_struct! { Constants, 4 bytes, pub exposure: f32 }
    bindings! {
        "demo/tonemap", "demo/tonemap.comp.spv", [8, 8, 1], Constants,
        { pub scene: &'a pluvia_gpu::Image, pub display: &'a pluvia_gpu::Image },
        |self, set| { set.sampled_image(0, self.scene); set.storage_image(1, pluvia_gpu::Access::Write, self.display); }
    }
}
