#version 460
// Measures each floor's exposure to rain, and its hollowness, with one ray to a thread. A workgroup casts the same ray
// for the same floor of every column in a tile, so its rays are coherent. If a column has more floors than there are
// workgroups along z, each takes several in turn.
#include "frame/random.glsl"
#include "sim/surface/shower.glsl"
#include "sim/surface/tiles.glsl"

/// Lines across a floor along which its hollowness is measured.
const uint HOLLOW_LINES = 4;
/// The longest such line reaches this many metres each way.
const float HOLLOW_REACH = 1.6;
/// Paths that test whether a covered floor is enclosed. Each goes level, and then straight up.
const uint ESCAPE_LINES = 6;

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants { uint first_job; };

// A rise of this many metres on both sides makes a full hollow.
const float FULL_HOLLOW = 0.03;
// The level part of an escape path is between these many metres long.
const vec2 ESCAPE_REACH = vec2(2.0, 24.0);
// The ground beside a floor is looked for within this many metres of its height.
const float STEP_HEIGHT = 0.25;

float rise_at(vec3 point) {
    Hit hit = trace_sources(point + UP * STEP_HEIGHT, point - UP * STEP_HEIGHT, 0.0, SOURCE_MOVING, 0, false);
    return clamp((hit.position.y - point.y) / FULL_HOLLOW, -1.0, 1.0);
}

// Water pools where the ground rises on both sides, and less so against a kerb on one side.
float hollow_along(vec3 point, uint line) {
    float angle = TAU * (0.03 + 0.375 * line);
    vec3 arm = vec3(cos(angle), 0.0, sin(angle)) * HOLLOW_REACH * (line + 1.0) / HOLLOW_LINES;
    vec2 rises = vec2(0.0);
    for (int side = 0; side < 2; side++) rises = vec2(rise_at(side == 0 ? point + arm : point - arm), rises.x);
    return 0.5 * (rises.x + rises.y) + 0.5 * max(min(rises.x, rises.y), 0.0);
}

// Casts a ray, and returns what to add to its floor's packed counts. Rays are numbered in the order: hollow lines,
// escape rays, knots, and then the floor's own exposure rays.
uint cast_ray(Job job, FloorRecord record, uint ray) {
    vec3 point = vec3(column_position(job), record.height).xzy;
    ignored_sources = (job.flags & JOB_STILL) != 0 ? SOURCE_MOVING : 0;
    if (ray < HOLLOW_LINES) return has_hollow(job, record) ? uint(256.0 * hollow_along(point, ray) + 256.5) << HOLLOW_BITS : 0;

    uint line = ray - HOLLOW_LINES, knot = line - ESCAPE_LINES, drop = knot - PLUVIA_WALL_SAMPLES, count = 1;
    uvec2 place = job.place * PLUVIA_TILE + column_in_tile();
    vec4 chances = random4(place.x, place.y, 0);
    vec2 slant = median_slant(), aside = vec2(0.0);
    if (line < ESCAPE_LINES) {
        if (record.headroom == PLUVIA_OPEN_SKY) return 0;
        float angle = TAU * (line + chances.x) / ESCAPE_LINES;
        aside = vec2(cos(angle), sin(angle)) * ESCAPE_REACH.x * pow(ESCAPE_REACH.y / ESCAPE_REACH.x, fract(chances.y + 0.618034 * line));
        slant = vec2(0.0);
        point.y += min(0.5 * record.headroom, 1.5);
        count <<= ESCAPE_BITS;
    } else if (knot < PLUVIA_WALL_SAMPLES) {
        point.y = knot_height(record, knot);
        count <<= KNOT_BITS + knot;
    } else {
        if (drop >= job.rays) return 0;
        slant = slant_of(drop, job.rays, chances);
        // On a very steep floor an upward offset does not clear the surface, so offset along the normal too.
        vec3 normal = normal_of(record);
        point += UP * min(RAY_LIFT, 0.4 * record.headroom) + (normal.y < 0.3 ? 3.0 * SKIN * normal : vec3(0.0));
    }
    [[dont_unroll]] for (uint leg = uint(line >= ESCAPE_LINES); leg < 2; leg++) {
        vec3 end = point + (leg == 0 ? vec3(aside.x, 0.0, aside.y) : max(sky_height() - point.y, 0.0) * vec3(slant.x, 1.0, slant.y));
        if (end != point && is_blocked(point, end)) return 0;
        point = end;
    }
    return count;
}

void main() {
    Job job = jobs[first_job + gl_WorkGroupID.x];
    FloorRecord record = floor_record_below(top_floor_record(job), gl_WorkGroupID.z);
    for (; record.entry != 0 && record.height != NO_FLOOR_HEIGHT; record = floor_record_below(record, gl_NumWorkGroups.z)) {
        uint count = cast_ray(job, record, gl_WorkGroupID.y);
        if (count != 0) atomicAdd(state[record.entry + 1].x, count);
    }
}
