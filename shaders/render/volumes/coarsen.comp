#version 460
// Downsamples a volume to the coarse copy that shadow rays march through, and reduces its fire to a few emitters.
#include "render/volumes/cells.glsl"

/// How to downsample one volume.
struct Coarsening {
    CellWindow window;
    uint taps; // along each side of a node
};

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;
layout(binding = 0, rgba16f) writeonly uniform image3D coarse;
layout(binding = 1) writeonly buffer Emitters { Emitter emitters[]; };
layout(binding = 2) uniform Coarsenings { Coarsening coarsenings[VOLUMES_AT_ONCE]; };

// A workgroup takes a cube of this many nodes a side, which makes one emitter. Each thread takes two.
const uint CUBE = NODES / EMITTERS, THREADS = CUBE * CUBE * CUBE / 2;

shared vec4 lights[THREADS];
shared vec3 moments[THREADS];

vec4 mean_over(vec3 node, CellWindow window, uint taps) {
    vec3 cells_a_node = 1.0 / (NODES * window.unit_scale), first = (node / NODES - window.unit_bias) / window.unit_scale;
    vec4 sum = vec4(0.0);
    if (all(greaterThan(first + cells_a_node, vec3(0.0))) && all(lessThan(first, vec3(window.size)))) {
        vec3 stride = cells_a_node / taps;
        for (float z = 0.5; z < taps; z++) {
            for (float y = 0.5; y < taps; y++) {
                for (float x = 0.5; x < taps; x++) sum += voxel_at(window, first + vec3(x, y, z) * stride);
            }
        }
        sum /= taps * taps * taps;
    }
    return sum;
}

void main() {
    // The volumes follow one another along z.
    uint thread = gl_LocalInvocationIndex, number = gl_WorkGroupID.z / EMITTERS;
    CellWindow window = coarsenings[number].window;
    lights[thread] = vec4(0.0);
    moments[thread] = vec3(0.0);
    for (uint z = 0; z < CUBE; z += gl_WorkGroupSize.z) {
        uvec3 node = gl_WorkGroupID % EMITTERS * CUBE + gl_LocalInvocationID + uvec3(0, 0, z);
        vec4 mean = mean_over(vec3(node), window, coarsenings[number].taps), light = vec4(mean.rgb, mean.r + mean.g + mean.b);
        imageStore(coarse, ivec3(tile_corner(window.tile) + node), mean);
        lights[thread] += light;
        moments[thread] += light.a * (node + 0.5) / NODES;
    }
    for (uint stride = THREADS / 4; stride > 0; stride /= 4) {
        barrier();
        for (uint other = 1; thread < stride && other < 4; other++) {
            lights[thread] += lights[thread + other * stride];
            moments[thread] += moments[thread + other * stride];
        }
    }
    uint emitter = ((window.tile * EMITTERS + gl_WorkGroupID.z % EMITTERS) * EMITTERS + gl_WorkGroupID.y) * EMITTERS + gl_WorkGroupID.x;
    if (thread == 0) emitters[emitter] = Emitter(moments[0] / (lights[0].a + 1e-20), lights[0].rgb / (2 * THREADS));
}
