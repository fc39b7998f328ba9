//! Keeping the aquarium current: among clutter, against a dense rebuild; and in the scene, with each kind of culling.

use anyhow::Result;
use glam::DVec3;
use serde_json::json;

use crate::clutter::Clutter;
use crate::report::{Goal, Row};
use crate::samples::Samples;
use crate::stage::Stage;
use crate::{Bench, dense};

const NO_CAMERA_CULLING: &str = "aquarium.culling_angle=360";
const NO_GROUND_CULLING: &str = "aquarium.ground_culling=false";
const DRY: &str = "rain.intensity=0";

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    bench.wake()?;
    let dense = dense::rebuild(&bench.device, &bench.clutter)?;
    let (tenfold, large) = (Clutter::new(5120, DVec3::splat(25.6))?, Clutter::new(10_240, DVec3::splat(51.2))?);
    let name = "aquarium: all of 256³ rebuilt, 512 instances, culling off";
    let full = Row::new(name, rebuilding(bench, &bench.clutter, 256)?).beside("dense rebuild", dense.clone());
    let full = full.beside("ten times the instances", rebuilding(bench, &tenfold, 256)?);
    let walking_row = |name, clutter, side| {
        let (samples, bricks) = walking(bench, clutter, side)?;
        anyhow::Ok(Row::new(name, samples).facts(json!({ "mean_bricks_rebuilt": bricks })))
    };
    let usual = walking_row("aquarium: walking, 16 moving", &bench.clutter, 256)?.beside("dense rebuild", dense);
    let wide = walking_row("aquarium: walking, 16 moving, 512³, 10,240 instances", &large, 512)?;
    Ok(vec![
        full.goal(Goal::TimesLess(45.0)),
        usual.beside("ten times the instances", walking(bench, &tenfold, 256)?.0).goal(Goal::TimesLess(200.0)),
        wide.beside("all of it rebuilt", rebuilding(bench, &large, 512)?).goal(Goal::AtMost(0.15)),
    ])
}

fn unculled(bench: &Bench, side: u32) -> Result<Stage<'_>> {
    let settings = [DRY, NO_CAMERA_CULLING, NO_GROUND_CULLING, &format!("aquarium.resolution={side}")];
    Stage::new(&bench.device, &bench.open_air, &settings)
}

fn rebuilding(bench: &Bench, clutter: &Clutter, side: u32) -> Result<Samples> {
    let mut stage = unculled(bench, side)?;
    clutter.add_to(&mut stage.world, DVec3::ZERO)?;
    jumping(bench, &mut stage, DVec3::ZERO)
}

/// Comes down to `eye` from high above, again and again, so that no brick is ever up to date.
fn jumping(bench: &Bench, stage: &mut Stage<'_>, eye: DVec3) -> Result<Samples> {
    let mut samples = Samples::default();
    stage.warm_up(4)?;
    bench.wake()?;
    for _ in 0..bench.samples {
        stage.go_to(eye + DVec3::Y * 200.0)?;
        stage.step()?;
        stage.go_to(eye)?;
        samples.add(stage.step()?, &["aquarium/"]);
    }
    Ok(samples)
}

/// With the mean number of bricks rebuilt.
fn walking(bench: &Bench, clutter: &Clutter, side: u32) -> Result<(Samples, u32)> {
    let (mut stage, mut samples, mut bricks) = (unculled(bench, side)?, Samples::default(), 0);
    let sources = clutter.add_to(&mut stage.world, DVec3::ZERO)?;
    stage.warm_up(4)?;
    bench.wake()?;
    for _ in 0..bench.samples {
        stage.walk()?;
        clutter.stir(&mut stage.world, &sources, stage.time)?;
        samples.add(stage.step()?, &["aquarium/"]);
        bricks += stage.stats()?.bricks.rebuilt;
    }
    Ok((samples, bricks / bench.samples as u32))
}

pub fn culling_rows(bench: &Bench) -> Result<Vec<Row>> {
    let (mut stage, mut bricks) = (Stage::new(&bench.device, &bench.site, &[DRY])?, vec![]);
    let usual = stage.world.settings().clone();
    let mut without = |assignments: &[&str]| {
        stage.world.set_settings(usual.clone())?;
        stage.set(assignments)?;
        let samples = jumping(bench, &mut stage, bench.site.eye)?;
        bricks.push(stage.stats()?.bricks.rebuilt);
        anyhow::Ok(samples)
    };
    let row = Row::new("culling: all of the scene's aquarium rebuilt", without(&[])?)
        .beside("with no camera culling", without(&[NO_CAMERA_CULLING])?)
        .beside("with no ground culling", without(&[NO_GROUND_CULLING])?)
        .beside("with neither", without(&[NO_CAMERA_CULLING, NO_GROUND_CULLING])?);
    Ok(vec![row.facts(json!({ "bricks_rebuilt_in_each": bricks }))])
}
