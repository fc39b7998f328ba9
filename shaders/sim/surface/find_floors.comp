#version 460
// The first pass of rebuilding a cover tile: lists each column's floors. A BVH traversal down the column keeps the
// highest few surfaces, and is repeated beneath them until there are no more.
#include "sim/surface/floor_pool.glsl"
#include "sim/surface/tiles.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants {
    uint first_pooled; // entry
    uint pool_capacity;
    uint first_job;
};

// Surfaces that one traversal keeps.
const uint BATCH = 24;
// If two parallel surfaces are within this many metres, the lower is the underside of the upper or is hidden by it.
const float THINNEST_ROOM = 0.06;
// A surface that faces down may still be a floor, since meshes are often wound wrongly. Within this many metres of the
// surface above, it is the underside of a slab.
const float THICKEST_SLAB = 0.5;
// The column reaches this many metres above the eye, and below.
const float REACH = 2000.0;
// A temporary bit, packed with a floor's flags and normal.
const uint FACES_DOWN = 1;
// No rain blows in under a water surface that is this many metres wide along both x and z.
const float WIDE_WATER = 50.0;

// Each column's surfaces, sorted from the top down: the bits of a height, then the flags and the packed normal.
shared uvec2 surfaces[BATCH][PLUVIA_TILE * PLUVIA_TILE];
uint found;
// The range of heights of the sources beside the column that never get wet.
vec2 dry_range = vec2(PLUVIA_OPEN_SKY, -PLUVIA_OPEN_SKY);

void insert_surface(float height, uint bits) {
    uint own = gl_LocalInvocationIndex, place = found;
    for (; place > 0 && uintBitsToFloat(surfaces[place - 1][own].x) < height; place--) {
        if (place < BATCH) surfaces[place][own] = surfaces[place - 1][own];
    }
    if (place < BATCH) surfaces[place][own] = uvec2(floatBitsToUint(height), bits);
    found = min(found + 1, BATCH);
}

void add_triangle(uint source, mat3 corners, vec3 from, vec3 span, float ceiling) {
    vec3 a = corners[0], b = corners[1], c = corners[2];
    Hit hit = Hit(1.0, from, UP, NO_SOURCE);
    if (!intersect_triangle(from, span, a, b, c, SKIN, hit) || abs(hit.normal.y) < 0.02) return;
    vec3 normal = hit.normal * sign(hit.normal.y);
    // Take the height from the triangle's plane, since the ray is too long for `along` to be precise.
    float height = a.y - dot(normal.xz, from.xz - a.xz) / normal.y;
    uint flags = sources[source].flags;
    if (height >= ceiling || ((flags & SOURCE_WATER) != 0 && is_kept_dry(vec3(from.x, height, from.z), 0.0))) return;
    vec4 rows[3] = sources[source].scene_from_mesh;
    uint bits = cross(b - a, c - a).y * dot(cross(rows[0].xyz, rows[1].xyz), rows[2].xyz) < 0.0 ? FACES_DOWN : 0;
    bits |= (flags & (SOURCE_WATER | SOURCE_STAYS_DRY)) != 0 ? PLUVIA_FLOOR_STAYS_DRY : 0;
    vec2 widths = sources[source].high.xz - sources[source].low.xz;
    bits |= (flags & SOURCE_WATER) != 0 && min(widths.x, widths.y) > WIDE_WATER ? PLUVIA_FLOOR_COVERS_ALL : 0;
    insert_surface(height, bits | ((flags & SOURCE_MOVING) != 0 ? PLUVIA_FLOOR_MOVES : 0) | packed_normal(normal) << 12);
}

void extend_dry_range(uint source, vec2 position, float reach) {
    vec3 low = sources[source].low, high = sources[source].high;
    bool beside = position == clamp(position, low.xz - reach, high.xz + reach);
    if (beside && (sources[source].flags & SOURCE_STAYS_DRY) != 0) dry_range = vec2(min(dry_range.x, low.y), max(dry_range.y, high.y));
}

// Finds the highest surfaces under `ceiling`.
void find_surfaces(Job job, float ceiling) {
    vec2 position = column_position(job);
    float reach = 2.0 * job.spacing;
    vec3 from = vec3(position.x, ceiling, position.y), to = vec3(position.x, pluvia_wet.eye.y - REACH, position.y);
    found = 0;
    Traversal traversal = traverse_scene(from, to, vec2(0.0), reach, (job.flags & JOB_STILL) != 0 ? SOURCE_MOVING : 0, 0);
    for (uint last = NO_SOURCE; visit_node(traversal, 1.0); last = traversal.source) {
        if (traversal.source != last) extend_dry_range(traversal.source, position, reach);
        if (has_triangles(traversal)) add_triangle(traversal.source, take_triangle(traversal), from, to - from, ceiling);
    }
}

// Whether a surface has enough headroom under the floor `upper` to be a floor itself. Coarser columns need more.
bool is_floor(uint bits, uint upper, float headroom, float spacing) {
    float least = clamp(0.4 * spacing * spacing, 0.005, 1.5);
    bool is_parallel = dot(normalize(pluvia_unpack_normal(bits >> 12)), normalize(pluvia_unpack_normal(upper >> 12))) > 0.99;
    return headroom >= (is_parallel ? max(least, (bits & FACES_DOWN) != 0 ? THICKEST_SLAB : THINNEST_ROOM) : least);
}

void write_floor(FloorRecord record, uint bits) {
    // A knot is interpolated towards its neighbours, so it is dry if a dry source is anywhere between them.
    uint dry_knots = 0;
    for (uint knot = 0; dry_range.x < dry_range.y && knot < PLUVIA_WALL_SAMPLES; knot++) {
        bool beside = knot_height(record, knot + 1) > dry_range.x && (knot == 0 || knot_height(record, knot - 1) < dry_range.y);
        if (beside && record.height < dry_range.y - THINNEST_ROOM) dry_knots |= 1u << knot;
    }
    state[record.entry] = uvec4(floatBitsToUint(record.height), 0, PLUVIA_NO_WALL, PLUVIA_NO_WALL);
    state[record.entry + 1] = uvec4(0, PLUVIA_NO_WALL, PLUVIA_NO_WALL, bits & ~255u | dry_knots);
}

void main() {
    Job job = jobs[first_job + gl_WorkGroupID.x];
    FloorRecord lowest = FloorRecord(0, NO_FLOOR_HEIGHT, PLUVIA_OPEN_SKY);
    uint lowest_bits = 0;
    float ceiling = min(scene.top, pluvia_wet.eye.y + REACH) + 1.0;
    do {
        find_surfaces(job, ceiling);
        for (uint i = 0; i < found; i++) {
            uint bits = surfaces[i][gl_LocalInvocationIndex].y;
            ceiling = uintBitsToFloat(surfaces[i][gl_LocalInvocationIndex].x);
            bool is_top = lowest.entry == 0;
            if (!is_top && !is_floor(bits, lowest_bits, lowest.height - ceiling, job.spacing)) continue;
            uint entry = is_top ? column_entry(job) : take_floor(first_pooled, pool_capacity);
            if (entry == 0) {
                state[column_entry(job) + 1].x = CUT_SHORT;
                return;
            }
            if (!is_top) state[lowest.entry].y = entry - lowest.entry;
            lowest = FloorRecord(entry, ceiling, is_top ? PLUVIA_OPEN_SKY : lowest.height - ceiling);
            lowest_bits = bits;
            write_floor(lowest, lowest_bits);
            if ((lowest_bits & PLUVIA_FLOOR_COVERS_ALL) != 0) return;
        }
    } while (found == BATCH);
    if (lowest.entry == 0) write_floor(FloorRecord(column_entry(job), NO_FLOOR_HEIGHT, PLUVIA_OPEN_SKY), 0);
}
