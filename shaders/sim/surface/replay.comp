#version 460
// The state is double-buffered. This copies the tiles that the previous step rebuilt into this step's copy.
#include "include/wet_inputs.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(binding = 0) readonly buffer Tiles { uint tiles[]; }; // the first entry of each
layout(binding = 1) writeonly buffer State { uvec4 state[]; };

void main() {
    for (uint entry = tiles[gl_WorkGroupID.x] + 2 * gl_LocalInvocationIndex, link = 1; link != 0; entry += link) {
        state[entry] = pluvia_state[entry];
        state[entry + 1] = pluvia_state[entry + 1];
        link = pluvia_state[entry].y;
    }
}
