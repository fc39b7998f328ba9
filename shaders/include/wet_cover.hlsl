// Written by `cargo shaders` from include/wet_cover.glsl.
//
// Samples the cover map, which records how much rain has reached each surface. wet_floors.hlsl describes its layout.
//
// A load is an amount of water, of which there are four: film, soak, puddles and runoff. A load L obeys dL/dt =
// exposure * rain - L / tau. That is linear, so a floor's load is its exposure times the load of open ground, plus a
// remainder that has been decaying since its exposure last changed. The map needs no writes while exposure is constant,
// and the result cannot depend on the frame rate.
#ifndef PLUVIA_WET_COVER
#define PLUVIA_WET_COVER
#include "include/prelude.hlsl"
#include "include/wet_floors.hlsl"

// A wall samples the map this many column spacings along its normal, so that all four columns are on its own side.
static const float PLUVIA_WALL_STAND_OFF = 1.45;
// Where the columns around a surface disagree, the air this many column spacings towards the eye decides.
static const float PLUVIA_SIGHT_STAND_OFF = 3.0;
// An enclosed floor with less headroom than this, in metres, is the inside of a kerb or a ramp and not a room.
static const float PLUVIA_LOWEST_ROOM = 0.5;

struct PluviaCover {
    float4 wetness; // each load, from 0 to 1
    float exposure; // the fraction of the rain that reaches this point now
    float hollow; // from -1 on a crest to 1 in a pit
    float outdoors; // 1 on a floor that running water could reach, and 0 in a room or on a moving object
    float snow; // in millimetres of water, with no drifts or tracks
    float plaster; // the part of that which the wind has driven onto it
};

float3 pluvia_remainders(uint4 entry) {
    return float3(pluvia_unpack_halves(entry.x), pluvia_unpack_halves(entry.y).x);
}

float pluvia_exposure(uint4 entry) {
    return float(entry.y >> 16 & 255u) / 255.0;
}

// The factor by which each remainder has decayed, in a column that was written at `clock`.
float3 pluvia_decay(uint clock) {
    return exp2(-pluvia_wet.drying_rates * float(pluvia_wet.clock - clock));
}

// The fraction of open ground's water that a floor gets. The drops that blow in under cover are the smallest, so this
// is much less than the fraction of drops.
float pluvia_water_share(float exposure) {
    return exposure * exposure * exposure;
}

// The fraction of open ground's snow that falls on a floor. Flakes eddy down into the lee of anything, so a floor under
// the open sky has it all. Under cover it has at most half.
float pluvia_snow_share(PluviaFloor cover_floor) {
    float reached = smoothstep(0.0, 0.6, pluvia_exposure(cover_floor.water));
    if ((cover_floor.water.w & PLUVIA_FLOOR_STAYS_DRY) != 0u) return 0.0;
    return cover_floor.headroom == PLUVIA_OPEN_SKY ? 1.0 : 0.5 * reached * reached;
}

// The fraction of the snow that falls on a surface which stays there: all up to a slope of 30 degrees, and none from 60,
// as EN 1991-1-3 has it for roofs.
float pluvia_snow_kept(float3 normal) {
    return clamp(2.0 - acos(clamp(normal.y, 0.0, 1.0)) / 0.5235988, 0.0, 1.0);
}

// The snow that the wind has driven onto an unsheltered surface, in millimetres of water.
float pluvia_plaster(float3 normal) {
    float side = length(normal.xz), bearing = (atan2(normal.z, normal.x + 1e-9) / 6.28318531 + 1.0) * float(PLUVIA_BEARINGS);
    uint first = uint(bearing) % PLUVIA_BEARINGS, second = (first + 1u) % PLUVIA_BEARINGS;
    return side * side * smoothstep(-0.4, -0.1, normal.y) * lerp(pluvia_wet.plaster[first / 4u][first % 4u], pluvia_wet.plaster[second / 4u][second % 4u], frac(bearing));
}

// A knot's exposure, fading from its former value to its current one.
float pluvia_knot_exposure(uint4 entry, uint knot, float3 decay) {
    float before = float(entry.z >> (4u * knot) & 15u) / 15.0, now = float(entry.w >> knot & 1u);
    // A wall wets much faster than it dries.
    return lerp(now, before, now > before ? decay.x : decay.y * decay.y);
}

// Scales each load for an unsheltered surface, by how directly it faces the rain and how fast it drains.
float4 pluvia_catch_factors(float3 normal) {
    float up = max(normal.y, 0.0), side = length(normal.xz);
    float4 share = float4(up * lerp(0.3, 1.0, up * up), up, 1.0, up);
    if (side > 0.05) {
        float bearing = (atan2(normal.z, normal.x) / 6.28318531 + 1.0) * float(PLUVIA_BEARINGS);
        uint first = uint(bearing);
        share += side * lerp(pluvia_wet.walls[first % PLUVIA_BEARINGS], pluvia_wet.walls[(first + 1u) % PLUVIA_BEARINGS], frac(bearing));
    }
    return share * smoothstep(-0.4, -0.1, normal.y);
}

float4 pluvia_saturate(float4 loads) {
    return loads / (1.0 + loads);
}

PluviaCover pluvia_blend(PluviaCover a, PluviaCover b, float share) {
    a.wetness = lerp(a.wetness, b.wetness, share);
    a.exposure = lerp(a.exposure, b.exposure, share);
    a.hollow = lerp(a.hollow, b.hollow, share);
    a.outdoors = lerp(a.outdoors, b.outdoors, share);
    a.snow = lerp(a.snow, b.snow, share);
    a.plaster = lerp(a.plaster, b.plaster, share);
    return a;
}

PluviaCover pluvia_dry() {
    PluviaCover cover;
    cover.wetness = float4(0.0, 0.0, 0.0, 0.0);
    cover.exposure = cover.hollow = cover.outdoors = cover.snow = cover.plaster = 0.0;
    return cover;
}

void pluvia_add(inout PluviaCover sum, PluviaCover part, float weight) {
    sum.wetness += weight * part.wetness;
    sum.exposure += weight * part.exposure;
    sum.hollow += weight * part.hollow;
    sum.outdoors += weight * part.outdoors;
    sum.snow += weight * part.snow;
}

// The cover that one floor gives for a surface that crosses its column at `height`. Well above the floor, the knots
// decide. Its `snow` is still a share of open ground's.
PluviaCover pluvia_floor_cover(PluviaFloor cover_floor, float height, float spacing, float4 share, float4 open_loads) {
    PluviaCover cover;
    uint4 entry = cover_floor.water;
    cover.exposure = pluvia_exposure(entry);
    cover.hollow = float(entry.y >> 24) / 127.0 - 1.0;
    cover.outdoors = (entry.w & (PLUVIA_FLOOR_ENCLOSED | PLUVIA_FLOOR_STAYS_DRY | PLUVIA_FLOOR_MOVES)) == 0u ? 1.0 : 0.0;
    cover.snow = pluvia_snow_share(cover_floor);
    cover.plaster = 0.0;
    float4 loads = pluvia_water_share(cover.exposure) * open_loads;
    // Most floors have never changed their exposure, and so have no remainders.
    if ((entry.x | entry.y << 16) != 0u) loads = max(loads + float4(pluvia_remainders(entry) * pluvia_decay(cover_floor.clock), 0.0), 0.0);
    float above = height - cover_floor.height, wall_weight = smoothstep(0.1, 0.35, above - 0.3 * spacing);
    if (wall_weight > 0.0) {
        float3 decay = pluvia_decay(cover_floor.clock);
        float place = clamp(pluvia_knot_coordinate(above, cover_floor.headroom) * float(PLUVIA_WALL_SAMPLES) - 0.5, 0.0, float(PLUVIA_WALL_SAMPLES) - 1.001);
        float exposure = lerp(pluvia_knot_exposure(entry, uint(place), decay), pluvia_knot_exposure(entry, uint(place) + 1u, decay), frac(place));
        loads = lerp(loads, pluvia_water_share(exposure) * open_loads * float4(1.0, 1.0, 0.0, 1.0), wall_weight);
        cover.exposure = lerp(cover.exposure, exposure, wall_weight);
        cover.snow = lerp(cover.snow, exposure, wall_weight);
    }
    cover.wetness = pluvia_saturate(loads * share);
    return cover;
}

// The approximate height of a point above a floor's plane. The x and z of `mapped` are relative to the column.
float pluvia_over_plane(PluviaFloor cover_floor, float3 mapped) {
    return dot(pluvia_unpack_normal(cover_floor.water.w >> 12), mapped - float3(0.0, cover_floor.height, 0.0));
}

// Descends a column to the floor that a surface belongs to or stands on. An upward-facing surface crosses the column at
// `height`, and takes the nearest floor that is at most `tolerance` above that. A wall or a ceiling takes the first
// floor whose plane is below `mapped`, whose x and z are relative to the column.
PluviaFloor pluvia_find_floor(PluviaFloor cover_floor, bool faces_up, float3 mapped, float height, float tolerance) {
    while (cover_floor.next != 0u) {
        float gap = cover_floor.height - height;
        float over_plane = pluvia_over_plane(cover_floor, mapped);
        // In a room's corners, neither positions nor normals are accurate to the millimetre.
        if (pluvia_is_enclosed(cover_floor) ? over_plane > -0.01 : !faces_up && over_plane > 0.004) break;
        if (faces_up && gap < 0.001) break;
        PluviaFloor lower = pluvia_next_floor(cover_floor);
        if (faces_up && gap < min(tolerance, abs(lower.height - height))) break;
        cover_floor = lower;
    }
    return cover_floor;
}

// Whether a surface is below a column's last floor. If the floors under that one were pruned, it may be a thin roof
// with a room just beneath, so the test is tighter.
bool pluvia_is_beneath(PluviaFloor last, bool faces_up, float3 mapped, float height, float tolerance) {
    if (faces_up || (last.water.w & PLUVIA_FLOOR_COVERS_ALL) == 0u) return last.height > height + tolerance;
    return pluvia_over_plane(last, mapped) <= (pluvia_is_enclosed(last) ? -0.01 : 0.004);
}

// Whether `mapped` is in the corner of a room that reaches in between four columns which are all outside it. That is so
// if the point is within the walls of every enclosed floor at its level in the twelve surrounding columns, and those
// floors record two walls that meet.
bool pluvia_is_in_corner(PluviaWindow window, float2 first, float3 mapped, float2 rise, float tolerance) {
    uint first_wall = PLUVIA_NO_WALL;
    bool is_claimed = false;
    for (uint i = 0u; i < 16u; i++) {
        float2 column = first + float2(float(i & 3u), float(i >> 2)) - 1.0, place = pluvia_column_position(window, column);
        float3 offset = mapped - float3(place.x, 0.0, place.y);
        float height = mapped.y - dot(rise, offset.xz);
        PluviaFloor cover_floor = pluvia_find_floor(pluvia_top_floor(pluvia_column_entry(window, ((uint2)(column)))), true, offset, height, tolerance);
        if (!pluvia_is_enclosed(cover_floor) || cover_floor.walls.x == PLUVIA_WALLED_IN || abs(cover_floor.height - height) > tolerance) continue;
        if (!pluvia_is_within_walls(cover_floor, offset - float3(0.0, cover_floor.height, 0.0), 1.0 / window.columns_per_metre)) return false;
        if (first_wall == PLUVIA_NO_WALL) first_wall = cover_floor.walls.x;
        float likeness = dot(normalize(pluvia_unpack_normal(first_wall)), normalize(pluvia_unpack_normal(cover_floor.walls.x)));
        is_claimed = is_claimed || cover_floor.walls.y != PLUVIA_NO_WALL || (cover_floor.walls.x != PLUVIA_NO_WALL && likeness < 0.9);
    }
    return is_claimed;
}

// Whether a point in the air is in a room, by the weighted vote of the four columns around it. A column that is
// inside furniture or behind a wall abstains.
bool pluvia_is_in_room(PluviaWindow window, float3 air) {
    float2 at = pluvia_column_at(window, air);
    float vote = 0.0;
    for (uint i = 0u; i < 4u; i++) {
        float2 column = clamp(floor(at) + float2(float(i & 1u), float(i >> 1)), 0.0, float(window.side) - 1.0);
        float2 place = pluvia_column_position(window, column), nearness = max(1.0 - abs(column - at), 0.0);
        PluviaFloor under = pluvia_floor_under(pluvia_column_entry(window, ((uint2)(column))), air.y);
        float3 offset = air - float3(place.x, under.height, place.y);
        bool is_room = pluvia_is_enclosed(under) && under.headroom > PLUVIA_LOWEST_ROOM && pluvia_is_within_walls(under, offset, 1.0 / window.columns_per_metre);
        if (offset.y < 0.0 ? (under.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0u : is_room) vote += nearness.x * nearness.y;
        else if (!pluvia_is_enclosed(under)) vote -= nearness.x * nearness.y;
    }
    return vote > 0.0;
}

#ifdef PLUVIA_WET_EYE
// A point that looks at a surface from its own side: the eye, or for the far side of glass the eye's mirror image.
float3 pluvia_eye_before(float3 position, float3 normal) {
    return PLUVIA_WET_EYE - 2.0 * normal * min(dot(PLUVIA_WET_EYE - position, normal), 0.0);
}
#endif

bool pluvia_is_under_cover(PluviaWindow window, float3 position) {
    float2 column = clamp(pluvia_column_at(window, position) + 0.5, 0.0, float(window.side) - 1.0);
    return pluvia_top_floor(pluvia_column_entry(window, ((uint2)(column)))).height > position.y + pluvia_wet.lift;
}

// Interpolates the four columns around a surface, skipping any that a wall separates from it. The weights rank the
// floors, so that only the best class present counts: a room whose walls contain the surface; then an open floor at the
// surface's level; then any other enclosed floor; then the rest. This stops the enclosed inside of a kerb, or of a
// building's upper part, from drying a ledge beside it.
PluviaCover pluvia_window_cover(PluviaWindow window, float3 position, float3 normal, float4 share, float4 open_loads) {
    float spacing = 1.0 / window.columns_per_metre, steep = 1.0 - smoothstep(0.25, 0.5, abs(normal.y));
    float2 at = pluvia_column_at(window, position) + PLUVIA_WALL_STAND_OFF * steep * normal.xz;
    float2 first = floor(at), rise = -normal.xz / max(normal.y, 0.4) * (1.0 - steep);
    bool faces_up = normal.y > 0.375;
    float tolerance = 0.03 + 0.35 * spacing;
    float3 mapped = position + float3(0.0, pluvia_wet.lift, 0.0) + (faces_up ? 0.0 : 0.008 + 0.03 * spacing) * normal;

    PluviaCover sum = pluvia_dry();
    float total = 1e-20;
    bool is_enclosed = false, is_cut_off = false, is_covered = false, is_on_open_floor = false;
    for (uint k = 0u; k < 4u; k++) {
        float2 column = first + float2(float(k & 1u), float(k >> 1)), place = pluvia_column_position(window, column), nearness = 1.001 - abs(column - at);
        float3 offset = mapped - float3(place.x, 0.0, place.y);
        float height = mapped.y - dot(rise, offset.xz), weight = nearness.x * nearness.y;
        PluviaFloor top = pluvia_top_floor(pluvia_column_entry(window, ((uint2)(column))));
        is_covered = is_covered || top.height > mapped.y;
        PluviaFloor cover_floor = pluvia_find_floor(top, faces_up, offset, height, tolerance);
        if (cover_floor.next == 0u && pluvia_is_beneath(cover_floor, faces_up, offset, height, tolerance)) continue;
        offset.y -= cover_floor.height;
        // A wall recorded by a top floor may be only as high as a kerb, so it is ignored higher up.
        bool is_over_walls = cover_floor.headroom == PLUVIA_OPEN_SKY && (!faces_up || offset.y > 0.3);
        bool is_level_with = faces_up && abs(cover_floor.height - height) < tolerance, is_sealed = pluvia_is_enclosed(cover_floor);
        is_covered = is_covered || is_sealed;
        float clearance = is_over_walls ? 1e9 : pluvia_clearance(cover_floor, offset, spacing);
        if (clearance <= -1.0) {
            is_cut_off = is_cut_off || (is_level_with && !is_sealed);
            weight *= is_sealed ? 1e-10 : 1e-5;
        } else if (is_sealed) {
            bool is_room = !faces_up || (is_level_with && cover_floor.headroom > PLUVIA_LOWEST_ROOM);
            is_enclosed = is_enclosed || is_room;
            weight *= is_room ? 1e15 : 1e5;
        } else if (is_level_with) {
            // A floor of another slope is another surface, such as a leaning wall, that happens to cross at this level.
            is_on_open_floor = is_on_open_floor || (clearance > 1.0 && dot(normalize(pluvia_unpack_normal(cover_floor.water.w >> 12)), normal) > 0.9);
            weight *= 1e10;
        }
        pluvia_add(sum, pluvia_floor_cover(cover_floor, height, spacing, share, open_loads), weight);
        total += weight;
    }
    PluviaCover cover = pluvia_dry();
#ifdef PLUVIA_WET_EYE
    // No column vouches for a surface in a crevice of a room, but the air that it is seen through is on its own side.
    // That test is spared only for a wall whose columns are all in the open, and whose viewer is too.
    if (!is_enclosed && !is_on_open_floor && (is_covered || faces_up || pluvia_is_under_cover(window, PLUVIA_WET_EYE))) {
        float3 to_eye = pluvia_eye_before(position, normal) - position;
        if (pluvia_is_in_room(window, mapped + spacing * normal + min(PLUVIA_SIGHT_STAND_OFF * spacing / length(to_eye), 1.0) * to_eye)) return cover;
    }
#endif
    if (!is_cut_off || is_enclosed || !pluvia_is_in_corner(window, first, mapped, rise, tolerance)) pluvia_add(cover, sum, 1.0 / total);
    return cover;
}

// The wetness of a surface from the cover map alone, blending its windows from the finest. Beyond them, rain falls
// everywhere.
PluviaCover pluvia_mapped_cover(float3 position, float3 normal) {
    float4 share = pluvia_catch_factors(normal), open_loads = pluvia_open_loads(position);
    PluviaCover cover = pluvia_dry();
    float left = 1.0;
    for (uint number = 0u; number < PLUVIA_WINDOWS && left > 0.0; number++) {
        PluviaWindow window = pluvia_wet.windows[number];
        float weight = left * pluvia_window_weight(window, position);
        if (weight > 0.0) pluvia_add(cover, pluvia_window_cover(window, position, normal, share, open_loads), weight);
        left -= weight;
    }
    left *= pluvia_wet.unmapped_exposure;
    cover.wetness += left * pluvia_saturate(open_loads * share);
    cover.exposure += left;
    cover.snow += left;
    if (pluvia_wet.is_wintry == 0u) {
        cover.snow = 0.0;
    } else {
        float open_snow = pluvia_open_snow(position).x;
        cover.plaster = cover.exposure * min(pluvia_plaster(normal), open_snow);
        cover.snow = cover.snow * open_snow * pluvia_snow_kept(normal) + cover.plaster;
    }
    return cover;
}

#endif
