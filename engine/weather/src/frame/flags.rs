//! Bit flags for shaders.

/// The bitwise OR of the flags whose condition is true.
pub fn flags(conditions: impl IntoIterator<Item = (bool, u32)>) -> u32 {
    conditions.into_iter().fold(0, |word, (holds, flag)| if holds { word | flag } else { word })
}
