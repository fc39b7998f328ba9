// What the species that impacts spawn share: one dispatch covers the living, then a slot for each child that an impact may have.
#ifndef SIM_PRECIPITATION_OFFSPRING
#define SIM_PRECIPITATION_OFFSPRING
#include "frame/work.glsl"
#include "sim/precipitation/admission.glsl"
#include "sim/precipitation/pool.glsl"

layout(binding = 43) readonly buffer Impacts { Impact impacts[]; };
layout(binding = 44) readonly buffer ListCountsBlock { ListCounts list_counts; };

const uint ADMISSION = 5, IDENTITY = 16;

// Finds the impact of the child slot `slot`, and gives the child its id and size. Returns whether it is spawned.
bool spawn_child(uint species, uint slot, out Impact impact, out Particle child) {
    uint most_children = max(weather.species[species].children.y, 1), parent = slot / most_children, number = slot % most_children;
    if (parent >= min(list_counts.impacts, weather.impact_capacity)) return false;
    if ((impacts[parent].offspring >> species & 1) == 0 || number >= child_count(species, impacts[parent].drop)) return false;
    impact = impacts[parent];
    // A crowded pool refuses whole families, so that each splash keeps its look.
    if (species_random(species, impact.drop, ADMISSION) >= admission(tally.demand, species, list_counts.offered[species], tally.old_count)) {
        atomicAdd(tally.thinned, 1);
        return false;
    }
    atomicAdd(tally.born, 1);
    uvec4 identity = hash4(weather.seed, impact.drop, IDENTITY + number * SPECIES_COUNT + species);
    child = Particle(impact.position, identity.x, vec3(0.0), identity.y >> 24);
    return true;
}

#endif
