// The layout of the cover map. It is a horizontal grid of columns, and each column is a linked list of floors from the
// top down. A floor is any surface that the column crosses and that has room above it: ground, a roof, the floor of a
// room.
//
// A floor takes two entries of the state buffer. The first holds:
// - x: its height;
// - y: the offset in entries to the next floor, or zero;
// - z: a wall;
// - w: a second wall, or for a top floor the time at which the column was written.
//
// The second holds (see wet_cover.glsl for remainders):
// - x: the remainders of film and soak, as half floats;
// - y: the remainder of puddles as a half float, then 8 bits of exposure and 8 of hollowness;
// - z: each knot's former exposure, in 4 bits;
// - w: a bit for each knot that is exposed, then 4 bits of flags, then 20 of normal.
//
// A knot is a sample height above the floor, at which exposure is stored for vertical surfaces. A wall is a plane
// between the column and a neighbour, which stops wetness from being interpolated through it.
#ifndef PLUVIA_WET_FLOORS
#define PLUVIA_WET_FLOORS
#include "include/wet_inputs.glsl"

/// A floor's flag: no path that was tried from the air above it reaches the sky.
const uint PLUVIA_FLOOR_ENCLOSED = 256;
/// Rain does not wet the floor.
const uint PLUVIA_FLOOR_STAYS_DRY = 512;
/// The floor belongs to a moving source, or has no history to keep for another reason.
const uint PLUVIA_FLOOR_MOVES = 1024;
/// The floor ends its list. Those beneath it were pruned, as enclosed, dry and far from any wall, or as under the sea.
const uint PLUVIA_FLOOR_COVERS_ALL = 2048;
// Special values of a wall: there is none; or the column is inside a post, so every point is beyond its walls.
const uint PLUVIA_NO_WALL = 0xffffffffu, PLUVIA_WALLED_IN = 0u;
// The headroom of a top floor.
const float PLUVIA_OPEN_SKY = 1e30;
// The knots of a top floor reach this many metres up.
const float PLUVIA_WALL_HEIGHT = 16.0;
// Columns are slightly off centre, so that walls at round coordinates do not pass exactly through them.
const vec2 PLUVIA_COLUMN_SHIFT = vec2(0.0023, 0.0037);

struct PluviaFloor {
    float height;
    float headroom; // to the floor over it
    uint next; // the entry of the floor below, or zero
    uvec2 walls;
    uint clock;
    uvec4 water; // its second entry
};

// The entry of a column's top floor. Columns are stored in tiles, with toroidal addressing.
uint pluvia_column_entry(PluviaWindow window, uvec2 column) {
    uvec2 shifted = column + window.wrap, stored = min(shifted, shifted - window.side);
    uvec2 tile = stored / PLUVIA_TILE, within = stored % PLUVIA_TILE;
    return window.first + (tile.y * (window.side / PLUVIA_TILE) + tile.x) * PLUVIA_TILE_ENTRIES + 2u * (within.y * PLUVIA_TILE + within.x);
}

vec2 pluvia_column_position(PluviaWindow window, vec2 column) {
    return window.corner + (column + 0.5) / window.columns_per_metre + PLUVIA_COLUMN_SHIFT;
}

// The inverse of that: where a point lies among a window's columns.
vec2 pluvia_column_at(PluviaWindow window, vec3 position) {
    return (position.xz - window.corner - PLUVIA_COLUMN_SHIFT) * window.columns_per_metre - 0.5;
}

// A window's blend weight: 1 well inside it, fading to 0 at its edge.
float pluvia_window_weight(PluviaWindow window, vec3 position) {
    vec2 away = abs(position.xz - window.centre.xz);
    return clamp((window.reach - max(away.x, away.y)) / window.fade, 0.0, 1.0);
}

// The index of the finest window that contains a point, or `PLUVIA_WINDOWS` if none does.
uint pluvia_window_at(vec3 position) {
    uint number = 0u;
    while (number < PLUVIA_WINDOWS && pluvia_window_weight(pluvia_wet.windows[number], position) <= 0.0) number++;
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

// The floor under a point in the air, or the lowest floor if all are above the point.
PluviaFloor pluvia_floor_under(uint entry, float height) {
    PluviaFloor found = pluvia_top_floor(entry);
    while (found.height > height && found.next != 0u) found = pluvia_next_floor(found);
    return found;
}

bool pluvia_is_enclosed(PluviaFloor cover_floor) {
    return (cover_floor.water.w & PLUVIA_FLOOR_ENCLOSED) != 0u;
}

// Whether a point in the air, within a window, is over an enclosed floor or among those that were pruned.
bool pluvia_is_indoors(PluviaWindow window, vec3 position) {
    float height = position.y + pluvia_wet.lift;
    PluviaFloor under = pluvia_floor_under(pluvia_column_entry(window, uvec2(pluvia_column_at(window, position) + 0.5)), height);
    return under.height > height ? (under.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0u : pluvia_is_enclosed(under);
}

// Whether a floor's flags are those of open water. The floor under any other such floor is never pruned, so one that
// also covers all is the sea.
bool pluvia_may_be_sea(uint flags) {
    return (flags & (PLUVIA_FLOOR_STAYS_DRY | PLUVIA_FLOOR_ENCLOSED)) == PLUVIA_FLOOR_STAYS_DRY;
}

// Decodes an upward direction from the low 20 bits of a word, which hold its octahedral x and z. It is not normalised.
vec3 pluvia_unpack_normal(uint bits) {
    vec2 across = vec2(float(int(bits << 22) >> 22), float(int(bits << 12) >> 22)) / 511.0;
    return vec3(across.x, 1.0 - abs(across.x) - abs(across.y), across.y);
}

// The greatest distance that a wall can encode, in metres. A wall's top 11 bits are the square root of its distance
// over this.
float pluvia_farthest_wall(float spacing) {
    return 2.0 * spacing + 4.0;
}

// How many metres a point is from a wall, on the column's side. `offset` is relative to where the column meets its
// floor.
float pluvia_wall_clearance(uint wall, vec3 offset, float spacing) {
    if (wall == PLUVIA_NO_WALL || wall == PLUVIA_WALLED_IN) return wall == PLUVIA_NO_WALL ? 1e9 : -1e9;
    vec3 outward = normalize(pluvia_unpack_normal(wall));
    if ((wall >> 20 & 1u) != 0u) outward.y = -outward.y;
    float root = float(wall >> 21) / 2047.0;
    return root * root * pluvia_farthest_wall(spacing) - dot(outward, offset);
}

// The same for the nearer of a floor's walls, in multiples of their error. Between -1 and 1, the side is in doubt.
float pluvia_clearance(PluviaFloor cover_floor, vec3 offset, float spacing) {
    float metres = min(pluvia_wall_clearance(cover_floor.walls.x, offset, spacing), pluvia_wall_clearance(cover_floor.walls.y, offset, spacing));
    return metres / (0.003 + 0.02 * spacing);
}

bool pluvia_is_within_walls(PluviaFloor cover_floor, vec3 offset, float spacing) {
    return pluvia_clearance(cover_floor, offset, spacing) > -1.0;
}

// Maps a height above a floor to the range of its knots, from 0 to 1. Over a top floor, knots are denser near the
// bottom.
float pluvia_knot_coordinate(float above, float headroom) {
    return headroom == PLUVIA_OPEN_SKY ? sqrt(above / PLUVIA_WALL_HEIGHT) : above / headroom;
}

#endif
