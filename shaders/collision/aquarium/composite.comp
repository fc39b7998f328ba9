#version 460
// Composites the instances' signed distance fields into the aquarium, by taking their minimum. A workgroup rebuilds a
// brick.
//
// Eight threads take each 4³ octant. They first sample every instance once, at the octant's centre, and reject those
// whose lower bound is beyond the clamp distance or another's upper bound. Few are left to sample at every voxel.
#include "collision/aquarium/grid.glsl"
#include "collision/aquarium/lists.glsl"
#include "collision/tiers/atlases.glsl"
#include "frame/work.glsl"

const uint OCTANT = BRICK / 2, OCTANTS = 8, TEAM = 8, VOXELS_EACH = 8;

layout(local_size_x = OCTANTS * TEAM) in;
layout(binding = 0) readonly buffer Lists { BrickList lists[]; };
layout(binding = 1) readonly buffer Counts { BrickCounts counts; };
layout(binding = 2, r16f) writeonly uniform image3D field;
layout(binding = 3) readonly buffer BlockLists { BlockList block_lists[]; };
layout(push_constant) uniform Constants {
    Grid grid;
    uint instance_count;
};

shared uint members[LIST_LENGTH];
shared float lower_bounds[LIST_LENGTH][OCTANTS], upper_bounds[TEAM][OCTANTS];

float nearest[VOXELS_EACH];

// The offset of a thread's voxel `i` from its first. With this layout, a subgroup's stores fill whole rows.
uvec3 voxel_offset(uint i) {
    return uvec3(0, i % 2 * 2, i / 2);
}

void sample_voxels(uint index, vec3 first) {
    Instance instance = instances[index];
    vec3 start = map_point(instance.voxel_from_scene, first);
    vec3 up = map_vector(instance.voxel_from_scene, vec3(0.0, grid.voxel, 0.0)), on = map_vector(instance.voxel_from_scene, vec3(0.0, 0.0, grid.voxel));
    float values[VOXELS_EACH];
#define VOXEL(i) (start + voxel_offset(i).y * up + voxel_offset(i).z * on)
#define SAMPLE_VOXELS(atlas) for (uint i = 0; i < VOXELS_EACH; i++) values[i] = textureLod(atlas, atlas_coordinates(instance, VOXEL(i)), 0.0).x
    WITH_ATLAS(instance.tier, SAMPLE_VOXELS)
    for (uint i = 0; i < VOXELS_EACH; i++) nearest[i] = min(nearest[i], extrapolated_distance(instance, VOXEL(i), values[i], nearest[i]));
}

bool touches(uint index, vec3 low) {
    bool resident = (instances[index].flags & INSTANCE_RESIDENT) != 0;
    return resident && boxes_overlap(low, low + BRICK * grid.voxel, instances[index].low, instances[index].high);
}

uint half_of(uint pair, uint i) {
    return pair >> (i % 2 * 16) & 0xffff;
}

void main() {
    uint list = group_index(), octant = gl_LocalInvocationIndex / TEAM, lane = gl_LocalInvocationIndex % TEAM;
    if (list >= counts.rebuilt) return;
    uvec3 brick = uvec3(lists[list].brick) >> uvec3(0, 8, 16) & 255;
    uvec3 corner = (uvec3(octant) >> uvec3(0, 1, 2) & 1) * OCTANT, own = corner + uvec3(lane % OCTANT, lane / OCTANT, 0);
    vec3 low = grid.low + vec3(brick * BRICK) * grid.voxel, first = low + (vec3(own) + 0.5) * grid.voxel;
    vec3 centre = low + (vec3(corner) + 0.5 * OCTANT) * grid.voxel;
    float limit = CLAMP_VOXELS * grid.voxel, upper = limit;
    for (uint i = 0; i < VOXELS_EACH; i++) nearest[i] = limit;

    uint count = lists[list].count, block = block_index(brick / BLOCK, grid.bricks);
    bool crowded = count > LIST_LENGTH;
    if (crowded) count = block_lists[block].count;
    bool takes_all = count > MOST_CANDIDATES;
    if (takes_all) count = instance_count;

    // Only a crowded brick has more than one batch.
    for (uint start = 0; start < count; start += LIST_LENGTH) {
        if (start > 0) barrier();
        uint listed = min(count - start, LIST_LENGTH);
        for (uint i = lane; i < listed; i += TEAM) {
            uint index = takes_all ? start + i : half_of(crowded ? block_lists[block].pairs[(start + i) / 2] : lists[list].pairs[i / 2], i);
            vec2 bounds = vec2(limit);
            if (!crowded || upper > -limit && touches(index, low)) bounds = distance_bounds(instances[index], centre, (OCTANT - 1) * sqrt(0.75) * grid.voxel);
            if (octant == 0) members[i] = index;
            lower_bounds[i][octant] = bounds.x;
            upper = min(upper, bounds.y);
        }
        upper_bounds[lane][octant] = upper;
        barrier();
        for (uint other = 0; other < TEAM; other++) upper = min(upper, upper_bounds[other][octant]);
        uint wanted = 0;
        for (uint i = 0; i < listed; i++) wanted |= uint(upper > -limit && lower_bounds[i][octant] < upper) << i;
        for (; wanted != 0; wanted &= wanted - 1) sample_voxels(members[findLSB(wanted)], first);
    }

    uvec3 texel = stored_brick(grid, brick) * BRICK + own;
    for (uint i = 0; i < VOXELS_EACH; i++) imageStore(field, ivec3(texel + voxel_offset(i)), vec4(upper > -limit ? max(nearest[i], -limit) : -limit));
}
