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

void search_source(uint index, vec3 from, vec3 span) {
    vec4 rows[3] = sources[index].scene_from_mesh;
    float handedness = dot(cross(rows[0].xyz, rows[1].xyz), rows[2].xyz);
    uint dryness = (sources[index].flags & (SOURCE_WATER | SOURCE_STAYS_DRY)) != 0 ? PLUVIA_FLOOR_STAYS_DRY : 0;
    Segment ray = segment(map_point(sources[index].mesh_from_scene, from), map_vector(sources[index].mesh_from_scene, span));
    uint at = sources[index].first_node, end = sources[index].end_node;
    while (at < end) {
        uint items = 0;
        while (items == 0 && at < end) items = visit(mesh_nodes[at], ray, sources[index].margin, 1.0, at);
        uint first = items >> LEAF_COUNT_BITS, count = items & ((1u << LEAF_COUNT_BITS) - 1);
        for (uint i = first; i < first + count; i++) {
            vec3 a = map_point(rows, triangles[i].a), b = map_point(rows, triangles[i].b), c = map_point(rows, triangles[i].c);
            Hit hit = Hit(1.0, from, UP, NO_SOURCE);
            if (!meets_triangle(from, span, a, b, c, hit) || hit.normal.y < 0.05) continue;
            // From the triangle's plane, since the column is too long to measure along.
            float height = a.y - dot(hit.normal.xz, from.xz - a.xz) / hit.normal.y;
            uint facing = cross(b - a, c - a).y * handedness < 0.0 ? FACES_DOWN : 0;
            note(height, dryness | facing | (hit.normal.y > 0.9 ? PLUVIA_FLOOR_LEVEL : 0));
        }
    }
}

void search(vec2 position, float spacing, uint ignored) {
    float top = min(scene.top, pluvia_wet.eye.y + REACH) + 1.0;
    vec3 from = vec3(position.x, top, position.y), span = UP * (pluvia_wet.eye.y - REACH - top);
    Segment ray = segment(from, span);
    uint at = 0;
    while (at < scene.nodes) {
        uint items = 0;
        while (items == 0 && at < scene.nodes) items = visit(source_nodes[at], ray, vec3(2.0 * spacing), 1.0, at);
        if (items == 0 || (sources[items - 1].flags & (at <= scene.still_nodes ? ignored | SOURCE_LOOSE : ignored)) != 0) continue;
        if ((sources[items - 1].flags & SOURCE_STAYS_DRY) != 0) {
            dry_range = vec2(min(dry_range.x, source_nodes[at - 1].low.y), max(dry_range.y, source_nodes[at - 1].high.y));
        }
        search_source(items - 1, from, span);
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
