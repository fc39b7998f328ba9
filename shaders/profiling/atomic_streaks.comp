#version 460
// The baseline for drawing: a thread for each upright streak, with no lighting and no projection, adds colour and
// optical depth to its pixels by atomics in device memory.
#include "frame/random.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) buffer Sums { uint sums[]; };
layout(push_constant) uniform Constants {
    uvec2 streak_size;
    uint count;
};

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    uvec2 size = textureSize(depth, 0);
    vec4 random = random4(0, gl_GlobalInvocationID.x, 0);
    uvec2 first = uvec2(random.xy * vec2(size - streak_size));
    for (uint y = first.y; y < first.y + streak_size.y; y++) {
        for (uint x = first.x; x < first.x + streak_size.x; x++) {
            if (texelFetch(depth, ivec2(x, y), 0).x > random.z) continue;
            for (uint channel = 0; channel < 4; channel++) atomicAdd(sums[4 * (y * size.x + x) + channel], 1 + uint(256.0 * random.w));
        }
    }
}
