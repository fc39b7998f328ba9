#version 460
// Copies the rings that have not expired into this step's copy of the state.
#include "sim/surface/ring_cells.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer State { uvec4 state[]; };

void main() {
    state[gl_GlobalInvocationID.x] = active_rings(gl_GlobalInvocationID.x);
}
