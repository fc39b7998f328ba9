//! What a command prints: text for people, or JSON for scripts.

use std::io::Write;

use anyhow::{Context, Result};
use serde_json::Value;

/// Within a version, a report only gains keys.
const VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Reporter {
    /// Reports as JSON
    #[arg(long)]
    json: bool,
}

impl Reporter {
    /// Prints the `lines`, or else the `facts`, which are an object.
    pub fn print(&self, facts: Value, lines: impl IntoIterator<Item = String>) -> Result<()> {
        match facts {
            Value::Object(mut facts) if self.json => {
                facts.shift_insert(0, "version".into(), VERSION.into());
                print(&format!("{:#}\n", Value::Object(facts)))
            }
            _ => print(&lines.into_iter().map(|line| harmless(line.trim_end()) + "\n").collect::<String>()),
        }
    }
}

/// Unlike `print!`, it does not panic when the output is closed or its disk is full.
pub fn print(text: &str) -> Result<()> {
    std::io::stdout().write_all(text.as_bytes()).context("cannot write to standard output")
}

pub fn wrote(dry_run: bool) -> &'static str {
    if dry_run { "would write" } else { "wrote" }
}

/// A name from a file can neither steer the terminal nor forge a line.
pub fn harmless(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().collect() } else { letter.to_string() })
        .collect()
}

pub fn size(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

/// A number and its noun.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Rows in columns.
pub fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    /// One long name does not push every other row off the screen.
    const WIDEST: usize = 60;
    let rows: Vec<_> = std::iter::once(head.map(String::from)).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
    rows.iter().map(line).collect()
}

pub fn progress(length: usize, doing: &'static str) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    indicatif::ProgressBar::new(length as u64).with_style(style.expect("the template is sound")).with_message(doing)
}
