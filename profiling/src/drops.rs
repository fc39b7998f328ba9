//! A step of a million drops in the scene, between a kernel that only moves them and a step by triangles alone.

use anyhow::Result;
use glam::Vec3;
use pluvia_gpu::{Buffer, QueueRole, Stream};
use pluvia_shaders::profiling::move_drops;
use pluvia_shaders::sim::precipitation::particle::Particle;
use serde_json::json;

use crate::Bench;
use crate::report::{Goal, Row};
use crate::samples::Samples;
use crate::stage::{FRAME, Stage};

pub const MILLION: u32 = 1_000_000;
/// What a step reads and writes of each.
pub const BYTES_A_DROP: f64 = 2.0 * size_of::<Particle>() as f64;

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let settings = ["splashes.enabled=false", "ripples.enabled=false", "mist.enabled=false", "rain.wind=[2, 0, 1]"];
    let mut stage = Stage::new(&bench.device, &bench.site, &settings)?;
    stage.hold_drops(MILLION.into())?;

    let mut measure = |clearing: &str| {
        stage.set(&[clearing])?;
        stage.warm_up(10)?;
        bench.wake()?;
        let (before, mut samples) = (stage.stats()?.rain, Samples::default());
        for _ in 0..bench.samples {
            samples.add(stage.step()?, &["rain/"]);
        }
        let after = stage.stats()?.rain;
        let (steps, traced) = (after.steps - before.steps, after.traced_steps - before.traced_steps);
        anyhow::Ok((samples, (steps / bench.samples as u64) as u32, traced as f64 / steps as f64))
    };
    let (samples, drops, traced_share) = measure("collision.clearing=true")?;
    let row = Row::new("drops: a step of 1 M", samples).beside("only moving them", only_moving(bench, drops)?);
    let row = row.beside("by triangles alone", measure("collision.clearing=false")?.0);
    Ok(vec![row.goal(Goal::WithinTimes(3.0)).facts(json!({ "drops": drops, "traced_share": traced_share }))])
}

/// From one buffer to another and back, as a pool's halves take turns.
pub fn only_moving(bench: &Bench, count: u32) -> Result<Samples> {
    let half = || Buffer::new(&bench.device, "baseline/drops", count as usize);
    let (mut halves, mut samples) = ([half()?, half()?], Samples::default());
    let mut stream = Stream::new(&bench.device, QueueRole::Compute, "baseline")?;
    stream.submit([], |commands| {
        commands.fill(&halves[0], 0);
        commands.status()
    })?;
    bench.wake()?;
    for _ in 0..bench.samples {
        stream.submit([], |commands| {
            commands
                .pass(move_drops::Bindings { before: &halves[0], after: &halves[1] })
                .constants(move_drops::Constants { terminal: Vec3::NEG_Y, seconds: FRAME, count })
                .dispatch([count, 1, 1]);
            commands.status()
        })?;
        stream.finish()?;
        samples.add(stream.pass_times(), &["profiling/"]);
        halves.reverse();
    }
    Ok(samples)
}
