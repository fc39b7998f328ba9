// Counting with one atomic for each subgroup, of any size. Include it first, since it turns extensions on.
#ifndef COMMON_SUBGROUP
#define COMMON_SUBGROUP

// APPEND(counter, slot) gives each active thread a `slot` of its own at the end of a list.
// TALLY(counter, amount) adds each active thread's `amount`.
#ifdef REFLECTION
#define APPEND(counter, slot) slot = atomicAdd(counter, 1u)
#define TALLY(counter, amount) atomicAdd(counter, amount)
#else
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#define APPEND(counter, slot) { \
    uvec4 active_ = subgroupBallot(true); \
    uint total_ = subgroupBallotBitCount(active_), before_ = subgroupBallotExclusiveBitCount(active_), first_ = 0u; \
    if (before_ == 0u) first_ = atomicAdd(counter, total_); \
    slot = subgroupBroadcastFirst(first_) + before_; \
}

#define TALLY(counter, amount) { \
    uint sum_ = subgroupAdd(amount); \
    if (subgroupElect() && sum_ > 0u) atomicAdd(counter, sum_); \
}
#endif

#endif
