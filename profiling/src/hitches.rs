//! Hitches: whole frames by the clock with everything on, while a level streams in and the weather changes. Each run has
//! a process of its own, in which the driver has no shader cache.

use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};
use pluvia::{Source, Step, Tracking};
use pluvia_assets::Mesh;
use serde_json::json;

use crate::Bench;
use crate::camera::camera;
use crate::driving::{Route, STRIDE};
use crate::framebuffer::Framebuffer;
use crate::harness::{FRAME, Harness};
use crate::queues::HostLoad;
use crate::report::{Goal, Row};
use crate::samples::{Samples, timed};

/// How a run starts.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Start {
    /// With a warm-up, and the default budget for uploads.
    Warm,
    /// With neither.
    Cold,
}

const PARTS: [&str; 4] = ["adding and removing", "recording", "waiting", "the host's shading"];
const EFFECTS: [&str; 5] = ["wet", "sky", "clouds", "fog", "water"];
const PRESETS: [&str; 5] = ["storm", "drizzle", "downpour", "light", "steady"];
/// Frames behind the loading screen, in which the world allocates its memory and takes the level round the camera.
const LOADING_FRAMES: usize = 4;

/// Hills of 500,000 triangles, 50 m across.
fn hills() -> Result<Arc<Mesh>> {
    let height = |index: u32| (index % 501) as f32 * 0.03 % 1.0 + ((index / 501) as f32 * 0.02).sin();
    Ok(Mesh::height_field(&(0..501 * 501).map(height).collect::<Vec<_>>(), 501)?.into())
}

/// Prints the milliseconds of the warm-up, and of each part of each frame, as JSON.
pub fn run(bench: &Bench, start: Start) -> Result<()> {
    let (scenario, frames, hills) = (&bench.scenario, 3 * bench.samples, hills()?);
    let mut harness = Harness::new(&bench.device, &bench.empty, &[])?;
    EFFECTS.iter().try_for_each(|effect| harness.set(&[&format!("{effect}.enabled=true")]))?;
    let mut route = Route::new(&mut harness.world, scenario, LOADING_FRAMES + frames)?;
    let (mut framebuffer, host) = (Framebuffer::new(&bench.device, scenario)?, HostLoad::new(&bench.device)?);
    bench.device.time_each_pass(false);
    let (warm_up, ()) = timed(|| match start {
        Start::Warm => Ok(harness.world.warm_up(&[])?.wait()?),
        Start::Cold => harness.set(&["collision.upload_budget=16000000"]),
    })?;

    let (Harness { world, runner, view, .. }, mut times) = (&mut harness, vec![]);
    for frame in 0..LOADING_FRAMES + frames {
        if frame == LOADING_FRAMES {
            bench.raise_gpu_clock()?;
        }
        let eye = scenario.eye + route.heading * (frame as f64 * STRIDE);
        framebuffer.camera = camera(eye, scenario.direction, 1.0);
        let (streaming, ()) = timed(|| {
            if frame == LOADING_FRAMES + frames / 2 {
                let place = DAffine3::from_translation(eye + route.heading * 40.0 - DVec3::new(25.0, 3.0, 25.0));
                world
                    .add_source(Source::new(hills.clone(), place * DAffine3::from_scale(DVec3::new(0.1, 1.0, 0.1))))?;
            }
            if frame % 60 == 59 {
                let mut settings = world.settings().clone();
                settings.apply_preset(PRESETS[frame / 60 % PRESETS.len()])?;
                world.set_settings(settings)?;
            }
            route.stream(world, frame)
        })?;
        let (recording, ()) = timed(|| {
            world.track(*view, Tracking::new(eye, scenario.direction))?;
            runner.simulate(world, Step::new(FRAME))?;
            let target = framebuffer.target(world);
            runner.draw(|commands| world.draw(commands, *view, &target))
        })?;
        let (waiting, ()) = timed(|| runner.finish())?;
        let (shading, ()) = timed(|| {
            runner.draw(|commands| host.shade(commands, &framebuffer))?;
            anyhow::Ok(runner.finish()?)
        })?;
        times.push([streaming, recording, waiting, shading]);
    }
    println!("{}", json!([warm_up, times]));
    Ok(())
}

/// The warm-up, the loading screen and the frames of a run in a new process.
fn measure(start: &str) -> Result<(f64, f64, Samples)> {
    let mut child = Command::new(std::env::current_exe()?);
    child.args(std::env::args_os().skip(1)).args(["--hitches", start]).stderr(Stdio::inherit());
    let output = child.env("__GL_SHADER_DISK_CACHE", "0").env("MESA_SHADER_CACHE_DISABLE", "true").output()?;
    ensure!(output.status.success(), "the {start} run failed");
    let (warm_up, times): (f64, Vec<[f64; 4]>) = serde_json::from_slice(&output.stdout)?;
    let ((loading, frames), mut samples) = (times.split_at(LOADING_FRAMES), Samples::default());
    frames.iter().for_each(|&parts| samples.push(PARTS.into_iter().zip(parts)));
    Ok((warm_up, loading.as_flattened().iter().sum(), samples))
}

pub fn rows(_: &Bench) -> Result<Vec<Row>> {
    let ((warm_up, loading, warm), (_, cold_loading, cold)) = (measure("warm")?, measure("cold")?);
    let facts = json!({ "warm_up_ms": warm_up, "loading_ms": loading, "loading_ms_with_no_warm_up": cold_loading });
    let row = |name, parts| {
        Row::new(name, warm.only(parts)).baseline("with no warm-up and no upload budget", cold.only(parts))
    };
    let whole = row("hitches: whole frames", &PARTS).goal(Goal::WorstWithinTimesMedian(3.0));
    Ok(vec![whole.facts(facts), row("hitches: the weather's share of them", &PARTS[..3])])
}
