#version 460
// The state is double-buffered. This brings this step's copy up to date: the first workgroups copy the tiles that the
// previous step rebuilt, and the rest the rings that have not expired.
#include "frame/work.glsl"
#include "sim/surface/ring_cells.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(binding = 0) readonly buffer Tiles { uint tiles[]; }; // the first entry of each
layout(binding = 1) writeonly buffer State { uvec4 state[]; };
layout(push_constant) uniform Constants { uint tile_count; };

void main() {
    if (group_index() >= tile_count) {
        uint cell = (group_index() - tile_count) * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
        if (cell < PLUVIA_RING_CELLS * PLUVIA_RING_CELLS) state[cell] = active_rings(cell);
        return;
    }
    for (uint entry = tiles[group_index()] + 2 * gl_LocalInvocationIndex, link = 1; link != 0; entry += link) {
        state[entry] = pluvia_state[entry];
        state[entry + 1] = pluvia_state[entry + 1];
        link = pluvia_state[entry].y;
    }
}
