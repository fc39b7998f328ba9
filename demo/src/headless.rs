//! Draws without a window, for screenshots and timing.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use pluvia::Step;
use pluvia::gpu::{Device, Instance, PassTime, Readback, Region};
use tempfile::NamedTempFile;

use crate::arguments::Arguments;
use crate::eye::Eye;
use crate::show::Show;
use crate::stage::Stage;

/// Seconds in a frame.
const STEP: f32 = 1.0 / 60.0;

pub fn run(arguments: &Arguments, stage: Stage, eye: Eye) -> Result<Instance> {
    let unwritable =
        |path: &Path| format!("cannot write {}; name a file in a folder that you can write to", path.display());
    // Found out now, rather than after minutes of drawing.
    if let Some(path) = &arguments.screenshot {
        draft_beside(path).with_context(|| unwritable(path))?;
    }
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
    show.runner().finish()?;

    if let Some(path) = &arguments.screenshot {
        let pixels = readback.take().context("the last frame did not come back from the GPU")?;
        save(path, arguments.size, &pixels).with_context(|| unwritable(path))?;
    }
    let simulation = show.runner().compute_stream().pass_times().to_vec();
    let queues = [("Simulation", &simulation[..]), ("Drawing", show.runner().main_stream().pass_times())];
    // A reader that has gone, such as `head`, is no failure.
    let _ = report(&device.capabilities().name, &queues);
    Ok(instance)
}

/// A file that vanishes unless it is renamed to `path`.
fn draft_beside(path: &Path) -> Result<NamedTempFile> {
    ensure!(!path.is_dir(), "it is a folder");
    Ok(tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |draft| File::create_new(draft))?)
}

fn save(path: &Path, [width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Result<()> {
    let rgb: Vec<_> = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut png = vec![];
    PngEncoder::new(&mut png).write_image(&rgb, width, height, ExtendedColorType::Rgb8)?;
    let mut draft = draft_beside(path)?;
    draft.write_all(&png)?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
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
