// What the passes that rebuild tiles of the cover map share. They work in `state`, the copy that this step writes.
// `pluvia_state` is the other copy, as the previous step left it.
#ifndef SIM_SURFACE_TILES
#define SIM_SURFACE_TILES
#include "collision/trace.glsl"
#include "frame/work.glsl"
#include "include/wet_cover.glsl"

/// The tile has scrolled to a new place, so its old content is invalid.
const uint JOB_FRESH = 1;
/// The tile leaves out moving sources.
const uint JOB_STILL = 2;
/// The tile is fresh, and takes its water from the next coarser window.
const uint JOB_INHERITS = 4;
/// The tile may lie in the rain shadow of a mesh's stand-in, and will be drawn again once that is gone.
const uint JOB_PROVISIONAL = 8;

/// A tile to rebuild.
struct Job {
    vec2 corner;
    uvec2 place; // in tiles from the world's origin
    float spacing;
    uint first; // its first entry in the state
    uint flags;
    uint window;
    uint rays; // for each floor's exposure
};

layout(binding = 51) readonly buffer Jobs { Job jobs[]; };
layout(binding = 52) buffer State { uvec4 state[]; };

// Columns at most this many metres apart can resolve small objects.
const float FINE_SPACING = 0.6;
// The height stored for a column that has no floor.
const float NO_FLOOR_HEIGHT = -1e9;

uvec2 column_in_tile() {
    return uvec2(gl_LocalInvocationIndex % PLUVIA_TILE, gl_LocalInvocationIndex / PLUVIA_TILE);
}

vec2 column_position(Job job) {
    return job.corner + (vec2(column_in_tile()) + 0.5) * job.spacing + PLUVIA_COLUMN_SHIFT;
}

uint column_entry(Job job) {
    return job.first + 2 * gl_LocalInvocationIndex;
}

// Until `commit.comp` runs, a floor's entries hold intermediate results. Its height, link and last word are in their
// final places. Four words hold the nearest wall in each quadrant. The first word of the second entry holds counts, at
// these bit offsets: the exposure rays that reached the sky (at 0), a bit for each exposed knot, the escape rays that
// got out, and the sum of the hollow lines.
const uint KNOT_BITS = 8, ESCAPE_BITS = 16, HOLLOW_BITS = 19;
// In the same word of a column's top floor: some of its floors did not fit in the pool.
const uint CUT_SHORT = 0x80000000u;

struct FloorRecord {
    uint entry; // zero past the lowest floor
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

vec3 normal_of(FloorRecord record) {
    return normalize(pluvia_unpack_normal(state[record.entry + 1].w >> 12));
}

bool is_enclosed(FloorRecord record) {
    return record.headroom != PLUVIA_OPEN_SKY && (state[record.entry + 1].x & (1 << HOLLOW_BITS) - 1) == 0;
}

// Puddles lie only on nearly level floors, and widely spaced columns cannot locate them.
bool has_hollow(Job job, FloorRecord record) {
    return job.spacing <= 1.0 && normal_of(record).y > 0.9;
}

float knot_height(FloorRecord record, uint knot) {
    float place = (knot + 0.5) / PLUVIA_WALL_SAMPLES;
    return record.height + (record.headroom == PLUVIA_OPEN_SKY ? place * place * PLUVIA_WALL_HEIGHT : place * record.headroom);
}

// Encodes a normal for `pluvia_unpack_normal`. The sign of its y is lost.
uint packed_normal(vec3 normal) {
    uvec2 across = uvec2(ivec2(round(511.0 * normal.xz / dot(abs(normal), vec3(1.0))))) & 1023;
    return across.x | across.y << 10;
}

#endif
