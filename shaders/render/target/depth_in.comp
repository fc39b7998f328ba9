#version 460
// Copies the viewport out of the host's depth buffer.
#include "render/target/depth.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D host;
layout(binding = 1, r32f) writeonly uniform image2D canvas;
layout(push_constant) uniform Constants {
    DepthMap map;
    uvec2 corner;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(canvas)))) return;
    imageStore(canvas, pixel, vec4(standard_depth(map, pixel, texelFetch(host, ivec2(corner) + pixel, 0).x)));
}
