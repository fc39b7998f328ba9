// Written by `cargo shaders` from include/wet_bodies.glsl.
//
// The wetness of moving objects, which the cover map follows too slowly. A body is a moving source that stores the
// wetness of its own outer surfaces. Everything inside a hull (see hulls.hlsl) is dry.
#ifndef PLUVIA_WET_BODIES
#define PLUVIA_WET_BODIES
#include "include/prelude.hlsl"
#include "include/hulls.hlsl"
#include "include/wet_cover.hlsl"

// A surface is tested at a point this many texels along its normal. For an outer surface, that point is clear of every
// row that the surface touches.
static const float PLUVIA_HULL_STAND_OFF = 1.8;
// A roof falls by at most this many texels over that distance: x with a room under it, and y with less.
static const float2 PLUVIA_ROOF_STEP = float2(3.0, 0.5);
// A point may be this many metres outside a hull and still count as inside.
static const float PLUVIA_HULL_MARGIN = 0.01;

uint pluvia_body_entry(uint body, uint face, uint2 texel) {
    return PLUVIA_RING_CELLS * PLUVIA_RING_CELLS + body * PLUVIA_BODY_ENTRIES + (face * PLUVIA_BODY_SIDE + texel.y) * PLUVIA_BODY_SIDE + texel.x;
}

// A body's texel holds its snow in millimetres of water and its exposure in one number: one more than the snow if it is
// exposed, and otherwise minus the snow.
float pluvia_body_snow(float packed) {
    return packed > 0.5 ? packed - 1.0 : -packed;
}

// Samples the map on the face of a body's box that a surface turns to along `axis`. Returns the weighted sums of film,
// soak and exposure, and the total weight; and that of the snow in `snow`. `inside` is the surface's place in the box,
// from 0 to 1. The depths may differ by `slack` times the surface's rise over a texel, since a steep surface that curves is
// extrapolated badly.
float4 pluvia_body_face(uint body, uint axis, float3 inside, float3 facing, float3 scales, float slack, out float snow) {
    snow = 0.0;
    inside = axis == 0u ? inside : axis == 1u ? inside.yzx : inside.zxy;
    facing = axis == 0u ? facing * scales.x / scales : axis == 1u ? (facing * scales.y / scales).yzx : (facing * scales.z / scales).zxy;
    float tolerance = 0.06 + 0.02 * (axis == 0u ? scales.x : axis == 1u ? scales.y : scales.z), side = float(PLUVIA_BODY_SIDE), total = 0.0;
    tolerance += slack * length(facing.yz) / (side * abs(facing.x));
    float2 at = inside.yz * side - 0.5, first = clamp(floor(at), 0.0, side - 2.0), within = clamp(at - first, 0.02, 0.98);
    float3 sum = float3(0.0, 0.0, 0.0);
    for (uint i = 0u; i < 4u; i++) {
        float2 corner = float2(float(i & 1u), float(i >> 1)), nearness = 1.0 - abs(corner - within);
        float4 seen = asfloat(pluvia_state[pluvia_body_entry(body, 2u * axis + (facing.x > 0.0 ? 1u : 0u), ((uint2)(first + corner)))]);
        float depth = inside.x - dot(facing.yz, first + corner - at) / (side * facing.x);
        float weight = abs(seen.x - depth) < tolerance ? nearness.x * nearness.y : 0.0;
        sum += weight * float3(pluvia_saturate(seen.yzyz).xy, step(0.5, seen.w));
        snow += weight * pluvia_body_snow(seen.w);
        total += weight;
    }
    return float4(sum, total);
}

// Blends a body's own wetness into `cover`. Each face of the body's bounding box holds an orthographic map of its
// outside: depth, film load, soak load, and exposure with snow. A surface belongs to the body if its depth matches the map that
// its normal faces. One that leans back takes the top map if that is wetter, since the side maps cannot see into an
// open boat.
PluviaCover pluvia_body_cover(PluviaCover cover, uint body, float3 position, float3 normal) {
    float4 x = pluvia_wet.bodies[body].box_from_scene[0], y = pluvia_wet.bodies[body].box_from_scene[1], z = pluvia_wet.bodies[body].box_from_scene[2];
    float3 inside = float3(dot(x.xyz, position) + x.w, dot(y.xyz, position) + y.w, dot(z.xyz, position) + z.w), out_by = abs(inside - 0.5);
    if (max(out_by.x, max(out_by.y, out_by.z)) > 0.5) return cover;
    float3 scales = float3(length(x.xyz), length(y.xyz), length(z.xyz));
    float3 facing = float3(dot(x.xyz, normal), dot(y.xyz, normal), dot(z.xyz, normal)) / scales;
    uint axis = pluvia_upright_axis(facing), upright = pluvia_upright_axis(float3(x.y, y.y, z.y) / scales);
    float snow, top_snow;
    float4 sum = pluvia_body_face(body, axis, inside, facing, scales, 0.0, snow);
    if (axis != upright && normal.y > 0.1) {
        float4 top = pluvia_body_face(body, upright, inside, facing, scales, 0.5, top_snow);
        if (top.w > 0.0 && top.y * sum.w >= sum.y * top.w) {
            sum = top;
            snow = top_snow;
        }
    }
    float total = sum.w;
    if (total == 0.0) return cover;
    PluviaCover carried;
    carried.wetness = float4(sum.xy / total, 0.0, cover.wetness.w);
    carried.exposure = sum.z / total;
    carried.hollow = -1.0;
    carried.outdoors = carried.plaster = 0.0;
    carried.snow = snow / total;
    return pluvia_blend(cover, carried, min(20.0 * total, 1.0));
}

// Metres from a point in a hull to the first and to the last surface of its row along `axis`. Negative outside the
// span.
float2 pluvia_hull_distances(uint4 size, float3 scales, uint axis, float3 at) {
    uint texel = pluvia_hull_texel(size, axis, at);
    float2 span = pluvia_hull_span(pluvia_state[pluvia_wet.hulls + size.w + texel / 2u][texel % 2u * 2u], pluvia_component(((float3)(size.xyz)), axis));
    float depth = pluvia_component(at, axis);
    return float2(depth - span.x, span.y - depth) / pluvia_component(scales, axis);
}

// How many metres inside a hull the point `air`, just in front of the surface at `at`, lies: vertically in x, and along
// the two horizontal axes in y and z. The hull's bottom is measured from the surface itself.
float3 pluvia_hull_depths(uint4 size, float3 scales, float3 upward, float3 at, float3 air) {
    uint upright = pluvia_upright_axis(upward);
    float2 under = pluvia_hull_distances(size, scales, upright, at), over = pluvia_hull_distances(size, scales, upright, air);
    float2 one_way = pluvia_hull_distances(size, scales, (upright + 1u) % 3u, air), other_way = pluvia_hull_distances(size, scales, (upright + 2u) % 3u, air);
    return float3(pluvia_component(upward, upright) > 0.0 ? min(under.x, over.y) : min(under.y, over.x), min(one_way.x, one_way.y), min(other_way.x, other_way.y));
}

// Whether a surface is inside one hull. A cabin may be open at its sides or its ends, so one horizontal axis is enough.
// A wall with little room in front, as under a sloping roof, is tested again at a point just clear of it, which must be
// enclosed along all three axes.
bool pluvia_is_in_hull(uint hull, float3 position, float3 normal) {
    float4 x = asfloat(pluvia_state[hull]), y = asfloat(pluvia_state[hull + 1u]), z = asfloat(pluvia_state[hull + 2u]);
    uint4 size = pluvia_state[hull + 3u];
    float3 at = float3(dot(x.xyz, position) + x.w, dot(y.xyz, position) + y.w, dot(z.xyz, position) + z.w);
    float3 inset = min(at, ((float3)(size.xyz)) - at), scales = asfloat(pluvia_state[hull + 4u]).xyz;
    if (size.w == 0u || min(inset.x, min(inset.y, inset.z)) < 0.0) return false;
    float3 upward = float3(x.y, y.y, z.y) / scales, facing = float3(dot(x.xyz, normal), dot(y.xyz, normal), dot(z.xyz, normal)) / scales, lean = abs(facing);
    // A row's span includes all of a slanted surface that crosses it, so a slanted surface needs a larger offset.
    float slant = lean.x + lean.y + lean.z - max(lean.x, max(lean.y, lean.z));
    // A normal that is found from depth can point into the wall of a crevice, but there is always air towards the eye.
#ifdef PLUVIA_WET_EYE
    float3 to_eye = normalize(pluvia_eye_before(position, normal) - position);
    const uint stride = 1u;
#else
    float3 to_eye = float3(0.0, 0.0, 0.0);
    const uint stride = 2u;
#endif
    float3 sight = float3(dot(x.xyz, to_eye), dot(y.xyz, to_eye), dot(z.xyz, to_eye)) / scales, near;
    // It probes along the normal, then towards the eye too if there is one, and last just clear of a wall.
    [loop] for (uint probe = 0u; probe < 3u; probe += stride) {
        float3 offset = probe == 2u ? (0.35 + 1.05 * slant) * facing : PLUVIA_HULL_STAND_OFF * (facing + float(probe) * sight);
        near = pluvia_hull_depths(size, scales, upward, at, at + offset);
        if (probe == 0u && min(near.x, max(near.y, near.z)) > -PLUVIA_HULL_MARGIN) return true;
        if (probe == 1u && min(near.x, min(near.y, near.z)) > 0.0) return true;
        if (probe == 2u - stride && normal.y > 0.7) return false;
    }
    if (min(near.x, min(near.y, near.z)) <= -PLUVIA_HULL_MARGIN) return false;
    // The top of that point's row may be the wall's own, as in an open boat. A roof goes on over the next rows.
    uint upright = pluvia_upright_axis(upward);
    float3 ahead = at + PLUVIA_HULL_STAND_OFF * facing * (1.0 - pluvia_axis(upright));
    float2 row = pluvia_hull_distances(size, scales, upright, ahead);
    float room = row.x + row.y, over = pluvia_component(upward, upright) > 0.0 ? row.y : row.x;
    return room < 0.0 || over > near.x - (room > PLUVIA_LOWEST_ROOM ? PLUVIA_ROOF_STEP.x : PLUVIA_ROOF_STEP.y) / pluvia_component(scales, upright);
}

// Whether a surface is inside any moving assembly. For a point in the air, pass a `normal` of zero.
bool pluvia_is_in_any_hull(float3 position, float3 normal) {
    uint first = pluvia_wet.hulls, cell = pluvia_hull_cell(position);
    if (first == 0u) return false;
    for (uint next = pluvia_state[first + PLUVIA_HULL_GRID + cell / 4u][cell % 4u]; next != 0u;) {
        uint4 link = pluvia_state[first + next];
        if (pluvia_link_reaches(link, position) && pluvia_is_in_hull(first + link.x, position, normal)) return true;
        next = link.y;
    }
    return false;
}

// The wetness of a surface, from the hulls, the cover map and the bodies. `normal` is the geometric normal.
PluviaCover pluvia_cover(float3 position, float3 normal) {
    if (pluvia_is_in_any_hull(position, normal)) return pluvia_dry();
    PluviaCover cover = pluvia_mapped_cover(position, normal);
    if (pluvia_wet.body_count == 0u) return cover;
    float2 share = (position.xz - pluvia_wet.windows[0].corner) * pluvia_wet.windows[0].columns_per_metre / float(pluvia_wet.windows[0].side);
    uint2 cell = ((uint2)(clamp(share, 0.0, 0.999) * float(PLUVIA_BODY_CELLS)));
    uint index = cell.y * PLUVIA_BODY_CELLS + cell.x;
    for (uint bodies = pluvia_wet.body_cells[index / 4u][index % 4u]; bodies != 0u; bodies &= bodies - 1u) {
        cover = pluvia_body_cover(cover, uint(firstbitlow(bodies)), position, normal);
    }
    return cover;
}

#endif
