// Tests for places that a water surface passes through but that hold no water: the inside of a moving hull (see
// `include/hulls.glsl`), and basins, which are parts of the surface that static walls cut off.
#ifndef COLLISION_ENCLOSURES_DRY
#define COLLISION_ENCLOSURES_DRY
#extension GL_EXT_control_flow_attributes : require
#include "frame/geometry.glsl"
#include "include/hulls.glsl"

/// A basin's triangles are grown by this many metres when tested, so that they reach just through its walls.
const float BASIN_MARGIN = 0.006;

// Entry 0 holds the number of hulls that may keep water out, then the first and the end entry of the basins' BVH. Entry
// 1 holds the offset from scene space to the basins' frame.
//
// A BVH node is two entries: its low corner and the node to skip to, then its high corner and, for a leaf, its
// triangle's entry. A triangle is its three corners in xz, anticlockwise, then the range of wave heights that it keeps
// out.
layout(binding = 49) readonly buffer Enclosures { uvec4 enclosures[]; };

// A hull's side is interpolated only where neighbouring rows differ in depth by fewer texels than this.
const float SMOOTH_SIDE = 2.5;
// Metres by which a hull's side is taken to be thicker than it is.
const float HULL_MARGIN = 0.004;

vec2 hull_span(uvec4 size, uint axis, vec3 at, uint kind) {
    uint texel = pluvia_hull_texel(size, axis, at);
    return pluvia_hull_span(enclosures[size.w + texel / 2][texel % 2 * 2 + kind], pluvia_component(vec3(size.xyz), axis));
}

// Whether a point that is within its row's conservative span is outside the side interpolated from the exact spans.
bool is_beside_hull(uvec4 size, uint axis, vec3 at, float margin) {
    vec3 first = floor(at - 0.5), within = at - 0.5 - first, u = pluvia_axis(axis).zxy, v = pluvia_axis(axis).yzx;
    vec2 sum = vec2(0.0), least = vec2(1e9), most = vec2(-1e9);
    [[dont_unroll]] for (uint corner = 0; corner < 4; corner++) {
        vec2 along = vec2(corner & 1, corner >> 1), span = hull_span(size, axis, first + along.x * u + along.y * v, 1);
        if (span.x > span.y) return false;
        vec2 nearness = 1.0 - abs(along - vec2(dot(within, u), dot(within, v)));
        sum += nearness.x * nearness.y * span;
        least = min(least, span);
        most = max(most, span);
    }
    return (most.x - least.x < SMOOTH_SIDE && pluvia_component(at, axis) < sum.x - margin) || (most.y - least.y < SMOOTH_SIDE && pluvia_component(at, axis) > sum.y + margin);
}

// A hull needs a bottom and sides to keep water out, but no top. A hull with no texels is a box that is dry throughout.
// An exact test follows the sides closely but rounds off corners. The other errs only outwards, by up to a texel.
bool hull_keeps_out(uint hull, vec3 point, bool is_exact) {
    vec4 rows[3] = {uintBitsToFloat(enclosures[hull]), uintBitsToFloat(enclosures[hull + 1]), uintBitsToFloat(enclosures[hull + 2])};
    vec4 scales = uintBitsToFloat(enclosures[hull + 4]);
    uvec4 size = enclosures[hull + 3];
    vec3 at = map_point(rows, point), upward = map_vector(rows, UP) / scales.xyz;
    if (point.y > scales.w || any(notEqual(at, clamp(at, vec3(0.0), vec3(size.xyz))))) return false;
    uint upright = pluvia_upright_axis(upward);
    [[dont_unroll]] for (uint axis = 0; axis < 3 && size.w != 0; axis++) {
        vec2 span = hull_span(size, axis, at, 0);
        float margin = HULL_MARGIN * pluvia_component(scales.xyz, axis);
        bvec2 beyond = bvec2(pluvia_component(at, axis) < span.x - margin, pluvia_component(at, axis) > span.y + margin);
        if (axis == upright ? (pluvia_component(upward, axis) < 0.0 ? beyond.y : beyond.x) : any(beyond) || is_exact && is_beside_hull(size, axis, at, margin)) return false;
    }
    return true;
}

bool is_in_basin(vec3 rest, float rise) {
    vec3 at = rest + uintBitsToFloat(enclosures[1].xyz);
    for (uint node = enclosures[0].y; node < enclosures[0].z;) {
        uvec4 low = enclosures[node], high = enclosures[node + 1];
        bool within = all(equal(at, clamp(at, uintBitsToFloat(low.xyz), uintBitsToFloat(high.xyz))));
        node = within ? node + 2 : low.w;
        if (!within || high.w == 0) continue;
        vec4 ab = uintBitsToFloat(enclosures[high.w]), c_and_rises = uintBitsToFloat(enclosures[high.w + 1]);
        vec2 corners[4] = {ab.xy, ab.zw, c_and_rises.xy, ab.xy};
        bool holds = rise >= c_and_rises.z && rise <= c_and_rises.w;
        for (int i = 0; i < 3; i++) {
            vec2 edge = corners[i + 1] - corners[i], offset = at.xz - corners[i];
            holds = holds && edge.x * offset.y - edge.y * offset.x >= -BASIN_MARGIN * length(edge);
        }
        if (holds) return true;
    }
    return false;
}

bool any_hull_keeps_out(vec3 point, bool is_exact) {
    uint cell = pluvia_hull_cell(point);
    for (uint link = enclosures[0].x == 0 ? 0 : enclosures[PLUVIA_HULL_GRID + cell / 4][cell % 4]; link != 0; link = enclosures[link].y) {
        if (pluvia_link_reaches(enclosures[link], point) && hull_keeps_out(enclosures[link].x, point, is_exact)) return true;
    }
    return false;
}

// Whether water is excluded at a point. `rest` is on the surface at rest, and `rise` is the waves' height there.
bool is_kept_dry(vec3 rest, float rise) {
    return any_hull_keeps_out(rest + UP * rise, true) || is_in_basin(rest, rise);
}

// The same, but true in the very corners of a hull, and so also just outside it.
bool may_be_kept_dry(vec3 rest, float rise) {
    return any_hull_keeps_out(rest + UP * rise, false) || is_in_basin(rest, rise);
}

#endif
