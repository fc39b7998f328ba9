#version 460
// Ends a step: publishes its counts, and readies them for the next. Thread `kind` looks after that kind's pool.
#include "frame/work.glsl"
#include "sim/precipitation/admission.glsl"

/// What a step did, for the CPU.
struct Report {
    Traffic traffic;
    Tally tallies[KINDS];
    uint lost[KINDS]; // found no room
};

layout(local_size_x = KINDS) in;
layout(binding = 0) buffer DropTally { Tally drop_tally; };
layout(binding = 1) buffer SplashTally { Tally splash_tally; };
layout(binding = 2) buffer RippleTally { Tally ripple_tally; };
layout(binding = 3) buffer MistTally { Tally mist_tally; };
layout(binding = 4) coherent buffer TrafficBlock { Traffic traffic; };
layout(binding = 5) writeonly buffer Settling { Work settling; }; // the next step's passes widen these two
layout(binding = 6) writeonly buffer Broods { Work broods[]; }; // by kind
layout(binding = 7) writeonly buffer Living { Work living[]; };
layout(binding = 8) writeonly buffer ReportBlock { Report report; };

shared uint whole_groups[KINDS];

Tally load_tally(uint kind) {
    return kind == DROPS ? drop_tally : kind == SPLASHES ? splash_tally : kind == RIPPLES ? ripple_tally : mist_tally;
}

void store_tally(uint kind, Tally tally) {
    if (kind == DROPS) drop_tally = tally;
    if (kind == SPLASHES) splash_tally = tally;
    if (kind == RIPPLES) ripple_tally = tally;
    if (kind == MIST) mist_tally = tally;
}

void main() {
    uint kind = gl_LocalInvocationIndex;
    Tally tally = load_tally(kind);
    Traffic passed = traffic;
    uint count = min(tally.count, weather.capacities[kind]);
    report.tallies[kind] = tally;
    report.lost[kind] = tally.count - count;
    Demand old = tally.demand;
    Demand demand = Demand(offered_rate(old, passed.offered[kind]), remembered(old.admitted_rate, each_second(tally.born)), remembered(old.mean_count, count));
    store_tally(kind, Tally(count, 0, 0, 0, 0, demand));
    // A step's first thread starts the births, so there always is one.
    living[kind] = Work(work_for(max(count, 1)).groups, count);
    broods[kind] = work_for(count);
    whole_groups[kind] = (count + WORK_GROUP - 1) / WORK_GROUP;
    memoryBarrierBuffer();
    barrier();

    if (kind != DROPS) return;
    living[ALL_KINDS] = work_for(WORK_GROUP * (whole_groups[DROPS] + whole_groups[SPLASHES] + whole_groups[RIPPLES] + whole_groups[MIST]));
    living[IMPACTS] = work_for(min(passed.impacts, weather.impact_capacity));
    settling = work_for(0);
    report.traffic = passed;
    traffic = Traffic(uvec4(0), 0, 0, 0);
}
