#version 460
// The last pass of rebuilding a cover tile: turns the rays' results into each floor's final entries, and carries over
// the water that the floor already held.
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

// A floor's second entry with no history: it is as wet as if it had always had this exposure.
uvec4 entry_from_rays(Job job, FloorRecord record) {
    uvec4 found = state[record.entry + 1];
    float exposure = record.height == NO_FLOOR_HEIGHT ? 1.0 : float(found.x & 255) / job.rays;
    uint knots = (record.height == NO_FLOOR_HEIGHT ? 255 : found.x >> KNOT_BITS & 255) & ~found.w, before = 0;
    for (uint knot = 0; knot < PLUVIA_WALL_SAMPLES; knot++) before |= (knots >> knot & 1) * 15 << 4 * knot;
    if ((found.w & PLUVIA_FLOOR_STAYS_DRY) != 0) exposure = 0.0;
    float hollow = record.height != NO_FLOOR_HEIGHT && has_hollow(job, record) ? min(((found.x & ~CUT_SHORT) >> HOLLOW_BITS) / (256.0 * hollow_lines) - 1.0, 1.0) : 0.0;
    uint flags = found.w & ~255u | (is_enclosed(record) ? PLUVIA_FLOOR_ENCLOSED : 0);
    return uvec4(0, uint(255.0 * exposure + 0.5) << 16 | uint(127.0 * hollow + 127.5) << 24, before, flags | knots);
}

uvec2 nearest_walls(Job job, FloorRecord record) {
    uvec4 walls = uvec4(state[record.entry].zw, state[record.entry + 1].yz);
    // A closely spaced column can have walls on all four sides only if it is inside a post.
    if (is_enclosed(record) && job.spacing <= FINE_SPACING && !any(equal(walls, uvec4(PLUVIA_NO_WALL)))) return uvec2(PLUVIA_WALLED_IN);
    uvec2 nearer = min(walls.xy, walls.zw), farther = max(walls.xy, walls.zw);
    return uvec2(min(nearer.x, nearer.y), min(max(nearer.x, nearer.y), min(farther.x, farther.y)));
}

uvec4 with_remainders(uvec4 entry, vec3 remainders) {
    return uvec4(packHalf2x16(remainders.xy), entry.y | packHalf2x16(vec2(remainders.z, 0.0)), entry.zw);
}

// Moves down the old column to the floor that is nearest to `height`.
void seek_old_floor(inout PluviaFloor old, float height) {
    while (old.next != 0 && abs(uintBitsToFloat(pluvia_state[old.next].x) - height) < abs(old.height - height)) old = pluvia_next_floor(old);
}

// No water is carried over to or from a moving floor, since it is a different surface from one step to the next. A floor
// that is first found in a provisional tile is flagged in the same way, since its exposure may be false.
bool has_history(uvec4 entry, uvec4 old) {
    return (entry.w & PLUVIA_FLOOR_STAYS_DRY) == 0 && ((entry.w | old.w) & PLUVIA_FLOOR_MOVES) == 0;
}

// A coarser window's column covers a wide area, so its water is copied only to floors with a similar exposure.
uvec4 inherit_remainders(uvec4 entry, uvec4 old, vec3 decay) {
    bool is_alike = abs(pluvia_exposure(old) - pluvia_exposure(entry)) < 0.5 && ((entry.w ^ old.w) & PLUVIA_FLOOR_ENCLOSED) == 0;
    return is_alike ? with_remainders(entry, pluvia_remainders(old) * decay) : entry;
}

// Keeps a floor's water unchanged, by rewriting it as remainders from the new exposure at the present time.
uvec4 rebase_remainders(uvec4 entry, uvec4 old, vec3 decay, vec3 position) {
    entry.z = 0;
    for (uint knot = 0; knot < PLUVIA_WALL_SAMPLES; knot++) entry.z |= uint(15.0 * pluvia_knot_exposure(old, knot, decay) + 0.5) << 4 * knot;
    float lost = pluvia_water_share(pluvia_exposure(old)) - pluvia_water_share(pluvia_exposure(entry));
    return with_remainders(entry, pluvia_remainders(old) * decay + lost * pluvia_open_loads(position).xyz);
}

// Frees the floors beneath `last`. Most scenes have layers of ground and rooms that rain never comes near.
void prune_beneath(uint last) {
    uint link = state[last].y;
    if (link == 0) return;
    state[last].y = 0;
    state[last + 1].w |= PLUVIA_FLOOR_COVERS_ALL;
    for (uint entry = last; link != 0; link = state[entry].y) give_back_floor(entry += link);
}

void main() {
    Job job = jobs[first_job + gl_WorkGroupID.x];
    bool fresh = (job.flags & JOB_FRESH) != 0, inherits = (job.flags & JOB_INHERITS) != 0, is_provisional = (job.flags & JOB_PROVISIONAL) != 0;
    PluviaWindow coarser = pluvia_wet.windows[min(job.window + 1, PLUVIA_WINDOWS - 1)];
    uint old_column = inherits ? pluvia_column_entry(coarser, uvec2((column_position(job) - coarser.corner) * coarser.columns_per_metre)) : column_entry(job);
    float tolerance = inherits ? 0.5 / coarser.columns_per_metre : fresh ? -1.0 : SAME_FLOOR;
    PluviaFloor old_top = pluvia_top_floor(old_column);
    vec3 decay = pluvia_decay(old_top.clock);

    // Half floats are too coarse to accumulate one frame's decay, so a column keeps its old clock unless its exposure
    // changed. The first round only finds out whether it did.
    bool any_change = fresh, is_whole = (state[column_entry(job) + 1].x & CUT_SHORT) == 0;
    uint last_needed = column_entry(job), upper_flags = 0;
    for (uint round = uint(fresh); round < 2; round++) {
        PluviaFloor old = old_top;
        for (FloorRecord record = top_floor_record(job); record.entry != 0; record = floor_record_below(record, 1)) {
            float height = record.height + pluvia_wet.lift;
            uvec4 entry = entry_from_rays(job, record);
            seek_old_floor(old, height);
            bool was_pruned = tolerance > 0.0 && (old.water.w & PLUVIA_FLOOR_COVERS_ALL) != 0 && height < old.height - tolerance;
            uvec4 was = was_pruned ? uvec4(0, 0, 0, PLUVIA_FLOOR_ENCLOSED | old.water.w & PLUVIA_FLOOR_MOVES) : old.water;
            bool is_known = (was_pruned || abs(old.height - height) <= tolerance) && has_history(entry, was);
            if (is_known) {
                // A wall that loses its shelter while no rain falls must not become wet.
                if (raining == 0 && !inherits) entry.w &= was.w | ~255u;
                any_change = any_change || pluvia_exposure(was) != pluvia_exposure(entry) || (was.w & 255) != (entry.w & 255);
                uvec4 kept = uvec4(was.x, entry.y | was.y & 0xffff, was.z, entry.w);
                entry = inherits ? inherit_remainders(entry, was, decay) : any_change ? rebase_remainders(entry, was, decay, vec3(column_position(job), record.height).xzy) : kept;
            }
            if (round == 0) continue;
            if (is_provisional && (fresh || !is_known)) entry.w |= PLUVIA_FLOOR_MOVES;
            uvec2 walls = nearest_walls(job, record);
            if (record.headroom == PLUVIA_OPEN_SKY) walls.y = any_change ? pluvia_wet.clock : old_top.clock;
            state[record.entry] = uvec4(floatBitsToUint(height), state[record.entry].y, walls);
            state[record.entry + 1] = entry;
            bool is_dry = (entry.x | entry.y & 0x7fff | entry.z) == 0;
            // Pruned beneath a moving floor, the ground would lose its history.
            bool is_under_mover = !is_provisional && (upper_flags & PLUVIA_FLOOR_MOVES) != 0;
            if (!is_dry || is_under_mover || (entry.w & PLUVIA_FLOOR_ENCLOSED) == 0 || walls.x != PLUVIA_NO_WALL || pluvia_may_be_sea(upper_flags)) last_needed = record.entry;
            upper_flags = entry.w;
        }
    }
    // Floors beneath a pruned one count as having been dry, which is not known of those that did not fit.
    if (is_whole) prune_beneath(last_needed);
}
