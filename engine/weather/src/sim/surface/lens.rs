//! How much water is on a view's lens.

use glam::Vec2;
use pluvia_gpu::{Buffer, Commands, Device};
use pluvia_shaders::collision::trace;
use pluvia_shaders::sim::surface::{shower, wet_lens};

use crate::frame::{PingPong, Result, StepContext};

/// The time constant, in seconds, with which the lens wets and dries. It is short, so that little is carried indoors.
const CLEARING_TIME: f32 = 1.0;
/// In this many mm/h, a lens that faces the rain is half covered.
const HALF_WET: f32 = 8.0;

pub struct Lens {
    pub water: PingPong<Buffer<Vec2>>,
    constants: wet_lens::Constants,
}

impl Lens {
    /// Creates, keeps or drops the lens in `slot`, as the settings require, and plans its step.
    pub fn keep(slot: &mut Option<Self>, device: &Device, context: &StepContext<'_>) -> Result<()> {
        let &StepContext { settings, viewpoint, seconds, cut, .. } = context;
        let old = slot.take();
        if settings.wet.enabled && settings.glass.lens > 0.0 {
            let constants = wet_lens::Constants {
                eye: viewpoint.in_scene(viewpoint.eye),
                kept: if cut || old.is_none() { 0.0 } else { (-seconds / CLEARING_TIME).exp() },
                direction: viewpoint.direction.normalize_or_zero(),
                settled: settings.glass.lens * settings.liquid_intensity() / HALF_WET,
            };
            let new = || PingPong::new(|| Buffer::new(device, "lens/water", 1));
            slot.insert(Self { water: old.map_or_else(new, |old| Ok(old.water))?, constants }).water.swap();
        }
        Ok(())
    }

    pub fn wet(&self, commands: &mut Commands<'_>, shower: shower::Resources<'_>, trace: trace::Resources<'_>) {
        let (before, after) = (self.water.previous(), self.water.current());
        commands.pass(wet_lens::Bindings { before, after, shower, trace }).constants(self.constants).dispatch([1; 3]);
    }
}
