#version 460
// Culls and classifies the aquarium's bricks, and lists the instances near each brick that must be rebuilt. A workgroup
// takes a block of 4³ bricks, and first narrows all instances down to those that overlap the block.
#include "collision/aquarium/grid.glsl"
#include "collision/aquarium/lists.glsl"
#include "collision/aquarium/marks.glsl"
#include "collision/masks/heights.glsl"
#include "collision/tiers/atlases.glsl"
#include "frame/wide_group.glsl"
#include "frame/work.glsl"

const uint BRICKS = BLOCK * BLOCK * BLOCK;

layout(binding = 0) buffer Bricks { uint bricks[]; };
layout(binding = 2) writeonly buffer Lists { BrickList lists[]; };
layout(binding = 3) buffer Counts { BrickCounts counts; };
layout(binding = 4) writeonly buffer BlockLists { BlockList block_lists[]; };
layout(push_constant) uniform Constants {
    Grid grid;
    vec2 eye; // in the xz plane, as are the next two
    vec2 apex; // of the wedge that camera culling keeps
    vec2 facing;
    float half_angle;
    float always_kept; // radius around the eye
    uint ground_culling;
    uint instance_count;
};

// A brick's outcome. The first five are in the order of `BrickCounts`.
const uint REBUILT = 0, FOUND_EMPTY = 1, WITHOUT_FIELD = 2, CAMERA_CULLED = 3, GROUND_CULLED = 4, WANTED = 5, KEPT = 6;

shared uint outcome_counts[KEPT + 1], first_list, longest_list;
shared uint candidates[MOST_CANDIDATES], candidate_count;
shared uint outcomes[BRICKS], list_counts[BRICKS], slacks[BRICKS], flags_present[BRICKS], flags_absent[BRICKS];
shared uint pairs[LIST_LENGTH / 2][BRICKS];

bool in_view(vec2 centre, float radius) {
    vec2 offset = centre - apex;
    float range = length(offset);
    if (distance(centre, eye) <= always_kept + radius || range <= radius) return true;
    return acos(clamp(dot(offset, facing) / range, -1.0, 1.0)) - asin(radius / range) <= half_angle;
}

bool under_ground(vec3 low, vec3 high) {
    return ground_culling != 0 && high.y + CLAMP_VOXELS * grid.voxel < coarse_range(MASK_GROUND, low.xz, high.xz).x;
}

void bin_instance(uint index, uint member, vec3 low, vec3 high) {
    if (!boxes_overlap(low, high, instances[index].low, instances[index].high)) return;
    Instance instance = instances[index];
    // One sample of the instance's field rejects most of what passes the box test.
    float nearest = distance_bounds(instance, 0.5 * (low + high), 0.5 * distance(low, high)).x;
    if ((instance.flags & INSTANCE_RESIDENT) != 0 && nearest >= CLAMP_VOXELS * grid.voxel) return;
    atomicOr(flags_present[member], instance.flags);
    atomicOr(flags_absent[member], ~instance.flags);
    atomicMax(slacks[member], floatBitsToUint(instance.slack));
    uint slot = atomicAdd(list_counts[member], 1);
    if (slot < LIST_LENGTH) atomicOr(pairs[slot / 2][member], index << (slot % 2 * 16));
}

void main() {
    uint thread = gl_LocalInvocationIndex, member = thread % BRICKS;
    bool owns_brick = thread < BRICKS;
    uvec3 brick = gl_WorkGroupID * BLOCK + uvec3(member, member / BLOCK, member / (BLOCK * BLOCK)) % BLOCK;
    uint stored = brick_index(grid, stored_brick(grid, brick));
    float side = BRICK * grid.voxel;
    vec3 low = grid.low + vec3(brick) * side, high = low + side;

    if (thread <= KEPT) outcome_counts[thread] = 0;
    if (thread == 0) candidate_count = longest_list = 0;
    barrier();
    uint outcome = KEPT;
    bool is_stale = false;
    if (owns_brick) {
        uint word = bricks[stored];
        bool dirty = is_marked(DIRTY, brick, grid.bricks), maybe_dirty = is_marked(MAYBE_DIRTY, brick, grid.bricks);
        is_stale = dirty || word == BRICK_CULLED || maybe_dirty && (word & BRICK_MOVED) != 0;
        // A brick that leaves the view keeps its voxels for as long as they are right.
        if (is_stale || maybe_dirty) {
            outcome = !in_view(low.xz + 0.5 * side, side * sqrt(0.5)) ? CAMERA_CULLED : under_ground(low, high) ? GROUND_CULLED : WANTED;
            if (outcome != WANTED && (dirty || maybe_dirty)) bricks[stored] = BRICK_CULLED;
            atomicAdd(outcome_counts[outcome], 1);
        }
        outcomes[member] = outcome;
        list_counts[member] = slacks[member] = flags_present[member] = flags_absent[member] = 0;
        for (uint i = 0; i < LIST_LENGTH / 2; i++) pairs[i][member] = 0;
    }
    barrier();

    if (thread == 0 && outcome_counts[CAMERA_CULLED] > 0) atomicAdd(counts.camera_culled, outcome_counts[CAMERA_CULLED]);
    if (thread == 0 && outcome_counts[GROUND_CULLED] > 0) atomicAdd(counts.ground_culled, outcome_counts[GROUND_CULLED]);
    if (outcome_counts[WANTED] == 0) return;

    vec3 block_low = grid.low + vec3(gl_WorkGroupID * BLOCK) * side;
    for (uint index = thread; index < instance_count; index += THREADS) {
        if (!boxes_overlap(block_low, block_low + BLOCK * side, instances[index].low, instances[index].high)) continue;
        uint slot = atomicAdd(candidate_count, 1);
        if (slot < MOST_CANDIDATES) candidates[slot] = index;
    }
    barrier();

    bool crowded = candidate_count > MOST_CANDIDATES;
    uint considered = outcomes[member] != WANTED ? 0 : crowded ? instance_count : candidate_count;
    for (uint i = thread / BRICKS; i < considered; i += THREADS / BRICKS) bin_instance(crowded ? i : candidates[i], member, low, high);
    barrier();

    uint rank = 0;
    bool has_moved = (flags_present[member] & INSTANCE_MOVED) != 0;
    if (outcome == WANTED && (is_stale || has_moved)) {
        bool complete = (flags_absent[member] & INSTANCE_RESIDENT) == 0;
        outcome = list_counts[member] == 0 ? FOUND_EMPTY : complete ? REBUILT : WITHOUT_FIELD;
        uint state = outcome == FOUND_EMPTY ? BRICK_EMPTY : outcome == REBUILT ? BRICK_READY : BRICK_NO_FIELD;
        if ((flags_present[member] & INSTANCE_FIELD_ONLY) != 0) state |= BRICK_FIELD_ONLY;
        if (has_moved) state |= BRICK_MOVED;
        bricks[stored] = state | packHalf2x16(vec2(0.0, uintBitsToFloat(slacks[member])));
        rank = atomicAdd(outcome_counts[outcome], 1);
        atomicMax(longest_list, list_counts[member]);
    }
    barrier();

    if (longest_list > LIST_LENGTH) {
        uint block = block_index(gl_WorkGroupID, grid.bricks);
        if (thread == 0) block_lists[block].count = candidate_count;
        for (uint i = thread; !crowded && 2 * i < candidate_count; i += THREADS) {
            block_lists[block].pairs[i] = candidates[2 * i] | candidates[2 * i + 1] << 16;
        }
    }
    if (thread == 0) {
        if (outcome_counts[REBUILT] > 0) {
            first_list = atomicAdd(counts.rebuilt, outcome_counts[REBUILT]);
            uint end = first_list + outcome_counts[REBUILT];
            atomicMax(counts.groups.x, min(end, GROUPS_IN_ROW));
            atomicMax(counts.groups.y, (end + GROUPS_IN_ROW - 1) / GROUPS_IN_ROW);
        }
        if (outcome_counts[FOUND_EMPTY] > 0) atomicAdd(counts.found_empty, outcome_counts[FOUND_EMPTY]);
        if (outcome_counts[WITHOUT_FIELD] > 0) atomicAdd(counts.without_field, outcome_counts[WITHOUT_FIELD]);
    }
    barrier();

    if (outcome == REBUILT) {
        uint list = first_list + rank, count = list_counts[member];
        lists[list].brick = brick.x | brick.y << 8 | brick.z << 16;
        lists[list].count = count;
        for (uint i = 0; 2 * i < min(count, LIST_LENGTH); i++) lists[list].pairs[i] = pairs[i][member];
    }
}
