//! Reads the particle counts back to the CPU, and keeps their totals.

use pluvia_gpu::{Buffer, Commands, Readback};
use pluvia_shaders::sim::precipitation::particle::DROPS;
use pluvia_shaders::sim::precipitation::publish::Report;

use crate::frame::stats::RainStats;

pub struct Counts {
    reports: Readback<Report>,
    /// The sum of the reports that have been received.
    totals: RainStats,
    /// Drops are thinned on the CPU, before any is spawned.
    pub thinned_drops: f64,
}

impl Counts {
    pub fn new() -> Self {
        Self { reports: Readback::new("precipitation/report"), totals: RainStats::default(), thinned_drops: 0.0 }
    }

    pub fn request(&mut self, commands: &mut Commands<'_>, report: &Buffer<Report>) {
        self.reports.receive(|(), report| add(&mut self.totals, &report[0]));
        self.reports.request(commands, report, 1, ());
    }

    pub fn stats(&self) -> RainStats {
        let mut stats = self.totals.clone();
        self.reports.arrived().for_each(|((), report)| add(&mut stats, &report[0]));
        stats.drops.thinned = self.thinned_drops as u64;
        stats
    }
}

fn add(stats: &mut RainStats, report: &Report) {
    stats.impacts += u64::from(report.list_counts.impacts);
    stats.steps += u64::from(report.tallies[DROPS as usize].old_count);
    stats.traced_steps += u64::from(report.list_counts.contacts);
    // In the order of the species table.
    let pools = [&mut stats.drops, &mut stats.splashes, &mut stats.ripples, &mut stats.mist];
    for ((pool, tally), lost) in pools.into_iter().zip(report.tallies).zip(report.lost) {
        pool.alive = (tally.count - lost).into();
        pool.born += u64::from(tally.born);
        pool.died += u64::from(tally.died);
        pool.thinned += u64::from(tally.thinned);
        pool.lost += u64::from(lost);
    }
}
