//! Compares names as people read them.

use unicode_normalization::UnicodeNormalization;

/// A name in the one spelling that code compares: lower case, with its accents composed. macOS stores `é` as a letter and
/// an accent, where a keyboard types one character.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}
