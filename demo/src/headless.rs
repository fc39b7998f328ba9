//! Draws without a window, for screenshots and timing.

use std::io::{self, Write};

use anyhow::{Context, Result};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use pluvia::Step;
use pluvia_frontend::Output;
use pluvia_gpu::{Device, Instance, Readback, Region};

use crate::arguments::Arguments;
use crate::framing;
use crate::game::Game;
use crate::interface::Interface;
use crate::recording::Recording;
use crate::show::Show;
use crate::stage::Stage;
use crate::tour::Tour;

/// Seconds in a frame.
const STEP: f32 = 1.0 / 60.0;

pub fn run(arguments: &Arguments, stage: Stage, recording: Recording) -> Result<Instance> {
    let instance = Instance::new(&arguments.instance_options())?;
    let device = Device::new(&instance, &arguments.device_options())?;
    let mut show = Show::new(&device, arguments, stage, &recording, arguments.size)?;
    let eye = framing::first_view(&show, arguments.camera, arguments.look_at);
    let mut readback = Readback::<[u8; 4]>::new("demo/screenshot");
    let mut step = Step::new(STEP);
    step.wait_for_bakes = true;
    let mut interface = arguments.inspector.then(|| Interface::new(&device, arguments)).transpose()?;
    let (mut tour, game) = (arguments.tour.then(Tour::default), Game::new(show.solids(), eye));
    let mut pictures = recording.pictures.iter().peekable();
    for frame in 1..=arguments.frames() {
        let files: Vec<_> = std::iter::from_fn(|| pictures.next_if(|(number, _)| *number == frame)).collect();
        if let Some(interface) = &mut interface {
            let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, arguments.size.map(|side| side as f32).into());
            interface.inspector.open = true;
            interface.update(
                egui::RawInput { screen_rect: Some(screen), ..Default::default() },
                &mut show,
                Some(&game),
            );
        }
        let eye = match &mut tour {
            Some(tour) => tour.advance(&mut show, step)?,
            None => show.advance(eye, eye.position, step).map(|()| eye)?,
        };
        show.draw(eye, |commands, display| {
            interface.iter_mut().try_for_each(|interface| interface.paint(commands, display))?;
            if !files.is_empty() {
                readback.request_image(commands, display, Region::whole(display), ());
            }
            Ok(())
        })?;
        if !files.is_empty() {
            show.runner().finish()?;
            let pixels = readback.take().context("a frame did not come back from the GPU")?;
            files.iter().try_for_each(|(_, file)| save(file, arguments.size, &pixels))?;
        }
    }
    show.finish()?;
    // A reader that has gone, such as `head`, is no failure.
    let _ = report(&device.capabilities().name, show.pass_times());
    Ok(instance)
}

fn save(file: &Output, [width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Result<()> {
    let rgb: Vec<_> = pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    file.write(|out| {
        PngEncoder::new(out).write_image(&rgb, width, height, ExtendedColorType::Rgb8).map_err(io::Error::other)
    })
}

fn report(device: &str, queues: [Vec<(&str, f64)>; 2]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{device}")?;
    for (queue, totals) in ["Simulation", "Drawing"].into_iter().zip(queues) {
        writeln!(out, "{queue:<32}{:>9.3} ms", totals.iter().map(|(_, total)| total).sum::<f64>())?;
        for (name, total) in totals {
            writeln!(out, "  {name:<30}{total:>9.3} ms")?;
        }
    }
    Ok(())
}
