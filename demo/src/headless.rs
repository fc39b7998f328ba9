//! Draws without a window, for screenshots and timing.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use pluvia::Step;
use pluvia::assets::write_atomically;
use pluvia::gpu::{Device, Instance, PassTime, Readback, Region};

use crate::arguments::Arguments;
use crate::eye::Eye;
use crate::show::Show;
use crate::stage::Stage;

/// Seconds in a frame.
const STEP: f32 = 1.0 / 60.0;

pub fn run(arguments: &Arguments, stage: Stage, eye: Eye) -> Result<Instance> {
    let instance = Instance::new(&arguments.instance_options())?;
    let device = Device::new(&instance, &arguments.device_options())?;
    let mut show = Show::new(&device, arguments, stage, arguments.size)?;
    let mut readback = Readback::<[u8; 4]>::new("demo/screenshot");
    let mut step = Step::new(STEP);
    step.wait_for_bakes = true;
    for frames_left in (0..arguments.frames).rev() {
        show.advance(eye, step)?;
        show.draw(eye, |commands, display| {
            if frames_left == 0 && arguments.screenshot.is_some() {
                readback.request_image(commands, display, Region::whole(display), ());
            }
        })?;
    }
    show.finish()?;

    if let Some(path) = &arguments.screenshot {
        let pixels = readback.take().context("the last frame did not come back from the GPU")?;
        save(path, arguments.size, &pixels)?;
    }
    let simulation = show.runner().compute_stream().pass_times().to_vec();
    let queues = [("Simulation", &simulation[..]), ("Drawing", show.runner().main_stream().pass_times())];
    // A reader that has gone, such as `head`, is no failure.
    let _ = report(&device.capabilities().name, &queues);
    Ok(instance)
}

fn save(path: &Path, [width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Result<()> {
    let rgb: Vec<_> = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    Ok(write_atomically(path, |out| {
        PngEncoder::new(out).write_image(&rgb, width, height, ExtendedColorType::Rgb8).map_err(io::Error::other)
    })?)
}

/// Prints the last frame's passes on each queue, adding up those that share a name.
fn report(device: &str, queues: &[(&str, &[PassTime])]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{device}")?;
    for (queue, times) in queues {
        let mut totals: Vec<(&str, f64)> = vec![];
        for time in *times {
            match totals.iter_mut().find(|(name, _)| *name == time.name) {
                Some((_, total)) => *total += time.milliseconds,
                None => totals.push((time.name, time.milliseconds)),
            }
        }
        writeln!(out, "{queue:<32}{:>9.3} ms", totals.iter().map(|(_, total)| total).sum::<f64>())?;
        for (name, total) in totals {
            writeln!(out, "  {name:<30}{total:>9.3} ms")?;
        }
    }
    Ok(())
}
