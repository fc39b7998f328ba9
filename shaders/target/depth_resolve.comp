#version 460
// Keeps the nearest sample of each pixel of a multisampled depth buffer, so that nothing shows over an edge.
#include "common/lens.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2DMS host;
layout(binding = 1, r32f) writeonly uniform image2D canvas;
layout(push_constant) uniform Constants {
    Lens lens;
    uvec2 corner;
    uint samples;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(canvas)))) return;
    float nearest = texelFetch(host, ivec2(corner) + pixel, 0).x;
    for (int i = 1; i < samples; i++) {
        float depth = texelFetch(host, ivec2(corner) + pixel, i).x;
        if (distance_from_depth(lens, depth) < distance_from_depth(lens, nearest)) nearest = depth;
    }
    imageStore(canvas, pixel, vec4(nearest));
}
