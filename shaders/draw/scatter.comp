#version 460
// Enters each sprite in the list of each of its tiles.
#include "common/work.glsl"
#include "draw/picture.glsl"
#include "draw/sprite.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Footprints { uvec2 footprints[]; };
layout(binding = 1) readonly buffer Counts { SpriteCounts counts; };
layout(binding = 2) buffer ListEnds { uint list_ends[]; };
layout(binding = 3) writeonly buffer Entries { uint entries[]; };

void main() {
    uint index = item_index();
    if (index >= min(counts.sprites, picture.sprite_capacity)) return;
    ivec4 under = ivec4(footprints[index] & 0xffff, footprints[index] >> 16);
    for (int y = under.y; y <= under.w; y++) {
        for (int x = under.x; x <= under.z; x++) {
            uint entry = atomicAdd(list_ends[counter_of(x, y, picture.tiles)], 1);
            if (entry < picture.entry_capacity) entries[entry] = index;
        }
    }
}
