//! Gets a CPU driver's first picture sooner.
//!
//! Lavapipe compiles each shader when it first runs, one after another on the queue's own thread, and that is most of the
//! first frame. The simulation's shaders come first. So a second device draws the town with no rain meanwhile, which
//! leaves the drawing's shaders in the driver's disk cache.

use anyhow::Result;
use pluvia::Step;
use pluvia_demo_renderer::Level;
use pluvia_gpu::{Device, Instance};

use crate::arguments::Arguments;
use crate::engine::Engine;
use crate::framing;

/// It draws at the full size, since the driver specialises shaders for their images.
pub fn compile_drawing(arguments: &Arguments) -> Result<()> {
    let device = Device::new(&Instance::new(&Default::default())?, &arguments.device_options())?;
    let mut engine =
        Engine::new(&device, arguments, Level::open(None, arguments.town_quality())?, &Default::default())?;
    let mut dry = engine.world.settings().clone();
    (dry.drops.density, dry.splashes.enabled, dry.ripples.enabled) = (0.0, false, false);
    engine.world.set_settings(dry)?;
    let eye = framing::first_view(&engine, None, None);
    engine.advance(eye, eye.position, Step::new(Step::LONGEST))?;
    engine.draw(eye, |_, _| Ok(()))?;
    engine.finish()
}
