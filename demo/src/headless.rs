//! Draws without a window, for screenshots and timing.

use std::io::{self, Write};

use anyhow::{Context, Result};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use pluvia::Step;
use pluvia_authoring::document::Document;
use pluvia_demo_renderer::Level;
use pluvia_frontend::Output;
use pluvia_gpu::{Device, Instance, Readback, Region};

use crate::arguments::Arguments;
use crate::editor::Editor;
use crate::engine::Engine;
use crate::framing;
use crate::game::Game;
use crate::gui::{Gui, Inspector, hud};
use crate::output_files::OutputFiles;
use crate::progress::Progress;

/// Seconds in a frame.
const STEP: f32 = 1.0 / 60.0;

pub fn run(
    arguments: &Arguments,
    (level, document): (Level, Option<Document>),
    output_files: OutputFiles,
) -> Result<Instance> {
    let progress = Progress::new("Uploading the scene");
    let instance = Instance::new(&arguments.instance_options())?;
    let device = Device::new(&instance, &arguments.device_options())?;
    let mut engine = Engine::new(&device, arguments, level, &output_files)?;
    let eye = framing::first_view(&engine, arguments.camera, arguments.look_at);
    let mut readback = Readback::<[u8; 4]>::new("demo/screenshot");
    let mut step = Step::new(STEP);
    step.wait_for_bakes = true;
    let mut editor = document.map(|document| Editor::new(arguments, document, &engine, eye)).transpose()?;
    let mut gui = (arguments.inspector || editor.is_some()).then(|| Gui::new(&device)).transpose()?;
    let (mut tour, game, mut inspector) =
        (arguments.tour(), Game::new(&engine.colliders, eye), Inspector::new(arguments));
    let mut pictures = output_files.pictures.iter().peekable();
    progress.wait("Baking the fields near the camera");
    for frame in 1..=arguments.frames() {
        let files: Vec<_> = std::iter::from_fn(|| pictures.next_if(|(number, _)| *number == frame)).collect();
        if let Some(gui) = &mut gui {
            gui.update(Gui::no_input(arguments.size()), |ui| {
                let Some(editor) = &mut editor else {
                    hud::show(ui, &game, engine.level.player_nodes().is_some(), true);
                    inspector.show(ui, &mut engine);
                    return ui.content_rect();
                };
                editor.show(ui, &mut engine)
            });
            engine.resize(gui.view_size())?;
        }
        let eye = match (&mut tour, &mut editor) {
            (Some(tour), _) => engine.advance_tour(tour, step)?,
            (_, Some(editor)) => editor.advance(&mut engine, step)?,
            _ => engine.advance(eye, eye.position, step).map(|()| eye)?,
        };
        match frame {
            1 => progress.wait("Compiling pipelines"),
            _ => progress.count("Drawing frames", frame - 1, arguments.frames()),
        }
        engine.draw(eye, |commands, picture| {
            let screen =
                gui.as_mut().map_or(Ok(picture), |gui| gui.paint(commands, Some(picture), arguments.size()))?;
            if !files.is_empty() {
                readback.request_image(commands, screen, Region::whole(screen), ());
            }
            Ok(())
        })?;
        if !files.is_empty() {
            engine.runner.finish()?;
            let pixels = readback.take().context("a frame did not come back from the GPU")?;
            files.iter().try_for_each(|(_, file)| save(file, arguments.size(), &pixels))?;
        }
    }
    engine.finish()?;
    drop(progress);
    // A closed pipe, as from `head`, is not a failure.
    let _ = report(&device.capabilities().name, engine.pass_times());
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
