#version 460
// Enters each sprite in the lists of its tiles.
#include "common/work.glsl"
#include "draw/picture.glsl"
#include "draw/sprite.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(binding = 1) readonly buffer Counts { SpriteCounts counts; };
layout(binding = 2) buffer ListEnds { uint list_ends[]; };
layout(binding = 3) writeonly buffer Entries { uint entries[]; };

void main() {
    uint index = item_index();
    if (index >= min(counts.sprites, picture.sprite_capacity)) return;
    Cover covered = cover(sprites[index], picture.tiles);
    for (int y = covered.first.y; y <= covered.last.y; y++) {
        for (int x = covered.first.x; x <= covered.last.x; x++) {
            uint entry = atomicAdd(list_ends[list_index(covered, x, y, picture.tiles)], 1);
            if (entry < picture.entry_capacity) entries[entry] = index;
        }
    }
}
