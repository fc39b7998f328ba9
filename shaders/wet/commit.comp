#version 460
// Turns what the rays found into each floor's new entry, carrying over the water that the floor already holds.
#include "wet/shower.glsl"
#include "wet/tiles.glsl"

layout(local_size_x = PLUVIA_TILE * PLUVIA_TILE) in;
layout(push_constant) uniform Constants {
    uint rays;
    uint hollow_lines;
    uint raining;
};

// A floor that has moved by less than this many metres is the same floor.
const float SAME_FLOOR = 0.04;

// A floor with no history: it is as wet as if it had always been so exposed.
uvec4 surveyed(uvec4 found, float height) {
    float exposure = height == ABYSS ? 1.0 : float(found.x) / rays;
    uint knots = (height == ABYSS ? 255 : found.z) & ~found.w, before = 0;
    for (uint knot = 0; knot < PLUVIA_KNOTS; knot++) before |= (knots >> knot & 1) * 15 << 4 * knot;
    if ((found.w & PLUVIA_FLOOR_STAYS_DRY) != 0) exposure = 0.0;
    float hollow = clamp(int(found.y) / (256.0 * hollow_lines), -1.0, 1.0);
    return uvec4(0, uint(255.0 * exposure + 0.5) << 16 | uint(127.0 * hollow + 127.5) << 24, before, found.w & ~255u | knots);
}

uvec4 with_remainders(uvec4 entry, vec3 remainders) {
    return uvec4(packHalf2x16(remainders.xy), entry.y | packHalf2x16(vec2(remainders.z, 0.0)), entry.zw);
}

// The entry of the floor in the old column that is nearest to `height`, or zero.
uint old_floor(uint column, float height, float tolerance) {
    vec3 gaps = abs(uintBitsToFloat(pluvia_state[column].xyz) - pluvia_wet.lift - height);
    float least = smallest(gaps);
    return least > tolerance ? 0 : pluvia_floor_entry(column, gaps.x == least ? 0 : gaps.y == least ? 1 : 2);
}

void main() {
    Job job = jobs[gl_WorkGroupID.x];
    uint column = job.first + gl_LocalInvocationIndex, old_column = column;
    vec3 floors = uintBitsToFloat(state[column].xyz);
    bool fresh = (job.flags & JOB_FRESH) != 0, inherits = (job.flags & JOB_INHERITS) != 0;
    PluviaWindow far = pluvia_wet.windows[1];
    if (inherits) old_column = pluvia_column_entry(far, uvec2((column_position(job) - far.corner) * far.columns_per_metre));
    vec3 decay = fresh && !inherits ? vec3(0.0) : pluvia_decay(pluvia_state[old_column]);

    uvec4 changed[PLUVIA_FLOORS], unchanged[PLUVIA_FLOORS];
    bool any_change = fresh;
    for (uint storey = 0; storey < PLUVIA_FLOORS; storey++) {
        uvec4 entry = surveyed(state[pluvia_floor_entry(column, storey)], floors[storey]);
        changed[storey] = unchanged[storey] = entry;
        if (floors[storey] == PLUVIA_NO_FLOOR || (fresh && !inherits) || (entry.w & PLUVIA_FLOOR_STAYS_DRY) != 0) continue;
        uint found = old_floor(old_column, floors[storey], inherits ? 0.5 / far.columns_per_metre : SAME_FLOOR);
        if (found == 0) continue;
        uvec4 old = pluvia_state[found];
        vec3 remainders = pluvia_remainders(old) * decay;
        if (inherits) {
            // The far column is wide, and speaks only for floors that are about as exposed as its own.
            if (abs(pluvia_exposure(old) - pluvia_exposure(entry)) < 0.5) changed[storey] = with_remainders(entry, remainders);
            continue;
        }
        // With no rain, a wall that is uncovered has nothing to gain.
        if (raining == 0) entry.w &= old.w | ~255u;
        any_change = any_change || pluvia_exposure(old) != pluvia_exposure(entry) || (old.w & 255) != (entry.w & 255);
        unchanged[storey] = uvec4(old.x, entry.y | old.y & 0xffff, old.z, entry.w);
        entry.z = 0;
        for (uint knot = 0; knot < PLUVIA_KNOTS; knot++) entry.z |= uint(15.0 * pluvia_knot(old, knot, decay) + 0.5) << 4 * knot;
        float lost = pluvia_water_share(pluvia_exposure(old)) - pluvia_water_share(pluvia_exposure(entry));
        changed[storey] = with_remainders(entry, remainders + lost * pluvia_wet.loads.xyz);
    }
    // Half floats cannot hold one frame's decay, so a column keeps its old time for as long as it can.
    state[column] = uvec4(floatBitsToUint(floors + pluvia_wet.lift), any_change ? pluvia_wet.clock : pluvia_state[column].w);
    for (uint storey = 0; storey < PLUVIA_FLOORS; storey++) {
        state[pluvia_floor_entry(column, storey)] = any_change ? changed[storey] : unchanged[storey];
    }
}
