// Written by `cargo shaders`.

/// `composite/enclosed.comp`
pub mod enclosed {
    bindings! {
        "composite/enclosed", "composite/enclosed.comp.spv", [8, 8, 1], (),
        { pub reaches: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a>, pub wet_inputs: crate::include::wet_inputs::Resources<'a> },
        |self, set| { set.storage_image(0, pluvia_gpu::Access::Write, self.reaches); self.air.describe(set); self.sky.describe(set); self.wet_inputs.describe(set); }
    }
}

/// `composite/glass.glsl`
pub mod glass {
    plain_struct! { Glazing, 16 bytes, pub corner: glam::IVec2, pub has_depth: u32, pub has_layer: u32 }
    resources! { { pub glass_depth: &'a pluvia_gpu::Image, pub glass_layer: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(42, self.glass_depth); set.sampled_image(43, self.glass_layer); } }
}

/// `composite/glaze.comp`
pub mod glaze {
    plain_struct! { Constants, 20 bytes, pub glazing: crate::composite::glass::Glazing, pub layered: u32 }
    bindings! {
        "composite/glaze", "composite/glaze.comp.spv", [16, 8, 1], Constants,
        { pub depth: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub glass: crate::composite::glass::Resources<'a>, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.storage_image(1, pluvia_gpu::Access::Write, self.colour); self.glass.describe(set); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `composite/open_air.glsl`
pub mod open_air {
    resources! { { pub starts: &'a pluvia_gpu::Image }, |self, set| { set.sampled_image(73, self.starts); } }
}

/// `composite/outdoors.comp`
pub mod outdoors {
    plain_struct! { Constants, 4 bytes, pub has_reaches: u32 }
    bindings! {
        "composite/outdoors", "composite/outdoors.comp.spv", [8, 8, 1], Constants,
        { pub reaches: &'a pluvia_gpu::Image, pub starts: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.reaches); set.storage_image(1, pluvia_gpu::Access::Write, self.starts); self.air.describe(set); self.sky.describe(set); }
    }
}

/// `composite/resolve.comp`
pub mod resolve {
    plain_struct! { Constants, 40 bytes, pub heavens: crate::sky::space::Heavens, pub layered: u32, pub blurs: u32 }
    bindings! {
        "composite/resolve", "composite/resolve.comp.spv", [16, 8, 1], Constants,
        { pub depth: &'a pluvia_gpu::Image, pub shaded_water: &'a pluvia_gpu::Image, pub colour: &'a pluvia_gpu::Image, pub fogged: &'a pluvia_gpu::Image, pub air: crate::include::air::Resources<'a>, pub sky: crate::include::sky::Resources<'a> },
        |self, set| { set.sampled_image(0, self.depth); set.sampled_image(1, self.shaded_water); set.storage_image(2, pluvia_gpu::Access::Write, self.colour); set.storage_image(3, pluvia_gpu::Access::Write, self.fogged); self.air.describe(set); self.sky.describe(set); }
    }
}
