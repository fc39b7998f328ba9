// The counts that stay on the GPU.
#ifndef SIM_PRECIPITATION_TALLY
#define SIM_PRECIPITATION_TALLY
#include "sim/precipitation/particle.glsl"

/// A pool's running means.
struct Demand {
    float offered_rate; // births each second
    float admitted_rate;
    float mean_count;
};

/// One pool's counts for one step, and its memory of demand.
struct Tally {
    uint old_count;
    uint count; // may pass the pool's capacity; those past it are lost
    uint born;
    uint died;
    uint thinned; // refused birth, to keep the pool from filling
    Demand demand;
};

/// The lengths of the lists that pass between the drops' passes and on to their offspring.
struct ListCounts {
    uint offered[SPECIES_COUNT]; // particles that the impacts would make, by species
    uint contacts;
    uint impacts;
    uint path_points;
};

/// A drop's end on a surface.
struct Impact {
    vec3 position;
    float diameter; // metres
    vec3 normal;
    float age; // seconds from the impact to the end of the step
    vec3 velocity;
    uint drop;
    uvec2 source; // its id; zero for a surface that only a mask, a field or the depth buffer knows
    uint water;
    uint offspring; // a bit for each species that it spawns; the bit of the drops says that the source moved
};

// The share of a step that moving sources have left once an impact's offspring start. One on such a source is where the
// step leaves that.
float time_left_after(Impact impact, float seconds) {
    return (impact.offspring & 1) != 0 ? 0.0 : impact.age / max(seconds, 1e-9);
}

#endif
