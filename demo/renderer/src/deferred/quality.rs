//! The quality presets, and the resolutions and sample counts of each.

use pluvia_gpu::Sampling;

/// How much work a picture is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Quality {
    /// For an old GPU, or a driver that runs on the CPU
    Low,
    /// For an integrated GPU
    Medium,
    /// For a discrete GPU
    High,
}

pub struct Budget {
    /// What the first levels of all textures may take.
    pub texture_bytes: u64,
    pub texture_sampling: Sampling,
    pub sun_tile_side: u32,
    pub sky_tile_side: u32,
    /// A pixel tests one in this many of the sky's shadow maps.
    pub sky_stride: u32,
    pub crease_samples: u32,
    pub lamps: usize,
    /// The texels that the lamps' shadow maps share.
    pub lamp_texels: usize,
    /// How many of their faces are redrawn in a frame, where something has moved.
    pub lamp_faces: usize,
    /// The layers of glass in a pixel.
    pub panes: usize,
    pub reflection_steps: u32,
    pub reflection_neighbours: u32,
}

impl Quality {
    /// The render resolution: the window's, scaled down if that has more pixels than the preset allows.
    pub fn picture_size(self, window: [u32; 2]) -> [u32; 2] {
        let affordable = match self {
            Self::Low => 640.0 * 360.0,
            Self::Medium => 1920.0 * 1080.0,
            Self::High => 3840.0 * 2160.0,
        };
        let scale = f64::sqrt(affordable / (f64::from(window[0]) * f64::from(window[1]))).min(1.0);
        window.map(|side| ((f64::from(side) * scale).round() as u32).max(1))
    }

    pub(super) fn budget(self) -> Budget {
        let by_preset = |values: [u32; 3]| values[self as usize];
        Budget {
            texture_bytes: u64::from(by_preset([512, 1024, 2048])) << 20,
            texture_sampling: if self == Self::Low { Sampling::Repeat } else { Sampling::Anisotropic },
            sun_tile_side: by_preset([256, 512, 1024]),
            sky_tile_side: by_preset([256, 512, 512]),
            sky_stride: by_preset([4, 2, 1]),
            crease_samples: by_preset([3, 6, 10]),
            lamps: by_preset([12, 64, 256]) as usize,
            lamp_texels: (by_preset([2, 8, 48]) as usize) << 20,
            lamp_faces: by_preset([2, 12, 24]) as usize,
            panes: by_preset([2, 3, 4]) as usize,
            reflection_steps: by_preset([10, 20, 40]),
            reflection_neighbours: by_preset([3, 6, 10]),
        }
    }
}
