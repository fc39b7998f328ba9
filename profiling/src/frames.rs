//! Whole frames of rain at 1080p: every pass of both queues, one after the other, while walking through the scene.

use anyhow::Result;
use glam::DAffine3;
use pluvia::Source;
use pluvia::stats::ViewStats;
use serde_json::json;

use crate::drops::MILLION;
use crate::report::{Goal, Row};
use crate::samples::Samples;
use crate::screen::Screen;
use crate::stage::Stage;
use crate::{Bench, bounds, pieces};

const STORM: &[&str] = &["rain.intensity=120", "rain.wind=[8, 0, 6]"];
/// Longer than a splash or a puff of mist lives, and than the first pages take to bind.
const FRAMES_TO_SETTLE: usize = 150;

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let screen = &Screen::new(&bench.device, &bench.site)?;
    let mut stage = Stage::new(&bench.device, &bench.site, &[])?;
    let (usual, light, stats) = measure(bench, "frame: default rain", &mut stage, screen)?;
    add_nine_copies(bench, &mut stage)?;
    let usual = usual.goal(Goal::AtMost(0.3)).beside("ten times the world", whole(bench, &mut stage, screen)?);

    stage = Stage::new(&bench.device, &bench.site, &[])?;
    stage.hold_drops(10.0 * stats.rain.drops.alive as f64)?;
    let usual = usual.beside("ten times the drops", whole(bench, &mut stage, screen)?);

    stage = Stage::new(&bench.device, &bench.site, STORM)?;
    stage.hold_drops(MILLION.into())?;
    let (storm, passes, stats) = measure(bench, "frame: a storm of 1 M drops", &mut stage, screen)?;
    let dearest = bounds::rows(bench, &passes, &light, &stats)?;
    let usual_passes = Row::new("frame: default rain, pass by pass", light);
    let storm_passes = Row::new("frame: that storm, pass by pass", passes);
    // A scene may shelter or stop more drops as the walk goes on, and a lighter storm proves nothing.
    let is_full = stats.rain.drops.alive as f64 > 0.95 * f64::from(MILLION);
    let storm = if is_full { storm.goal(Goal::AtMost(1.0)) } else { storm };
    Ok([usual, usual_passes, storm, storm_passes].into_iter().chain(dearest).collect())
}

/// The row of whole frames, and the same walk with a timestamp after each pass.
fn measure(bench: &Bench, name: &str, stage: &mut Stage<'_>, screen: &Screen) -> Result<(Row, Samples, ViewStats)> {
    let (row, passes) = (Row::new(name, whole(bench, stage, screen)?), walk(bench, stage, screen)?);
    let stats = stage.stats()?;
    stage.set(&["collision.clearing=false"])?;
    let row = row.beside("by triangles alone", whole(bench, stage, screen)?).facts(counts(&stats));
    stage.set(&["collision.clearing=true"])?;
    Ok((row, passes, stats))
}

pub fn settle(bench: &Bench, stage: &mut Stage<'_>, screen: &Screen) -> Result<()> {
    (0..FRAMES_TO_SETTLE.min(4 * bench.samples)).try_for_each(|_| stage.frame(screen).map(drop))
}

fn walk(bench: &Bench, stage: &mut Stage<'_>, screen: &Screen) -> Result<Samples> {
    let mut samples = Samples::default();
    stage.time = 0.0;
    settle(bench, stage, screen)?;
    bench.wake()?;
    // As in a game, the fields that the walk comes near are baked and uploaded a little in each step.
    stage.waits_for_bakes = false;
    for _ in 0..bench.samples {
        samples.add(&stage.frame(screen)?, &[""]);
    }
    stage.waits_for_bakes = true;
    Ok(samples)
}

fn whole(bench: &Bench, stage: &mut Stage<'_>, screen: &Screen) -> Result<Samples> {
    bench.untimed(|| walk(bench, stage, screen))
}

/// End to end with the scene, before it and behind it.
fn add_nine_copies(bench: &Bench, stage: &mut Stage<'_>) -> Result<()> {
    let street = pieces::Street::of(&bench.site)?;
    for copy in (-4..=5).filter(|&copy| copy != 0) {
        let shift = DAffine3::from_translation(street.heading * street.length * f64::from(copy));
        let source = |piece: &pieces::Piece| Source::new(piece.mesh.clone(), shift * piece.pose).surface(piece.surface);
        stage.world.add_sources(street.pieces.iter().map(source))?;
    }
    Ok(())
}

fn counts(stats: &ViewStats) -> serde_json::Value {
    let rain = &stats.rain;
    json!({
        "drops_splashes_ripples_mist": ([rain.drops, rain.splashes, rain.ripples, rain.mist].map(|pool| pool.alive)),
        "traced_share": rain.traced_steps as f64 / rain.steps as f64,
        "sprites": stats.sprites,
        "instances": stats.instances,
    })
}
