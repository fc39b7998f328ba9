#version 460
// Finds each column's floors: the top surface, and the two under it that have the most headroom.
#include "wet/tiles.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;

// Surfaces that are kept while the column is searched.
const uint CANDIDATES = 8;
// Of two surfaces this near, the lower is the underside of the upper or lies hidden by it.
const float THINNEST_ROOM = 0.06;
// The column reaches this many metres above the eye, and below.
const float REACH = 2000.0;
// A surface whose triangles face down may still be a floor, since files are often wound wrongly, but others come first.
const float UNDERSIDE_PRIORITY = 0.02;
const uint FACES_DOWN = 1;

// From the top down.
float heights[CANDIDATES + 1];
uint kinds[CANDIDATES + 1];
uint found = 0;
// The heights between which something that stays dry is beside the column.
vec2 dry_range = vec2(PLUVIA_NO_FLOOR, -PLUVIA_NO_FLOOR);

void note(float height, uint kind) {
    heights[found] = height;
    kinds[found] = kind;
    for (uint i = CANDIDATES; i > 0; i--) {
        if (i > found || heights[i] <= heights[i - 1]) continue;
        heights[i] = heights[i - 1];
        kinds[i] = kinds[i - 1];
        heights[i - 1] = height;
        kinds[i - 1] = kind;
    }
    found++;
    uint tightest = 1;
    float least = PLUVIA_NO_FLOOR;
    for (uint i = 1; i <= CANDIDATES; i++) {
        if (i >= found || heights[i - 1] - heights[i] >= least) continue;
        least = heights[i - 1] - heights[i];
        tightest = i;
    }
    if (found <= CANDIDATES && least >= THINNEST_ROOM) return;
    // Where a box stands on the ground, the two meet, and what is left is still a floor.
    for (uint i = 1; i <= CANDIDATES; i++) {
        if (i == tightest && least < 0.002) kinds[i - 1] &= kinds[i] | ~FACES_DOWN;
        if (i < tightest || i == CANDIDATES) continue;
        heights[i] = heights[i + 1];
        kinds[i] = kinds[i + 1];
    }
    found--;
}

void note_triangle(uint source, mat3 corners, vec3 from, vec3 span) {
    vec3 a = corners[0], b = corners[1], c = corners[2];
    Hit hit = Hit(1.0, from, UP, NO_SOURCE);
    if (!meets_triangle(from, span, a, b, c, hit) || hit.normal.y < 0.05) return;
    // From the triangle's plane, since the column is too long to measure along.
    float height = a.y - dot(hit.normal.xz, from.xz - a.xz) / hit.normal.y;
    vec4 rows[3] = sources[source].scene_from_mesh;
    uint facing = cross(b - a, c - a).y * dot(cross(rows[0].xyz, rows[1].xyz), rows[2].xyz) < 0.0 ? FACES_DOWN : 0;
    uint dryness = (sources[source].flags & (SOURCE_WATER | SOURCE_STAYS_DRY)) != 0 ? PLUVIA_FLOOR_STAYS_DRY : 0;
    note(height, dryness | facing | (hit.normal.y > 0.9 ? PLUVIA_FLOOR_LEVEL : 0));
}

void note_source(uint source, vec2 position, float reach) {
    vec3 low = sources[source].low, high = sources[source].high;
    bool beside = position == clamp(position, low.xz - reach, high.xz + reach);
    if (beside && (sources[source].flags & SOURCE_STAYS_DRY) != 0) dry_range = vec2(min(dry_range.x, low.y), max(dry_range.y, high.y));
}

void search(vec2 position, float spacing, uint ignored) {
    float top = min(scene.top, pluvia_wet.eye.y + REACH) + 1.0, reach = 2.0 * spacing;
    vec3 from = vec3(position.x, top, position.y), to = vec3(position.x, pluvia_wet.eye.y - REACH, position.y);
    Walk walk = walk_scene(from, to, vec2(0.0), reach, ignored, 0);
    for (uint last = NO_SOURCE; visit(walk, 1.0); last = walk.source) {
        if (walk.source != last) note_source(walk.source, position, reach);
        while (has_triangles(walk)) note_triangle(walk.source, take_triangle(walk), from, to - from);
    }
}

void main() {
    Job job = jobs[gl_WorkGroupID.x];
    search(column_position(job), job.spacing, (job.flags & JOB_STILL) != 0 ? SOURCE_MOVING : 0);

    vec2 best = vec2(0.0);
    uvec2 chosen = uvec2(CANDIDATES);
    for (uint i = 1; i < CANDIDATES; i++) {
        float worth = i < found ? (heights[i - 1] - heights[i]) * ((kinds[i] & FACES_DOWN) != 0 ? UNDERSIDE_PRIORITY : 1.0) : 0.0;
        if (worth <= best.y) continue;
        chosen = worth > best.x ? uvec2(i, chosen.x) : uvec2(chosen.x, i);
        best = worth > best.x ? vec2(worth, best.x) : vec2(best.x, worth);
    }
    uvec3 order = uvec3(0, min(chosen.x, chosen.y), max(chosen.x, chosen.y)), flags = uvec3(0);
    vec3 floors = vec3(ABYSS, PLUVIA_NO_FLOOR, PLUVIA_NO_FLOOR);
    for (uint i = 0; i < CANDIDATES; i++) {
        bvec3 taken = equal(order, uvec3(i < found ? i : ~0u));
        floors = mix(floors, vec3(heights[i]), taken);
        flags = mix(flags, uvec3(kinds[i] & ~FACES_DOWN), taken);
    }

    uint column = job.first + gl_LocalInvocationIndex;
    state[column] = uvec4(floatBitsToUint(floors), 0);
    for (uint storey = 0; storey < PLUVIA_FLOORS; storey++) {
        // A knot also answers for the heights halfway to its neighbours.
        uint dry_knots = 0;
        for (uint knot = 0; dry_range.x < dry_range.y && knot < PLUVIA_KNOTS; knot++) {
            bool beside = knot_height(floors, storey, knot + 1) > dry_range.x && (knot == 0 || knot_height(floors, storey, knot - 1) < dry_range.y);
            if (beside && floors[storey] < dry_range.y - THINNEST_ROOM) dry_knots |= 1u << knot;
        }
        state[pluvia_floor_entry(column, storey)] = uvec4(0, 0, 0, flags[storey] | dry_knots);
    }
}
