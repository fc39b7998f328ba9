#version 460
// Downsamples a volume to the coarse copy that shadow rays march through, and reduces its fire to a few emitters.
#include "render/volumes/cells.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 8) in;
layout(binding = 0, rgba16f) writeonly uniform image3D coarse;
layout(binding = 1) writeonly buffer Emitters { Emitter emitters[]; };
layout(push_constant) uniform Constants {
    CellWindow window;
    uint taps; // along each side of a node
};

shared vec4 lights[512];
shared vec3 moments[512];

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec3 node = vec3(gl_GlobalInvocationID);
    vec4 sum = vec4(0.0);
    for (uint tap = 0; tap < taps * taps * taps; tap++) {
        vec3 unit = (node + (vec3(tap % taps, tap / taps % taps, tap / (taps * taps)) + 0.5) / taps) / NODES;
        sum += voxel_at(window, (unit - window.unit_bias) / window.unit_scale) / (taps * taps * taps);
    }
    imageStore(coarse, ivec3(tile_corner(window.tile) + gl_GlobalInvocationID), sum);

    lights[thread] = vec4(sum.rgb, sum.r + sum.g + sum.b);
    moments[thread] = lights[thread].a * (node + 0.5) / NODES;
    for (uint stride = 64; stride > 0; stride /= 8) {
        barrier();
        for (uint other = 1; thread < stride && other < 8; other++) {
            lights[thread] += lights[thread + other * stride];
            moments[thread] += moments[thread + other * stride];
        }
    }
    uint emitter = ((window.tile * EMITTERS + gl_WorkGroupID.z) * EMITTERS + gl_WorkGroupID.y) * EMITTERS + gl_WorkGroupID.x;
    if (thread == 0) emitters[emitter] = Emitter(moments[0] / (lights[0].a + 1e-20), lights[0].rgb / 512.0);
}
