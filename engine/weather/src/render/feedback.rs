//! Copies of earlier depth buffers, for drops to collide with.

use glam::{DVec3, UVec2};
use pluvia_gpu::{Commands, Device, Image, ImageDesc, vk};
use pluvia_shaders::common::lens::Lens;
use pluvia_shaders::draw::keep_depth;

use crate::target::Canvas;
use crate::{Camera, Result};

struct Kept {
    distances: Image,
    camera: Camera,
    size: UVec2,
    step: u64,
}

/// The drawing of step N writes one copy while step N + 1 runs, so step N + 2 is the first that may read it.
pub struct DepthHistory {
    copies: [Option<Kept>; 2],
    /// Bound when there is no copy.
    blank: Image,
}

fn distances(device: &Device, size: UVec2) -> Result<Image> {
    Ok(Image::new(device, ImageDesc::flat("rain/old depth", vk::Format::R32_SFLOAT, size.into()))?)
}

impl DepthHistory {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self { copies: [None, None], blank: distances(device, UVec2::ONE)? })
    }

    pub fn forget(&mut self) {
        self.copies = [None, None];
    }

    /// Copies the depth buffer that `step` is drawn over, at half its size.
    pub fn keep(&mut self, commands: &mut Commands<'_>, canvas: &Canvas, step: u64) -> Result<()> {
        let (size, slot) = (canvas.size, &mut self.copies[step as usize % 2]);
        let reusable = slot.take().filter(|kept| kept.size == size);
        let distances =
            reusable.map_or_else(|| distances(commands.device(), (size + 1) / 2), |kept| Ok(kept.distances))?;
        commands
            .pass(keep_depth::Bindings { depth: &canvas.depth, distances: &distances })
            .constants(keep_depth::Constants { lens: canvas.camera.lens(DVec3::ZERO, size) })
            .dispatch(distances.size());
        *slot = Some(Kept { distances, camera: canvas.camera, size, step });
        Ok(())
    }

    /// The copy that `step` may read, and its lens if it is recent enough to use.
    pub fn for_step(&self, step: u64, origin: DVec3) -> (&Image, Option<Lens>) {
        let Some(kept) = self.copies[step as usize % 2].as_ref().filter(|kept| kept.step + 2 == step) else {
            return (&self.blank, None);
        };
        let lens = kept.camera.lens(origin, kept.size);
        let centre = (lens.centre + kept.camera.jitter - 0.5) / 2.0 + 0.5;
        (&kept.distances, Some(Lens { focal: lens.focal / 2.0, centre, size: ((kept.size + 1) / 2).as_vec2(), ..lens }))
    }
}
