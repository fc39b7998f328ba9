//! Plans barriers from what each pass reads and writes. No Vulkan call is made here.
//!
//! Passes run in the order given. They gather into a batch until one depends on a member of it; then a single memory
//! barrier orders the whole batch before all that follows.

use ash::vk::{AccessFlags, PipelineStageFlags};

/// What a pass does to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It only reads.
    Read,
    /// It writes, and may read.
    Write,
}

/// One pass's use of one resource.
#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub resource: u64,
    pub stage: PipelineStageFlags,
    pub access: Access,
}

impl Use {
    fn conflicts_with(&self, other: &Self) -> bool {
        self.resource == other.resource && (self.access == Access::Write || other.access == Access::Write)
    }
}

/// The source half of a memory barrier: the stages that it waits for, and the writes that it makes available.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Barrier {
    pub stages: PipelineStageFlags,
    pub writes: AccessFlags,
}

impl Barrier {
    /// Waits for all earlier commands, including the host's.
    pub const EVERYTHING: Self = Self { stages: PipelineStageFlags::ALL_COMMANDS, writes: AccessFlags::MEMORY_WRITE };
}

/// The uses since the last barrier.
#[derive(Default)]
pub(super) struct Batch(Vec<Use>);

impl Batch {
    /// Adds a pass, and returns the barrier that must precede it, if any.
    pub fn admit(&mut self, pass: &[Use]) -> Option<Barrier> {
        let depends = pass.iter().any(|new| self.0.iter().any(|old| old.conflicts_with(new)));
        let barrier = depends.then(|| self.close());
        self.0.extend_from_slice(pass);
        barrier
    }

    /// Ends the batch with the barrier that orders it.
    pub fn close(&mut self) -> Barrier {
        self.0.drain(..).fold(Barrier::default(), |barrier, used| Barrier {
            stages: barrier.stages | used.stage,
            writes: if used.access == Access::Write { AccessFlags::MEMORY_WRITE } else { barrier.writes },
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shader(resource: u64, access: Access) -> Use {
        Use { resource, stage: PipelineStageFlags::COMPUTE_SHADER, access }
    }

    #[test]
    fn independent_passes_share_one_barrier() {
        let mut batch = Batch::default();
        let upload = Use { stage: PipelineStageFlags::TRANSFER, ..shader(1, Access::Write) };
        assert_eq!(batch.admit(&[upload]), None);
        assert_eq!(batch.admit(&[shader(0, Access::Read), shader(2, Access::Write)]), None);
        assert_eq!(batch.admit(&[shader(0, Access::Read), shader(3, Access::Write)]), None);
        let stages = PipelineStageFlags::TRANSFER | PipelineStageFlags::COMPUTE_SHADER;
        assert_eq!(
            batch.admit(&[shader(1, Access::Read)]),
            Some(Barrier { stages, writes: AccessFlags::MEMORY_WRITE })
        );
        assert_eq!(batch.admit(&[shader(2, Access::Read), shader(3, Access::Write)]), None);
    }

    #[test]
    fn a_write_after_a_read_only_waits() {
        let mut batch = Batch::default();
        batch.admit(&[shader(0, Access::Read)]);
        assert_eq!(batch.admit(&[shader(0, Access::Write)]).unwrap().writes, AccessFlags::NONE);
    }

    proptest! {
        #[test]
        fn a_barrier_comes_exactly_when_a_hazard_does(
            passes in prop::collection::vec(prop::collection::vec((0..8u64, any::<bool>()), 0..4), 0..24)
        ) {
            let mut batch = Batch::default();
            let mut unordered: Vec<(u64, bool)> = vec![];
            for pass in passes {
                let uses: Vec<_> = pass.iter().map(|&(id, writes)| shader(id, if writes { Access::Write } else { Access::Read })).collect();
                let hazard = pass.iter().any(|&(id, writes)| unordered.contains(&(id, true)) || writes && unordered.contains(&(id, false)));
                prop_assert_eq!(batch.admit(&uses).is_some(), hazard);
                if hazard {
                    unordered.clear();
                }
                unordered.extend(pass);
            }
        }
    }
}
