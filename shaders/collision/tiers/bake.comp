#version 460
// Bakes some layers of a mesh's signed distance field, working in voxel units. A thread takes a voxel, and a workgroup
// a cube of voxels, so that its threads traverse much the same BVH nodes.
//
// Near the surface the search is exact. Farther off, the distance to a node's box replaces that to its triangles if the
// box is no wider than it is far, or is at least half as far as a known triangle. That understates a distance by at
// most a half. Signs come from fast winding numbers (Barill et al. 2018), to first order.
#include "frame/geometry.glsl"

/// A node of a binary BVH, stored in depth-first order for stackless traversal.
struct BoxNode {
    vec3 low;
    uint skip; // the node after this one's subtree
    vec3 high;
    uint items; // a leaf's first item, with the number of items in the low `COUNT_BITS`
};

/// A cluster of triangles that acts as one dipole from afar.
struct DipoleNode {
    vec3 centre;
    float far_squared;
    vec3 moment;
    uint skip;
    uint items;
};

/// Three corners.
struct Corners {
    vec3 a;
    vec3 b;
    vec3 c;
};

/// The low bits of a node's `items`, which hold their number.
const uint COUNT_BITS = 3;
/// Voxels along a workgroup's side. A thread also stores the voxel after its own, to fill a word.
const uint SIDE = 4;

// The workgroup is one row, since Mesa 22.3 pads a short row with threads that load only zeros, and their traversal
// would never end.
layout(local_size_x = SIDE * SIDE * SIDE) in;
layout(binding = 0) readonly buffer Surface { BoxNode surface[]; };
layout(binding = 1) readonly buffer Solids { BoxNode solids[]; };
layout(binding = 2) readonly buffer Dipoles { DipoleNode dipoles[]; };
layout(binding = 3) readonly buffer Triangles { Corners triangles[]; };
layout(binding = 4) writeonly buffer Halves { uint halves[]; };
layout(push_constant) uniform Constants {
    vec4 mesh_from_voxels[3];
    uint resolution;
    uint first_layer;
    uint surface_nodes;
    uint solid_nodes;
    float voxel; // metres
    float band;  // voxels
};

// Shrinks a bound by more than rounding it to half precision can add.
const float ROUNDING = 0.9995;
const float LARGEST_HALF = 65504.0;

shared float distances[SIDE * SIDE * SIDE];

float squared(vec3 v) {
    return dot(v, v);
}

float squared_to_box(BoxNode node, vec3 point) {
    return squared(max(max(node.low - point, point - node.high), 0.0));
}

float squared_to_edge(vec3 start, vec3 end) {
    vec3 along = end - start;
    return squared(start + along * clamp(-dot(start, along) / max(squared(along), 1e-30), 0.0, 1.0));
}

float squared_to_triangle(Corners triangle, vec3 point) {
    vec3 a = triangle.a - point, b = triangle.b - point, c = triangle.c - point;
    vec3 ab = triangle.b - triangle.a, bc = triangle.c - triangle.b, ca = triangle.a - triangle.c, normal = cross(ca, ab);
    float edges = min(squared_to_edge(a, b), min(squared_to_edge(b, c), squared_to_edge(c, a)));
    vec3 sides = vec3(dot(cross(a, ab), normal), dot(cross(b, bc), normal), dot(cross(c, ca), normal));
    // A sliver's normal is mostly rounding error, but its edges are as near as its face.
    bool has_face = squared(normal) > 1e-10 * squared(ab) * squared(ca);
    float face = dot(a, normal) * dot(a, normal) / max(squared(normal), 1e-30);
    return has_face && smallest(sides) > 0.0 ? min(face, edges) : edges;
}

// The least squared distance to a leaf's triangles.
float squared_to_leaf(uint items, vec3 point, float least) {
    uint first = items >> COUNT_BITS, end = first + (items & (1u << COUNT_BITS) - 1);
    for (uint i = first; i < end; i++) least = min(least, squared_to_triangle(triangles[i], point));
    return least;
}

// Whether a node's box may replace its triangles. `gap` is the squared distance to the box, and `known` to some
// triangle.
bool can_use_box(BoxNode node, float gap, float known) {
    return gap >= max(band * band, 1.01 * min(squared(node.high - node.low), 0.25 * known));
}

float distance_to_surface(vec3 point) {
    float least = 1e30;
    if (surface_nodes == 0) return least;
    // A greedy descent into the nearer child finds a distance that prunes most of the BVH.
    uint at = 0;
    while (surface[at].skip != at + 1) {
        uint right = surface[at + 1].skip;
        at = squared_to_box(surface[at + 1], point) <= squared_to_box(surface[right], point) ? at + 1 : right;
    }
    least = squared_to_leaf(surface[at].items, point, least);
    float known = least;
    for (at = 0; at < surface_nodes;) {
        uint items = 0;
        while (items == 0 && at < surface_nodes) {
            BoxNode node = surface[at];
            float gap = squared_to_box(node, point);
            if (can_use_box(node, gap, known)) least = min(least, gap);
            at = gap < least ? at + 1 : node.skip;
            items = gap < least ? node.items : 0;
        }
        least = squared_to_leaf(items, point, least);
    }
    return sqrt(least) * (least < band * band ? 1.0 : ROUNDING);
}

// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
float solid_angle(Corners triangle, vec3 point) {
    vec3 a = direction_or(triangle.a - point, UP), b = direction_or(triangle.b - point, UP), c = direction_or(triangle.c - point, UP);
    return 2.0 * atan(dot(a, cross(b, c)), 1.0 + dot(a, b) + dot(b, c) + dot(c, a) + 1e-30);
}

float winding_number(uint root, vec3 point) {
    float angle = 0.0;
    for (uint at = root, end = dipoles[root].skip; at < end;) {
        vec3 offset = dipoles[at].centre - point;
        if (squared(offset) > dipoles[at].far_squared) {
            angle += dot(offset, dipoles[at].moment) * inversesqrt(squared(offset)) / squared(offset);
            at = dipoles[at].skip;
            continue;
        }
        uint items = dipoles[at++].items, first = items >> COUNT_BITS;
        for (uint i = 0; i < (items & (1u << COUNT_BITS) - 1); i++) angle += solid_angle(triangles[first + i], point);
    }
    return angle / (2.0 * TAU);
}

bool is_inside(vec3 point) {
    for (uint at = 0; at < solid_nodes;) {
        BoxNode node = solids[at];
        bool within = squared_to_box(node, point) == 0.0;
        if (within && node.items != 0 && abs(winding_number(node.items >> COUNT_BITS, map_vector(mesh_from_voxels, point))) > 0.5) return true;
        at = within ? at + 1 : node.skip;
    }
    return false;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uvec3 place = gl_WorkGroupID * SIDE + thread / uvec3(1, SIDE, SIDE * SIDE) % SIDE + uvec3(0, 0, first_layer);
    distances[thread] = min(distance_to_surface(vec3(place)) * voxel, LARGEST_HALF) * (is_inside(vec3(place)) ? -1.0 : 1.0);
    barrier();
    uint index = (place.z * resolution + place.y) * resolution + place.x;
    if (thread % 2 == 0) halves[index / 2] = packHalf2x16(vec2(distances[thread], distances[thread + 1]));
}
