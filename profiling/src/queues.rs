//! What async compute saves, measured beside a synthetic load that stands for a host's own frame.

use anyhow::Result;
use glam::Vec2;
use pluvia::Step;
use pluvia_gpu::{Commands, Device, Image, ImageDesc, vk};
use pluvia_shaders::profiling::host_shading;
use serde_json::json;

use crate::camera::{NEAR, SIZE};
use crate::drops::MILLION;
use crate::framebuffer::Framebuffer;
use crate::harness::{FRAME, Harness};
use crate::report::Row;
use crate::samples::{Samples, timed};
use crate::{Bench, frames};

/// The load shades in this many passes, each of which waits for the one before.
const PASSES: u32 = 12;
const LAMPS_PER_PASS: u32 = 16;
/// Frames are timed in runs of this many, since several are in flight.
const RUN: usize = 10;

pub struct HostLoad {
    shaded: Image,
    passes: u32,
}

impl HostLoad {
    pub fn new(device: &Device) -> Result<Self> {
        let shaded = Image::new(device, ImageDesc::flat("screen/shaded", vk::Format::R16G16B16A16_SFLOAT, SIZE))?;
        Ok(Self { shaded, passes: if device.capabilities().software { 0 } else { PASSES } })
    }

    pub fn shade(&self, commands: &mut Commands<'_>, framebuffer: &Framebuffer) -> pluvia_gpu::Result<()> {
        let focal = Vec2::splat(framebuffer.camera.clip_from_view.x_axis.x * SIZE[0] as f32 / 2.0);
        for _ in 0..self.passes {
            commands
                .pass(host_shading::Bindings { depth: &framebuffer.depth, colour: &self.shaded })
                .constants(host_shading::Constants { focal, near: NEAR, lamps: LAMPS_PER_PASS })
                .dispatch(self.shaded.size());
        }
        commands.status()
    }
}

/// Wall-clock frame times with the queues kept full: of the host with rain, and of the host alone.
fn play(bench: &Bench, device: &Device, drops: Option<u32>) -> Result<[Samples; 2]> {
    device.time_each_pass(false);
    let (framebuffer, host) = (Framebuffer::new(device, &bench.scenario)?, HostLoad::new(device)?);
    let mut harness = Harness::new(device, &bench.scenario, &[])?;
    drops.map_or(Ok(()), |drops| harness.set_drop_count(drops.into()))?;
    frames::settle(bench, &mut harness, &framebuffer)?;
    bench.raise_gpu_clock()?;
    let mut time = |rains: bool| {
        let mut frames = |count: usize| {
            for _ in 0..count {
                if rains {
                    harness.walk()?;
                    harness.runner.simulate(&mut harness.world, Step::new(FRAME))?;
                }
                let target = framebuffer.target(&harness.world);
                harness.runner.draw(|commands| {
                    host.shade(commands, &framebuffer)?;
                    if rains { harness.world.draw(commands, harness.view, &target) } else { Ok(()) }
                })?;
            }
            anyhow::Ok(())
        };
        frames(RUN)?;
        let mut samples = Samples::default();
        for _ in 0..bench.samples.div_ceil(RUN) {
            let (milliseconds, ()) = timed(|| frames(RUN))?;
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
    let row = |name, drops| {
        let ([overlapped, alone], [in_order, _]) =
            (play(bench, &bench.device, drops)?, play(bench, &one_queue, drops)?);
        let row = Row::new(name, overlapped).baseline("on one queue", in_order).baseline("the host alone", alone);
        anyhow::Ok(row.facts(json!({ "has_second_queue": bench.device.capabilities().async_compute })))
    };
    let usual = row("queues: a host's frame with default rain", None)?;
    Ok(vec![usual, row("queues: the same with 1 M drops", Some(MILLION))?])
}
