#version 460
#extension GL_EXT_control_flow_attributes : require
// Ends a step: reports its counts to the CPU, writes the indirect dispatches, and resets the counters. Each thread
// handles one species' pool.
#include "frame/work.glsl"
#include "sim/precipitation/admission.glsl"

/// What a step did, for the CPU.
struct Report {
    ListCounts list_counts;
    Tally tallies[SPECIES_COUNT];
    uint lost[SPECIES_COUNT]; // particles that did not fit in their pool
};

layout(local_size_x = SPECIES_COUNT) in;
layout(binding = 0) buffer TallyBlock { Tally tally; } tallies[SPECIES_COUNT];
layout(binding = 4) coherent buffer ListCountsBlock { ListCounts list_counts; };
layout(binding = 5) writeonly buffer ContactWork { Work contact_work; }; // the next step's passes grow this dispatch and the next
layout(binding = 6) writeonly buffer SpeciesWork { Work species_work[]; }; // by species
layout(binding = 7) writeonly buffer Living { Work living[]; };
layout(binding = 8) writeonly buffer ReportBlock { Report report; };

shared uint whole_groups[SPECIES_COUNT];

// Indexing an array of blocks by a variable needs a device feature, so these loops are unrolled.
Tally load_tally(uint species) {
    Tally tally;
    [[unroll]] for (uint row = 0; row < SPECIES_COUNT; row++) {
        if (row == species) tally = tallies[row].tally;
    }
    return tally;
}

void store_tally(uint species, Tally tally) {
    [[unroll]] for (uint row = 0; row < SPECIES_COUNT; row++) {
        if (row == species) tallies[row].tally = tally;
    }
}

void main() {
    uint species = gl_LocalInvocationIndex;
    Tally tally = load_tally(species);
    ListCounts passed = list_counts;
    uint count = min(tally.count, weather.species[species].capacity);
    report.tallies[species] = tally;
    report.lost[species] = tally.count - count;
    Demand old = tally.demand;
    Demand demand = Demand(offered_rate(old, list_counts.offered[species]), moving_average(old.admitted_rate, per_second(tally.born)), moving_average(old.mean_count, count));
    store_tally(species, Tally(count, 0, 0, 0, 0, demand));
    // Thread 0 of `move_drops` sizes the dispatch that spawns drops, so it must run even if the pool is empty.
    living[species] = Work(work_for(max(count, 1)).groups, count);
    species_work[species] = work_for(count);
    whole_groups[species] = (count + WORK_GROUP - 1) / WORK_GROUP;
    memoryBarrierBuffer();
    barrier();

    if (species != DROPS) return;
    uint groups = 0;
    for (uint row = 0; row < SPECIES_COUNT; row++) {
        groups += whole_groups[row];
        list_counts.offered[row] = 0;
    }
    living[ALL_SPECIES] = work_for(WORK_GROUP * groups);
    living[IMPACTS] = work_for(min(passed.impacts, weather.impact_capacity));
    contact_work = work_for(0);
    report.list_counts = passed;
    list_counts.contacts = list_counts.impacts = list_counts.path_points = 0;
}
