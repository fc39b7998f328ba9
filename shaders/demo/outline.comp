#version 460
// Tints and outlines what is selected in the editor.

#include "demo/geometry.glsl"
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform usampler2D ids;
layout(binding = 2, rgba8) uniform image2D display;

const vec3 HIGHLIGHT = vec3(1.0, 0.62, 0.16);

bool is_selected(ivec2 pixel) {
    pixel = clamp_to_screen(pixel);
    return texelFetch(depth, pixel, 0).r > 0.0 && instances[texelFetch(ids, pixel, 0).x].is_selected != 0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel) || !is_selected(pixel)) {
        return;
    }
    float outside = 0.0;
    for (int n = 0; n < 9; n++) {
        outside += float(!is_selected(pixel + 2 * (ivec2(n % 3, n / 3) - 1)));
    }
    imageStore(display, pixel, vec4(mix(imageLoad(display, pixel).rgb, HIGHLIGHT, min(0.1 + 0.3 * outside, 0.9)), 1.0));
}
