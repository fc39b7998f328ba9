#version 460
#extension GL_EXT_control_flow_attributes : require
// Decides which of a step's candidates are born: those that rain or a drip can have reached.
//
// Its rays are long, so it runs beside `move_drops`. That also keeps two inlined traversals out of `collide_drops`, which
// some drivers take a time to compile that grows with the square of its length.

#include "frame/work.glsl"
#include "sim/precipitation/collide.glsl"
#include "sim/precipitation/spawn.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) buffer Admitted { uint admitted[]; }; // a bit for each candidate

bool is_born(uint index) {
    Particle drop;
    float time_left;
    if (!spawn(index, drop, time_left)) return false;
    bool is_drip = index >= spawns.raindrops;
    if (is_drip ? is_newly_sheltered(drop.position, time_left) : is_sheltered(drop.position, way_from_sky(drop), time_left)) return false;
    return !is_under_crest(drop.position);
}

void main() {
    uint index = item_index(), bit = 1u << index % 32;
    if (index >= spawns.candidates) return;
    if (is_born(index)) {
        atomicOr(admitted[index / 32], bit);
    } else {
        atomicAnd(admitted[index / 32], ~bit);
    }
}
