// Finds where a view ray is indoors, by the cover map and the hulls.
#ifndef RENDER_OPEN_AIR_ROOMS
#define RENDER_OPEN_AIR_ROOMS
#include "include/air.glsl"
#include "include/wet_bodies.glsl"

// A step's length is x metres plus y times the distance so far.
const vec2 STEP = vec2(0.25, 0.08);
// Cover that has no enclosed floor within this many metres of a surface is a mere canopy.
const float DEEPEST_PORCH = 4.0;
const int HALVINGS = 5;
// Taps, as the first and the last distance inside cover and the step between them. These are past the eaves, and tell a
// door from a closed window.
const vec3 DOOR_TAPS = vec3(0.8, 1.45, 0.2);
// These tell a hall from a roof with open sides.
const vec3 HALL_TAPS = vec3(4.0, 10.1, 0.5);

// How many of the four columns round a point say so.
struct Shelter {
    float covered; // something is over it
    float enclosed; // it is in a room, and so covered too
    float submerged; // it is under the sea, where the map ends
};

// Unless `tests_walls` is set, a column counts even if a wall is between it and the point.
Shelter shelter_at(vec3 position, bool tests_walls) {
    if (pluvia_is_in_any_hull(position, vec3(0.0))) return Shelter(4.0, 4.0, 0.0);
    Shelter shelter = Shelter(0.0, 0.0, 0.0);
    uint number = pluvia_window_at(position);
    if (number == PLUVIA_WINDOWS) return shelter;
    PluviaWindow window = pluvia_wet.windows[number];
    vec2 first = floor(pluvia_column_at(window, position));
    position.y += pluvia_wet.lift;
    for (uint corner = 0; corner < 4; corner++) {
        vec2 column = first + vec2(corner & 1, corner >> 1);
        PluviaFloor cover_floor = pluvia_floor_under(pluvia_column_entry(window, uvec2(column)), position.y);
        vec3 offset = position - vec3(pluvia_column_position(window, column), cover_floor.height).xzy;
        bool is_pruned = offset.y < 0.0 && (cover_floor.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0;
        if (is_pruned && pluvia_may_be_sea(cover_floor.water.w)) {
            shelter.submerged++;
        } else if (is_pruned || offset.y >= 0.0 && cover_floor.headroom != PLUVIA_OPEN_SKY && (!tests_walls || pluvia_is_within_walls(cover_floor, offset, 1.0 / window.columns_per_metre))) {
            shelter.covered++;
            shelter.enclosed += float(is_pruned || pluvia_is_enclosed(cover_floor));
        }
    }
    return shelter;
}

// The share of the covered columns that are enclosed, at the taps along a line of length `depth`.
float enclosed_share(vec3 start, vec3 direction, float depth, vec3 taps) {
    vec2 sum = vec2(0.0);
    for (float metres = min(taps.x, depth - 0.05); metres < min(taps.y, depth); metres += taps.z) {
        Shelter shelter = shelter_at(start + metres * direction, true);
        sum += vec2(shelter.enclosed, shelter.covered);
    }
    return sum.x == sum.y ? 1.0 : sum.x / sum.y;
}

// How many metres of a ray are inside the room whose surface it shows at `metres`.
float metres_indoors(PluviaRay ray, float metres) {
    // March back from the surface to two samples in a row that are in the open, and bisect the step that left cover.
    float inside = metres, outside = 0.0;
    bool is_room = false;
    for (float back = 0.05, misses = 0.0; misses < 2.0 && back < (is_room ? metres : min(metres, DEEPEST_PORCH)); back += STEP.x + STEP.y * back) {
        Shelter shelter = shelter_at(ray.origin + (metres - back) * ray.direction, true);
        is_room = is_room || shelter.enclosed > 0.0;
        misses = shelter.covered > 0.0 ? 0.0 : inside == metres ? 2.0 : misses + 1.0;
        if (misses == 0.0) inside = metres - back;
        if (misses < 2.0) outside = misses * (metres - back);
    }
    if (!is_room) return 0.0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        float middle = 0.5 * (inside + outside);
        if (shelter_at(ray.origin + middle * ray.direction, true).covered > 0.0) inside = middle; else outside = middle;
    }
    vec3 entrance = ray.origin + inside * ray.direction;
    float depth = metres - inside;
    if (enclosed_share(entrance, ray.direction, depth, DOOR_TAPS) == 1.0) return depth;
    // By an opening only some floors are enclosed, at random. So fog drifts in by a fixed depth, which hides their
    // pattern, and goes on if hardly any are enclosed beyond that, as in an open car park.
    if (depth <= DEEPEST_PORCH) return 0.0;
    return (depth - DEEPEST_PORCH) * smoothstep(0.1, 0.22, enclosed_share(entrance, ray.direction, depth, HALL_TAPS));
}

#endif
