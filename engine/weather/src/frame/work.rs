//! The sizes of dispatches for shaders that include `frame/work.glsl`.

use pluvia_shaders::frame::work::{GROUPS_IN_ROW, WORK_GROUP};

/// Folds a number of workgroups into rows, as `group_index` unfolds them.
pub fn in_rows(groups: u32) -> [u32; 3] {
    [groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW), 1]
}

/// The workgroups that give `item_index` this many threads.
pub fn groups_for(threads: u32) -> [u32; 3] {
    in_rows(threads.div_ceil(WORK_GROUP))
}
