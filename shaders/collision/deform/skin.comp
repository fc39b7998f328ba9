#version 460
// Linear blend skinning, for the deforming sources that were given bones.
#include "collision/deform/tasks.glsl"
#include "frame/geometry.glsl"
#include "frame/work.glsl"

/// A vertex in the rest pose.
struct RestVertex {
    vec3 position;
    uint first_bones; // 16 bits each
    vec3 lesser_weights; // of all but the first bone, which has the remainder
    uint last_bones;
};

/// A bone's transform from the rest pose.
struct Bone {
    vec4 rows[3];
};

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Rest { RestVertex rest[]; };
layout(binding = 1) readonly buffer Bones { Bone bones[]; };
layout(binding = 2) writeonly buffer Vertices { float vertices[]; };
layout(push_constant) uniform Constants { Tasks tasks; };

void main() {
    uint item = item_index();
    if (item >= tasks.items) return;
    Task task = task_of(tasks, item);
    RestVertex vertex = rest[task.first + item - task.start];
    uvec4 numbers = deformers[task.deformer].first_bone + (uvec2(vertex.first_bones, vertex.last_bones).xxyy >> uvec4(0, 16, 0, 16) & 0xffff);
    vec3 first = map_point(bones[numbers.x].rows, vertex.position), position = first;
    for (int i = 0; i < 3; i++) position += vertex.lesser_weights[i] * (map_point(bones[numbers[i + 1]].rows, vertex.position) - first);
    for (int axis = 0; axis < 3; axis++) vertices[3 * (deformers[task.deformer].first_vertex + item - task.start) + axis] = position[axis];
}
