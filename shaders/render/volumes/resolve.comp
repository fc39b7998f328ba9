#version 460
// Denoises the ray march by temporal reprojection. The history is clamped to the range of the neighbours whose rays
// stopped at the same depth, so that smoke and flame do not ghost.
#include "include/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2DArray marched;
layout(binding = 1) uniform sampler2DArray history;
layout(binding = 2, rgba16f) writeonly uniform image2DArray settled;
layout(push_constant) uniform Constants {
    vec4 earlier_from_scene[3]; // to the previous frame's viewport UV, in homogeneous coordinates
    ivec4 earlier_area;
    float kept; // the history's weight
    float rescale; // the change of exposure
};

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID) + ivec3(pluvia_air.volume_area.xy, 0);
    if (any(greaterThanEqual(texel.xy, pluvia_air.volume_area.zw))) return;
    vec4 span = texelFetch(pluvia_volume_spans, texel, 0), own = texelFetch(marched, texel, 0), low = own, high = own, mean = vec4(0.0);
    float total = 0.0;
    for (int n = 0; n < 9; n++) {
        ivec3 other = ivec3(clamp(texel.xy + ivec2(n % 3, n / 3) - 1, pluvia_air.volume_area.xy, pluvia_air.volume_area.zw - 1), texel.z);
        vec4 light = texelFetch(marched, other, 0);
        if (abs(texelFetch(pluvia_volume_spans, other, 0).w - span.w) > 0.05 * abs(span.w)) continue;
        float weight = n == 4 ? mix(4.0, 14.0, kept) : n % 2 + 1.0;
        mean += weight * light;
        total += weight;
        low = min(low, light);
        high = max(high, light);
    }
    mean /= total;

    vec2 texels = pluvia_air.size / pluvia_air.volume_cell;
    PluviaRay ray = pluvia_ray_at((vec2(texel.xy) + 0.5) / texels);
    vec3 earlier = pluvia_transform(earlier_from_scene, vec4(ray.origin + span.y * ray.direction, 1.0));
    vec2 before = earlier.xy / earlier.z * texels;
    if (kept > 0.0 && span.y > 0.0 && earlier.z > 0.0 && before == clamp(before, earlier_area.xy + 0.5, earlier_area.zw - 0.5)) {
        vec4 past = textureLod(history, vec3(before / vec2(textureSize(history, 0).xy), texel.z), 0.0) * vec4(vec3(rescale), 1.0);
        mean = mix(mean, clamp(past, low, high), kept);
    }
    imageStore(settled, texel, mean);
}
