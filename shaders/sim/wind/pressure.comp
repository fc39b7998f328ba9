#version 460
// The second half of an iteration: raises each cell's pressure by the air that gathers in it. The grid's outermost
// cells stay at the pressure of the far wind, so air leaves through them freely.
#include "sim/wind/solver.glsl"

layout(local_size_x = 16, local_size_y = 4, local_size_z = 2) in;
layout(binding = 0) readonly buffer OldAirs { uvec2 old_airs[]; };
layout(binding = 1) writeonly buffer Airs { uvec2 airs[]; };
layout(binding = 2) writeonly buffer Divergences { float divergences[]; };
layout(push_constant) uniform Constants { WindGrid grid; };

vec4 air_at(ivec3 cell) {
    return unpack_air(old_airs[index_of(grid, cell)]);
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec4 air = air_at(cell);
    vec3 low_faces = vec3(air_at(cell - unit_step(0)).x, air_at(cell - unit_step(1)).y, air_at(cell - unit_step(2)).z);
    bool is_inner = inset_of(grid, cell) > 0;
    float divergence = is_inner ? dot(air.xyz - low_faces, vec3(1.0)) : 0.0;
    air.w = is_inner ? air.w - STIFFNESS / PSEUDO_STEP * divergence : 0.0;
    airs[index_of(grid, cell)] = pack_air(air);
    divergences[index_of(grid, cell)] = divergence;
}
