#version 460
// Refits one level of the deforming sources' BVHs, from the leaves up. The lowest level also writes the triangles, and
// the root those of the source's own box. A triangle's box holds it at both ends of the step, and so all the way between.
#include "collision/deform/tasks.glsl"
#include "collision/sources/nodes.glsl"
#include "frame/work.glsl"

/// A node has a thread for each child.
const uint NODE_THREADS = 8;
// As in `WideBvhNode::new`: boxes are grown by this share of a quantisation step.
const float PADDING = 0.02;

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Topology { uint topology[]; }; // each deformer's indices, then its nodes by level
layout(binding = 1) readonly buffer Vertices { float vertices[]; };
layout(binding = 2) buffer Triangles { Triangle triangles[]; };
layout(binding = 3) buffer Nodes { Node nodes[]; };
layout(push_constant) uniform Constants { Tasks tasks; };

shared vec3 lows[WORK_GROUP], highs[WORK_GROUP];

vec3 vertex_of(Deformer deformer, uint corner) {
    uint first = 3 * (deformer.first_vertex + topology[deformer.first_index + corner]);
    vec3 position = vec3(vertices[first], vertices[first + 1], vertices[first + 2]);
    return clamp(mix(position, deformer.low, isnan(position)), deformer.low, deformer.high);
}

// Writes a triangle in its new pose, and widens a box to hold its sweep.
void pose_triangle(Deformer deformer, uint index, inout vec3 low, inout vec3 high) {
    Triangle now, earlier = triangles[deformer.first_earlier_triangle + index];
    for (uint i = 0; i < 3; i++) {
        vec3 corner = vertex_of(deformer, 3 * index + i), before = vec3(earlier.corners[3 * i], earlier.corners[3 * i + 1], earlier.corners[3 * i + 2]);
        if (deformer.first_earlier_triangle == deformer.first_triangle) before = corner;
        low = min(low, min(corner, before));
        high = max(high, max(corner, before));
        for (uint axis = 0; axis < 3; axis++) now.corners[3 * i + axis] = corner[axis];
    }
    triangles[deformer.first_triangle + index] = now;
}

// Writes the two triangles of one of the six faces of a deformer's box.
void write_face(Deformer deformer, uint face) {
    const uint CORNERS[6] = {0, 1, 3, 0, 3, 2};
    for (uint i = 0; i < 6; i++) {
        // A bit for each axis, rotated so that the first is the face's own.
        uint bits = (CORNERS[i] << 1 | face % 2) * 9 >> (3 - face / 2);
        vec3 corner = mix(deformer.low, deformer.high, notEqual(bits & uvec3(1, 2, 4), uvec3(0)));
        for (uint axis = 0; axis < 3; axis++) triangles[deformer.first_box_triangle + 2 * face + i / 3].corners[i % 3 * 3 + axis] = corner[axis];
    }
}

// One axis of the boxes that start at the thread `first`, as `Node.sides` has them.
uvec4 quantised_sides(uint first, uint axis, float low, float size) {
    uvec4 sides = uvec4(0);
    for (uint i = 0; i < NODE_THREADS; i++) {
        vec2 steps = (vec2(lows[first + i][axis], highs[first + i][axis]) - low) / max(size, 1e-30) * 255.0;
        uvec2 bytes = uvec2(clamp(steps + vec2(-PADDING, 1.0 + PADDING), 0.0, 255.0)) << i % 4 * 8;
        sides |= i < 4 ? uvec4(bytes.x, 0, bytes.y, 0) : uvec4(0, bytes.x, 0, bytes.y);
    }
    return sides;
}

void main() {
    uint item = item_index() / NODE_THREADS, thread = gl_LocalInvocationIndex, slot = thread % NODE_THREADS, node = 0;
    vec3 low = vec3(1e30), high = vec3(-1e30);
    if (item < tasks.items) {
        Task task = task_of(tasks, item);
        Deformer deformer = deformers[task.deformer];
        node = deformer.first_node + topology[task.first + item - task.start];
        if (node == deformer.first_node && slot < 6) write_face(deformer, slot);
        uint children = nodes[node].children, child = nodes[node].first + slot;
        if ((children >> slot & 1) != 0 && (children & NODE_HAS_LEAVES) != 0) {
            pose_triangle(deformer, child, low, high);
        } else if ((children >> slot & 1) != 0) {
            low = nodes[deformer.first_node + child].low;
            high = low + nodes[deformer.first_node + child].size;
        }
    }
    lows[thread] = low;
    highs[thread] = high;
    barrier();

    if (item >= tasks.items || slot >= 3) return;
    for (uint i = thread - slot; i < thread - slot + NODE_THREADS; i++) {
        low = min(low, lows[i]);
        high = max(high, highs[i]);
    }
    vec3 padding = (high - low) * (PADDING / 255.0), size = high - low + 2.0 * padding;
    low -= padding;
    // The node's first three threads take an axis each.
    nodes[node].sides[slot] = quantised_sides(thread - slot, slot, low[slot], size[slot]);
    if (slot > 0) return;
    nodes[node].low = low;
    nodes[node].size = size;
}
