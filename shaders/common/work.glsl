// Lists whose length stays on the GPU and sizes an indirect dispatch.
#ifndef COMMON_WORK
#define COMMON_WORK

/// Threads in a workgroup that takes one item each.
const uint WORK_GROUP = 64;
/// Every device can dispatch this many workgroups along one axis.
const uint MOST_GROUPS = 65535;

/// The head of a list: the arguments of its dispatch, then its length.
struct Work {
    uvec3 groups;
    uint count;
};

// A dispatch with one thread for each of `count` items.
Work work_for(uint count) {
    return Work(uvec3((count + WORK_GROUP - 1) / WORK_GROUP, 1, 1), count);
}

#endif
