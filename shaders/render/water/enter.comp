#version 460
// For an eye in a dry place beneath the water's level, finds where each ray enters the water, as through a porthole.
#include "collision/enclosures/dry.glsl"
#include "include/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform sampler2D bottoms; // of the columns of open water, from `sim/soundings.comp`
layout(binding = 2, r32f) writeonly uniform image2D entries;
layout(push_constant) uniform Constants {
    vec2 corner;
    float spacing;
};

// A room's corner or its ridge may lie between columns. So the march ends this many spacings short of the opaque
// surface, and a point must be this many over the bottom.
const float END_MARGIN = 2.0, BOTTOM_MARGIN = 1.0;
const int HALVINGS = 3;

bool is_in_open_water(vec3 point) {
    vec2 place = (point.xz - corner) / (spacing * vec2(textureSize(bottoms, 0)));
    if (place != clamp(place, 0.0, 1.0) || point.y > pluvia_air.water_level) return false;
    vec4 around = textureGather(bottoms, place);
    return point.y > max(largest(around.xyz), around.w) + BOTTOM_MARGIN * spacing && !any_hull_keeps_out(point, true);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(entries)))) return;
    PluviaRay ray = pluvia_ray(pixel);
    float end = min(pluvia_metres(ray, texelFetch(depth, pixel, 0).x) - END_MARGIN * spacing, spacing * textureSize(bottoms, 0).x);
    float metres = pluvia_clipped_metres(ray);
    while (metres < end && !is_in_open_water(ray.origin + metres * ray.direction)) metres += spacing;
    bool enters = metres < end;
    for (int halving = 1; halving <= HALVINGS && enters; halving++) {
        float nearer = metres - spacing * exp2(-halving);
        if (is_in_open_water(ray.origin + nearer * ray.direction)) metres = nearer;
    }
    imageStore(entries, pixel, vec4(enters ? max(metres, 0.0) : PLUVIA_FAR));
}
