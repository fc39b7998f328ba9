//! Spreads the upload of large meshes over several steps. No Vulkan call is made here.

use std::ops::Range;

use super::shape::MeshHash;
use crate::frame::SourceId;

/// A mesh on its way to the GPU.
pub struct Upload {
    pub hash: MeshHash,
    pub triangles: usize,
    /// How many of those have gone.
    pub sent: usize,
    /// Metres from a view to the nearest of its sources, when they were added.
    pub distance: f32,
    /// The sources that use it.
    pub sources: Vec<SourceId>,
    /// Whether it must be whole in this step, whatever the budget.
    pub is_urgent: bool,
}

impl Upload {
    pub fn new(hash: MeshHash, triangles: usize, is_urgent: bool) -> Self {
        Self { hash, triangles, sent: 0, distance: f32::MAX, sources: vec![], is_urgent }
    }

    pub fn is_done(&self) -> bool {
        self.sent == self.triangles
    }
}

/// Shares a step's `budget` of triangles among the uploads, the urgent first and then the nearest. Returns the triangles
/// that each sends now, in their new order.
pub fn advance(uploads: &mut [Upload], mut budget: usize) -> Vec<Range<usize>> {
    uploads.sort_by(|a, b| b.is_urgent.cmp(&a.is_urgent).then(a.distance.total_cmp(&b.distance)));
    let send = |upload: &mut Upload| {
        let count = (upload.triangles - upload.sent).min(if upload.is_urgent { usize::MAX } else { budget });
        (budget, upload.sent) = (budget.saturating_sub(count), upload.sent + count);
        upload.sent - count..upload.sent
    };
    uploads.iter_mut().map(send).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_budget_is_kept_and_used_and_the_nearest_finish_first(
            meshes in prop::collection::vec((1..5000usize, 0.0..99.0f32), 1..12),
            budget in 1..3000usize,
        ) {
            let upload = |&(triangles, distance)| Upload { distance, ..Upload::new([0; 32], triangles, false) };
            let mut uploads: Vec<_> = meshes.iter().map(upload).collect();
            let mut left: usize = meshes.iter().map(|mesh| mesh.0).sum();
            while left > 0 {
                let sent: usize = advance(&mut uploads, budget).iter().map(Range::len).sum();
                prop_assert_eq!(sent, budget.min(left));
                left -= sent;
                prop_assert!(uploads.is_sorted_by(|a, b| a.distance <= b.distance && (a.is_done() || b.sent == 0)));
            }
        }
    }
}
