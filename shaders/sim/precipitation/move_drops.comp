#version 460
// Moves every drop whose step is proved clear, and lists the few others for `collide_drops`.
#include "frame/work.glsl"
#include "sim/precipitation/clear.glsl"
#include "sim/precipitation/depth.glsl"
#include "sim/precipitation/fall.glsl"
#include "sim/precipitation/lists.glsl"
#include "sim/precipitation/pool.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) writeonly buffer Contacts { uint contacts[]; };
layout(binding = 1) buffer ContactWork { Work contact_work; };
layout(push_constant) uniform Constants {
    vec2 depth_reach;
    uint candidates; // drops that may spawn, which come first in `collide_drops`
};

const uint SURVIVES = 0, NEEDS_TRACE = 1, DIES = 2, OUTCOMES = 3;
// For each outcome, the number of the workgroup's drops that have it; later, their first index in its list.
shared uint offsets[OUTCOMES];

uint step_drop(uint index, out Particle drop) {
    Particle before = old_particle(index);
    drop = integrate_fall(before, weather.seconds);
    if (is_set(RESTART) || !box_holds(weather.bounds, before.position)) return DIES;
    if (!is_path_clear(before.position, drop.position) || depth_contact(before.position, drop.position, depth_reach).x >= 0) return NEEDS_TRACE;
    record_path(drop.id, drop.position, 0.0, false);
    return still_falls(drop) ? SURVIVES : DIES;
}

void main() {
    uint index = item_index(), thread = gl_LocalInvocationIndex;
    if (index == 0) GROW_DISPATCH(contact_work, candidates);
    if (thread < OUTCOMES) offsets[thread] = 0;
    barrier();
    Particle drop;
    uint outcome = index < tally.old_count ? step_drop(index, drop) : OUTCOMES, slot = 0;
    if (outcome == SURVIVES) slot = atomicAdd(offsets[SURVIVES], 1);
    if (outcome == NEEDS_TRACE) slot = atomicAdd(offsets[NEEDS_TRACE], 1);
    if (outcome == DIES) atomicAdd(offsets[DIES], 1);
    barrier();
    // Atomics on one address are serialised, so a workgroup makes only one on each counter.
    if (thread == 0) offsets[SURVIVES] = atomicAdd(tally.count, offsets[SURVIVES]);
    if (thread == 32 && offsets[NEEDS_TRACE] > 0) offsets[NEEDS_TRACE] = atomicAdd(list_counts.contacts, offsets[NEEDS_TRACE]);
    if (thread == 64 && offsets[DIES] > 0) atomicAdd(tally.died, offsets[DIES]);
    barrier();

    if (outcome >= DIES) return;
    slot += offsets[outcome];
    if (outcome == SURVIVES && slot < weather.species[DROPS].capacity) particles[slot] = drop;
    if (outcome == NEEDS_TRACE) contacts[slot] = index;
    if (outcome == NEEDS_TRACE && (candidates + slot) % WORK_GROUP == 0) GROW_DISPATCH(contact_work, candidates + slot + 1);
}
