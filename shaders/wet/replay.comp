#version 460
// Brings this step's copy of the state up to date with the tiles that the last step rebuilt in the other.
#include "include/wet_inputs.glsl"

layout(local_size_x = PLUVIA_TILE_ENTRIES) in;
layout(binding = 0) readonly buffer Tiles { uint tiles[]; }; // the first entry of each
layout(binding = 1) writeonly buffer State { uvec4 state[]; };

void main() {
    uint entry = tiles[gl_WorkGroupID.x] + gl_LocalInvocationIndex;
    state[entry] = pluvia_state[entry];
}
