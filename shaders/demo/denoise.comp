#version 460
// Blurs occlusion.comp's estimates along one axis, but not across a silhouette.
#include "demo/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D noisy;
layout(binding = 1, rgba16f) writeonly uniform image2D smoothed;
layout(push_constant) uniform Constants { ivec2 axis; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    vec4 centre = texelFetch(noisy, pixel, 0);
    vec4 sum = vec4(centre.rgb, 1.0);
    for (int reach = 1; reach <= 2; reach++) {
        vec4 before = texelFetch(noisy, clamp_to_screen(pixel - reach * axis), 0);
        vec4 after = texelFetch(noisy, clamp_to_screen(pixel + reach * axis), 0);
        // Inverse distance is linear across a plane, however steep, so on a plane the two neighbours average to the
        // centre.
        float tolerance = 0.015 * centre.a;
        bool planar = abs(before.a + after.a - 2.0 * centre.a) < tolerance;
        // These weights give each pixel of a four-pixel pattern the same weight.
        float weight = reach == 1 ? 1.0 : 0.5;
        sum += planar || abs(before.a - centre.a) < tolerance ? weight * vec4(before.rgb, 1.0) : vec4(0.0);
        sum += planar || abs(after.a - centre.a) < tolerance ? weight * vec4(after.rgb, 1.0) : vec4(0.0);
    }
    imageStore(smoothed, pixel, vec4(sum.rgb / sum.a, centre.a));
}
