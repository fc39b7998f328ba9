//! A step of a million drops, compared with a kernel that only moves them and with collision by triangles alone.

use anyhow::Result;
use glam::Vec3;
use pluvia_gpu::{Buffer, QueueRole, Stream};
use pluvia_shaders::profiling::move_drops;
use pluvia_shaders::sim::precipitation::particle::Particle;
use serde_json::json;

use crate::Bench;
use crate::harness::{FRAME, Harness};
use crate::report::{Goal, Row};
use crate::samples::Samples;

pub const MILLION: u32 = 1_000_000;
/// The bytes that a step reads and writes for each drop.
pub const BYTES_PER_DROP: f64 = 2.0 * size_of::<Particle>() as f64;
/// Turns off every other species.
pub const DROPS_ONLY: &[&str] =
    &["splashes.enabled=false", "crowns.enabled=false", "ripples.enabled=false", "mist.enabled=false"];

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let settings = [DROPS_ONLY, &["rain.wind=[2, 0, 1]"]].concat();
    let mut harness = Harness::new(&bench.device, &bench.scenario, &settings)?;
    harness.set_drop_count(MILLION.into())?;

    let mut measure = |clearing: &str| {
        harness.set(&[clearing])?;
        harness.warm_up(10)?;
        let before = harness.stats()?.rain;
        let samples =
            bench.sample(0, |samples| harness.step().map(|passes| samples.add(passes, &["sim/precipitation/"])))?;
        let after = harness.stats()?.rain;
        let (steps, traced) = (after.steps - before.steps, after.traced_steps - before.traced_steps);
        anyhow::Ok((samples, (steps / bench.samples as u64) as u32, traced as f64 / steps as f64))
    };
    let (samples, drops, traced_share) = measure("collision.clearing=true")?;
    let row = Row::new("drops: a step of 1 M", samples).baseline("only moving them", only_moving(bench, drops)?);
    let row = row.baseline("by triangles alone", measure("collision.clearing=false")?.0);
    Ok(vec![row.goal(Goal::WithinTimes(3.0)).facts(json!({ "drops": drops, "traced_share": traced_share }))])
}

/// A kernel that moves drops with no collision, ping-ponging between two buffers as a particle pool does.
pub fn only_moving(bench: &Bench, count: u32) -> Result<Samples> {
    let half = || Buffer::new(&bench.device, "baseline/drops", count as usize);
    let mut halves = [half()?, half()?];
    let mut stream = Stream::new(&bench.device, QueueRole::Compute, "baseline")?;
    stream.submit([], |commands| {
        commands.fill(&halves[0], 0);
        commands.status()
    })?;
    bench.sample(0, |samples| {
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
        Ok(())
    })
}
