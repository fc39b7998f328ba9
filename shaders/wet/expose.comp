#version 460
// Casts each floor's rays, one to a thread. A workgroup is one ray of one storey of a whole tile, so its rays are alike.
// The floor's entry gathers the count of rays that see the sky, the sum of its hollows, and a bit for each open knot.
#include "common/random.glsl"
#include "wet/shower.glsl"
#include "wet/tiles.glsl"

/// Lines across a floor along which its hollowness is measured.
const uint HOLLOW_LINES = 4;
/// The longest reaches this many metres each way.
const float HOLLOW_REACH = 1.6;

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants { uint rays; };

// A rise of this many metres on both sides makes a full hollow.
const float FULL_HOLLOW = 0.03;
// The ground beside a floor is looked for within this many metres of its height.
const float STEP_HEIGHT = 0.25;

float rise_at(vec3 point) {
    Hit hit = trace(point + UP * STEP_HEIGHT, point - UP * STEP_HEIGHT, vec2(0.0), false);
    return clamp((hit.position.y - point.y) / FULL_HOLLOW, -1.0, 1.0);
}

// Water stands where the ground rises on both sides, and less surely against a kerb on one.
float hollow_along(vec3 point, uint line) {
    float angle = TAU * (0.03 + 0.375 * line);
    vec3 arm = vec3(cos(angle), 0.0, sin(angle)) * HOLLOW_REACH * (line + 1.0) / HOLLOW_LINES;
    vec2 rises;
    for (int side = 0; side < 2; side++) rises[side] = rise_at(side == 0 ? point + arm : point - arm);
    return 0.5 * (rises.x + rises.y) + 0.5 * max(min(rises.x, rises.y), 0.0);
}

void main() {
    Job job = jobs[gl_WorkGroupID.x];
    uint column = job.first + gl_LocalInvocationIndex, ray = gl_WorkGroupID.y, storey = gl_WorkGroupID.z;
    vec3 floors = uintBitsToFloat(state[column].xyz);
    if (floors[storey] == PLUVIA_NO_FLOOR || floors[storey] == ABYSS) return;
    uint entry = pluvia_floor_entry(column, storey);
    vec3 point = vec3(column_position(job), floors[storey] + RAY_LIFT).xzy;

    bool measures_hollow = ray >= rays + PLUVIA_KNOTS;
    ignored_sources = measures_hollow || (job.flags & JOB_STILL) != 0 ? SOURCE_MOVING : 0;
    if (measures_hollow) {
        if ((state[entry].w & PLUVIA_FLOOR_LEVEL) == 0) return;
        atomicAdd(state[entry].y, uint(int(round(256.0 * hollow_along(point - UP * RAY_LIFT, ray - rays - PLUVIA_KNOTS)))));
        return;
    }
    uvec2 place = job.place * PLUVIA_TILE + column_in_tile();
    vec2 slant = ray < rays ? slant_of(ray, rays, random4(place.x, place.y, 0)) : median_slant();
    if (ray >= rays) point.y = knot_height(floors, storey, ray - rays);
    if (!rain_reaches(point, slant)) return;
    if (ray < rays) {
        atomicAdd(state[entry].x, 1);
    } else {
        atomicOr(state[entry].z, 1u << (ray - rays));
    }
}
