//! A row of results, and the two ways to print it.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use crate::samples::Samples;

/// A row's target. Those that are ratios compare with its first baseline.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Of the median.
    AtMost(f64),
    MeanAtMost(f64),
    /// To the baseline's mean.
    MeanAddsAtMost(f64),
    /// Of the 99th percentile.
    RareWithinTimesMean(f64),
    WorstWithinTimesMean(f64),
    TimesLess(f64),
    WithinTimes(f64),
    WorstWithinTimesMedian(f64),
    Never,
}

pub struct Row {
    name: String,
    samples: Samples,
    unit: &'static str,
    baselines: Vec<(&'static str, Samples)>,
    goals: Vec<Goal>,
    /// Counts that show what was measured.
    facts: Value,
}

impl Row {
    /// A row whose samples are in milliseconds.
    pub fn new(name: impl Into<String>, samples: Samples) -> Self {
        Self { name: name.into(), samples, unit: "ms", baselines: vec![], goals: vec![], facts: Map::new().into() }
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub fn baseline(mut self, name: &'static str, baseline: Samples) -> Self {
        self.baselines.push((name, baseline));
        self
    }

    pub fn goal(mut self, goal: Goal) -> Self {
        self.goals.push(goal);
        self
    }

    pub fn facts(self, facts: Value) -> Self {
        Self { facts, ..self }
    }

    /// A goal in words, and whether it was met.
    fn verdict(&self, goal: Goal) -> (String, bool) {
        let (median, baseline) = (self.samples.median(), self.baselines.first().map_or(f64::NAN, |it| it.1.median()));
        let mean = self.samples.mean();
        match goal {
            Goal::MeanAtMost(most) => (format!("a mean of at most {most} {}", self.unit), mean <= most),
            Goal::MeanAddsAtMost(most) => {
                let added = mean - self.baselines.first().map_or(f64::NAN, |it| it.1.mean());
                (format!("adds at most {most} {} to the mean", self.unit), added <= most)
            }
            Goal::RareWithinTimesMean(times) => {
                (format!("the 99th percentile within {times} times the mean"), self.samples.rare() <= times * mean)
            }
            Goal::WorstWithinTimesMean(times) => {
                (format!("the worst within {times} times the mean"), self.samples.worst() <= times * mean)
            }
            Goal::AtMost(most) => (format!("at most {most} {}", self.unit), median <= most),
            Goal::Never => ("none, even at worst".into(), self.samples.worst() == 0.0),
            Goal::TimesLess(times) => (format!("{times} times less than the baseline"), median * times <= baseline),
            Goal::WithinTimes(times) => (format!("within {times} times the baseline"), median <= times * baseline),
            Goal::WorstWithinTimesMedian(times) => {
                (format!("the worst within {times} times the median"), self.samples.worst() <= times * median)
            }
        }
    }

    fn verdicts(&self) -> impl Iterator<Item = (String, bool)> {
        self.goals.iter().map(|&goal| self.verdict(goal))
    }

    pub fn json(&self) -> Value {
        let figures = |samples: &Samples| json!({ "median": samples.median(), "mean": samples.mean(), "p99": samples.rare(), "worst": samples.worst(), "parts": samples.parts() });
        let baselines =
            self.baselines.iter().map(|(name, samples)| json!({ "name": name, "result": figures(samples) }));
        json!({
            "name": self.name,
            "unit": self.unit,
            "result": figures(&self.samples),
            "baselines": baselines.collect::<Value>(),
            "goals": self.verdicts().map(|(goal, met)| json!({ "name": goal, "met": met })).collect::<Value>(),
            "facts": self.facts,
        })
    }

    pub fn text(&self) -> Result<String, std::fmt::Error> {
        let Self { name, samples, unit, baselines, facts, .. } = self;
        let figures = |it: &Samples| {
            format!("{:.4} {unit} (mean {:.4}, p99 {:.4}, worst {:.4})", it.median(), it.mean(), it.rare(), it.worst())
        };
        let list = |parts: std::collections::BTreeMap<_, f64>| {
            parts.iter().map(|(name, part)| format!("{name} {part:.4}")).collect::<Vec<_>>().join(", ")
        };
        let mut text = format!("{name}: {}\n", figures(samples));
        for (name, baseline) in baselines {
            writeln!(text, "  {name}: {}, {:.2} times that", figures(baseline), baseline.median() / samples.median())?;
        }
        for (goal, met) in self.verdicts() {
            writeln!(text, "  {}: {goal}", if met { "met" } else { "MISSED" })?;
        }
        writeln!(text, "  {}", list(samples.parts()))?;
        if samples.worst() > 2.0 * samples.median() && samples.parts().len() > 1 {
            writeln!(text, "  in the worst: {}", list(samples.worst_parts()))?;
        }
        if facts.as_object().is_some_and(|facts| !facts.is_empty()) {
            writeln!(text, "  {facts}")?;
        }
        Ok(text)
    }
}
