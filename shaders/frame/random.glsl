// Stateless random numbers, hashed from a seed and an item's identity, so that no result depends on the order of
// threads.
// Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
#ifndef FRAME_RANDOM
#define FRAME_RANDOM

uvec4 hash4(uint seed, uint identity, uint purpose) {
    uvec4 v = uvec4(identity, purpose, seed, identity >> 16) * 1664525u + 1013904223u;
    for (int round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> 16;
    }
    return v;
}

// Four numbers in [0, 1).
vec4 random4(uint seed, uint identity, uint purpose) {
    return vec4(hash4(seed, identity, purpose) >> 8) / 16777216.0;
}

#endif
