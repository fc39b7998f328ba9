//! One page of a mask: what it holds, and whether its fine texels have memory. No Vulkan call is made here.

use glam::I64Vec2;
use pluvia_shaders::collision::masks::layout::{PAGE_BARE, PAGE_COARSE, PAGE_FINE};

use crate::frame::Progress;

/// A bit for each tile of a page, x fastest.
pub type Tiles = u16;

/// A page keeps its memory for this many frames after it last had detail, since binds are slow.
const FRAMES_KEPT: u64 = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Memory {
    Unbound,
    /// The bind was requested in the given frame.
    Binding(u64),
    Bound,
    /// No frame from the given one on reads the memory, which is unbound once that frame completes.
    Retiring(u64),
}

/// A sparse binding operation that a page needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paging {
    Bind,
    Unbind,
}

#[derive(Clone, Debug)]
pub struct Page {
    /// The square of the world that it holds, in pages from the world's origin.
    pub place: I64Vec2,
    pub dirty: Tiles,
    /// The frame from which the images have held this place. `None` while nothing is there.
    pub drawn_since: Option<u64>,
    has_detail: bool,
    last_detailed: u64,
    memory: Memory,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            place: I64Vec2::MAX,
            dirty: 0,
            drawn_since: None,
            has_detail: false,
            last_detailed: 0,
            memory: Memory::Unbound,
        }
    }
}

impl Page {
    /// Empties the page and moves it to `place`. Its memory stays bound, in case the new content has detail too.
    pub fn renew(&mut self, place: I64Vec2) {
        *self = Self { place, dirty: Tiles::MAX, drawn_since: None, has_detail: false, ..*self };
    }

    /// Records whether the GPU found detail when it drew in `frame`. That does not count if the page has moved since.
    pub fn survey(&mut self, frame: u64, has_detail: bool) {
        self.has_detail = has_detail && self.drawn_since.is_some_and(|since| since <= frame);
    }

    /// Advances the state machine of the page's memory. It starts a bind only if `may_bind`.
    pub fn advance(&mut self, progress: Progress, is_read_finely: bool, may_bind: bool) -> Option<Paging> {
        let wanted = is_read_finely && self.has_detail && self.drawn_since.is_some();
        if wanted {
            self.last_detailed = progress.frame;
        }
        let (memory, paging) = match self.memory {
            Memory::Unbound if wanted && may_bind => (Memory::Binding(progress.frame), Some(Paging::Bind)),
            Memory::Binding(frame) if frame <= progress.bound => {
                self.dirty = Tiles::MAX;
                (Memory::Bound, None)
            }
            Memory::Bound if progress.frame > self.last_detailed + FRAMES_KEPT => {
                (Memory::Retiring(progress.frame), None)
            }
            Memory::Retiring(frame) if frame <= progress.completed => (Memory::Unbound, Some(Paging::Unbind)),
            unchanged => (unchanged, None),
        };
        self.memory = memory;
        paging
    }

    /// Whether this frame may touch the page's fine texels.
    pub fn is_bound(&self) -> bool {
        self.memory == Memory::Bound
    }

    /// The page's entry in the shaders' residency map.
    pub fn state(&self) -> u32 {
        match self.drawn_since {
            None => PAGE_BARE,
            Some(_) if self.is_bound() => PAGE_FINE,
            Some(_) => PAGE_COARSE,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn memory_is_touched_only_while_bound_and_follows_the_detail(
            spells in prop::collection::vec((any::<bool>(), 1..200u64), 1..8),
            bind_lag in 1..6u64,
            gpu_lag in 1..4u64,
        ) {
            let mut page = Page { drawn_since: Some(0), ..Page::default() };
            let (mut frame, mut bound_in, mut last_touched) = (0, None, 0);
            for (has_detail, frames) in spells {
                for _ in 0..frames {
                    frame += 1;
                    page.survey(frame, has_detail);
                    let progress = Progress { frame, completed: frame.saturating_sub(gpu_lag), bound: frame.saturating_sub(bind_lag) };
                    let was_bound = page.is_bound();
                    match page.advance(progress, true, true) {
                        Some(Paging::Bind) => prop_assert_eq!(bound_in.replace(frame), None),
                        Some(Paging::Unbind) => prop_assert!(bound_in.take().is_some() && last_touched <= progress.completed),
                        None => {}
                    }
                    if page.is_bound() {
                        prop_assert!(bound_in.is_some_and(|bind| bind <= progress.bound));
                        prop_assert!(was_bound || std::mem::take(&mut page.dirty) == Tiles::MAX, "new memory was not drawn");
                        last_touched = frame;
                    }
                }
                if frames > FRAMES_KEPT + 12 {
                    prop_assert_eq!(bound_in.is_some(), has_detail);
                }
            }
        }
    }
}
