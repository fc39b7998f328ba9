// The columns of the cover map. Each is a list of floors from the top down, as long as the scene needs.
//
// A floor is two entries of the state:
//   its height; how many entries on the next floor is, or zero; a wall; another wall, or for a top floor the column's clock
//   the remainders of its film and soak; that of its puddles, its exposure and its hollow; four bits for each knot's former
//   exposure; and a bit for each knot that is exposed, then its flags, then its normal
//
// A knot is a height over the floor at which walls are tested. A wall is a plane that lies between the column and one next
// to it, so that neither answers for what is on the other's side.
#ifndef PLUVIA_WET_FLOORS
#define PLUVIA_WET_FLOORS
#include "include/wet_inputs.glsl"

/// A floor's flag: no line from the air over it reaches the sky.
const uint PLUVIA_FLOOR_ENCLOSED = 256;
/// Rain does not wet it.
const uint PLUVIA_FLOOR_STAYS_DRY = 512;
/// It is part of something that moves.
const uint PLUVIA_FLOOR_MOVES = 1024;
/// It is the last in its list, since all beneath it is enclosed, dry and far from any wall, or is under the sea.
const uint PLUVIA_FLOOR_COVERS_ALL = 2048;
// In place of a wall: there is none; or the column is inside a post, and answers for nothing.
const uint PLUVIA_NO_WALL = 0xffffffffu, PLUVIA_WALLED_IN = 0u;
// The headroom of a top floor.
const float PLUVIA_OPEN_SKY = 1e30;
// The knots of a top floor reach this many metres up.
const float PLUVIA_WALL_HEIGHT = 16.0;
// Columns stand a little off centre, so that walls on round coordinates do not pass through them.
const vec2 PLUVIA_COLUMN_SHIFT = vec2(0.0023, 0.0037);

struct PluviaFloor {
    float height;
    float headroom; // to the floor over it
    uint next; // its entry, or zero
    uvec2 walls;
    uint clock;
    uvec4 water; // its second entry
};

uint pluvia_column_entry(PluviaWindow window, uvec2 column) {
    uvec2 shifted = column + window.wrap, stored = min(shifted, shifted - window.side);
    uvec2 tile = stored / PLUVIA_TILE, within = stored % PLUVIA_TILE;
    return window.first + (tile.y * (window.side / PLUVIA_TILE) + tile.x) * PLUVIA_TILE_ENTRIES + 2u * (within.y * PLUVIA_TILE + within.x);
}

vec2 pluvia_column_place(PluviaWindow window, vec2 column) {
    return window.corner + (column + 0.5) / window.columns_per_metre + PLUVIA_COLUMN_SHIFT;
}

// From 1 where a window has a place to itself, to 0 beyond it.
float pluvia_weight(PluviaWindow window, vec3 position) {
    vec2 away = abs(position.xz - window.centre.xz);
    return clamp((window.reach - max(away.x, away.y)) / window.fade, 0.0, 1.0);
}

// The finest that holds a point, or `PLUVIA_WINDOWS`.
uint pluvia_window_at(vec3 position) {
    uint number = 0u;
    while (number < PLUVIA_WINDOWS && pluvia_weight(pluvia_wet.windows[number], position) <= 0.0) number++;
    return number;
}

PluviaFloor pluvia_top_floor(uint entry) {
    uvec4 head = pluvia_state[entry];
    PluviaFloor top;
    top.height = uintBitsToFloat(head.x);
    top.headroom = PLUVIA_OPEN_SKY;
    top.next = head.y == 0u ? 0u : entry + head.y;
    top.walls = uvec2(head.z, PLUVIA_NO_WALL);
    top.clock = head.w;
    top.water = pluvia_state[entry + 1u];
    return top;
}

PluviaFloor pluvia_next_floor(PluviaFloor upper) {
    PluviaFloor lower = pluvia_top_floor(upper.next);
    lower.headroom = upper.height - lower.height;
    lower.walls.y = lower.clock;
    lower.clock = upper.clock;
    return lower;
}

// The floor under a point in the air, unless even the lowest is over it.
PluviaFloor pluvia_floor_under(uint entry, float height) {
    PluviaFloor found = pluvia_top_floor(entry);
    while (found.height > height && found.next != 0u) found = pluvia_next_floor(found);
    return found;
}

bool pluvia_is_enclosed(PluviaFloor storey) {
    return (storey.water.w & PLUVIA_FLOOR_ENCLOSED) != 0u;
}

// An upward direction, from the low 20 bits of a word: the x and z of its place on an octahedron. It is not of unit length.
vec3 pluvia_unpack_normal(uint bits) {
    vec2 across = vec2(float(int(bits << 22) >> 22), float(int(bits << 12) >> 22)) / 511.0;
    return vec3(across.x, 1.0 - abs(across.x) - abs(across.y), across.y);
}

// The metres that a wall's top 11 bits can say. They are the root of its distance's share of that.
float pluvia_farthest_wall(float spacing) {
    return 2.0 * spacing + 4.0;
}

// Whether a point, measured from the column's foot on its floor, is on the column's side of a wall.
bool pluvia_is_before(uint wall, vec3 offset, float spacing) {
    if (wall == PLUVIA_NO_WALL || wall == PLUVIA_WALLED_IN) return wall == PLUVIA_NO_WALL;
    vec3 outward = normalize(pluvia_unpack_normal(wall));
    if ((wall >> 20 & 1u) != 0u) outward.y = -outward.y;
    float root = float(wall >> 21) / 2047.0;
    return dot(outward, offset) < root * root * pluvia_farthest_wall(spacing) + 0.003 + 0.02 * spacing;
}

bool pluvia_is_within_walls(PluviaFloor storey, vec3 offset, float spacing) {
    return pluvia_is_before(storey.walls.x, offset, spacing) && pluvia_is_before(storey.walls.y, offset, spacing);
}

// From 0 at a floor to 1 at its last knot's end.
float pluvia_knot_place(float above, float headroom) {
    return headroom == PLUVIA_OPEN_SKY ? sqrt(above / PLUVIA_WALL_HEIGHT) : above / headroom;
}

#endif
