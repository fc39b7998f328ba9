#version 460
// Marches each view ray through the cover map and the hulls, to find how far it stays indoors. That is non-zero for an
// eye in a room or a cabin, or under cover at its door, and zero for an eye in the open.
#include "render/open_air/rooms.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32f) writeonly uniform image2D reaches;

const float LONGEST_ROOM = 2000.0;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(reaches);
    if (any(greaterThanEqual(texel, size))) return;
    PluviaRay ray = pluvia_ray_at((vec2(texel) + 0.5) / vec2(size));
    float start = pluvia_clipped_metres(ray), reach = 0.0;
    // The march ends at two samples in a row that are in the open, so that one stray sample does not end it.
    for (float metres = 0.0, misses = 0.0; metres < LONGEST_ROOM && misses < 2.0;) {
        bool is_first = metres == 0.0;
        Shelter shelter = shelter_at(ray.origin + (start + metres + 0.02) * ray.direction, is_first);
        metres += STEP.x + STEP.y * metres;
        misses = shelter.covered + shelter.submerged > 0.0 ? 0.0 : is_first ? 2.0 : misses + 1.0;
        if (shelter.enclosed + shelter.submerged > 0.0) reach = start + metres;
    }
    imageStore(reaches, texel, vec4(reach));
}
