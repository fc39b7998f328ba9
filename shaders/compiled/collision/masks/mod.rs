// Written by `cargo shaders`.

/// `collision/masks/heights.glsl`
pub mod heights {
    plain_struct! { Window, 32 bytes, pub stored: glam::UVec4, pub corner: glam::Vec2, pub texels_per_metre: f32, pub texels: u32 }
    plain_struct! { Windows, 144 bytes, pub of: [crate::collision::masks::heights::Window; 4], pub present: glam::UVec4 }
    resources! { { pub windows: &'a pluvia_gpu::Uniform<'a, crate::collision::masks::heights::Windows>, pub pages: &'a pluvia_gpu::Buffer<u32>, pub coarse_heights: &'a pluvia_gpu::Image, pub fine_heights: &'a pluvia_gpu::Image }, |self, set| { set.uniform(30, self.windows); set.buffer(31, pluvia_gpu::Access::Read, self.pages); set.sampled_image(32, self.coarse_heights); set.sampled_image(33, self.fine_heights); } }
}

/// `collision/masks/layout.glsl`
pub mod layout {
    /// The sources near the camera. Those that move are left out, unless something other than exact collision reads it.
    pub const MASK_ROOF: u32 = 0;
    /// Sources that are not moving, over a much wider area.
    pub const MASK_FAR_ROOF: u32 = 1;
    /// Water.
    pub const MASK_WATER: u32 = 2;
    /// Ground with nothing beneath it.
    pub const MASK_GROUND: u32 = 3;
    /// How many masks there are.
    pub const MASKS: u32 = 4;
    /// Fine texels along a page's side: 64 KiB, the standard sparse block.
    pub const PAGE: u32 = 128;
    /// Fine texels along the side of a tile, the unit of drawing.
    pub const TILE: u32 = 32;
    /// Fine texels along a coarse texel's side.
    pub const COARSENESS: u32 = 8;
    /// Nothing is in the page, and neither image holds it.
    pub const PAGE_BARE: u32 = 0;
    /// Only the coarse image holds the page.
    pub const PAGE_COARSE: u32 = 1;
    /// Both images hold the page.
    pub const PAGE_FINE: u32 = 2;
    /// The height where there is nothing.
    pub const NO_HEIGHT: f32 = -1e30;
}

/// `collision/masks/rasterise.comp`
pub mod rasterise {
    /// Texels are grown by this many metres, for the skin of triangles and for rounding.
    pub const TEXEL_MARGIN: f32 = 0.002;
    plain_struct! { Patch, 12 bytes, pub source: u32, pub first_triangle: u32, pub start: u32 }
    plain_struct! { Tile, 48 bytes, pub corner: glam::Vec2, pub stored: glam::UVec2, pub texel_size: f32, pub first_patch: u32, pub end_patch: u32, pub triangle_count: u32, pub page: u32, pub bit: u32, pub store_fine: u32, pub _pad44: [u32; 1] }
    plain_struct! { Constants, 4 bytes, pub tile_count: u32 }
    bindings! {
        "collision/masks/rasterise", "collision/masks/rasterise.comp.spv", [256, 1, 1], Constants,
        [0 STORAGE_BUFFER 1, 1 STORAGE_BUFFER 1, 2 STORAGE_BUFFER 1, 3 STORAGE_IMAGE 1, 4 STORAGE_IMAGE 1, 16 STORAGE_BUFFER 1, 17 STORAGE_BUFFER 1],
        { pub tiles: &'a pluvia_gpu::Buffer<crate::collision::masks::rasterise::Tile>, pub patches: &'a pluvia_gpu::Buffer<crate::collision::masks::rasterise::Patch>, pub detail: &'a pluvia_gpu::Buffer<u32>, pub coarse_heights: &'a pluvia_gpu::Image, pub fine_heights: &'a pluvia_gpu::Image, pub geometry: crate::collision::sources::geometry::Resources<'a> },
        |self, set| { set.buffer(0, pluvia_gpu::Access::Read, self.tiles); set.buffer(1, pluvia_gpu::Access::Read, self.patches); set.buffer(2, pluvia_gpu::Access::Write, self.detail); set.storage_image(3, pluvia_gpu::Access::Write, self.coarse_heights); set.storage_image(4, pluvia_gpu::Access::Write, self.fine_heights); self.geometry.describe(set); }
    }
}

static SHADERS: &[&pluvia_gpu::Shader] = &[&rasterise::SHADER];
