// The particle counters, which stay on the GPU, and the record of an impact.
#ifndef SIM_PRECIPITATION_TALLY
#define SIM_PRECIPITATION_TALLY
#include "sim/precipitation/particle.glsl"

/// A pool's moving averages, which admission.glsl uses.
struct Demand {
    float offered_rate; // spawns requested per second
    float admitted_rate;
    float mean_count;
};

/// One pool's counts for one step, and its averages.
struct Tally {
    uint old_count;
    uint count; // may exceed the pool's capacity; the excess is lost
    uint born;
    uint died;
    uint thinned; // spawns refused, to keep the pool from filling
    Demand demand;
};

/// The lengths of the lists that the drops' passes write, for one another and for the secondary species.
struct ListCounts {
    uint offered[SPECIES_COUNT]; // particles that the impacts would make, by species
    uint contacts;
    uint impacts;
    uint path_points;
};

/// A drop's collision with a surface.
struct Impact {
    vec3 position;
    float diameter; // metres
    vec3 normal;
    float age; // seconds from the impact to the end of the step
    vec3 velocity;
    uint drop;
    uvec2 source; // its id; zero for a surface that only a mask, a field or the depth buffer knows
    uint water;
    uint offspring; // a bit for each species that it spawns; bit 0, which drops do not need, is set if the source moved
};

// What an impact landed on. With no wetness to ask, every solid is taken to have a film.
uint wetness_of(Impact impact) {
    return impact.water != 0 ? ON_DEEP_WATER : impact.offspring >> WETNESS_BITS & 3;
}

// The fraction of the step's source motion that remains when an impact spawns its children. It is zero on a moving
// source, since such an impact is already stored where the step leaves that source.
float time_left_after(Impact impact, float seconds) {
    return (impact.offspring & 1) != 0 ? 0.0 : impact.age / max(seconds, 1e-9);
}

#endif
