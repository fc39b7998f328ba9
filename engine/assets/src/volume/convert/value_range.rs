//! Finds the values in a source's grid that cannot be drawn.

use crate::volume::{Brick, Role, Voxels};

/// Solvers leave slight undershoots everywhere. Those within this share of the peak are not worth a warning.
const UNDERSHOOT: f32 = 0.01;

/// The range of one role's values, and the count of those that cannot be stored.
#[derive(Clone, Copy, Default)]
pub struct ValueRange {
    /// Voxels that were NaN, infinite or too great to store.
    unusable: usize,
    least: f32,
    greatest: f32,
}

impl ValueRange {
    /// Scans a grid. It also zeroes unusable voxels, before resampling can spread them.
    pub fn find(voxels: &mut Voxels) -> Self {
        let mut found = Self::default();
        for value in voxels.0.values_mut().flat_map(|values| values.iter_mut()) {
            // Few values fall outside the range seen so far, and NaN always does.
            if !(found.least..=found.greatest).contains(value) {
                if value.abs() < Brick::GREATEST {
                    (found.least, found.greatest) = (found.least.min(*value), found.greatest.max(*value));
                } else {
                    (*value, found.unusable) = (0.0, found.unusable + 1);
                }
            }
        }
        found
    }

    pub fn add(&mut self, other: Self) {
        self.unusable += other.unusable;
        (self.least, self.greatest) = (self.least.min(other.least), self.greatest.max(other.greatest));
    }

    /// Whether any value is above zero, once it is stored.
    pub fn is_visible(self) -> bool {
        self.greatest >= Brick::LEAST
    }

    /// Explains why a grid has nothing visible.
    pub fn cause(self, role: Role, name: &str) -> String {
        let causes = self.warnings(role, name);
        if causes.is_empty() { format!("the grid {name:?} is zero or inactive everywhere") } else { causes.join("; ") }
    }

    pub fn warnings(self, role: Role, name: &str) -> Vec<String> {
        let Self { unusable, least, greatest } = self;
        let zeroed = (unusable > 0).then(|| {
            format!(
                "the grid {name:?} is NaN, infinite or over 1e15 in {unusable} of its voxels, which are taken for zero"
            )
        });
        // A temperature may well be below zero.
        let negative = (role != Role::Temperature && least < -UNDERSHOOT * greatest).then(|| {
            let lost = if greatest > 0.0 { "what is below zero is not drawn" } else { "none of it is drawn" };
            format!("the grid {name:?} runs from {least} to {greatest}, so {lost}")
        });
        zeroed.into_iter().chain(negative).collect()
    }
}
