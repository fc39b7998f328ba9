#version 460
// Rebuilds one brick in each workgroup: the least distance over the brick's instances. A thread takes a row along z.
#include "aquarium/grid.glsl"
#include "aquarium/lists.glsl"
#include "common/work.glsl"
#include "tiers/atlases.glsl"

layout(local_size_x = BRICK, local_size_y = BRICK) in;
layout(binding = 0) readonly buffer Lists { BrickList lists[]; };
layout(binding = 1) readonly buffer Counts { BrickCounts counts; };
layout(binding = 2, r16f) writeonly uniform image3D field;
layout(push_constant) uniform Constants {
    Grid grid;
    uint instance_count;
};

void main() {
    uint list = group_index();
    if (list >= counts.rebuilt) return;
    uvec3 brick = uvec3(lists[list].brick) >> uvec3(0, 8, 16) & 255;
    vec3 low = grid.low + vec3(brick * BRICK) * grid.voxel;
    vec3 first = low + (vec3(gl_LocalInvocationID) + 0.5) * grid.voxel;

    float limit = CLAMP_VOXELS * grid.voxel, nearest[BRICK];
    for (uint z = 0; z < BRICK; z++) nearest[z] = limit;

    bool crowded = lists[list].count > LIST_LENGTH;
    uint count = crowded ? instance_count : lists[list].count;
    for (uint i = 0; i < count; i++) {
        uint index = crowded ? i : lists[list].pairs[i / 2] >> (i % 2 * 16) & 0xffff;
        Instance instance = instances[index];
        if (crowded && !boxes_overlap(low, low + BRICK * grid.voxel, instance.low, instance.high)) continue;
        vec3 voxel = map_point(instance.voxel_from_scene, first);
        vec3 stride = map_vector(instance.voxel_from_scene, vec3(0.0, 0.0, grid.voxel));
        for (uint z = 0; z < BRICK; z++) nearest[z] = min(nearest[z], instance_distance(instance, voxel + z * stride, limit));
    }

    ivec3 texel = ivec3(stored_brick(grid, brick) * BRICK + gl_LocalInvocationID);
    for (uint z = 0; z < BRICK; z++) imageStore(field, texel + ivec3(0, 0, z), vec4(max(nearest[z], -limit)));
}
