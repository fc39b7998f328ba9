//! Drawing a million streaks at 1080p.

use anyhow::Result;
use glam::{DVec3, UVec2, Vec3};
use pluvia_gpu::Buffer;
use pluvia_shaders::profiling::atomic_streaks;
use serde_json::json;

use crate::Bench;
use crate::camera::{SIZE, camera};
use crate::framebuffer::Framebuffer;
use crate::harness::Harness;
use crate::report::Row;
use crate::samples::Samples;

const STREAKS: u32 = 1_000_000;
/// In pixels.
const STREAK_SIZE: UVec2 = UVec2::new(2, 16);

/// The whole rain box is in the picture, through a long lens, with the shutter set for streaks of the stated length.
pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    const DISTANCE: f32 = 200.0;
    const HALF_HEIGHT: f32 = 12.0;
    /// The mean over the drops in the air, at the default intensity, in metres a second.
    const FALL_SPEED: f32 = 3.35;
    let shutter = STREAK_SIZE.y as f32 / SIZE[1] as f32 * 2.0 * HALF_HEIGHT / FALL_SPEED;
    // Far drops are so faint that many would be skipped.
    let settings = [
        "drops.area=[42, 20]",
        "drops.tint=[1, 1, 1, 16]",
        "collision.depth=false",
        &format!("rain.shutter={shutter}"),
    ];
    let mut harness = Harness::new(&bench.device, &bench.empty, &settings)?;
    let mut framebuffer = Framebuffer::new(&bench.device, &bench.empty)?;
    framebuffer.camera = camera(DVec3::Z * f64::from(DISTANCE), Vec3::NEG_Z, 2.0 * (HALF_HEIGHT / DISTANCE).atan());
    harness.set_drop_count(1.02 * f64::from(STREAKS))?;
    let (mut samples, mut baseline) = (Samples::default(), Samples::default());
    let sums = &Buffer::new(&bench.device, "baseline/sums", 4 * (SIZE[0] * SIZE[1]) as usize)?;
    for sample in 0..=bench.samples {
        if sample == 1 {
            (samples, baseline) = Default::default();
            bench.raise_gpu_clock()?;
        }
        harness.step()?;
        samples.add(harness.draw(&framebuffer)?, &[""]);
        harness.runner.draw(|commands| {
            commands.fill(sums, 0);
            let constants = atomic_streaks::Constants { streak_size: STREAK_SIZE, count: STREAKS };
            commands
                .pass(atomic_streaks::Bindings { depth: &framebuffer.depth, sums })
                .constants(constants)
                .dispatch([STREAKS, 1, 1]);
            commands.status()
        })?;
        harness.runner.finish()?;
        baseline.add(harness.runner.main_stream().pass_times(), &[""]);
    }
    let facts = json!({ "streaks": harness.stats()?.sprites, "mean_pixels": STREAK_SIZE.to_array() });
    Ok(vec![
        Row::new("drawing: 1 M streaks at 1080p", samples).baseline("atomics in device memory", baseline).facts(facts),
    ])
}
