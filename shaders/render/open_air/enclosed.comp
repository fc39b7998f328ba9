#version 460
// Marches each view ray through the cover map and the hulls, to find how far it stays indoors. That is non-zero for an
// eye in a room or a cabin, or under cover at its door, and zero for an eye in the open.
#include "include/air.glsl"
#include "include/wet_bodies.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32f) writeonly uniform image2D reaches;

// A step's length is x metres plus y times the distance so far.
const vec2 STEP = vec2(0.25, 0.08);
const float LONGEST_ROOM = 2000.0;

const uint IN_THE_OPEN = 0, UNDER_COVER = 1, INDOORS = 2;

// Classifies a point. Unless `tests_walls` is set, every point next to an enclosed column counts as indoors.
uint shelter_at(vec3 position, bool tests_walls) {
    if (pluvia_is_in_any_hull(position, vec3(0.0))) return INDOORS;
    uint number = pluvia_window_at(position), shelter = IN_THE_OPEN;
    if (number == PLUVIA_WINDOWS) return shelter;
    PluviaWindow window = pluvia_wet.windows[number];
    vec2 first = floor(pluvia_column_at(window, position));
    position.y += pluvia_wet.lift;
    for (uint corner = 0; corner < 4; corner++) {
        vec2 column = first + vec2(corner & 1, corner >> 1);
        PluviaFloor cover_floor = pluvia_floor_under(pluvia_column_entry(window, uvec2(column)), position.y);
        vec3 offset = position - vec3(pluvia_column_position(window, column), cover_floor.height).xzy;
        if (offset.y < 0.0) {
            if ((cover_floor.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0) shelter = INDOORS;
        } else if (cover_floor.headroom != PLUVIA_OPEN_SKY && (!tests_walls || pluvia_is_within_walls(cover_floor, offset, 1.0 / window.columns_per_metre))) {
            shelter = max(shelter, pluvia_is_enclosed(cover_floor) ? INDOORS : UNDER_COVER);
        }
    }
    return shelter;
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(reaches);
    if (any(greaterThanEqual(texel, size))) return;
    PluviaRay ray = pluvia_ray_at((vec2(texel) + 0.5) / vec2(size));
    float start = pluvia_clipped_metres(ray), reach = 0.0;
    // The march ends at two samples in a row that are in the open, so that one stray sample does not end it.
    for (float metres = 0.0, misses = 0.0; metres < LONGEST_ROOM && misses < 2.0;) {
        bool is_first = metres == 0.0;
        uint shelter = shelter_at(ray.origin + (start + metres + 0.02) * ray.direction, is_first);
        metres += STEP.x + STEP.y * metres;
        misses = shelter != IN_THE_OPEN ? 0.0 : is_first ? 2.0 : misses + 1.0;
        if (shelter == INDOORS) reach = start + metres;
    }
    imageStore(reaches, texel, vec4(reach));
}
