#version 460
// Copies the canvas back into the host's image, whatever its format.
#include "render/blend.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D canvas;
layout(binding = 1) uniform sampler2D before;
layout(binding = 2) writeonly uniform image2D host;
layout(push_constant) uniform Constants { uvec2 corner; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), there = ivec2(corner) + pixel;
    if (any(greaterThanEqual(pixel, textureSize(canvas, 0)))) return;
    vec3 now = texelFetch(canvas, pixel, 0).rgb;
    vec4 old = texelFetch(before, there, 0);
    // Skip a pixel that changed only by rounding to half floats, so that it keeps the host's precision and range.
    vec3 copied = min(old.rgb, MAX_HALF);
    if (any(greaterThan(abs(now - copied), abs(copied) / 1024.0 + 1e-7))) imageStore(host, there, vec4(now, old.a));
}
