// What the three passes that rebuild tiles of the cover map share. They work in the copy of the state that this step
// writes; `pluvia_state` is the other, as the last step left it.
#ifndef WET_TILES
#define WET_TILES
#include "common/work.glsl"
#include "include/wet_cover.glsl"
#include "sources/trace.glsl"

/// The tile stands for a new place, so its old content means nothing.
const uint JOB_FRESH = 1;
/// It leaves out what moves.
const uint JOB_STILL = 2;
/// It is fresh, and takes its history from the far window.
const uint JOB_INHERITS = 4;

/// A tile to rebuild.
struct Job {
    vec2 corner;
    uvec2 place; // in tiles from the world's origin
    float spacing;
    uint first; // entry of the state
    uint flags;
};

layout(binding = 51) readonly buffer Jobs { Job jobs[]; };
layout(binding = 52) buffer State { uvec4 state[]; };

// The floor of a column that has none.
const float ABYSS = -1e9;

uvec2 column_in_tile() {
    return uvec2(gl_LocalInvocationIndex % PLUVIA_TILE, gl_LocalInvocationIndex / PLUVIA_TILE);
}

vec2 column_position(Job job) {
    return job.corner + (vec2(column_in_tile()) + 0.5) * job.spacing + PLUVIA_COLUMN_SHIFT;
}

float knot_height(vec3 floors, uint storey, uint knot) {
    float place = (knot + 0.5) / PLUVIA_KNOTS;
    return floors[storey] + (storey == 0 ? place * place * PLUVIA_WALL_HEIGHT : place * (floors[storey - 1] - floors[storey]));
}

#endif
