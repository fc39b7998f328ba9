//! Amounts and marks, as reports and panels show them.

use pluvia_assets::Marks;

pub fn size(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

/// A number and its noun.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn marks_text(marks: Marks) -> String {
    marks.entries().iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
}
