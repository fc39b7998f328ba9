// Reading how much water has reached a surface, from the cover map and from the bodies that carry their own.
//
// A column of the map has up to three floors. Water loads obey dL/dt = exposure * rain - L / tau, which is linear, so a
// floor's load is its exposure times that of open ground, plus a remainder that decays from when its exposure last
// changed. Nothing is written while nothing changes, and the result cannot depend on the frame rate.
#ifndef PLUVIA_WET_COVER
#define PLUVIA_WET_COVER
#include "include/wet_inputs.glsl"

// The height of a floor that is not there. No point is above it.
const float PLUVIA_NO_FLOOR = 1e30;
// The knots of the top floor reach this many metres up.
const float PLUVIA_WALL_HEIGHT = 16.0;
// Flags of a floor.
const uint PLUVIA_FLOOR_LEVEL = 256, PLUVIA_FLOOR_STAYS_DRY = 512;
// Columns stand a little off centre, so that walls on round coordinates do not pass through them.
const vec2 PLUVIA_COLUMN_SHIFT = vec2(0.0023, 0.0037);

struct PluviaCover {
    vec4 wetness; // each load, from 0 to 1
    float exposure; // the share of drops that get here now
    float hollow; // from -1 on a crest to 1 in a pit
};

// A floor is stored as: the remainders of its film and soak; that of its puddles, its exposure and its hollow; four bits
// for each knot's former exposure; and a bit for each knot that is exposed, below the flags.
vec3 pluvia_remainders(uvec4 entry) {
    return vec3(unpackHalf2x16(entry.x), unpackHalf2x16(entry.y).x);
}

float pluvia_exposure(uvec4 entry) {
    return float(entry.y >> 16 & 255u) / 255.0;
}

// What is left of each remainder in a column.
vec3 pluvia_decay(uvec4 heights) {
    return exp2(-pluvia_wet.drying_rates * float(pluvia_wet.clock - heights.w));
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

// From 0 at a floor to 1 at its last knot's end. `headroom` is negative under the open sky.
float pluvia_knot_place(float above, float headroom) {
    return headroom < 0.0 ? sqrt(above / PLUVIA_WALL_HEIGHT) : above / headroom;
}

uint pluvia_column_entry(PluviaWindow window, uvec2 column) {
    uvec2 shifted = column + window.wrap, stored = min(shifted, shifted - window.side);
    uvec2 tile = stored / PLUVIA_TILE, within = stored % PLUVIA_TILE;
    return window.first + (tile.y * (window.side / PLUVIA_TILE) + tile.x) * PLUVIA_TILE_ENTRIES + within.y * PLUVIA_TILE + within.x;
}

uint pluvia_floor_entry(uint column_entry, uint storey) {
    return column_entry + (storey + 1u) * PLUVIA_TILE * PLUVIA_TILE;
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

// The floor that a surface at `limit` stands on.
uint pluvia_storey(uvec4 column, float limit) {
    vec3 floors = uintBitsToFloat(column.xyz);
    return floors.x <= limit ? 0u : floors.y <= limit ? 1u : 2u;
}

// One column's answer for a surface that passes through it at `height`, or up to `slack` below the floor in `entry`.
PluviaCover pluvia_column(uvec4 column, uvec4 entry, float height, float slack, float spacing, vec4 share) {
    PluviaCover cover;
    vec3 floors = uintBitsToFloat(column.xyz);
    uint storey = pluvia_storey(column, height + slack);
    vec2 room = storey == 0u ? vec2(floors.x, -PLUVIA_NO_FLOOR) : storey == 1u ? floors.yx : floors.zy;
    cover.exposure = pluvia_exposure(entry);
    cover.hollow = float(entry.y >> 24) / 127.0 - 1.0;
    vec4 loads = pluvia_water_share(cover.exposure) * pluvia_wet.loads;
    // Most floors have never changed.
    if ((entry.x | entry.y << 16) != 0u) loads = max(loads + vec4(pluvia_remainders(entry) * pluvia_decay(column), 0.0), 0.0);
    float above = height - room.x, aloft = smoothstep(0.1, 0.35, above - 0.3 * spacing);
    if (aloft > 0.0) {
        vec3 decay = pluvia_decay(column);
        float place = clamp(pluvia_knot_place(above, room.y - room.x) * float(PLUVIA_KNOTS) - 0.5, 0.0, float(PLUVIA_KNOTS) - 1.001);
        float exposure = mix(pluvia_knot(entry, uint(place), decay), pluvia_knot(entry, uint(place) + 1u, decay), fract(place));
        loads = mix(loads, pluvia_water_share(exposure) * pluvia_wet.loads * vec4(1.0, 1.0, 0.0, 1.0), aloft);
        cover.exposure = mix(cover.exposure, exposure, aloft);
    }
    cover.wetness = pluvia_saturate(loads * share);
    if (room.x > height + slack) cover.exposure = -1.0;
    return cover;
}

PluviaCover pluvia_window(PluviaWindow window, vec3 position, vec3 normal, vec4 share) {
    // A wall is in no column, so it asks those in front of it. A slope asks where it passes through them.
    float spacing = 1.0 / window.columns_per_metre, steep = 1.0 - smoothstep(0.25, 0.5, abs(normal.y));
    vec2 at = (position.xz - window.corner) * window.columns_per_metre - 0.5 + 1.2 * steep * normal.xz;
    vec2 rise = -normal.xz / max(normal.y, 0.4) * spacing * (1.0 - steep), within = fract(at);
    float slack = mix(0.03 + 0.35 * spacing, 0.02, steep), total = 1e-4;
    PluviaCover sum;
    sum.wetness = vec4(0.0, 0.0, 0.0, 0.0);
    sum.exposure = sum.hollow = 0.0;
    // All four columns are fetched before any is looked into, so that their latencies overlap.
    uint places[4];
    float heights[4];
    uvec4 columns[4], entries[4];
    for (uint i = 0u; i < 4u; i++) {
        uvec2 corner = uvec2(i & 1u, i >> 1);
        places[i] = pluvia_column_entry(window, uvec2(at) + corner);
        heights[i] = position.y + pluvia_wet.lift + dot(rise, vec2(corner) - within);
        columns[i] = pluvia_state[places[i]];
    }
    for (uint j = 0u; j < 4u; j++) entries[j] = pluvia_state[pluvia_floor_entry(places[j], pluvia_storey(columns[j], heights[j] + slack))];
    for (uint k = 0u; k < 4u; k++) {
        vec2 offset = vec2(float(k & 1u), float(k >> 1)) - within;
        PluviaCover cover = pluvia_column(columns[k], entries[k], heights[k], slack, spacing, share);
        float weight = cover.exposure < 0.0 ? 0.0 : (1.0 - abs(offset.x)) * (1.0 - abs(offset.y));
        sum.wetness += weight * cover.wetness;
        sum.exposure += weight * cover.exposure;
        sum.hollow += weight * cover.hollow;
        total += weight;
    }
    sum.wetness /= total;
    sum.exposure /= total;
    sum.hollow /= total;
    return sum;
}

float pluvia_weight(PluviaWindow window, vec3 position) {
    vec2 away = abs(position.xz - window.centre.xz);
    return clamp((window.reach - max(away.x, away.y)) / window.fade, 0.0, 1.0);
}

// What the cover map knows of a surface. Beyond the map, rain falls everywhere.
PluviaCover pluvia_mapped_cover(vec3 position, vec3 normal) {
    vec4 share = pluvia_catch(normal);
    PluviaCover cover;
    cover.wetness = pluvia_saturate(pluvia_wet.loads * share);
    cover.exposure = 1.0;
    cover.hollow = 0.0;
    vec2 weights = vec2(pluvia_weight(pluvia_wet.windows[0], position), pluvia_weight(pluvia_wet.windows[1], position));
    for (int number = weights.x < 1.0 ? 1 : 0; number >= 0; number--) {
        float weight = number == 0 ? weights.x : weights.y;
        PluviaWindow window = pluvia_wet.windows[0];
        if (number == 1) window = pluvia_wet.windows[1];
        if (weight > 0.0) cover = pluvia_blend(cover, pluvia_window(window, position, normal, share), weight);
    }
    return cover;
}

uint pluvia_body_entry(uint body, uint face, uvec2 texel) {
    return PLUVIA_RING_CELLS * PLUVIA_RING_CELLS + body * PLUVIA_BODY_ENTRIES + (face * PLUVIA_BODY_SIDE + texel.y) * PLUVIA_BODY_SIDE + texel.x;
}

// Each face of a body's box sees the body's outside, as a depth, the loads of film and soak, and an exposure. A surface
// that lies at the depth seen from the face that it looks at belongs to the body.
PluviaCover pluvia_carried_cover(PluviaCover cover, uint body, vec3 position, vec3 normal) {
    vec4 x = pluvia_wet.bodies[body].box_from_scene[0], y = pluvia_wet.bodies[body].box_from_scene[1], z = pluvia_wet.bodies[body].box_from_scene[2];
    vec3 inside = vec3(dot(x.xyz, position) + x.w, dot(y.xyz, position) + y.w, dot(z.xyz, position) + z.w), out_by = abs(inside - 0.5);
    if (max(out_by.x, max(out_by.y, out_by.z)) > 0.5) return cover;
    vec3 scales = vec3(length(x.xyz), length(y.xyz), length(z.xyz));
    vec3 facing = vec3(dot(x.xyz, normal), dot(y.xyz, normal), dot(z.xyz, normal)) / scales, lean = abs(facing);
    uint axis = lean.x > max(lean.y, lean.z) ? 0u : lean.y > lean.z ? 1u : 2u;
    inside = axis == 0u ? inside : axis == 1u ? inside.yzx : inside.zxy;
    facing = axis == 0u ? facing * scales.x / scales : axis == 1u ? (facing * scales.y / scales).yzx : (facing * scales.z / scales).zxy;
    float slack = 0.06 + 0.02 * (axis == 0u ? scales.x : axis == 1u ? scales.y : scales.z), side = float(PLUVIA_BODY_SIDE), total = 0.0;
    vec2 at = inside.yz * side - 0.5, first = clamp(floor(at), 0.0, side - 2.0), within = clamp(at - first, 0.02, 0.98);
    vec3 sum = vec3(0.0, 0.0, 0.0);
    for (uint i = 0u; i < 4u; i++) {
        vec2 corner = vec2(float(i & 1u), float(i >> 1)), nearness = 1.0 - abs(corner - within);
        vec4 seen = uintBitsToFloat(pluvia_state[pluvia_body_entry(body, 2u * axis + (facing.x > 0.0 ? 1u : 0u), uvec2(first + corner))]);
        float depth = inside.x - dot(facing.yz, first + corner - at) / (side * facing.x);
        float weight = abs(seen.x - depth) < slack ? nearness.x * nearness.y : 0.0;
        sum += weight * vec3(pluvia_saturate(seen.yzyz).xy, seen.w);
        total += weight;
    }
    if (total == 0.0) return cover;
    PluviaCover carried;
    carried.wetness = vec4(sum.xy / total, 0.0, cover.wetness.w);
    carried.exposure = sum.z / total;
    carried.hollow = -1.0;
    return pluvia_blend(cover, carried, min(20.0 * total, 1.0));
}

// How wet the surface at `position` is. `normal` is that of its geometry.
PluviaCover pluvia_cover(vec3 position, vec3 normal) {
    PluviaCover cover = pluvia_mapped_cover(position, normal);
    if (pluvia_wet.body_count == 0u) return cover;
    vec2 share = (position.xz - pluvia_wet.windows[0].corner) * pluvia_wet.windows[0].columns_per_metre / float(pluvia_wet.windows[0].side);
    uvec2 cell = uvec2(clamp(share, 0.0, 0.999) * float(PLUVIA_BODY_CELLS));
    uint index = cell.y * PLUVIA_BODY_CELLS + cell.x;
    for (uint bodies = pluvia_wet.body_cells[index / 4u][index % 4u]; bodies != 0u; bodies &= bodies - 1u) {
        cover = pluvia_carried_cover(cover, uint(findLSB(bodies)), position, normal);
    }
    return cover;
}

#endif
