#version 460
// Temporal anti-aliasing: blends each jittered frame into its reprojected history (Karis, "High Quality Temporal
// Supersampling", 2014), with variance clamping (Salvi, "An Excursion in Temporal Supersampling", 2016).
#include "demo/maths.glsl"
#include "demo/view.glsl"
#include "include/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D light;
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D water; // soak, film, puddle, exposure
layout(binding = 4) uniform sampler2D history;
layout(binding = 5, rgba16f) writeonly uniform image2D next_history;
layout(binding = 6, rgba16f) writeonly uniform image2D colour; // a copy, so that what is drawn over it stays out of the history

// The least weight of a new frame, when still and when moving fast. Rippling water counts as moving.
const vec2 NEW_FRAME_WEIGHT = vec2(0.07, 0.3);

vec4 history_tap(float x, float y, float weight) {
    return weight * vec4(textureLod(history, vec2(x, y) / view.size, 0.0).rgb, 1.0);
}

// Catmull-Rom from five bilinear taps. A plain one would blur the history a little more each frame.
vec3 history_at(vec2 point) {
    vec2 base = floor(point - 0.5) + 0.5;
    vec2 t = point - base;
    vec2 before = t * (t * (1.0 - 0.5 * t) - 0.5);
    vec2 after = t * t * (0.5 * t - 0.5);
    vec2 inner = 1.0 - before - after;
    vec2 middle = base + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    vec4 sum = history_tap(middle.x, middle.y, inner.x * inner.y)
        + history_tap(base.x - 1.0, middle.y, before.x * inner.y)
        + history_tap(base.x + 2.0, middle.y, after.x * inner.y)
        + history_tap(middle.x, base.y - 1.0, inner.x * before.y)
        + history_tap(middle.x, base.y + 2.0, inner.x * after.y);
    return sum.rgb / sum.a;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!on_screen(pixel)) {
        return;
    }
    vec3 mean = vec3(0.0);
    vec3 mean_square = vec3(0.0);
    vec4 filtered = vec4(0.0);
    ivec2 nearest = pixel;
    float nearest_depth = 0.0;
    for (int n = 0; n < 9; n++) {
        ivec2 offset = ivec2(n % 3, n / 3) - 1;
        ivec2 other = clamp_to_screen(pixel + offset);
        vec3 seen = tone(texelFetch(light, other, 0).rgb);
        mean += seen / 9.0;
        mean_square += seen * seen / 9.0;
        vec2 miss = vec2(offset) - view.jitter;
        filtered += exp(-3.2 * dot(miss, miss)) * vec4(seen, 1.0);
        // Use the motion of the nearest neighbour, so that an edge moves with the foreground. The corners are enough to
        // find it.
        float there = n % 2 == 0 ? texelFetch(depth, other, 0).r : 0.0;
        nearest = there > nearest_depth ? other : nearest;
        nearest_depth = max(there, nearest_depth);
    }
    vec3 blended = filtered.rgb / filtered.a;

    vec2 moved = texelFetch(motion, nearest, 0).xy;
    vec2 rippling = texelFetch(water, pixel, 0).zw;
    // Open water is not in the G-buffer, whose motion there is that of the bottom.
    PluviaRay ray = pluvia_ray(pixel);
    float surface = abs(pluvia_water_distance(ray));
    if (surface < PLUVIA_FAR) {
        vec4 clip = view.previous_clip_from_previous_eye * vec4(surface * ray.direction + view.travel, 1.0);
        moved = (0.5 * clip.xy / max(clip.w, 1e-4) + 0.5 - ray.place) * view.size;
        rippling = vec2(1.0);
    }
    // Smoke has no motion vectors either, and a flame changes shape in every frame.
    PluviaScattering smoke = pluvia_volume_scattering(ray, pluvia_metres(ray, texelFetch(depth, pixel, 0).r), false);
    float unsteady = saturate(4.0 * smoke.light.r / (texelFetch(light, pixel, 0).r + 1e-6) - 0.5);
    vec2 before = vec2(pixel) + 0.5 + moved;
    if (view.frame > 0 && on_screen(ivec2(floor(before)))) {
        float motion_weight = saturate(length(moved) / 8.0 + 0.7 * rippling.x * rippling.y + unsteady);
        vec3 clamp_extent = mix(1.75, 1.1, motion_weight) * sqrt(max(mean_square - mean * mean, 0.0));
        vec3 past = clamp(history_at(before), min(mean - clamp_extent, blended), max(mean + clamp_extent, blended));
        blended = mix(past, blended, max(mix(NEW_FRAME_WEIGHT.x, NEW_FRAME_WEIGHT.y, motion_weight), 1.0 / float(view.frame + 1)));
    }
    // One NaN would otherwise spread through the history and the bloom for ever.
    blended = any(isnan(blended)) ? vec3(0.0) : clamp(blended, 0.0, 1.0);
    imageStore(next_history, pixel, vec4(blended, 1.0));
    imageStore(colour, pixel, vec4(untone(blended), 1.0));
}
