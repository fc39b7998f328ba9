// Lists whose length stays on the GPU and sizes an indirect dispatch.
#ifndef FRAME_WORK
#define FRAME_WORK

/// Threads in a workgroup that takes one item each.
const uint WORK_GROUP = 128;
/// Long dispatches fold into rows of this many workgroups, since a device may allow only 65,535 along an axis.
const uint GROUPS_IN_ROW = 32768;

/// The head of a list: the arguments of its dispatch, then its length.
struct Work {
    uvec3 groups;
    uint count;
};

// A dispatch with a thread for each of `count` items.
Work work_for(uint count) {
    uint groups = (count + WORK_GROUP - 1) / WORK_GROUP;
    uint rows = max(1, (groups + GROUPS_IN_ROW - 1) / GROUPS_IN_ROW);
    return Work(uvec3((groups + rows - 1) / rows, rows, 1), count);
}

uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint item_index() {
    return group_index() * WORK_GROUP + gl_LocalInvocationIndex;
}

// Atomically grows the indirect dispatch of `work` to cover at least `count` items.
#define GROW_DISPATCH(work, count) { \
    uvec3 groups_ = work_for(count).groups; \
    atomicMax(work.groups.x, groups_.x); \
    atomicMax(work.groups.y, groups_.y); \
}

#endif
