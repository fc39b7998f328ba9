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
    uint candidates; // for birth, which `collide_drops` takes first
};

const uint FALLS_ON = 0, TOUCHES = 1, ENDS = 2, FATES = 3;
// For each fate, how many of the workgroup's drops meet it, and then where they start in its list.
shared uint places[FATES];

uint fate_of(uint index, out Particle drop) {
    Particle before = old_particle(index);
    drop = fallen(before, weather.seconds);
    if (is_set(RESTART) || !box_holds(weather.bounds, before.position)) return ENDS;
    if (!clears(before.position, drop.position) || depth_contact(before.position, drop.position, depth_reach).x >= 0) return TOUCHES;
    record_path(drop.id, drop.position, 0.0, false);
    return still_falls(drop) ? FALLS_ON : ENDS;
}

void main() {
    uint index = item_index(), thread = gl_LocalInvocationIndex;
    if (index == 0) GROW_DISPATCH(contact_work, candidates);
    if (thread < FATES) places[thread] = 0;
    barrier();
    Particle drop;
    uint fate = index < tally.old_count ? fate_of(index, drop) : FATES, slot = 0;
    if (fate == FALLS_ON) slot = atomicAdd(places[FALLS_ON], 1);
    if (fate == TOUCHES) slot = atomicAdd(places[TOUCHES], 1);
    if (fate == ENDS) atomicAdd(places[ENDS], 1);
    barrier();
    // Additions to one address queue up, so a workgroup makes only one to each.
    if (thread == 0) places[FALLS_ON] = atomicAdd(tally.count, places[FALLS_ON]);
    if (thread == 32 && places[TOUCHES] > 0) places[TOUCHES] = atomicAdd(list_counts.contacts, places[TOUCHES]);
    if (thread == 64 && places[ENDS] > 0) atomicAdd(tally.died, places[ENDS]);
    barrier();

    if (fate >= ENDS) return;
    slot += places[fate];
    if (fate == FALLS_ON && slot < weather.species[DROPS].capacity) particles[slot] = drop;
    if (fate == TOUCHES) contacts[slot] = index;
    if (fate == TOUCHES && (candidates + slot) % WORK_GROUP == 0) GROW_DISPATCH(contact_work, candidates + slot + 1);
}
