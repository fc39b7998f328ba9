//! Samples, and the two ways to print them.

use std::collections::BTreeMap;

use pluvia::gpu::PassTime;
use serde_json::{Value, json};

use crate::Bench;

/// The times of several frames, by pass.
#[derive(Clone, Default)]
pub struct Samples(Vec<BTreeMap<&'static str, f64>>);

impl Samples {
    /// Adds a frame of those passes whose names start with one of `prefixes`.
    pub fn add<'a>(&mut self, passes: impl IntoIterator<Item = &'a PassTime>, prefixes: &[&str]) {
        let mut frame = BTreeMap::new();
        for pass in passes.into_iter().filter(|pass| prefixes.iter().any(|prefix| pass.name.starts_with(prefix))) {
            *frame.entry(pass.name).or_default() += pass.milliseconds;
        }
        self.0.push(frame);
    }

    /// Adds one run on the CPU, by the clock, and returns what it made.
    pub fn clock<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = std::time::Instant::now();
        let made = std::hint::black_box(work());
        self.0.push(BTreeMap::from([("cpu", start.elapsed().as_secs_f64() * 1000.0)]));
        made
    }

    fn totals(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|frame| frame.values().sum())
    }

    pub fn median(&self) -> f64 {
        median(self.totals())
    }

    fn mean(&self) -> f64 {
        self.totals().sum::<f64>() / self.0.len() as f64
    }

    fn worst(&self) -> f64 {
        self.totals().fold(0.0, f64::max)
    }

    fn passes(&self) -> BTreeMap<&'static str, f64> {
        let names = self.0.iter().flat_map(BTreeMap::keys);
        names.map(|&name| (name, median(self.0.iter().map(|frame| frame.get(name).copied().unwrap_or(0.0))))).collect()
    }

    fn json(&self) -> Value {
        json!({ "median_ms": self.median(), "mean_ms": self.mean(), "worst_ms": self.worst(), "passes_ms": self.passes() })
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

pub struct Row {
    pub name: &'static str,
    pub samples: Samples,
    pub baseline: Option<(&'static str, Samples)>,
    /// Counts that show what was measured.
    pub facts: Value,
}

pub fn json(bench: &Bench, rows: &[Row]) -> String {
    let row = |row: &Row| {
        let mut entry = json!({ "name": row.name, "time": row.samples.json(), "facts": row.facts });
        if let Some((name, samples)) = &row.baseline {
            entry["baseline"] = json!({ "name": name, "time": samples.json() });
            entry["times_faster"] = json!(samples.median() / row.samples.median());
        }
        entry
    };
    let rows: Vec<_> = rows.iter().map(row).collect();
    format!(
        "{:#}",
        json!({ "version": 1, "device": bench.device.capabilities().name, "samples": bench.samples, "rows": rows })
    )
}

pub fn text(bench: &Bench, rows: &[Row]) -> String {
    let mut text = format!("{}, {} samples", bench.device.capabilities().name, bench.samples);
    for Row { name, samples, baseline, facts } in rows {
        text += &format!(
            "\n\n{name}: {:.4} ms (mean {:.4}, worst {:.4})",
            samples.median(),
            samples.mean(),
            samples.worst()
        );
        if let Some((name, baseline)) = baseline {
            text += &format!(
                "\n  {name}: {:.4} ms, {:.1} times as long",
                baseline.median(),
                baseline.median() / samples.median()
            );
        }
        let passes: Vec<_> = samples.passes().iter().map(|(name, time)| format!("{name} {time:.4}")).collect();
        text += &format!("\n  {}\n  {facts}", passes.join(", "));
    }
    text
}
