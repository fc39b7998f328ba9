// Lists whose length stays on the GPU and sizes an indirect dispatch.
#ifndef COMMON_WORK
#define COMMON_WORK

/// Threads in a workgroup that takes one item each.
const uint WORK_GROUP = 128;
/// Long dispatches fold into rows of this many workgroups, since an axis may end at 65,535.
const uint GROUPS_IN_ROW = 32768;

const uint NO_ITEM = ~0u;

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

// As `item_index`, for `count` items whose threads part ways. Where the dispatch has threads to spare, most get
// `NO_ITEM`: a subgroup waits for each of its threads in turn, so it ends sooner with fewer.
uint spread_item_index(uint count) {
    const int MOST_HALVINGS = 5;
    int halvings = clamp(findMSB(gl_NumWorkGroups.x * gl_NumWorkGroups.y * WORK_GROUP / max(count, 1)), 0, MOST_HALVINGS);
    return bitfieldExtract(item_index(), 0, halvings) == 0 && item_index() >> halvings < count ? item_index() >> halvings : NO_ITEM;
}

// Makes the dispatch of `work` cover at least `count` items.
#define WIDEN(work, count) { \
    uvec3 groups_ = work_for(count).groups; \
    atomicMax(work.groups.x, groups_.x); \
    atomicMax(work.groups.y, groups_.y); \
}

#endif
