//! Compares names as people type them, and suggests the nearest for a typo.

use unicode_normalization::UnicodeNormalization;

/// A name in the one spelling that code compares: lower case, with its accents composed. macOS stores `é` as a letter and
/// an accent, where a keyboard types one character.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// A key or a choice in the one spelling that code compares: lower case, with `_` for `-` and for a space.
pub fn normal_key(typed: &str) -> String {
    typed.trim().to_lowercase().replace(['-', ' '], "_")
}

/// The message for an unknown name of some `kind`, with the nearest known name by edit distance.
pub(crate) fn unknown(kind: &str, typed: &str, known: &[&str]) -> String {
    let short: String = folded(typed).chars().take(64).collect();
    match known.iter().min_by_key(|name| strsim::damerau_levenshtein(&folded(name), &short)) {
        Some(nearest) => format!("there is no {kind} {typed:?} here; the nearest is {nearest:?}"),
        None => format!("there is no {kind} {typed:?} here"),
    }
}
