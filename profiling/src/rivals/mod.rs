//! Pluvia's collision of drops beside two rivals: Vulkan's ray-tracing pipeline, and a top-down depth map.
//!
//! All three run the same frames of the walk, among the same movers, and do the same job in a step: follow the movers,
//! move each drop, collide it, list the impacts, and spawn drops where nothing shelters them. In each of a few rounds,
//! the rivals are given Pluvia's own drops, every drop's step in one frame is judged, and the next frames are timed.

mod depth_map;
mod judge;
mod pool;
#[allow(unsafe_code, reason = "pluvia-gpu has no ray tracing")]
mod ray_device;
#[allow(unsafe_code, reason = "pluvia-gpu has no ray tracing")]
mod ray_tracer;
mod reference;
mod schedule;
mod stage;
#[allow(unsafe_code, reason = "pluvia-gpu has no ray tracing")]
mod structures;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use self::depth_map::DepthMap;
use self::judge::Verdict;
use self::pool::{Pool, Rain};
use self::ray_device::RayDevice;
use self::ray_tracer::RayTracer;
use self::schedule::Outcome;
use self::stage::Stage;
use self::structures::{Meshes, TopLevel};
use crate::Bench;
use crate::drops::{DROPS_ONLY, MILLION};
use crate::harness::Harness;
use crate::report::{Goal, Row};
use crate::samples::Samples;

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let rounds = schedule::rounds(bench.samples);
    let stage = Stage::new(&bench.scenario, rounds.last().context("no samples")?.timed.end)?;
    let rays = RayDevice::open(&bench.device)?;
    let tracing = rays.as_ref().map(|rays| anyhow::Ok((rays, RayTracer::new(rays)?, Meshes::build(rays, &stage)?)));
    let tracing = tracing.transpose()?;

    let mut harness = Harness::new(&bench.device, &bench.scenario, DROPS_ONLY)?;
    let mut settings = harness.world.settings().clone();
    settings.apply_preset("downpour")?;
    harness.world.set_settings(settings)?;

    let mut rows = vec![];
    for (load, count) in [("the downpour's drops", None), ("1 M drops", Some(MILLION))] {
        count.map_or(Ok(()), |count| harness.set_drop_count(count.into()))?;
        let (ours, rain) = bench.without_pass_timers(|| reference::run(bench, &mut harness, &rounds))?;
        let verdict = Verdict::of(&stage, &ours.segments);
        let our_facts = facts(bench, &ours, verdict);
        let row = |rival: &str| Row::new(format!("rivals: {load}, beside {rival}"), ours.samples.clone());

        rows.push(match &tracing {
            Some((rays, tracer, meshes)) => {
                let (samples, theirs) = trace(bench, &stage, &rain, rays, tracer, meshes)?;
                let row = row("ray tracing").baseline("the ray-tracing pipeline", samples);
                row.goal(Goal::TimesLess(3.0)).facts(json!({ "pluvia": our_facts, "rival": theirs }))
            }
            None => row("no ray tracing").facts(json!({ "left_out": "the device has no ray-tracing pipeline" })),
        });
        let (samples, theirs) = look_up(bench, &stage, &rain)?;
        let row = row("a depth map").baseline("the depth map", samples).goal(Goal::WithinTimes(2.0));
        rows.push(row.facts(json!({ "pluvia": our_facts, "rival": theirs })));
        let leaks = Row::new(format!("rivals: {load}, Pluvia's leaks"), Samples::of([("leaks", verdict.leaks.into())]));
        rows.push(leaks.unit("leaks").goal(Goal::Never).facts(verdict.json()));
    }
    Ok(rows)
}

fn facts(bench: &Bench, outcome: &Outcome, verdict: Verdict) -> Value {
    let drops = outcome.segments.iter().map(|(_, segments)| segments.len()).sum::<usize>() / outcome.segments.len();
    json!({ "drops": drops, "impacts_a_step": outcome.impacts / bench.samples as u64, "judged": verdict.json() })
}

/// Tries each way to keep the acceleration structures, and gives the fastest.
fn trace(
    bench: &Bench,
    stage: &Stage,
    rain: &Rain,
    rays: &RayDevice,
    tracer: &RayTracer<'_>,
    meshes: &Meshes,
) -> Result<(Samples, Value)> {
    let (pool, merged) = (Pool::new(&rays.device, rain)?, &stage.merged[..]);
    let ways = [
        ("a BLAS for each mesh, TLAS rebuilt", &stage.still[..], false),
        ("a BLAS for each mesh, TLAS refitted", &stage.still[..], true),
        ("still meshes merged, TLAS rebuilt", merged, false),
        ("still meshes merged, TLAS refitted", merged, true),
    ];
    bench.raise_gpu_clock()?;
    let (mut medians, mut fastest) = (Map::new(), None::<(Samples, TopLevel<'_>)>);
    for (name, still, refits) in ways {
        let top = TopLevel::new(rays, meshes, still, &stage.movers, refits)?;
        let samples = pool.run(false, tracer.stepper(&pool, meshes, &top)?)?.samples;
        medians.insert(name.into(), samples.median().into());
        if fastest.as_ref().is_none_or(|(best, _)| samples.median() < best.median()) {
            fastest = Some((samples, top));
        }
    }
    let (samples, top) = fastest.context("no way was tried")?;
    let inspected = pool.run(true, tracer.stepper(&pool, meshes, &top)?)?;
    let mut facts = facts(bench, &inspected, Verdict::of(stage, &inspected.segments));
    (facts["ms_by_way"], facts["ms_by_pass"]) = (medians.into(), json!(inspected.samples.parts()));
    Ok((samples, facts))
}

fn look_up(bench: &Bench, stage: &Stage, rain: &Rain) -> Result<(Samples, Value)> {
    let (pool, mut map) = (Pool::new(&bench.device, rain)?, DepthMap::new(&bench.device, stage, rain)?);
    let mut run = |inspects| pool.run(inspects, |commands, frame, step| map.step(commands, &pool, frame, step));
    bench.raise_gpu_clock()?;
    let (samples, inspected) = (run(false)?.samples, run(true)?);
    let mut facts = facts(bench, &inspected, Verdict::of(stage, &inspected.segments));
    (facts["moving_triangles"], facts["ms_by_pass"]) =
        (map.moving_triangles().into(), json!(inspected.samples.parts()));
    Ok((samples, facts))
}
