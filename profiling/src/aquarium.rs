//! Updating the aquarium: among random instances, against a dense rebuild, and in the scene with each kind of culling.

use anyhow::Result;
use glam::DVec3;
use serde_json::json;

use crate::harness::Harness;
use crate::instances::RandomInstances;
use crate::report::{Goal, Row};
use crate::samples::Samples;
use crate::{Bench, dense};

const NO_CAMERA_CULLING: &str = "aquarium.culling_angle=360";
const NO_GROUND_CULLING: &str = "aquarium.ground_culling=false";
const DRY: &str = "rain.intensity=0";

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    bench.raise_gpu_clock()?;
    let dense = dense::rebuild(&bench.device, &bench.instances)?;
    let (tenfold, large) =
        (RandomInstances::new(5120, DVec3::splat(25.6))?, RandomInstances::new(10_240, DVec3::splat(51.2))?);
    let name = "aquarium: all of 256³ rebuilt, 512 instances, culling off";
    let full = Row::new(name, rebuilding(bench, &bench.instances, 256)?).baseline("dense rebuild", dense.clone());
    let full = full.baseline("ten times the instances", rebuilding(bench, &tenfold, 256)?);
    let walking_row = |name, instances, side| {
        let (samples, bricks) = walking(bench, instances, side)?;
        anyhow::Ok(Row::new(name, samples).facts(json!({ "mean_bricks_rebuilt": bricks })))
    };
    let usual = walking_row("aquarium: walking, 16 moving", &bench.instances, 256)?.baseline("dense rebuild", dense);
    let wide = walking_row("aquarium: walking, 16 moving, 512³, 10,240 instances", &large, 512)?;
    Ok(vec![
        full.goal(Goal::TimesLess(45.0)),
        usual.baseline("ten times the instances", walking(bench, &tenfold, 256)?.0).goal(Goal::TimesLess(200.0)),
        wide.baseline("all of it rebuilt", rebuilding(bench, &large, 512)?).goal(Goal::AtMost(0.15)),
    ])
}

fn unculled(bench: &Bench, side: u32) -> Result<Harness<'_>> {
    let settings = [DRY, NO_CAMERA_CULLING, NO_GROUND_CULLING, &format!("aquarium.resolution={side}")];
    Harness::new(&bench.device, &bench.empty, &settings)
}

fn rebuilding(bench: &Bench, instances: &RandomInstances, side: u32) -> Result<Samples> {
    let mut harness = unculled(bench, side)?;
    instances.add_to(&mut harness.world, DVec3::ZERO)?;
    jumping(bench, &mut harness, DVec3::ZERO)
}

/// Teleports to `eye` from high above for each sample, so that every brick is rebuilt.
fn jumping(bench: &Bench, harness: &mut Harness<'_>, eye: DVec3) -> Result<Samples> {
    harness.warm_up(4)?;
    bench.sample(0, |samples| {
        harness.go_to(eye + DVec3::Y * 200.0)?;
        harness.step()?;
        harness.go_to(eye)?;
        samples.add(harness.step()?, &["collision/aquarium/"]);
        Ok(())
    })
}

/// Also returns the mean number of bricks rebuilt in a step.
fn walking(bench: &Bench, instances: &RandomInstances, side: u32) -> Result<(Samples, u32)> {
    let (mut harness, mut bricks) = (unculled(bench, side)?, 0);
    let sources = instances.add_to(&mut harness.world, DVec3::ZERO)?;
    harness.warm_up(4)?;
    let samples = bench.sample(0, |samples| {
        harness.walk()?;
        instances.animate(&mut harness.world, &sources, harness.time)?;
        samples.add(harness.step()?, &["collision/aquarium/"]);
        bricks += harness.stats()?.bricks.rebuilt;
        Ok(())
    })?;
    Ok((samples, bricks / bench.samples as u32))
}

pub fn culling_rows(bench: &Bench) -> Result<Vec<Row>> {
    let (mut harness, mut bricks) = (Harness::new(&bench.device, &bench.scenario, &[DRY])?, vec![]);
    let usual = harness.world.settings().clone();
    let mut without = |assignments: &[&str]| {
        harness.world.set_settings(usual.clone())?;
        harness.set(assignments)?;
        let samples = jumping(bench, &mut harness, bench.scenario.eye)?;
        bricks.push(harness.stats()?.bricks.rebuilt);
        anyhow::Ok(samples)
    };
    let row = Row::new("culling: all of the scene's aquarium rebuilt", without(&[])?)
        .baseline("with no camera culling", without(&[NO_CAMERA_CULLING])?)
        .baseline("with no ground culling", without(&[NO_GROUND_CULLING])?)
        .baseline("with neither", without(&[NO_CAMERA_CULLING, NO_GROUND_CULLING])?);
    Ok(vec![row.facts(json!({ "bricks_rebuilt_in_each": bricks }))])
}
