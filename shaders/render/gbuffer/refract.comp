#version 460
// Refracts the albedo under puddles. It reads only other puddle pixels, so that nothing in front of a puddle bleeds in.
#include "render/gbuffer/gbuffer_layout.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform usampler2D bottoms;
layout(binding = 1) uniform sampler2D old_albedo;
layout(binding = 2) writeonly uniform image2D albedo;

// A shift of fewer pixels than this is not seen.
const float LEAST_SHIFT = 0.1;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), last = ivec2(screen.lens.size) - 1;
    if (any(greaterThan(pixel, last))) return;
    uvec2 own = texelFetch(bottoms, pixel, 0).xy;
    vec2 shift = unpackHalf2x16(own.y), at = vec2(pixel) + shift;
    if (max(abs(shift.x), abs(shift.y)) < LEAST_SHIFT) return;

    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(at) + vec2(i & 1, i >> 1), nearness = 1.0 - abs(corner - at);
        uint seen = texelFetch(bottoms, clamp(ivec2(corner), ivec2(0), last), 0).x;
        vec3 root = unpackUnorm4x8(seen != 0 ? seen : own.x).rgb;
        sum += nearness.x * nearness.y * root * root;
    }
    pixel += screen.corner;
    imageStore(albedo, pixel, vec4(encode_albedo(sum), texelFetch(old_albedo, pixel, 0).a));
}
