#version 460
// Keeps the nearest sample of each pixel of a multisampled depth buffer, so that nothing shows over an edge.
#include "render/target/depth.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2DMS host;
layout(binding = 1, r32f) writeonly uniform image2D canvas;
layout(push_constant) uniform Constants {
    DepthMap map;
    uvec2 corner;
    uint samples;
    uint is_reversed;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(canvas)))) return;
    float nearest = is_reversed != 0 ? 0.0 : 1.0;
    for (int i = 0; i < samples; i++) {
        float depth = standard_depth(map, pixel, texelFetch(host, ivec2(corner) + pixel, i).x);
        nearest = is_reversed != 0 ? max(nearest, depth) : min(nearest, depth);
    }
    imageStore(canvas, pixel, vec4(nearest));
}
