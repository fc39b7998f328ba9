//! Words of flags, for shaders.

/// The word that has each of the flags whose condition holds.
pub fn flags(conditions: impl IntoIterator<Item = (bool, u32)>) -> u32 {
    conditions.into_iter().fold(0, |word, (holds, flag)| if holds { word | flag } else { word })
}
