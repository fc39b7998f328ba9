#version 460
// The bookkeeping between rain passes: turns counts into dispatches, and decides how much a crowded pool admits.
// Thread `kind` looks after that kind's pool.
#include "common/work.glsl"
#include "rain/tally.glsl"
#include "rain/weather.glsl"

/// After `step`: sizes `settle`.
const uint PLAN_SETTLE = 0;
/// After `settle`: sizes the passes of the offspring.
const uint PLAN_OFFSPRING = 1;
/// After those: publishes the step, and readies the counts for the next.
const uint PLAN_FINISH = 2;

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
layout(binding = 4) buffer TrafficBlock { Traffic traffic; };
layout(binding = 5) writeonly buffer Passes { Work passes[]; }; // by kind; the drops' is `settle`
layout(binding = 6) writeonly buffer Living { Work living[]; }; // by kind, then the impacts
layout(binding = 7) writeonly buffer ReportBlock { Report report; };
layout(push_constant) uniform Constants {
    vec4 lifetimes; // the mean that is expected of each kind
    uvec4 most_children;
    uint phase;
    uint candidates;
};

// Demand is averaged over about this many seconds.
const float MEMORY = 0.5;
// Admission aims to fill this share of a pool, which leaves room for chance.
const float TARGET_FILL = 0.85;

Tally load_tally(uint kind) {
    return kind == DROPS ? drop_tally : kind == SPLASHES ? splash_tally : kind == RIPPLES ? ripple_tally : mist_tally;
}

void store_tally(uint kind, Tally tally) {
    if (kind == DROPS) drop_tally = tally;
    if (kind == SPLASHES) splash_tally = tally;
    if (kind == RIPPLES) ripple_tally = tally;
    if (kind == MIST) mist_tally = tally;
}

float blend() {
    return 1.0 - exp(-weather.seconds / MEMORY);
}

// Filling a pool and then shutting it would make rain in pulses. So admission is set ahead, by Little's law: the count
// that a pool settles at is its rate of births times their lifetime.
void admit(inout Tally tally, uint kind) {
    float offered = traffic.offered[kind], rate = offered / max(weather.seconds, 1e-6), capacity = weather.capacities[kind];
    // Demand that leaps is believed at once.
    bool leaps = offered - 4.0 * sqrt(offered) > tally.offered_rate * weather.seconds;
    tally.offered_rate = leaps ? rate : mix(tally.offered_rate, rate, blend());
    float seen_lifetime = tally.mean_count / max(tally.admitted_rate, 1.0);
    float lifetime = kind == SPLASHES ? clamp(seen_lifetime, lifetimes[kind], 20.0 * lifetimes[kind]) : lifetimes[kind];
    float room = max(capacity - tally.old_count, 0.0);
    tally.admission = min(TARGET_FILL * capacity / max(tally.offered_rate * lifetime, 1.0), 0.5 * room / max(offered, 1.0));
}

void finish(inout Tally tally, uint kind) {
    uint count = min(tally.count, weather.capacities[kind]);
    report.tallies[kind] = tally;
    report.lost[kind] = tally.count - count;
    living[kind] = work_for(count);
    tally.admitted_rate = mix(tally.admitted_rate, tally.born / max(weather.seconds, 1e-6), blend());
    tally.mean_count = mix(tally.mean_count, count, blend());
    tally.old_count = count;
    tally.count = tally.born = tally.died = tally.thinned = 0;
    if (kind == DROPS) {
        report.traffic = traffic;
        living[KINDS] = work_for(min(traffic.impacts, weather.impact_capacity));
        traffic = Traffic(uvec4(0), 0, 0, 0);
    }
}

void main() {
    uint kind = gl_LocalInvocationIndex;
    if (phase == PLAN_SETTLE) {
        if (kind == DROPS) passes[DROPS] = work_for(candidates + traffic.contacts);
        return;
    }
    Tally tally = load_tally(kind);
    if (phase == PLAN_FINISH) {
        finish(tally, kind);
    } else if (kind != DROPS) {
        admit(tally, kind);
        uint parents = traffic.offered[kind] > 0 ? min(traffic.impacts, weather.impact_capacity) : 0;
        passes[kind] = work_for(tally.old_count + parents * most_children[kind]);
    }
    store_tally(kind, tally);
}
