// Reading how much water has reached a surface from the cover map.
//
// Water loads obey dL/dt = exposure * rain - L / tau, which is linear, so a floor's load is its exposure times that of open
// ground, plus a remainder that decays from when its exposure last changed. Nothing is written while nothing changes, and
// the result cannot depend on the frame rate.
#ifndef PLUVIA_WET_COVER
#define PLUVIA_WET_COVER
#include "include/wet_floors.glsl"

// A wall asks the columns this many spacings in front of it, so that all four are on its own side.
const float PLUVIA_WALL_STAND_OFF = 1.45;
// Metres of headroom. An enclosed floor with less is the inside of a kerb or a ramp.
const float PLUVIA_LOWEST_ROOM = 0.5;

struct PluviaCover {
    vec4 wetness; // each load, from 0 to 1
    float exposure; // the share of drops that get here now
    float hollow; // from -1 on a crest to 1 in a pit
};

vec3 pluvia_remainders(uvec4 entry) {
    return vec3(unpackHalf2x16(entry.x), unpackHalf2x16(entry.y).x);
}

float pluvia_exposure(uvec4 entry) {
    return float(entry.y >> 16 & 255u) / 255.0;
}

// What is left of each remainder in a column that was written at `clock`.
vec3 pluvia_decay(uint clock) {
    return exp2(-pluvia_wet.drying_rates * float(pluvia_wet.clock - clock));
}

// Drops that stray under cover are the smallest, so they bring much less than their share of the water.
float pluvia_water_share(float exposure) {
    return exposure * exposure * exposure;
}

float pluvia_knot(uvec4 entry, uint knot, vec3 decay) {
    float before = float(entry.z >> (4u * knot) & 15u) / 15.0, now = float(entry.w >> knot & 1u);
    // A wall takes on water much faster than it loses it.
    return mix(now, before, now > before ? decay.x : decay.y * decay.y);
}

// The share of each load that an open surface has, by how it faces the rain and how fast it drains.
vec4 pluvia_catch(vec3 normal) {
    float up = max(normal.y, 0.0), side = length(normal.xz);
    vec4 share = vec4(up * mix(0.3, 1.0, up * up), up, 1.0, up);
    if (side > 0.05) {
        float bearing = (atan(normal.z, normal.x) / 6.28318531 + 1.0) * float(PLUVIA_BEARINGS);
        uint first = uint(bearing);
        share += side * mix(pluvia_wet.walls[first % PLUVIA_BEARINGS], pluvia_wet.walls[(first + 1u) % PLUVIA_BEARINGS], fract(bearing));
    }
    return share * smoothstep(-0.4, -0.1, normal.y);
}

vec4 pluvia_saturate(vec4 loads) {
    return loads / (1.0 + loads);
}

PluviaCover pluvia_blend(PluviaCover a, PluviaCover b, float share) {
    a.wetness = mix(a.wetness, b.wetness, share);
    a.exposure = mix(a.exposure, b.exposure, share);
    a.hollow = mix(a.hollow, b.hollow, share);
    return a;
}

PluviaCover pluvia_dry() {
    PluviaCover cover;
    cover.wetness = vec4(0.0, 0.0, 0.0, 0.0);
    cover.exposure = cover.hollow = 0.0;
    return cover;
}

void pluvia_add(inout PluviaCover sum, PluviaCover part, float weight) {
    sum.wetness += weight * part.wetness;
    sum.exposure += weight * part.exposure;
    sum.hollow += weight * part.hollow;
}

// One floor's answer for a surface that passes through its column at `height`.
PluviaCover pluvia_floor_cover(PluviaFloor storey, float height, float spacing, vec4 share) {
    PluviaCover cover;
    uvec4 entry = storey.water;
    cover.exposure = pluvia_exposure(entry);
    cover.hollow = float(entry.y >> 24) / 127.0 - 1.0;
    vec4 loads = pluvia_water_share(cover.exposure) * pluvia_wet.loads;
    // Most floors have never changed.
    if ((entry.x | entry.y << 16) != 0u) loads = max(loads + vec4(pluvia_remainders(entry) * pluvia_decay(storey.clock), 0.0), 0.0);
    float above = height - storey.height, aloft = smoothstep(0.1, 0.35, above - 0.3 * spacing);
    if (aloft > 0.0) {
        vec3 decay = pluvia_decay(storey.clock);
        float place = clamp(pluvia_knot_place(above, storey.headroom) * float(PLUVIA_KNOTS) - 0.5, 0.0, float(PLUVIA_KNOTS) - 1.001);
        float exposure = mix(pluvia_knot(entry, uint(place), decay), pluvia_knot(entry, uint(place) + 1u, decay), fract(place));
        loads = mix(loads, pluvia_water_share(exposure) * pluvia_wet.loads * vec4(1.0, 1.0, 0.0, 1.0), aloft);
        cover.exposure = mix(cover.exposure, exposure, aloft);
    }
    cover.wetness = pluvia_saturate(loads * share);
    return cover;
}

// About how many metres a point, which is measured from the column, is over a floor's plane.
float pluvia_over_plane(PluviaFloor storey, vec3 mapped) {
    return dot(pluvia_unpack_normal(storey.water.w >> 12), mapped - vec3(0.0, storey.height, 0.0));
}

// The floor that a surface is or stands on. One that faces up passes through the column at `height`, and takes the nearest
// floor that is no more than `slack` over that. A wall or a ceiling takes the first whose plane is under `mapped`, which is
// measured from the column.
PluviaFloor pluvia_storey(PluviaFloor storey, bool faces_up, vec3 mapped, float height, float slack) {
    while (storey.next != 0u) {
        float gap = storey.height - height;
        float over_plane = pluvia_over_plane(storey, mapped);
        // In a room's corners, neither a position nor a normal is to be trusted to the millimetre.
        if (pluvia_is_enclosed(storey) ? over_plane > -0.01 : !faces_up && over_plane > 0.004) break;
        if (faces_up && gap < 0.001) break;
        PluviaFloor lower = pluvia_next_floor(storey);
        if (faces_up && gap < min(slack, abs(lower.height - height))) break;
        storey = lower;
    }
    return storey;
}

// Whether a surface is under a column's last floor. If that covers others, it may be a thin roof with a room just beneath.
bool pluvia_is_beneath(PluviaFloor last, bool faces_up, vec3 mapped, float height, float slack) {
    if (faces_up || (last.water.w & PLUVIA_FLOOR_COVERS_ALL) == 0u) return last.height > height + slack;
    return pluvia_over_plane(last, mapped) <= (pluvia_is_enclosed(last) ? -0.01 : 0.004);
}

// The corner of a room can reach in between four columns that are all outside it. Returns whether the enclosed floors of
// the twelve round those all say that `mapped` is theirs, and between them know of two walls that meet.
bool pluvia_is_in_corner(PluviaWindow window, vec2 first, vec3 mapped, vec2 rise, float slack) {
    uint first_wall = PLUVIA_NO_WALL;
    bool is_claimed = false;
    for (uint i = 0u; i < 16u; i++) {
        vec2 column = first + vec2(float(i & 3u), float(i >> 2)) - 1.0, place = pluvia_column_place(window, column);
        vec3 offset = mapped - vec3(place.x, 0.0, place.y);
        float height = mapped.y - dot(rise, offset.xz);
        PluviaFloor storey = pluvia_storey(pluvia_top_floor(pluvia_column_entry(window, uvec2(column))), true, offset, height, slack);
        if (!pluvia_is_enclosed(storey) || storey.walls.x == PLUVIA_WALLED_IN || abs(storey.height - height) > slack) continue;
        if (!pluvia_is_within_walls(storey, offset - vec3(0.0, storey.height, 0.0), 1.0 / window.columns_per_metre)) return false;
        if (first_wall == PLUVIA_NO_WALL) first_wall = storey.walls.x;
        float likeness = dot(normalize(pluvia_unpack_normal(first_wall)), normalize(pluvia_unpack_normal(storey.walls.x)));
        is_claimed = is_claimed || storey.walls.y != PLUVIA_NO_WALL || (storey.walls.x != PLUVIA_NO_WALL && likeness < 0.9);
    }
    return is_claimed;
}

// Blends the four columns round a surface, but for those that a wall parts from it. Only those of the first kind that
// there is count: a room that has it within its walls; an open floor at its own level; any other enclosed floor; the rest.
// The enclosed inside of a kerb or of a building's upper part then dries no ledge beside it.
PluviaCover pluvia_window(PluviaWindow window, vec3 position, vec3 normal, vec4 share) {
    float spacing = 1.0 / window.columns_per_metre, steep = 1.0 - smoothstep(0.25, 0.5, abs(normal.y));
    vec2 at = (position.xz - window.corner - PLUVIA_COLUMN_SHIFT) * window.columns_per_metre - 0.5 + PLUVIA_WALL_STAND_OFF * steep * normal.xz;
    vec2 first = floor(at), rise = -normal.xz / max(normal.y, 0.4) * (1.0 - steep);
    bool faces_up = normal.y > 0.375;
    float slack = 0.03 + 0.35 * spacing;
    vec3 mapped = position + vec3(0.0, pluvia_wet.lift, 0.0) + (faces_up ? 0.0 : 0.008 + 0.03 * spacing) * normal;

    // All four are fetched before any is looked into, so that their latencies overlap.
    PluviaFloor tops[4];
    for (uint i = 0u; i < 4u; i++) tops[i] = pluvia_top_floor(pluvia_column_entry(window, uvec2(first) + uvec2(i & 1u, i >> 1)));
    PluviaCover sum = pluvia_dry();
    float total = 1e-20;
    bool is_enclosed = false, is_cut_off = false;
    for (uint k = 0u; k < 4u; k++) {
        vec2 column = first + vec2(float(k & 1u), float(k >> 1)), place = pluvia_column_place(window, column), nearness = 1.001 - abs(column - at);
        vec3 offset = mapped - vec3(place.x, 0.0, place.y);
        float height = mapped.y - dot(rise, offset.xz), weight = nearness.x * nearness.y;
        PluviaFloor storey = pluvia_storey(tops[k], faces_up, offset, height, slack);
        if (storey.next == 0u && pluvia_is_beneath(storey, faces_up, offset, height, slack)) continue;
        offset.y -= storey.height;
        // The wall of a top floor may be no higher than a kerb.
        bool is_over_walls = storey.headroom == PLUVIA_OPEN_SKY && (!faces_up || offset.y > 0.3);
        bool is_level_with = faces_up && abs(storey.height - height) < slack, is_sealed = pluvia_is_enclosed(storey);
        if (!is_over_walls && !pluvia_is_within_walls(storey, offset, spacing)) {
            is_cut_off = is_cut_off || (is_level_with && !is_sealed);
            weight *= is_sealed ? 1e-10 : 1e-5;
        } else if (is_sealed) {
            bool is_room = !faces_up || (is_level_with && storey.headroom > PLUVIA_LOWEST_ROOM);
            is_enclosed = is_enclosed || is_room;
            weight *= is_room ? 1e15 : 1e5;
        } else if (is_level_with) {
            weight *= 1e10;
        }
        pluvia_add(sum, pluvia_floor_cover(storey, height, spacing, share), weight);
        total += weight;
    }
    PluviaCover cover = pluvia_dry();
    if (!is_cut_off || is_enclosed || !pluvia_is_in_corner(window, first, mapped, rise, slack)) pluvia_add(cover, sum, 1.0 / total);
    return cover;
}

// What the cover map knows of a surface. Beyond the map, rain falls everywhere.
PluviaCover pluvia_mapped_cover(vec3 position, vec3 normal) {
    vec4 share = pluvia_catch(normal);
    PluviaCover cover = pluvia_dry();
    float left = 1.0;
    for (uint number = 0u; number < PLUVIA_WINDOWS && left > 0.0; number++) {
        PluviaWindow window = pluvia_wet.windows[number];
        float weight = left * pluvia_weight(window, position);
        if (weight > 0.0) pluvia_add(cover, pluvia_window(window, position, normal, share), weight);
        left -= weight;
    }
    cover.wetness += left * pluvia_saturate(pluvia_wet.loads * share);
    cover.exposure += left;
    return cover;
}

#endif
