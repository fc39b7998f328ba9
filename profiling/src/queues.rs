//! A load that stands for a host's own frame, and what a second queue saves beside it.

use anyhow::Result;
use glam::Vec2;
use pluvia::Step;
use pluvia_gpu::{self, Commands, Device, Image, ImageDesc};
use pluvia_shaders::profiling::host_shading;
use serde_json::json;

use crate::drops::MILLION;
use crate::report::Row;
use crate::samples::Samples;
use crate::screen::{NEAR, SIZE, Screen};
use crate::stage::{FRAME, Stage};
use crate::{Bench, frames};

/// It shades in this many passes, each of which waits for the one before.
const PASSES: u32 = 12;
const LAMPS_A_PASS: u32 = 16;
/// Frames are timed in runs of this many, since several are in flight.
const RUN: usize = 10;

pub struct Host {
    shaded: Image,
    passes: u32,
}

impl Host {
    pub fn new(device: &Device) -> Result<Self> {
        let shaded = Image::new(device, ImageDesc::flat("screen/shaded", gpu::vk::Format::R16G16B16A16_SFLOAT, SIZE))?;
        Ok(Self { shaded, passes: if device.capabilities().software { 0 } else { PASSES } })
    }

    pub fn shade(&self, commands: &mut Commands<'_>, screen: &Screen) -> gpu::Result<()> {
        let focal = Vec2::splat(screen.camera.clip_from_view.x_axis.x * SIZE[0] as f32 / 2.0);
        for _ in 0..self.passes {
            commands
                .pass(host_shading::Bindings { depth: &screen.depth, colour: &self.shaded })
                .constants(host_shading::Constants { focal, near: NEAR, lamps: LAMPS_A_PASS })
                .dispatch(self.shaded.size());
        }
        commands.status()
    }
}

/// The time from frame to frame, by the clock, with the queues kept full: for the host with rain, and alone.
fn play(bench: &Bench, device: &Device, drops: Option<u32>) -> Result<[Samples; 2]> {
    device.time_each_pass(false);
    let (screen, host) = (Screen::new(device, &bench.site)?, Host::new(device)?);
    let mut stage = Stage::new(device, &bench.site, &[])?;
    drops.map_or(Ok(()), |drops| stage.hold_drops(drops.into()))?;
    frames::settle(bench, &mut stage, &screen)?;
    bench.wake()?;
    let mut time = |rains: bool| {
        let mut frames = |count: usize| {
            for _ in 0..count {
                if rains {
                    stage.walk()?;
                    stage.runner.simulate(&mut stage.world, Step::new(FRAME))?;
                }
                let target = screen.target(&stage.world);
                stage.runner.draw(|commands| {
                    host.shade(commands, &screen)?;
                    if rains { stage.world.draw(commands, stage.view, &target) } else { Ok(()) }
                })?;
            }
            anyhow::Ok(())
        };
        frames(RUN)?;
        let mut samples = Samples::default();
        for _ in 0..bench.samples.div_ceil(RUN) {
            let (milliseconds, outcome) = crate::samples::clocked(|| frames(RUN));
            outcome?;
            samples.push([("frame", milliseconds / RUN as f64)]);
        }
        anyhow::Ok(samples)
    };
    let samples = [time(true)?, time(false)?];
    device.time_each_pass(true);
    Ok(samples)
}

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut options = bench.options.clone();
    options.async_compute = false;
    let one_queue = Device::new(bench.device.instance(), &options)?;
    let row = |(name, drops)| {
        let ([overlapped, alone], [in_order, _]) =
            (play(bench, &bench.device, drops)?, play(bench, &one_queue, drops)?);
        let row = Row::new(name, overlapped).beside("on one queue", in_order).beside("the host alone", alone);
        Ok(row.facts(json!({ "has_second_queue": bench.device.capabilities().async_compute })))
    };
    [("queues: a host's frame with default rain", None), ("queues: the same with 1 M drops", Some(MILLION))]
        .into_iter()
        .map(row)
        .collect()
}
