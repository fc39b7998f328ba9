// Appends drips to the list that the next step spawns them from.
#ifndef SIM_FLOW_EMIT
#define SIM_FLOW_EMIT
#include "frame/random.glsl"
#include "sim/precipitation/particle.glsl"

layout(binding = 63) writeonly buffer Drips { Particle drips[]; };
layout(binding = 64) buffer DripCount { uint drip_count[]; };

/// How a step makes drips.
struct Emission {
    uint capacity;
    uint seed; // different in every step
};

// The most drips from one outlet in a step.
const float MOST_DRIPS = 1024.0;

// Makes room for `expected` drips, rounded at random. Returns the first and one past the last.
uvec2 reserve_drips(Emission emission, uint outlet, float expected) {
    uint count = uint(min(expected, MOST_DRIPS) + random4(emission.seed, outlet, 0).x), first = count == 0 ? 0 : atomicAdd(drip_count[0], count);
    return min(uvec2(first, first + count), emission.capacity);
}

// A drip's id depends on its outlet and not on its slot, so that every run makes the same drips.
uint drip_id(Emission emission, uint outlet, uint number) {
    return hash4(emission.seed, outlet, 1 + number).x & ~STREAM_ID | DRIP_ID;
}

#endif
