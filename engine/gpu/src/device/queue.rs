//! The device's queues, and which of them serves each role.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use ash::vk;

use crate::lock::lock;

/// What a queue is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueueRole {
    /// Draws and presents.
    Main,
    /// Simulates beside the main queue, or is the main queue on a device that has no other.
    Compute,
}

/// A device queue. Clones share its lock.
#[derive(Clone)]
pub struct Queue {
    handle: vk::Queue,
    mutex: Arc<Mutex<vk::Queue>>,
    family: u32,
}

impl Queue {
    pub(super) fn new(handle: vk::Queue, family: u32) -> Self {
        Self { handle, mutex: Arc::new(Mutex::new(handle)), family }
    }

    /// The queue's family.
    pub fn family(&self) -> u32 {
        self.family
    }

    /// Locks the queue, which Vulkan lets one thread use at a time, and returns its handle.
    pub fn lock(&self) -> MutexGuard<'_, vk::Queue> {
        let mut guard = lock(&self.mutex);
        // The last holder could have written any handle through its guard.
        *guard = self.handle;
        guard
    }
}

/// Identifies a queue of a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QueueId {
    /// The queue family's index.
    pub family: u32,
    /// The queue's index in its family.
    pub index: u32,
}

/// Which queue serves each role. Roles share a queue where the device has too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueuePlan {
    /// Draws.
    pub main: QueueId,
    /// Simulates.
    pub compute: QueueId,
    /// Binds sparse pages. With none, masks are ordinary images.
    pub sparse: Option<QueueId>,
}

impl QueuePlan {
    /// One queue that draws and simulates.
    pub fn single(main: QueueId) -> Self {
        Self { main, compute: main, sparse: None }
    }

    /// The `pQueueCreateInfos` that create these queues, with one entry for each family.
    pub fn create_infos(&self) -> Vec<vk::DeviceQueueCreateInfo<'static>> {
        const PRIORITIES: [f32; 64] = [1.0; 64];
        let mut counts = BTreeMap::new();
        for queue in [self.main, self.compute].into_iter().chain(self.sparse) {
            let count = counts.entry(queue.family).or_default();
            *count = (queue.index as usize + 1).clamp(*count, PRIORITIES.len());
        }
        let info = |family| vk::DeviceQueueCreateInfo::default().queue_family_index(family);
        counts.into_iter().map(|(family, count)| info(family).queue_priorities(&PRIORITIES[..count])).collect()
    }

    pub(super) fn new(
        families: &[vk::QueueFamilyProperties],
        async_compute: bool,
        main_fits: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        use vk::QueueFlags as Flags;
        let queues = |wanted: Flags| {
            let fitting = (0..).zip(families).filter(move |(_, family)| family.queue_flags.contains(wanted));
            fitting.flat_map(|(number, family)| {
                (0..family.queue_count).map(move |index| QueueId { family: number, index })
            })
        };
        // The family with the fewest capabilities is the likeliest to run in parallel with the main queue.
        let abilities = |queue: &QueueId| {
            (families[queue.family as usize].queue_flags & (Flags::GRAPHICS | Flags::COMPUTE)).as_raw()
        };
        let mut candidates = queues(Flags::GRAPHICS | Flags::COMPUTE).chain(queues(Flags::COMPUTE));
        let main = candidates.find(|queue| main_fits(queue.family))?;
        let others = queues(Flags::COMPUTE).filter(|&queue| async_compute && queue != main);
        let compute = others.min_by_key(abilities).unwrap_or(main);
        // Sparse binds are slow, so they avoid the queues that run other work.
        let sparse =
            queues(Flags::SPARSE_BINDING).min_by_key(|queue| (*queue == main, *queue == compute, abilities(queue)));
        Some(Self { main, compute, sparse })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use vk::QueueFlags as Flags;

    fn families(list: &[(Flags, u32)]) -> Vec<vk::QueueFamilyProperties> {
        let family = vk::QueueFamilyProperties::default();
        list.iter().map(|&(flags, count)| family.queue_flags(flags).queue_count(count)).collect()
    }

    fn first(family: u32) -> QueueId {
        QueueId { family, index: 0 }
    }

    #[test]
    fn each_role_gets_its_own_family_where_there_is_one() {
        let sparse = Flags::TRANSFER | Flags::SPARSE_BINDING;
        let list =
            families(&[(Flags::GRAPHICS | Flags::COMPUTE | sparse, 16), (sparse, 2), (Flags::COMPUTE | sparse, 8)]);
        let plan = QueuePlan::new(&list, true, |_| true);
        assert_eq!(plan, Some(QueuePlan { main: first(0), compute: first(2), sparse: Some(first(1)) }));
        assert_eq!(QueuePlan::new(&list, false, |_| true).unwrap().compute, first(0));
    }

    #[test]
    fn a_lone_queue_serves_every_role_that_it_can() {
        let list = families(&[(Flags::GRAPHICS | Flags::COMPUTE, 1)]);
        assert_eq!(QueuePlan::new(&list, true, |_| true), Some(QueuePlan::single(first(0))));
        assert_eq!(QueuePlan::new(&list, true, |_| false), None);
    }
}
