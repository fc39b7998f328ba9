#version 460
// Moves every drop whose step is proved clear, and lists the few others for `settle`.
#include "common/work.glsl"
#include "rain/clear.glsl"
#include "rain/depth.glsl"
#include "rain/fall.glsl"
#include "rain/lists.glsl"
#include "rain/pool.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) writeonly buffer Contacts { uint contacts[]; };
layout(binding = 1) buffer Settling { Work settling; };
layout(push_constant) uniform Constants {
    vec2 depth_reach;
    uint candidates; // for birth, which `settle` takes first
};

void main() {
    uint index = item_index();
    if (index == 0) WIDEN(settling, candidates);
    if (index >= tally.old_count) return;
    Particle before = old_particle(index), drop = fallen(before, weather.seconds);
    bool present = !is_set(RESTART) && box_holds(weather.bounds, before.position);

    if (present && (!clears(before.position, drop.position) || below_water_mask(drop.position)
                    || depth_contact(before.position, drop.position, depth_reach).x >= 0)) {
        uint slot = atomicAdd(traffic.contacts, 1);
        contacts[slot] = index;
        if ((candidates + slot) % WORK_GROUP == 0) WIDEN(settling, candidates + slot + 1);
        return;
    }
    if (present) record_path(drop.id, drop.position, 0.0, false);
    keep_if(present && still_falls(drop), DROPS, drop);
}
