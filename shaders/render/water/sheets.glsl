// Traces rays against the water sources' triangles, using the main queue's own copy of them.
#ifndef RENDER_WATER_SHEETS
#define RENDER_WATER_SHEETS
#include "frame/geometry.glsl"

/// A node of a BVH in depth-first order. A leaf names a water source, or a range of triangles.
struct WaterNode {
    vec3 low;
    uint skip;
    vec3 high;
    uint first; // a leaf's first item, plus one; zero for an inner node
    uint count;
};

/// A water source.
struct Body {
    vec4 mesh_from_scene[3];
    uint first_node;
    uint end_node;
};

layout(binding = 74) readonly buffer Bodies { Body bodies[]; };
layout(binding = 75) readonly buffer BodyNodes { WaterNode body_nodes[]; };
layout(binding = 76) readonly buffer MeshNodes { WaterNode mesh_nodes[]; };
layout(binding = 77) readonly buffer Corners { vec4 corners[]; };

// Steeper faces are the sides of a body of water, not its surface.
const float LEAST_LEVEL = 0.3;

bool intersects_box(WaterNode node, vec3 origin, vec3 inverse, float reach) {
    vec3 a = (node.low - origin) * inverse, b = (node.high - origin) * inverse;
    return max(largest(min(a, b)), 0.0) <= min(smallest(max(a, b)), reach) * 1.00001;
}

vec3 reciprocal(vec3 direction) {
    return 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// The plane of the first water surface within `reach`, scaled to give the height above it; or zero if there is none.
vec4 trace_water(vec3 from, vec3 towards, float reach) {
    const float OVERLAP = 1e-5;
    vec4 plane = vec4(0.0);
    vec3 inverse = reciprocal(towards);
    for (uint outer = 0; outer < body_nodes[0].skip;) {
        WaterNode top = body_nodes[outer];
        bool met = intersects_box(top, from, inverse, reach);
        outer = met ? outer + 1 : top.skip;
        if (!met || top.first == 0) continue;
        Body body = bodies[top.first - 1];
        vec3 origin = map_point(body.mesh_from_scene, from), direction = map_vector(body.mesh_from_scene, towards), within = reciprocal(direction);
        for (uint inner = body.first_node; inner < body.end_node;) {
            WaterNode node = mesh_nodes[inner];
            met = intersects_box(node, origin, within, reach);
            inner = met ? inner + 1 : node.skip;
            for (uint index = 0; met && index < node.count; index++) {
                uint first = 3 * (node.first - 1 + index);
                vec3 corner = corners[first].xyz, ab = corners[first + 1].xyz - corner, ac = corners[first + 2].xyz - corner;
                vec3 normal = cross(ab, ac), turn = cross(corner - origin, direction);
                vec3 hit = vec3(dot(normal, corner - origin), dot(ac, turn), -dot(ab, turn)) / dot(normal, direction);
                if (!(hit.x > 0.0 && hit.x < reach && min(hit.y, hit.z) > -OVERLAP && hit.y + hit.z < 1.0 + OVERLAP)) continue;
                normal = normalize(mat3(body.mesh_from_scene[0].xyz, body.mesh_from_scene[1].xyz, body.mesh_from_scene[2].xyz) * normal);
                if (abs(normal.y) < LEAST_LEVEL) continue;
                reach = hit.x;
                plane = vec4(normal, -dot(normal, from + reach * towards)) / normal.y;
            }
        }
    }
    return plane;
}

#endif
