//! A free-list allocator of ranges in a growing array.

use std::ops::Range;

/// First fit, with neighbouring gaps merged.
#[derive(Default)]
pub struct Ranges {
    /// The free ranges, sorted. None touches another, or the end of the array.
    gaps: Vec<Range<usize>>,
    end: usize,
}

impl Ranges {
    /// How long the array must be.
    pub fn end(&self) -> usize {
        self.end
    }

    pub fn take(&mut self, len: usize) -> Range<usize> {
        let Some(index) = self.gaps.iter().position(|gap| gap.len() >= len) else {
            self.end += len;
            return self.end - len..self.end;
        };
        let start = self.gaps[index].start;
        self.gaps[index].start += len;
        if self.gaps[index].is_empty() {
            self.gaps.remove(index);
        }
        start..start + len
    }

    pub fn give_back(&mut self, mut range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let mut index = self.gaps.partition_point(|gap| gap.start < range.start);
        if self.gaps.get(index).is_some_and(|next| next.start == range.end) {
            range.end = self.gaps.remove(index).end;
        }
        if index > 0 && self.gaps[index - 1].end == range.start {
            index -= 1;
            range.start = self.gaps.remove(index).start;
        }
        if range.end == self.end {
            self.end = range.start;
        } else {
            self.gaps.insert(index, range);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn ranges_never_overlap_and_all_come_back(steps in prop::collection::vec((1..20usize, any::<bool>()), 0..80)) {
            let (mut ranges, mut held) = (Ranges::default(), Vec::<Range<usize>>::new());
            for (number, takes) in steps {
                if takes || held.is_empty() {
                    let new = ranges.take(number);
                    prop_assert!(new.len() == number && new.end <= ranges.end());
                    prop_assert!(held.iter().all(|old| old.end <= new.start || new.end <= old.start));
                    held.push(new);
                } else {
                    ranges.give_back(held.swap_remove(number % held.len()));
                }
            }
            held.into_iter().for_each(|range| ranges.give_back(range));
            prop_assert_eq!(ranges.end(), 0);
        }
    }
}
