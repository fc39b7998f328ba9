#version 460
// Copies the viewport out of the host's image.
#include "render/blend.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D host;
layout(binding = 1, rgba16f) writeonly uniform image2D canvas;
layout(push_constant) uniform Constants { uvec2 corner; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(canvas)))) imageStore(canvas, pixel, min(texelFetch(host, ivec2(corner) + pixel, 0), MAX_HALF));
}
