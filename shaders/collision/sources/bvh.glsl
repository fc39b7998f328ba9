// Two-level BVH traversal: finds the triangles that a segment may hit, through the BVHs over sources and then each
// source's mesh BVH.
//
// A pass that traverses waits on chains of dependent loads, and hides them only by having many threads resident. So
// nodes are 8-wide, to keep the chains short, and a thread keeps few registers: it transforms its segment anew at each
// node. One loop serves both levels, so that threads at different levels do not diverge.
#ifndef COLLISION_SOURCES_BVH
#define COLLISION_SOURCES_BVH
#include "collision/sources/geometry.glsl"
#include "frame/geometry.glsl"

/// Cells along each side of the map of moving sources.
const uint MOTION_CELLS = 64;
/// The root of an empty BVH.
const uint NO_ROOT = 0xffffffff;
/// The greatest depth of any BVH.
const uint MOST_LEVELS = 12;

/// The top-level BVHs over the sources, and a coarse map of where moving sources are.
struct Scene {
    uvec4 motion[MOTION_CELLS * MOTION_CELLS / 128]; // a bit for each cell, x fastest
    uvec3 roots; // of the still, the resting and the moving sources
    uint still_leaves; // the static BVH's leaves, which come first in `source_leaves`
    vec2 motion_corner;
    vec2 motion_cells_per_metre;
    float motion_bottom;
    float motion_top;
    float top; // nothing is higher
    float water_top; // no water at rest is higher
    float rotation_margin; // a rotating source can meet a segment up to this fraction of its length from its path in the scene
    uint any_deformed; // whether any source has SOURCE_DEFORMED
};

layout(binding = 18) readonly buffer MeshNodes { Node mesh_nodes[]; };
layout(binding = 19) readonly buffer SourceNodes { Node source_nodes[]; };
layout(binding = 40) readonly buffer SourceLeaves { uint source_leaves[]; };
layout(binding = 20) readonly buffer SceneBlock { Scene scene; };

const uint NO_SOURCE = ~0u;
// A group is a set of one node's children. Its x is the node's first child; its y has a bit for each child still to
// visit, and these flags.
const uint CHILDREN = 255, IN_MESH = 2 * NODE_HAS_LEAVES, TRIANGLES = IN_MESH | NODE_HAS_LEAVES;

// A segment as `origin + along * span`, for boxes that are grown by `margin`.
struct Ray {
    vec3 origin;
    vec3 inverse_span;
    vec3 margin;
};

struct Traversal {
    vec3 from, to;
    vec2 time_left; // the fraction of the step still to come at each end
    vec2 rises; // how far water stands above its triangles at each end
    float reach; // sources whose boxes are within this many metres of the segment are entered too
    float radius; // triangles within this many metres of it are returned too
    uint mask, wanted; // it enters the sources whose `flags & mask` is `wanted`
    uint source; // the source that was entered last
    uvec2 group;
    uint depth;
};

// It needs 2 * MOST_LEVELS + 2 entries. Mesa keeps an array of up to 256 bytes in registers, and a longer one in memory.
uvec2 traversal_stack[2 * MOST_LEVELS + 9];

// Finite even for zero.
vec3 reciprocal(vec3 value) {
    return 1.0 / mix(value, vec3(1e-20), lessThan(abs(value), vec3(1e-20)));
}

Ray ray_along(vec3 origin, vec3 span, vec3 margin) {
    return Ray(origin, reciprocal(span), margin);
}

// Unpacks four bytes as floats, each plus `BYTE_BIAS`, by way of half floats. Integer conversion is several times
// slower.
const float BYTE_BIAS = 1024.0;
vec4 biased_bytes(uint word) {
    const uint EVEN_BYTES = 0x00ff00ff, BIASES = 0x64006400;
    return vec4(unpackHalf2x16(word & EVEN_BYTES | BIASES), unpackHalf2x16(word >> 8 & EVEN_BYTES | BIASES)).xzyw;
}

// The slab test against a node's children: a bit for each whose box the ray enters between 0 and `max_along`.
uint intersect_children(Node node, Ray ray, float max_along) {
    vec3 across = node.size / 255.0 * ray.inverse_span, corner = (node.low - ray.origin) * ray.inverse_span - BYTE_BIAS * across;
    vec3 slack = ray.margin * abs(ray.inverse_span);
    uint hits = 0;
    for (uint four = 0; four < 2; four++) {
        vec4 enters = vec4(0.0), leaves = vec4(max_along);
        for (uint axis = 0; axis < 3; axis++) {
            uvec2 sides = four == 0 ? node.sides[axis].xz : node.sides[axis].yw;
            if (ray.inverse_span[axis] < 0.0) sides = sides.yx;
            enters = max(enters, biased_bytes(sides.x) * across[axis] + (corner[axis] - slack[axis]));
            leaves = min(leaves, biased_bytes(sides.y) * across[axis] + (corner[axis] + slack[axis]));
        }
        for (uint i = 0; i < 4; i++) hits |= enters[i] <= leaves[i] ? 1u << (4 * four + i) : 0u;
    }
    return hits & node.children;
}

// Starts a traversal of every source whose box is within `reach` of the segment, and whose `flags & mask` is `wanted`.
Traversal traverse_scene(vec3 from, vec3 to, vec2 time_left, float reach, uint mask, uint wanted) {
    Traversal traversal = Traversal(from, to, time_left, vec2(0.0), reach, 0.0, mask, wanted, NO_SOURCE, uvec2(0), 0);
    for (int tree = 2; tree >= 0; tree--) {
        if (scene.roots[tree] != NO_ROOT) traversal_stack[traversal.depth++] = uvec2(scene.roots[tree], 1);
    }
    return traversal;
}

// The same, of the moving sources that have `flag`, of which there must be one.
Traversal traverse_moving(vec3 from, vec3 to, vec2 time_left, float reach, uint flag) {
    return Traversal(from, to, time_left, vec2(0.0), reach, 0.0, flag, flag, NO_SOURCE, uvec2(scene.roots[2], 1), 0);
}

Traversal traverse_source(uint index, vec3 from, vec3 to, float radius) {
    return Traversal(from, to, vec2(0.0), vec2(0.0), 0.0, radius, 0, 0, index, uvec2(0, IN_MESH | 1), 0);
}

// The start and the span of the segment, as it meets the current source. That is stored where the step leaves it, so
// each end moves with it for the rest of the step.
mat2x3 segment_in_source(Traversal traversal) {
    vec3 from = traversal.from, to = traversal.to;
    uint source = traversal.source, flags = sources[source].flags;
    if ((flags & SOURCE_WATER) != 0) {
        from.y -= traversal.rises.x;
        to.y -= traversal.rises.y;
    }
    if ((flags & SOURCE_MOVED) != 0) {
        from = mix(from, map_point(sources[source].end_from_start, from), traversal.time_left.x);
        to = mix(to, map_point(sources[source].end_from_start, to), traversal.time_left.y);
    }
    return mat2x3(from, to - from);
}

Ray ray_in_mesh(Traversal traversal) {
    vec4 rows[3] = sources[traversal.source].mesh_from_scene;
    vec3 margin = sources[traversal.source].margin;
    if (traversal.radius > 0.0) margin += traversal.radius * vec3(length(rows[0].xyz), length(rows[1].xyz), length(rows[2].xyz));
    mat2x3 segment = segment_in_source(traversal);
    return ray_along(map_point(rows, segment[0]), map_vector(rows, segment[1]), margin);
}

Ray ray_in_scene(Traversal traversal) {
    return ray_along(traversal.from, traversal.to - traversal.from, traversal.reach + UP * max(abs(traversal.rises.x), abs(traversal.rises.y)));
}

uint next_child(uvec2 group) {
    return group.x + findLSB(group.y);
}

uint take_child(inout uvec2 group) {
    uint child = next_child(group);
    group.y &= group.y - 1;
    return child;
}

bool has_triangles(Traversal traversal) {
    return traversal.group.y > TRIANGLES;
}

// Unless triangles are waiting to be taken, visits the next node, testing the segment up to `max_along`. Returns false
// once nothing is left.
bool visit_node(inout Traversal traversal, float max_along) {
    if (has_triangles(traversal)) return true;
    if ((traversal.group.y & CHILDREN) == 0) {
        if (traversal.depth == 0) return false;
        traversal.group = traversal_stack[--traversal.depth];
    }
    uint kind = traversal.group.y & ~CHILDREN, child = take_child(traversal.group);
    if (kind == NODE_HAS_LEAVES) {
        uint source = source_leaves[child];
        if ((sources[source].flags & (child < scene.still_leaves ? traversal.mask | SOURCE_LOOSE : traversal.mask)) != traversal.wanted) return true;
        traversal.source = source;
        kind = IN_MESH;
        child = 0;
    }
    if ((traversal.group.y & CHILDREN) != 0) traversal_stack[traversal.depth++] = traversal.group;

    Node node;
    Ray ray;
    if (kind == IN_MESH) {
        node = mesh_nodes[sources[traversal.source].first_node + child];
        ray = ray_in_mesh(traversal);
    } else {
        node = source_nodes[child];
        ray = ray_in_scene(traversal);
    }
    uint hits = intersect_children(node, ray, max_along);
    traversal.group = uvec2(node.first, hits | node.children & NODE_HAS_LEAVES | kind);
    return true;
}

// Takes the next triangle of the current leaf, in scene space.
mat3 take_triangle(inout Traversal traversal) {
    return triangle_in_scene(traversal.source, sources[traversal.source].first_triangle + take_child(traversal.group));
}

#endif
