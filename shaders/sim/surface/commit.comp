#version 460
// Turns what the rays found into each floor's new entry, carrying over the water that the floor already holds.
#include "sim/surface/floor_pool.glsl"
#include "sim/surface/tiles.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants {
    uint hollow_lines;
    uint raining;
    uint first_job;
};

// A floor that has moved by less than this many metres is the same floor.
const float SAME_FLOOR = 0.04;

// A floor with no history: it is as wet as if it had always been so exposed.
uvec4 surveyed(Job job, FloorRecord storey) {
    uvec4 found = state[storey.entry + 1];
    float exposure = storey.height == ABYSS ? 1.0 : float(found.x & 255) / job.rays;
    uint knots = (storey.height == ABYSS ? 255 : found.x >> KNOT_BITS & 255) & ~found.w, before = 0;
    for (uint knot = 0; knot < PLUVIA_KNOTS; knot++) before |= (knots >> knot & 1) * 15 << 4 * knot;
    if ((found.w & PLUVIA_FLOOR_STAYS_DRY) != 0) exposure = 0.0;
    float hollow = storey.height != ABYSS && has_hollow(job, storey) ? min((found.x >> HOLLOW_BITS) / (256.0 * hollow_lines) - 1.0, 1.0) : 0.0;
    uint flags = found.w & ~255u | (is_enclosed(storey) ? PLUVIA_FLOOR_ENCLOSED : 0);
    return uvec4(0, uint(255.0 * exposure + 0.5) << 16 | uint(127.0 * hollow + 127.5) << 24, before, flags | knots);
}

uvec2 nearest_walls(Job job, FloorRecord storey) {
    uvec4 walls = uvec4(state[storey.entry].zw, state[storey.entry + 1].yz);
    // Fine columns cannot have walls on all sides, but inside a post.
    if (is_enclosed(storey) && job.spacing <= FINE_SPACING && !any(equal(walls, uvec4(PLUVIA_NO_WALL)))) return uvec2(PLUVIA_WALLED_IN);
    uvec2 nearer = min(walls.xy, walls.zw), farther = max(walls.xy, walls.zw);
    return uvec2(min(nearer.x, nearer.y), min(max(nearer.x, nearer.y), min(farther.x, farther.y)));
}

uvec4 with_remainders(uvec4 entry, vec3 remainders) {
    return uvec4(packHalf2x16(remainders.xy), entry.y | packHalf2x16(vec2(remainders.z, 0.0)), entry.zw);
}

// Moves down the old column to the floor that is nearest to `height`.
void descend(inout PluviaFloor old, float height) {
    while (old.next != 0 && abs(uintBitsToFloat(pluvia_state[old.next].x) - height) < abs(old.height - height)) old = pluvia_next_floor(old);
}

// What a column held a moment ago says nothing of a floor that moves through it, nor that floor of what it leaves.
bool has_history(uvec4 entry, uvec4 old) {
    return (entry.w & PLUVIA_FLOOR_STAYS_DRY) == 0 && ((entry.w | old.w) & PLUVIA_FLOOR_MOVES) == 0;
}

// A coarser column is wide, and speaks only for floors that are about as exposed as its own.
uvec4 inherited(uvec4 entry, uvec4 old, vec3 decay) {
    bool is_alike = abs(pluvia_exposure(old) - pluvia_exposure(entry)) < 0.5 && ((entry.w ^ old.w) & PLUVIA_FLOOR_ENCLOSED) == 0;
    return is_alike ? with_remainders(entry, pluvia_remainders(old) * decay) : entry;
}

// The old water, as remainders from the new exposure at the present time.
uvec4 restated(uvec4 entry, uvec4 old, vec3 decay) {
    entry.z = 0;
    for (uint knot = 0; knot < PLUVIA_KNOTS; knot++) entry.z |= uint(15.0 * pluvia_knot_exposure(old, knot, decay) + 0.5) << 4 * knot;
    float lost = pluvia_water_share(pluvia_exposure(old)) - pluvia_water_share(pluvia_exposure(entry));
    return with_remainders(entry, pluvia_remainders(old) * decay + lost * pluvia_wet.loads.xyz);
}

// Most levels have layers of ground and rooms that rain never comes near. Those beneath `last` need no entries.
void prune_beneath(uint last) {
    uint link = state[last].y;
    if (link == 0) return;
    state[last].y = 0;
    state[last + 1].w |= PLUVIA_FLOOR_COVERS_ALL;
    for (uint entry = last; link != 0; link = state[entry].y) give_back_floor(entry += link);
}

void main() {
    Job job = jobs[first_job + gl_WorkGroupID.x];
    bool fresh = (job.flags & JOB_FRESH) != 0, inherits = (job.flags & JOB_INHERITS) != 0;
    PluviaWindow coarser = pluvia_wet.windows[min(job.window + 1, PLUVIA_WINDOWS - 1)];
    uint old_column = inherits ? pluvia_column_entry(coarser, uvec2((column_position(job) - coarser.corner) * coarser.columns_per_metre)) : column_entry(job);
    float tolerance = inherits ? 0.5 / coarser.columns_per_metre : fresh ? -1.0 : SAME_FLOOR;
    PluviaFloor old_top = pluvia_top_floor(old_column);
    vec3 decay = pluvia_decay(old_top.clock);

    // Half floats cannot hold one frame's decay, so a column keeps its old time for as long as it can. The first round only
    // finds whether it can.
    bool any_change = fresh;
    uint last_needed = column_entry(job);
    for (uint round = uint(fresh); round < 2; round++) {
        PluviaFloor old = old_top;
        for (FloorRecord storey = top_floor_record(job); storey.entry != 0; storey = floor_record_below(storey, 1)) {
            float height = storey.height + pluvia_wet.lift;
            uvec4 entry = surveyed(job, storey);
            descend(old, height);
            bool was_pruned = tolerance > 0.0 && (old.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0 && height < old.height - tolerance;
            uvec4 was = was_pruned ? uvec4(0, 0, 0, PLUVIA_FLOOR_ENCLOSED) : old.water;
            if ((was_pruned || abs(old.height - height) <= tolerance) && has_history(entry, was)) {
                // With no rain, a wall that is uncovered has nothing to gain.
                if (raining == 0 && !inherits) entry.w &= was.w | ~255u;
                any_change = any_change || pluvia_exposure(was) != pluvia_exposure(entry) || (was.w & 255) != (entry.w & 255);
                uvec4 kept = uvec4(was.x, entry.y | was.y & 0xffff, was.z, entry.w);
                entry = inherits ? inherited(entry, was, decay) : any_change ? restated(entry, was, decay) : kept;
            }
            if (round == 0) continue;
            uvec2 walls = nearest_walls(job, storey);
            if (storey.headroom == PLUVIA_OPEN_SKY) walls.y = any_change ? pluvia_wet.clock : old_top.clock;
            state[storey.entry] = uvec4(floatBitsToUint(height), state[storey.entry].y, walls);
            state[storey.entry + 1] = entry;
            bool is_dry = (entry.x | entry.y & 0x7fff | entry.z) == 0;
            if (!is_dry || (entry.w & PLUVIA_FLOOR_ENCLOSED) == 0 || walls.x != PLUVIA_NO_WALL) last_needed = storey.entry;
        }
    }
    prune_beneath(last_needed);
}
