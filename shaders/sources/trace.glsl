// The exact test: a segment against every source's triangles, from either side.
#ifndef SOURCES_TRACE
#define SOURCES_TRACE
#include "common/geometry.glsl"
#include "sources/geometry.glsl"
#include "waves/rise.glsl"

/// Triangles are this much thicker and wider than drawn, in metres, so that rounding opens no seam between them.
const float SKIN = 0.0005;
/// The skin grows by this share of a triangle's distance from the origin, as rounding does.
const float ROUNDING = 0.000001;
/// Cells along each side of the map of moving sources.
const uint MOTION_CELLS = 64;

/// The trees over the sources, and a coarse map of where moving ones are.
struct Scene {
    uvec4 motion[MOTION_CELLS * MOTION_CELLS / 128]; // a bit for each cell, x fastest
    vec2 motion_corner;
    vec2 motion_cells_per_metre;
    float motion_bottom;
    float motion_top;
    float top; // nothing is higher
    uint still_nodes; // the loose tree follows the still one
    uint nodes;
    float veer; // a step can meet a turning source this share of its length away from its way through the scene
};

layout(binding = 18) readonly buffer MeshNodes { Node mesh_nodes[]; };
layout(binding = 19) readonly buffer SourceNodes { Node source_nodes[]; };
layout(binding = 20) readonly buffer SceneBlock { Scene scene; };

const uint NO_SOURCE = ~0u;

struct Hit {
    float along; // the share of the segment that was free
    vec3 position; // on the surface as it stands at the end of the step
    vec3 normal; // facing the segment's start
    uint source;
};

// A segment as `origin + along * span`.
struct Segment {
    vec3 origin;
    vec3 inverse_span;
};

Segment segment(vec3 origin, vec3 span) {
    return Segment(origin, 1.0 / mix(span, vec3(1e-20), lessThan(abs(span), vec3(1e-20))));
}

// Moves `at` on from a node, and returns the node's items if the segment enters it. Callers walk on to a leaf before they
// look into it, so that a subgroup's threads all do so together (Aila and Laine 2009).
uint visit(Node node, Segment ray, vec3 margin, float before, inout uint at) {
    vec3 a = (node.low - margin - ray.origin) * ray.inverse_span, b = (node.high + margin - ray.origin) * ray.inverse_span;
    bool enters = max(largest(min(a, b)), 0.0) <= min(smallest(max(a, b)), before);
    at = enters ? at + 1 : node.skip;
    return enters ? node.items : 0;
}

// Narrows `range` to where `start + along * rate` is not negative.
void keep_positive(inout vec2 range, float start, float rate) {
    if (rate > 0.0) {
        range.x = max(range.x, -start / rate);
    } else if (rate < 0.0) {
        range.y = min(range.y, -start / rate);
    } else if (start < 0.0) {
        range.y = -1.0;
    }
}

// Clips the segment against the triangle's skin, a thin prism. Unlike a test of the point where a ray meets a plane,
// this loses nothing at grazing angles.
bool meets_triangle(vec3 origin, vec3 span, vec3 a, vec3 b, vec3 c, inout Hit hit) {
    vec3 normal = cross(b - a, c - a);
    float squared = dot(normal, normal);
    if (squared < 1e-30) return false;
    normal *= inversesqrt(squared);

    vec3 reach = max(abs(a), max(abs(b), abs(c)));
    float thickness = SKIN + ROUNDING * dot(abs(normal), reach);
    float height = dot(normal, origin - a), climb = dot(normal, span);
    vec2 range = vec2(0.0, hit.along);
    keep_positive(range, thickness + height, climb);
    keep_positive(range, thickness - height, -climb);
    if (range.x > range.y) return false;

    float rim = SKIN + ROUNDING * largest(reach);
    vec3 corners[4] = {a, b, c, a};
    for (int edge = 0; edge < 3; edge++) {
        vec3 inward = cross(normal, corners[edge + 1] - corners[edge]);
        keep_positive(range, dot(inward, origin - corners[edge]) + rim * length(inward), dot(inward, span));
    }
    // The rims of a sliver meet far beyond its tip.
    vec3 low = min(a, min(b, c)) - 2.0 * rim - origin, high = max(a, max(b, c)) + 2.0 * rim - origin;
    for (int axis = 0; axis < 3; axis++) {
        keep_positive(range, -low[axis], span[axis]);
        keep_positive(range, high[axis], -span[axis]);
    }
    if (range.x > range.y) return false;

    hit.along = range.x;
    hit.position = origin + range.x * span;
    hit.normal = height < 0.0 ? -normal : normal;
    return true;
}

void trace_source(uint index, vec3 from, vec3 to, vec2 time_left, bool any_hit, inout Hit hit) {
    // Seen from a moving source, each end of the segment is carried along for the rest of the step.
    if ((sources[index].flags & SOURCE_MOVED) != 0) {
        from = mix(from, map_point(sources[index].carry, from), time_left.x);
        to = mix(to, map_point(sources[index].carry, to), time_left.y);
    }
    vec3 span = to - from, margin = sources[index].margin;
    Segment ray = segment(map_point(sources[index].mesh_from_scene, from), map_vector(sources[index].mesh_from_scene, span));
    uint at = sources[index].first_node, end = sources[index].end_node;
    while (at < end) {
        uint items = 0;
        while (items == 0 && at < end) items = visit(mesh_nodes[at], ray, margin, hit.along, at);
        uint first = items >> LEAF_COUNT_BITS, count = items & ((1u << LEAF_COUNT_BITS) - 1);
        vec4 rows[3] = sources[index].scene_from_mesh;
        for (uint i = first; i < first + count; i++) {
            vec3 a = map_point(rows, triangles[i].a), b = map_point(rows, triangles[i].b), c = map_point(rows, triangles[i].c);
            if (!meets_triangle(from, span, a, b, c, hit)) continue;
            hit.source = index;
            if (any_hit) end = 0;
        }
    }
}

bool is_water(uint source) {
    return source != NO_SOURCE && (sources[source].flags & SOURCE_WATER) != 0;
}

// Traces pass through sources that have any of these flags.
uint ignored_sources = 0;

// Traces only the sources whose `flags & mask` is `wanted`.
void trace_trees(vec3 from, vec3 to, vec2 time_left, bool any_hit, uint mask, uint wanted, inout Hit hit) {
    Segment ray = segment(from, to - from);
    float veer = time_left.x == time_left.y ? 0.0 : scene.veer * distance(from, to);
    uint at = 0, end = scene.nodes;
    while (at < end) {
        uint items = 0;
        while (items == 0 && at < end) items = visit(source_nodes[at], ray, vec3(at < scene.still_nodes ? 0.0 : veer), hit.along, at);
        // By now `at` is one past the leaf.
        if (items == 0 || (sources[items - 1].flags & (at <= scene.still_nodes ? mask | SOURCE_LOOSE : mask)) != wanted) continue;
        trace_source(items - 1, from, to, time_left, any_hit, hit);
        if (any_hit && hit.source != NO_SOURCE) end = 0;
    }
}

// The first surface on the way from `from` to `to`, or with `any_hit` whichever is found first. `time_left` is the share
// of the step still to come at each end.
Hit trace(vec3 from, vec3 to, vec2 time_left, bool any_hit) {
    Hit hit = Hit(1.0, to, UP, NO_SOURCE);
    // Under waves the water is traced by itself, with each end of the segment lowered by the waves there and then.
    uint mask = has_waves() ? SOURCE_WATER : 0;
    for (uint water = 0; water <= mask; water += SOURCE_WATER) {
        vec2 rises = vec2(0.0);
        if (water != 0) rises = vec2(dot(wave_rise(from.xz), vec2(1.0 - time_left.x, time_left.x)), dot(wave_rise(to.xz), vec2(1.0 - time_left.y, time_left.y)));
        trace_trees(from - UP * rises.x, to - UP * rises.y, time_left, any_hit, mask | ignored_sources, water, hit);
    }
    if (mask != 0 && is_water(hit.source)) {
        hit.position.y += wave_rise(hit.position.xz).x;
        hit.normal = wave_normal(hit.normal, hit.position.xz);
    }
    return hit;
}

// Whether a moving source may meet a step across the box.
bool near_motion(vec3 low, vec3 high) {
    float veer = scene.veer * distance(low, high);
    low -= veer;
    high += veer;
    if (low.y > scene.motion_top || high.y < scene.motion_bottom) return false;
    vec4 cells = (vec4(low.xz, high.xz) - scene.motion_corner.xyxy) * scene.motion_cells_per_metre.xyxy;
    uvec4 range = uvec4(clamp(cells, 0.0, MOTION_CELLS - 1.0));
    for (uint z = range.y; z <= range.w; z++) {
        for (uint x = range.x; x <= range.z; x++) {
            uint cell = z * MOTION_CELLS + x;
            if ((scene.motion[cell / 128][cell / 32 % 4] >> (cell % 32) & 1) != 0) return true;
        }
    }
    return false;
}

#endif
