// Spawning for the secondary species: the splashes, ripples, mist and crowns that impacts make. One dispatch has a thread for
// each existing particle, followed by a slot for each child that each impact may spawn.
#ifndef SIM_PRECIPITATION_OFFSPRING
#define SIM_PRECIPITATION_OFFSPRING
#include "frame/work.glsl"
#include "sim/precipitation/admission.glsl"
#include "sim/precipitation/pool.glsl"

layout(binding = 43) readonly buffer Impacts { Impact impacts[]; };
layout(binding = 44) readonly buffer ListCountsBlock { ListCounts list_counts; };

const uint ADMISSION = 5, IDENTITY = 16;

// Finds the impact that `slot` belongs to, and gives the child its id and size. Returns whether the child spawns.
bool spawn_child(uint species, uint slot, out Impact impact, out Particle child) {
    uint most_children = max(weather.species[species].children.y, 1), parent = slot / most_children, number = slot % most_children;
    if (parent >= min(list_counts.impacts, weather.impact_capacity)) return false;
    if ((impacts[parent].offspring >> species & 1) == 0) return false;
    impact = impacts[parent];
    if (number >= child_count(species, impact.drop, energy_of(impact.velocity, impact.normal))) return false;
    // A crowded pool refuses all of an impact's children or none, so that each splash keeps its look.
    if (species_random(species, impact.drop, ADMISSION) >= admission(tally.demand, species, list_counts.offered[species], tally.old_count)) {
        atomicAdd(tally.thinned, 1);
        return false;
    }
    atomicAdd(tally.born, 1);
    // The stream does not depend on how many species there are, so adding one leaves the others as they were.
    uvec4 identity = hash4(weather.seed, impact.drop, IDENTITY + 4 * number + species % 4 + (species / 4 << 16));
    child = Particle(impact.position, identity.x, vec3(0.0), identity.y >> 24);
    return true;
}

#endif
