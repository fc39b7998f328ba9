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
    let (samples, stats) = walk(bench, &mut stage, screen)?;
    let drops = stats.rain.drops.alive as f64;
    let usual = Row::new("frame: default rain", samples).goal(Goal::AtMost(0.3)).facts(counts(&stats));
    let usual = usual.beside("by triangles alone", by_triangles(bench, &mut stage, screen)?);
    add_nine_copies(bench, &mut stage)?;
    let usual = usual.beside("ten times the world", walk(bench, &mut stage, screen)?.0);

    stage = Stage::new(&bench.device, &bench.site, &[])?;
    stage.hold_drops(10.0 * drops)?;
    let usual = usual.beside("ten times the drops", walk(bench, &mut stage, screen)?.0);

    stage = Stage::new(&bench.device, &bench.site, STORM)?;
    stage.hold_drops(MILLION.into())?;
    let (samples, stats) = walk(bench, &mut stage, screen)?;
    let dearest = bounds::rows(bench, &samples, &stats)?;
    let storm = Row::new("frame: a storm of 1 M drops", samples).goal(Goal::AtMost(1.0)).facts(counts(&stats));
    let storm = storm.beside("by triangles alone", by_triangles(bench, &mut stage, screen)?);
    Ok([usual, storm].into_iter().chain(dearest).collect())
}

pub fn settle(bench: &Bench, stage: &mut Stage<'_>, screen: &Screen) -> Result<()> {
    (0..FRAMES_TO_SETTLE.min(4 * bench.samples)).try_for_each(|_| stage.frame(screen).map(drop))
}

fn walk(bench: &Bench, stage: &mut Stage<'_>, screen: &Screen) -> Result<(Samples, ViewStats)> {
    let mut samples = Samples::default();
    stage.time = 0.0;
    settle(bench, stage, screen)?;
    bench.wake()?;
    for _ in 0..bench.samples {
        samples.add(&stage.frame(screen)?, &[""]);
    }
    Ok((samples, stage.stats()?))
}

fn by_triangles(bench: &Bench, stage: &mut Stage<'_>, screen: &Screen) -> Result<Samples> {
    stage.set(&["collision.clearing=false"])?;
    let (samples, _) = walk(bench, stage, screen)?;
    stage.set(&["collision.clearing=true"])?;
    Ok(samples)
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
