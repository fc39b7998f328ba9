#version 460
// Finds the walls between each floor and the eight columns round it, with a ray to a thread.
//
// An enclosed floor looks in from its neighbours, and so finds the outside of its room, whatever furniture stands there.
// Any other looks out, and finds what is nearest.
#include "sim/surface/tiles.glsl"

/// One to each neighbour just over the floor, and one more higher up.
const uint WALL_RAYS = 16;

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants { uint first_job; };

const vec2 WAYS[8] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

void look_for_wall(Job job, FloorRecord storey, uint ray) {
    bool looks_in = is_enclosed(storey);
    // Far off, only what is under cover is worth the rays.
    if (job.spacing > FINE_SPACING ? ray >= 8 || storey.headroom == PLUVIA_OPEN_SKY : ray >= 8 && !looks_in) return;
    vec3 foot = vec3(column_position(job), storey.height).xzy, floor_normal = normal_of(storey);
    vec3 here = foot + UP * (ray < 8 ? min(0.1, 0.3 * storey.headroom) : min(1.5, 0.6 * storey.headroom));
    vec2 way = WAYS[ray % 8] * job.spacing;
    vec3 there = here + vec3(way.x, floor_normal.y > 0.375 ? -dot(way, floor_normal.xz) / floor_normal.y : 0.0, way.y);
    uint ignored = SOURCE_WATER | ((job.flags & JOB_STILL) != 0 ? SOURCE_MOVING : 0);
    Hit hit = Hit(1.0, there, UP, NO_SOURCE);
    intersect_triangles(traverse_scene(looks_in ? there : here, looks_in ? here : there, vec2(0.0), 0.0, ignored, 0), false, hit);
    vec3 outward = looks_in ? hit.normal : -hit.normal;
    // The hit is on the skin.
    float metres = dot(outward, hit.position - foot) + (looks_in ? -SKIN : SKIN);
    if (hit.source == NO_SOURCE || metres < -2.0 * SKIN || abs(dot(outward, floor_normal)) > 0.999) return;
    uint root = uint(clamp(2047.0 * sqrt(max(metres, 0.0) / pluvia_farthest_wall(job.spacing)) + 0.5, 1.0, 2046.0));
    uint wall = root << 21 | uint(outward.y < 0.0) << 20 | packed_normal(outward);
    // The quarters are turned a little, so that no common wall lies on the line between two.
    switch (uint(4.0 * atan(outward.z, outward.x + 1e-9) / TAU + 4.43) % 4) {
    case 0: atomicMin(state[storey.entry].z, wall); break;
    case 1: atomicMin(state[storey.entry].w, wall); break;
    case 2: atomicMin(state[storey.entry + 1].y, wall); break;
    default: atomicMin(state[storey.entry + 1].z, wall);
    }
}

void main() {
    Job job = jobs[first_job + gl_WorkGroupID.x];
    FloorRecord storey = floor_record_below(top_floor_record(job), gl_WorkGroupID.z);
    for (; storey.entry != 0 && storey.height != ABYSS; storey = floor_record_below(storey, gl_NumWorkGroups.z)) {
        look_for_wall(job, storey, gl_WorkGroupID.y);
    }
}
