//! Reads the particle counts back to the CPU, and keeps their totals.

use pluvia_gpu::{Buffer, Commands, Readback};
use pluvia_shaders::sim::precipitation::particle::DROPS;
use pluvia_shaders::sim::precipitation::publish::Report;

use super::species::SPECIES;
use crate::frame::stats::RainStats;

pub struct Counts {
    /// Each is tagged with its step.
    reports: Readback<Report, u64>,
    /// The step that is being recorded, from zero.
    pub step: u64,
    /// For each species, the latest step that is known to have left no particle.
    pub last_empty: [u64; SPECIES.len()],
    /// The sum of the reports that have been received.
    totals: RainStats,
    /// Drops are thinned on the CPU, before any is spawned.
    pub thinned_drops: f64,
}

impl Counts {
    pub fn new() -> Self {
        let (step, last_empty, totals, thinned_drops) = Default::default();
        Self { reports: Readback::new("precipitation/report"), step, last_empty, totals, thinned_drops }
    }

    pub fn request(&mut self, commands: &mut Commands<'_>, report: &Buffer<Report>) {
        self.reports.receive(|step, report| {
            add(&mut self.totals, &report[0]);
            let species = self.last_empty.iter_mut().zip(report[0].tallies);
            species.filter(|(_, tally)| tally.count == 0).for_each(|(last_empty, _)| *last_empty = step);
        });
        self.reports.request(commands, report, 1, self.step);
        self.step += 1;
    }

    pub fn stats(&self) -> RainStats {
        let mut stats = self.totals.clone();
        self.reports.arrived().for_each(|(_, report)| add(&mut stats, &report[0]));
        stats.drops.thinned = self.thinned_drops as u64;
        stats
    }
}

fn add(stats: &mut RainStats, report: &Report) {
    stats.impacts += u64::from(report.list_counts.impacts);
    stats.steps += u64::from(report.tallies[DROPS as usize].old_count);
    stats.traced_steps += u64::from(report.list_counts.contacts);
    // In the order of the species table.
    let pools: [_; SPECIES.len()] = [
        &mut stats.drops,
        &mut stats.splashes,
        &mut stats.ripples,
        &mut stats.mist,
        &mut stats.crowns,
        &mut stats.hailstones,
    ];
    for ((pool, tally), lost) in pools.into_iter().zip(report.tallies).zip(report.lost) {
        pool.alive = (tally.count - lost).into();
        pool.born += u64::from(tally.born);
        pool.died += u64::from(tally.died);
        pool.thinned += u64::from(tally.thinned);
        pool.lost += u64::from(lost);
    }
}
