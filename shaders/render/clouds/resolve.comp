#version 460
// Temporal upsampling of the clouds. Blends the new rays into the history, which is reprojected for the camera and the
// wind, and clamped to the range of those rays so that it does not ghost.
#include "include/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D new_light;
layout(binding = 1) uniform sampler2D new_knots;
layout(binding = 2) uniform sampler2D old_light;
layout(binding = 3) uniform sampler2D old_knots;
layout(binding = 4, rgba16f) writeonly uniform image2D light;
layout(binding = 5, rgba16f) writeonly uniform image2D knots;
layout(push_constant) uniform Constants {
    vec4 earlier_from_scene[3]; // to the previous frame's viewport UV, in homogeneous coordinates
    vec2 offset;
    float least_new; // the base weight of the new rays; 1 after a camera cut
    float rescale; // the change of exposure
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(light), traced = textureSize(new_light, 0);
    if (any(greaterThanEqual(texel, size))) return;
    vec2 place = (vec2(texel) + 0.5) / vec2(size), among = place * vec2(traced) - offset;
    mat2x4 mean = mat2x4(0.0), low = mat2x4(vec4(1e9), vec4(1e9)), high = mat2x4(0.0);
    // After a camera cut there is no history, so a wider filter hides the noise.
    float total = 0.0, sharpness = mix(4.0, 1.2, least_new);
    for (int n = 0; n < 9; n++) {
        vec2 other = round(among) + vec2(n % 3, n / 3) - 1.0;
        ivec2 at = clamp(ivec2(other), ivec2(0), traced - 1);
        mat2x4 ray = mat2x4(texelFetch(new_light, at, 0), texelFetch(new_knots, at, 0));
        float weight = exp(-sharpness * dot(other - among, other - among));
        mean += weight * ray;
        total += weight;
        low = mat2x4(min(low[0], ray[0]), min(low[1], ray[1]));
        high = mat2x4(max(high[0], ray[0]), max(high[1], ray[1]));
    }
    mean /= total;

    if (least_new < 1.0 && high[0].a > 0.0) {
        PluviaRay ray = pluvia_ray_at(place);
        vec3 earlier = pluvia_transform(earlier_from_scene, vec4(ray.origin + ray.direction * (1000.0 * mean[1].y / max(mean[0].a, 1e-9)), 1.0));
        vec2 before = earlier.xy / earlier.z;
        if (earlier.z > 0.0 && before == clamp(before, 0.0, 1.0)) {
            float share = clamp(least_new * total + 0.02 * length((before - place) * vec2(size)), 0.0, 1.0);
            mean[0] = mix(clamp(textureLod(old_light, before, 0.0) * vec4(vec3(rescale), 1.0), low[0], high[0]), mean[0], share);
            mean[1] = mix(clamp(textureLod(old_knots, before, 0.0), low[1], high[1]), mean[1], share);
        }
    }
    imageStore(light, texel, mean[0]);
    imageStore(knots, texel, mean[1]);
}
