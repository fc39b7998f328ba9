//! The inspector's page of GPU times, memory and counts.

use egui::{Grid, Ui};
use pluvia::stats::ViewStats;

use crate::engine::Engine;

pub fn show(ui: &mut Ui, engine: &mut Engine) {
    let mut times = engine.pass_times().concat();
    times.sort_by_key(|(name, _)| *name);
    times.insert(0, ("all passes", times.iter().map(|(_, time)| time).sum()));
    let mut rows: Vec<_> = times.into_iter().map(|(name, time)| (name, format!("{time:.3} ms"))).collect();
    for held in engine.device.memory_use() {
        rows.push((held.subsystem, format!("{:.1} MiB", held.bytes as f64 / 1_048_576.0)));
    }
    if let Ok(ViewStats { rain, bricks, masks, wet, .. }) = engine.world.stats(engine.view) {
        let pools = [
            ("drops", rain.drops),
            ("splashes", rain.splashes),
            ("ripples", rain.ripples),
            ("mist", rain.mist),
            ("hailstones", rain.hailstones),
        ];
        let counts =
            [("bricks rebuilt", bricks.rebuilt), ("mask tiles", masks.tiles_drawn), ("cover tiles", wet.tiles_drawn)];
        rows.extend(pools.map(|(name, pool)| (name, format!("{} alive", pool.alive))));
        rows.extend(counts.map(|(name, count)| (name, count.to_string())));
    }
    Grid::new("figures").striped(true).show(ui, |ui| {
        for (name, figure) in rows {
            ui.label(name);
            ui.label(figure);
            ui.end_row();
        }
    });
}
