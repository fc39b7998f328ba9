// Continuous collision with triangles whose corners each move in a straight line during the step.
#ifndef COLLISION_SOURCES_DEFORMING
#define COLLISION_SOURCES_DEFORMING
#extension GL_EXT_control_flow_attributes : require
#include "collision/sources/intersect.glsl"
#include "include/hulls.glsl"

// A deforming triangle is tested in slices of the step, within each of which it bends by up to this many metres.
const float MOST_BEND = 0.0015, MOST_SLICES = 64.0;

// One corner of a deforming triangle, in its mesh's frame: at the end of the step, and at its start.
mat2x3 corner_path(uint source, uint triangle, uint corner) {
    uint now = sources[source].first_triangle + triangle, before = sources[source].first_earlier_triangle + triangle, x = 3 * corner;
    return mat2x3(triangles[now].corners[x], triangles[now].corners[x + 1], triangles[now].corners[x + 2],
                  triangles[before].corners[x], triangles[before].corners[x + 1], triangles[before].corners[x + 2]);
}

// How far that corner moves in the step, in scene space.
vec3 corner_travel(uint source, uint triangle, uint corner) {
    return map_vector(sources[source].scene_from_mesh, corner_path(source, triangle, corner) * vec2(1.0, -1.0));
}

// The triangle in scene space, when `time_left` of the step is still to come.
mat3 triangle_at(uint source, uint triangle, float time_left) {
    mat3 corners;
    for (uint i = 0; i < 3; i++) {
        mat2x3 path = corner_path(source, triangle, i);
        corners[i] = map_point(sources[source].scene_from_mesh, mix(path[0], path[1], time_left));
    }
    return corners;
}

// Where a segment first touches a deforming triangle.
struct Contact {
    float along;
    uint source;
    uint triangle;
};

// The first contact with a source that deformed in this step. `time_left` is as for `trace`. A segment that starts at the
// end of the step has none, since those sources are then as good as rigid.
//
// A triangle is tested in slices of the segment's time. In each it counts as rigid: its first corner's motion goes into
// the segment, and a thicker skin covers the rest. So no gap opens between neighbours, which share their corners' paths.
Contact trace_deforming(vec3 from, vec3 to, vec2 time_left) {
    Contact nearest = Contact(1.0, NO_SOURCE, 0);
    if (time_left.x == 0.0 || scene.any_deformed == 0) return nearest;
    Traversal traversal = traverse_moving(from, to, time_left, scene.rotation_margin * distance(from, to), SOURCE_DEFORMED);
    float slice = 0.0, duration = traversal.time_left.x - traversal.time_left.y;
    while (visit_node(traversal, nearest.along)) {
        if (!has_triangles(traversal)) continue;
        uint triangle = next_child(traversal.group);
        vec3 travel = corner_travel(traversal.source, triangle, 0);
        float bend = 0.0;
        [[dont_unroll]] for (uint i = 1; i < 3; i++) bend = max(bend, duration * distance(corner_travel(traversal.source, triangle, i), travel));
        float slices = clamp(ceil(bend / MOST_BEND), 1.0, MOST_SLICES);
        mat2x3 segment = segment_in_source(traversal);
        vec3 start = segment * vec2(1.0, slice / slices), span = (segment[1] - travel * duration) / slices;
        mat3 corners = triangle_at(traversal.source, triangle, traversal.time_left.x - duration * slice / slices);

        Hit hit = Hit(min(nearest.along * slices - slice, 1.0), vec3(0.0), UP, NO_SOURCE);
        bool meets = intersect_triangle(start, span, corners[0], corners[1], corners[2], SKIN + max(bend / slices, MOST_BEND), hit);
        if (meets) nearest = Contact((slice + hit.along) / slices, traversal.source, triangle);
        slice = !meets && slice + 1.0 < nearest.along * slices ? slice + 1.0 : 0.0;
        if (slice == 0.0) take_child(traversal.group);
    }
    return nearest;
}

// The weights of a triangle's corners at its nearest point to the origin. `normal` need not be of unit length.
vec3 nearest_weights(mat3 corners, vec3 normal) {
    vec3 weights = normal * mat3(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1]));
    if (smallest(weights) > 0.0) return weights / (weights.x + weights.y + weights.z);
    float least = 1e30;
    for (int i = 0; i < 3; i++) {
        vec3 edge = corners[(i + 1) % 3] - corners[i];
        float along = clamp(-dot(corners[i], edge) / max(dot(edge, edge), 1e-30), 0.0, 1.0), gap = length(corners[i] + along * edge);
        if (gap < least) weights = mix(pluvia_axis(i), pluvia_axis((i + 1) % 3), along);
        least = min(least, gap);
    }
    return weights;
}

// Carries a segment's contact to the same place and side of its triangle at the end of the step.
//
// Beside an edge, the side of the triangle's plane says nothing: past a ridge, the outside lies below it. So the normal is
// the direction from the triangle's nearest point, turned with the triangle.
Hit follow_contact(Contact contact, vec3 from, vec3 to, vec2 time_left) {
    Traversal traversal = traverse_source(contact.source, from, to, 0.0);
    traversal.time_left = time_left;
    vec3 point = segment_in_source(traversal) * vec2(1.0, contact.along);
    mat3 then = triangle_at(contact.source, contact.triangle, mix(time_left.x, time_left.y, contact.along)) - mat3(point, point, point);
    vec3 facing = direction_or(cross(then[1] - then[0], then[2] - then[0]), UP);
    vec3 weights = nearest_weights(then, facing), away = -(then * weights);
    float height = dot(away, facing);
    away -= height * facing;

    mat3 now = triangle_in_scene(contact.source, sources[contact.source].first_triangle + contact.triangle);
    facing = direction_or(cross(now[1] - now[0], now[2] - now[0]), UP);
    vec3 normal = direction_or(away + facing * (height - dot(away, facing)), facing);
    return Hit(contact.along, now * weights + normal * SKIN, normal, contact.source);
}

#endif

