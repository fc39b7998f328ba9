//! Drawing at 1080p: a million streaks, and whole frames of rain.

use anyhow::Result;
use glam::{DVec3, UVec2};
use pluvia::gpu::Buffer;
use pluvia_shaders::profiling::atomic_streaks;
use serde_json::json;

use crate::report::{Row, Samples};
use crate::screen::{SIZE, Screen, camera};
use crate::stage::Stage;
use crate::{Bench, aquarium};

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
    let mut stage = Stage::new(&bench.device, &settings)?;
    let screen = Screen::new(&bench.device, &mut stage, &Default::default(), DVec3::ZERO)?;
    stage.hold_drops(1.02 * f64::from(STREAKS))?;
    let (mut samples, mut baseline) = (Samples::default(), Samples::default());
    let sums = &Buffer::new(&bench.device, "baseline/sums", 4 * (SIZE[0] * SIZE[1]) as usize)?;
    for sample in 0..=bench.samples {
        if sample == 1 {
            (samples, baseline) = Default::default();
            aquarium::wake(bench)?;
        }
        stage.step()?;
        samples.add(
            &screen.draw(&mut stage, camera(DVec3::Z * f64::from(DISTANCE), 2.0 * (HALF_HEIGHT / DISTANCE).atan()))?,
            &[""],
        );
        stage.runner.draw(|commands| {
            commands.fill(sums, 0);
            let constants = atomic_streaks::Constants { streak_size: STREAK_SIZE, count: STREAKS };
            commands
                .pass(atomic_streaks::Bindings { depth: &screen.depth, sums })
                .constants(constants)
                .dispatch([STREAKS, 1, 1]);
            commands.status()
        })?;
        stage.runner.finish()?;
        baseline.add(stage.runner.main_stream().pass_times(), &[""]);
    }
    let facts = json!({ "streaks": stage.stats()?.sprites, "mean_pixels": STREAK_SIZE.to_array() });
    Ok(vec![Row {
        name: "drawing: 1 M streaks at 1080p",
        samples,
        baseline: Some(("atomics in device memory", baseline)),
        facts,
    }])
}

/// Every pass of both queues, one after the other, while walking through the town.
pub fn frame_rows(bench: &Bench) -> Result<Vec<Row>> {
    let row = |(name, drops): (&'static str, Option<f64>)| {
        let (mut stage, mut samples) = (Stage::new(&bench.device, &["drops.max_count=4000000"])?, Samples::default());
        // Its depth buffer is empty, so no particle is hidden.
        let screen = Screen::new(&bench.device, &mut stage, &Default::default(), bench.eye)?;
        stage.world.add_scene(&bench.town)?;
        stage.go_to(bench.eye)?;
        if let Some(drops) = drops {
            stage.set(&["rain.intensity=120", "rain.wind=[8, 0, 6]"])?;
            stage.hold_drops(drops)?;
        }
        stage.warm_up(150)?;
        screen.draw(&mut stage, camera(bench.eye, 1.0))?;
        aquarium::wake(bench)?;
        for frame in 0..bench.samples {
            let eye = bench.eye + DVec3::NEG_Z * 0.025 * frame as f64;
            stage.go_to(eye)?;
            let simulation = stage.step()?.to_vec();
            samples.add(simulation.iter().chain(&screen.draw(&mut stage, camera(eye, 1.0))?), &[""]);
        }
        let stats = stage.stats()?;
        let used = bench.device.memory_use().into_iter().filter(|used| used.subsystem != "screen");
        let mib: serde_json::Map<_, _> =
            used.map(|used| (used.subsystem.into(), json!(((used.bytes * 10) >> 20) as f64 / 10.0))).collect();
        let alive = [stats.rain.drops, stats.rain.splashes, stats.rain.mist].map(|pool| pool.alive);
        let facts = json!({ "drops_splashes_mist": alive, "sprites": stats.sprites, "fine_pages": stats.masks.fine_pages, "mib": mib });
        Ok(Row { name, samples, baseline: None, facts })
    };
    [("frame: default rain", None), ("frame: storm of 1 M drops", Some(1e6))].into_iter().map(row).collect()
}
