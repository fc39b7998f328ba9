#version 460
// Allocates each screen tile's list of sprites, and sizes the indirect dispatch of `scatter.comp`, which fills the
// lists.
#include "frame/work.glsl"
#include "render/particles/picture.glsl"
#include "render/particles/sprite.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer ListLengths { uint list_lengths[]; };
layout(binding = 1) writeonly buffer ListEnds { uint list_ends[]; }; // each list's start, until `scatter` fills it
layout(binding = 2) buffer Counts { SpriteCounts counts; };

void main() {
    uint list = item_index();
    uint sprites = min(counts.sprites, picture.sprite_capacity);
    if (list == 0) counts.groups = work_for(sprites * threads_a_sprite(sprites)).groups;
    if (list >= picture.tiles.x * picture.tiles.y) return;
    uint counter = list * COUNTER_STRIDE;
    list_ends[counter] = list_lengths[counter] > 0 ? atomicAdd(counts.entries, list_lengths[counter]) : 0;
}
