#version 460
// Samples the aquarium and the height masks at points that the CPU asks about.
#include "collision/scene.glsl"
#include "frame/work.glsl"

/// What is known at a point.
struct Answer {
    vec4 heights; // by mask
    float distance;
    uint known; // whether the aquarium has the distance
};

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) readonly buffer Points { vec4 points[]; };
layout(binding = 1) writeonly buffer Answers { Answer answers[]; };
layout(push_constant) uniform Constants { uint count; };

void main() {
    uint index = item_index();
    if (index >= count) return;
    vec3 point = points[index].xyz;
    FieldLocation location = locate(point);
    vec4 heights;
    for (uint mask = 0; mask < MASKS; mask++) heights[mask] = mask_height(mask, point.xz);
    answers[index] = Answer(heights, has_voxels(location) ? field_gradient(location).w : CLAMP_VOXELS * grid.voxel, uint(is_known(location)));
}
