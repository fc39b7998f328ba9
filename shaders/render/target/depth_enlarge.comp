#version 460
// Resamples a depth buffer to the larger, unjittered picture that an upscaler made.
#include "frame/lens.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D small;
layout(binding = 1, r32f) writeonly uniform image2D canvas;
layout(push_constant) uniform Constants {
    Lens lens;
    vec2 jitter; // in the small image's pixels
};

// Neighbouring texels whose distances differ by more than this ratio are on two sides of a silhouette.
const float SILHOUETTE = 1.25;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), last = textureSize(small, 0) - 1;
    if (any(greaterThanEqual(pixel, imageSize(canvas)))) return;
    vec2 at = (vec2(pixel) + 0.5) / lens.size * vec2(last + 1) + jitter - 0.5;
    // Depth is linear across a plane, so it is interpolated, and at the picture's edge extrapolated.
    ivec2 first = clamp(ivec2(floor(at)), ivec2(0), max(last - 1, 0));
    vec4 depths;
    vec2 distances = vec2(FAR_AWAY, 0.0), within = at - vec2(first);
    for (int i = 0; i < 4; i++) {
        depths[i] = texelFetch(small, min(first + ivec2(i & 1, i >> 1), last), 0).x;
        float distance = depths[i] > 0.0 && depths[i] < 1.0 ? abs(distance_from_depth(lens, depths[i])) : FAR_AWAY;
        distances = vec2(min(distances.x, distance), max(distances.y, distance));
    }
    if (distances.y > SILHOUETTE * distances.x || distances.y >= FAR_AWAY) within = step(0.5, within);
    vec2 edge = depths.xy * (1.0 - within.y) + depths.zw * within.y;
    imageStore(canvas, pixel, vec4(edge.x * (1.0 - within.x) + edge.y * within.x));
}
