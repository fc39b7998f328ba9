#version 460
// Builds the depth maps of new hulls (see `include/hulls.glsl`). A thread traces one texel's row through the hull's
// sources.
#include "collision/sources/bvh.glsl"
#include "include/hulls.glsl"

/// A hull whose maps are to be filled.
struct NewHull {
    vec4 scene_from_texels[3];
    vec4 texels_from_scene[3];
    uvec4 size; // in texels; w is the first entry of its maps
    uvec2 members; // its range of `members`, which lists sources
};

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer NewHulls { NewHull hulls[]; };
layout(binding = 1) readonly buffer Members { uint members[]; };
layout(binding = 2) writeonly buffer Enclosures { uvec4 enclosures[]; };

// Half a row's width, in texels, with room for rounding.
const float HALF_ROW = 0.52;

// The depth range of the triangles that touch the row, and of those that its centre line hits.
vec2 row_span = vec2(1e9, -1e9), centre_span = row_span;

// Widens both spans by a triangle. The corners are in texels, with the row's centre line as the z axis.
void add_triangle(vec3 a, vec3 b, vec3 c) {
    vec3 low = min(a, min(b, c)), high = max(a, max(b, c)), normal = cross(b - a, c - a);
    if (max(low.x, low.y) > HALF_ROW || min(high.x, high.y) < -HALF_ROW) return;
    vec3 dx = vec3(b.x, c.x, a.x) - vec3(a.x, b.x, c.x), dy = vec3(b.y, c.y, a.y) - vec3(a.y, b.y, c.y);
    vec3 inside = (dy * vec3(a.x, b.x, c.x) - dx * vec3(a.y, b.y, c.y)) * (normal.z < 0.0 ? -1.0 : 1.0);
    if (smallest(inside + HALF_ROW * (abs(dx) + abs(dy))) < 0.0) return;
    vec2 span = vec2(low.z, high.z);
    if (abs(normal.z) > 1e-4 * length(normal)) {
        float depth = dot(normal, a) / normal.z, spread = HALF_ROW * (abs(normal.x) + abs(normal.y)) / abs(normal.z);
        span = clamp(depth + vec2(-spread, spread), low.z, high.z);
        if (smallest(inside + 1e-4 * (abs(dx) + abs(dy))) >= 0.0) centre_span = vec2(min(centre_span.x, depth), max(centre_span.y, depth));
    }
    row_span = vec2(min(row_span.x, span.x), max(row_span.y, span.y));
}

uint packed_span(vec2 span, float texels) {
    vec2 steps = clamp(span / texels, 0.0, 1.0) * 65535.0;
    return uint(floor(steps.x)) | uint(ceil(steps.y)) << 16;
}

// Turns the axes so that `axis` is the last.
vec3 rotate_axes(uint axis, vec3 vector) {
    return axis == 0 ? vector.yzx : axis == 1 ? vector.zxy : vector;
}

void main() {
    NewHull hull = hulls[gl_WorkGroupID.y];
    uvec3 size = hull.size.xyz, areas = size.yzx * size.zxy;
    uint texel = gl_GlobalInvocationID.x, number = texel, axis = 0;
    for (; axis < 3 && number >= areas[axis]; axis++) number -= areas[axis];
    if (axis == 3) return;
    uint width = size[(axis + 1) % 3];
    vec3 start = vec3(0.0), end;
    start[(axis + 1) % 3] = number % width + 0.5;
    start[(axis + 2) % 3] = number / width + 0.5;
    end = start;
    end[axis] = size[axis];

    float radius = 0.0;
    for (int row = 0; row < 3; row++) radius += HALF_ROW * length(hull.scene_from_texels[row].xyz);
    for (uint member = hull.members.x; member < hull.members.y; member++) {
        Traversal traversal = traverse_source(members[member], map_point(hull.scene_from_texels, start), map_point(hull.scene_from_texels, end), radius);
        while (visit_node(traversal, 1.0)) {
            if (!has_triangles(traversal)) continue;
            mat3 corners = take_triangle(traversal);
            for (int i = 0; i < 3; i++) corners[i] = rotate_axes(axis, map_point(hull.texels_from_scene, corners[i]) - start);
            add_triangle(corners[0], corners[1], corners[2]);
        }
    }
    enclosures[hull.size.w + texel / 2][texel % 2 * 2] = packed_span(row_span, size[axis]);
    enclosures[hull.size.w + texel / 2][texel % 2 * 2 + 1] = packed_span(centre_span, size[axis]);
}
