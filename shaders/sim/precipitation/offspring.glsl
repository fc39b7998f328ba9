// What splashes, ripples and mist share: one dispatch covers the living, then a slot for each child that an impact may have.
#ifndef SIM_PRECIPITATION_OFFSPRING
#define SIM_PRECIPITATION_OFFSPRING
#include "frame/work.glsl"
#include "sim/precipitation/admission.glsl"
#include "sim/precipitation/pool.glsl"

layout(binding = 43) readonly buffer Impacts { Impact impacts[]; };
layout(binding = 44) readonly buffer TrafficBlock { Traffic traffic; };

const uint ADMISSION = 5, IDENTITY = 16;

uint parents() {
    return min(traffic.impacts, weather.impact_capacity);
}

// Finds the impact of the child slot `slot`, and names the child. Returns whether it is born.
bool beget(uint kind, uint slot, uint most_children, out Impact impact, out Particle child) {
    uint parent = slot / most_children, number = slot % most_children;
    if (parent >= parents() || number >= (impacts[parent].offspring >> (8 * kind) & 255)) return false;
    impact = impacts[parent];
    // A crowded pool refuses whole families, so that each splash keeps its look.
    if (random4(weather.seed, impact.drop, ADMISSION)[kind] >= admission(tally.demand, kind, traffic.offered[kind], tally.old_count)) {
        atomicAdd(tally.thinned, 1);
        return false;
    }
    atomicAdd(tally.born, 1);
    uvec4 identity = hash4(weather.seed, impact.drop, IDENTITY + number * KINDS + kind);
    child = Particle(impact.position, identity.x, vec3(0.0), identity.y >> 24);
    return true;
}

#endif
