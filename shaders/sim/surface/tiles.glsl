// What the passes that rebuild tiles of the cover map share. They work in the copy of the state that this step
// writes; `pluvia_state` is the other, as the last step left it.
#ifndef SIM_SURFACE_TILES
#define SIM_SURFACE_TILES
#include "collision/scene.glsl"
#include "frame/work.glsl"
#include "include/wet_cover.glsl"

/// The tile stands for a new place, so its old content means nothing.
const uint JOB_FRESH = 1;
/// It leaves out what moves.
const uint JOB_STILL = 2;
/// It is fresh, and takes its history from the next coarser window.
const uint JOB_INHERITS = 4;

/// A tile to rebuild.
struct Job {
    vec2 corner;
    uvec2 place; // in tiles from the world's origin
    float spacing;
    uint first; // entry of the state
    uint flags;
    uint window;
    uint rays; // for each floor's exposure
};

layout(binding = 51) readonly buffer Jobs { Job jobs[]; };
layout(binding = 52) buffer State { uvec4 state[]; };

// Columns that are no more than this many metres apart are fine enough for small things.
const float FINE_SPACING = 0.6;
// The floor of a column that has none.
const float ABYSS = -1e9;

uvec2 column_in_tile() {
    return uvec2(gl_LocalInvocationIndex % PLUVIA_TILE, gl_LocalInvocationIndex / PLUVIA_TILE);
}

vec2 column_position(Job job) {
    return job.corner + (vec2(column_in_tile()) + 0.5) * job.spacing + PLUVIA_COLUMN_SHIFT;
}

uint column_entry(Job job) {
    return job.first + 2 * gl_LocalInvocationIndex;
}

// Until `commit`, a floor's entries hold what has been found of it. Besides its height, its link and its last word, those
// are the nearest wall in each quarter of the compass, and a word of counts: of the rays that saw the sky, then a bit for
// each open knot, then the level lines that got out, and then the sum of its hollows.
const uint KNOT_BITS = 8, ESCAPE_BITS = 16, HOLLOW_BITS = 19;

struct FloorRecord {
    uint entry; // zero, past the lowest
    float height;
    float headroom;
};

FloorRecord top_floor_record(Job job) {
    return FloorRecord(column_entry(job), uintBitsToFloat(state[column_entry(job)].x), PLUVIA_OPEN_SKY);
}

FloorRecord floor_record_below(FloorRecord upper, uint count) {
    for (uint i = 0; i < count && upper.entry != 0; i++) {
        uint link = state[upper.entry].y, entry = upper.entry + link;
        float height = uintBitsToFloat(state[entry].x);
        upper = FloorRecord(link == 0 ? 0 : entry, height, upper.height - height);
    }
    return upper;
}

vec3 normal_of(FloorRecord storey) {
    return normalize(pluvia_unpack_normal(state[storey.entry + 1].w >> 12));
}

bool is_enclosed(FloorRecord storey) {
    return storey.headroom != PLUVIA_OPEN_SKY && (state[storey.entry + 1].x & (1 << HOLLOW_BITS) - 1) == 0;
}

// Puddles lie only on what is about level, and columns that are far apart cannot place them.
bool has_hollow(Job job, FloorRecord storey) {
    return job.spacing <= 1.0 && normal_of(storey).y > 0.9;
}

float knot_height(FloorRecord storey, uint knot) {
    float place = (knot + 0.5) / PLUVIA_KNOTS;
    return storey.height + (storey.headroom == PLUVIA_OPEN_SKY ? place * place * PLUVIA_WALL_HEIGHT : place * storey.headroom);
}

// As `pluvia_unpack_normal` reads it. The sign of its y is lost.
uint packed_normal(vec3 normal) {
    uvec2 across = uvec2(ivec2(round(511.0 * normal.xz / dot(abs(normal), vec3(1.0))))) & 1023;
    return across.x | across.y << 10;
}

#endif
