//! What a command prints: text for people, or JSON for scripts.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
pub use pluvia_authoring::words::{count, size};
use serde_json::{Map, Value};

/// Within a version, a report only gains keys.
const VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Reporter {
    /// Reports as JSON
    #[arg(long)]
    pub json: bool,
}

impl Reporter {
    /// Prints the `lines` as text, or with `--json` the `facts`, which are an object.
    pub fn print(&self, facts: Value, lines: impl IntoIterator<Item = String>) -> Result<()> {
        match facts {
            Value::Object(facts) if self.json => print(&format!("{}\n", versioned(facts))),
            _ => stream(|out| {
                lines.into_iter().try_for_each(|line| writeln!(out, "{}", escape_controls(line.trim_end())))
            }),
        }
    }

    /// Prints the `facts` with one more key, for a list that is streamed since it may not fit in memory. Each item
    /// comes with a count of repeats.
    pub fn print_with_list(&self, facts: Value, key: &str, items: impl Iterator<Item = (Value, usize)>) -> Result<()> {
        let head = versioned(facts.as_object().cloned().unwrap_or_default());
        stream(|out| {
            write!(out, "{},\n  {}: [", head.strip_suffix("\n}").unwrap_or(&head), Value::from(key))?;
            let mut separator = "";
            for (item, times) in items {
                let item = format!("\n    {item}");
                (0..times).try_for_each(|_| write!(out, "{}{item}", std::mem::replace(&mut separator, ",")))?;
            }
            writeln!(out, "\n  ]\n}}")
        })
    }
}

fn versioned(mut facts: Map<String, Value>) -> String {
    facts.shift_insert(0, "version".into(), VERSION.into());
    format!("{:#}", Value::Object(facts))
}

/// Unlike `print!`, it does not panic when the output is closed or its disk is full.
pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).context("cannot write to standard output")
}

pub fn wrote(dry_run: bool) -> &'static str {
    if dry_run { "would write" } else { "wrote" }
}

/// Escapes control characters, so that a name from a file can neither control the terminal nor forge a line.
fn escape_controls(text: &str) -> String {
    text.chars()
        .map(|letter| if letter.is_control() { letter.escape_default().collect() } else { letter.to_string() })
        .collect()
}

/// Aligns rows in columns. The iterator runs twice, to measure and to print, so that no row need be kept.
pub fn table<const N: usize>(
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]> + Clone,
) -> impl Iterator<Item = String> {
    /// One long name does not push every other row off the screen.
    const WIDEST: usize = 60;
    let (all, mut widths) = (std::iter::once(head.map(String::from)).chain(rows), [0; N]);
    for row in all.clone() {
        widths = std::array::from_fn(|column| row[column].chars().count().clamp(widths[column], WIDEST));
    }
    all.map(move |row| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect())
}

pub fn progress(length: usize, doing: &'static str) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    indicatif::ProgressBar::new(length as u64).with_style(style.expect("the template is sound")).with_message(doing)
}
