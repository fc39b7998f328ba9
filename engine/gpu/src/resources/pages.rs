//! The page table of a sparse image: which memory each page is bound to.

use std::collections::HashMap;

use super::allocation::Allocation;

/// A sparse image's memory.
///
/// Batches of binds may be dropped before they have run, or run out of order. So memory goes back to the allocator only
/// when its only bind and its unbind are both known to have run. Other memory stays with the image, which may still map
/// it.
#[derive(Default)]
pub(super) struct Pages {
    pub bound: HashMap<[u32; 2], Page>,
    /// Unbound memory that is not safe to free, kept for later binds.
    pub spare: Vec<Allocation>,
}

pub(super) struct Page {
    pub memory: Allocation,
    pub state: BindState,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BindState {
    /// The memory's first bind may not have run yet.
    Binding,
    /// That bind has run, and there has been no other.
    BoundOnce,
    /// The memory was bound to another page before.
    Reused,
}
