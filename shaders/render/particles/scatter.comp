#version 460
// Bins the sprites: appends each to the list of every screen tile that it touches.
#include "frame/work.glsl"
#include "render/particles/picture.glsl"
#include "render/particles/sprite.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Footprints { uvec2 footprints[]; };
layout(binding = 1) readonly buffer Counts { SpriteCounts counts; };
layout(binding = 2) buffer ListEnds { uint list_ends[]; };
layout(binding = 3) writeonly buffer Entries { uint entries[]; };

void main() {
    uint sprites = min(counts.sprites, picture.sprite_capacity), team = threads_a_sprite(sprites), index = item_index() / team;
    if (index >= sprites) return;
    uvec2 first = footprints[index] & 0xffff, size = (footprints[index] >> 16) - first + 1;
    for (uint i = item_index() % team; i < size.x * size.y; i += team) {
        uint entry = atomicAdd(list_ends[counter_of(first.x + i % size.x, first.y + i / size.x, picture.tiles)], 1);
        if (entry < picture.entry_capacity) entries[entry] = index;
    }
}
