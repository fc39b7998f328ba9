#version 460
// Frees the lower floors of the tiles that are about to be rebuilt. Their water survives in the previous step's copy of
// the state.
#include "frame/work.glsl"
#include "include/wet_floors.glsl"
#include "sim/surface/floor_pool.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(binding = 0) readonly buffer Tiles { uint tiles[]; }; // the first entry of each
layout(push_constant) uniform Constants { uint tile_count; };

void main() {
    if (group_index() >= tile_count) return;
    PluviaFloor cover_floor = pluvia_top_floor(tiles[group_index()] + 2 * gl_LocalInvocationIndex);
    for (; cover_floor.next != 0; cover_floor = pluvia_next_floor(cover_floor)) give_back_floor(cover_floor.next);
}
